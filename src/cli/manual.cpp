#include "cli/manual.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <functional>
#include <utility>

#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

constexpr std::string_view kExitStatus =
    "Exit status: 2 for a usage error; the program's own if it failed (128 + N for a signal); otherwise 1 if "
    "collection failed, else 0.";

std::string spelled(const OptionSpec& option) {
  return fmt::format("{}--{}{}{}", option.letter != 0 ? fmt::format("-{}, ", option.letter) : "", option.name,
                     option.value.empty() ? "" : " ", option.value);
}

std::string command_of(const VerbSpec& verb, std::string_view arguments) {
  return fmt::format("warpscope{}{}{}{}", verb.name.empty() ? "" : " ", verb.name, arguments.empty() ? "" : " ",
                     arguments);
}

std::string usage_of(const VerbSpec& verb) { return command_of(verb, verb.usage); }

// Takes the options of any of the verbs, and calls `heading` before the first of each group.
void for_listed(const std::function<void(std::string_view)>& heading,
                const std::function<void(const OptionSpec&)>& entry, unsigned verbs = ~0U) {
  std::string_view group;
  for (const OptionSpec& option : option_table()) {
    if (option.group.empty() || (option.verbs & verbs) == 0) continue;
    if (std::exchange(group, option.group) != option.group) heading(group);
    entry(option);
  }
}

std::string verb_names() {
  std::string names;
  for (const VerbSpec& verb : verb_table()) {
    if (!verb.name.empty()) names += fmt::format("{}{}", names.empty() ? "" : " ", verb.name);
  }
  return names;
}

void write_man(std::ostream& out) {
  const auto roff = [](std::string_view text) { return boost::replace_all_copy(std::string(text), "-", "\\-"); };
  out << ".TH WARPSCOPE 1 \"\" \"warpscope " WARPSCOPE_VERSION
         "\"\n.SH NAME\nwarpscope \\- profile the CUDA kernels of an unmodified program\n.SH SYNOPSIS\n";
  for (const VerbSpec& verb : verb_table())
    out << ".TP\n.B " << roff(usage_of(verb)) << '\n' << roff(verb.help) << '\n';
  out << ".SH OPTIONS\n";
  for_listed([&](std::string_view group) { out << ".SS " << group << '\n'; },
             [&](const OptionSpec& option) {
               out << ".TP\n.B " << roff(spelled(option)) << '\n' << roff(option.help) << '\n';
             });
  out << ".SH EXIT STATUS\n" << kExitStatus << '\n';
}

void write_bash(std::ostream& out) {
  std::string flags;
  out << "_warpscope() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case ${COMP_WORDS[COMP_CWORD-1]} in\n";
  for_listed([](std::string_view) {},
             [&](const OptionSpec& option) {
               flags += fmt::format(" --{}", option.name);
               if (!choices_of(option).empty())
                 out << fmt::format("    --{}) words='{}' ;;\n", option.name, fmt::join(choices_of(option), " "));
             });
  out << "    --set) words=$(\"$1\" --list-sets | awk 'NR > 3 && /^[a-z]/ {print $1}') ;;\n"
      << "    *) if [[ $word == -* ]]; then words='" << flags << "'; elif ((COMP_CWORD == 1)); then words='"
      << verb_names() << "'; fi ;;\n"
      << "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -o default -F _warpscope "
         "warpscope\n";
}

void write_zsh(std::ostream& out) {
  out << "#compdef warpscope\n_arguments -S \\\n";
  for_listed([](std::string_view) {},
             [&](const OptionSpec& option) {
               std::string help(option.help);
               for (const char* special : {"[", "]", ":"})
                 boost::replace_all(help, special, std::string("\\") + special);
               boost::replace_all(help, "'", "'\\''");
               std::string action = option.takes == Takes::kFile ? ":file:_files" : ":value: ";
               if (!choices_of(option).empty()) action = fmt::format(":value:({})", fmt::join(choices_of(option), " "));
               const bool is_switch = option.takes == Takes::kNothing;
               out << fmt::format("  '*--{}{}[{}]{}' \\\n", option.name, is_switch ? "" : "=", help,
                                  is_switch ? "" : action);
               if (option.letter != 0)
                 out << fmt::format("  '*-{}[{}]{}' \\\n", option.letter, help, is_switch ? "" : action);
             });
  out << "  '1:verb or program:{compadd " << verb_names() << "; _command_names -e}' \\\n  '*:argument:_files'\n";
}

void write_markdown(std::ostream& out) {
  out << "# Options\n\nWritten by `warpscope --generate markdown`. [The command line](command-line.md) explains the "
         "syntax.\n\n"
      << "| Command | Does |\n|---|---|\n";
  for (const VerbSpec& verb : verb_table()) out << "| `" << usage_of(verb) << "` | " << verb.help << " |\n";
  for_listed([&](std::string_view group) { out << "\n## " << group << "\n\n| Option | Meaning |\n|---|---|\n"; },
             [&](const OptionSpec& option) {
               out << "| `" << boost::replace_all_copy(spelled(option), "|", "\\|") << "` | " << option.help << " |\n";
             });
}

void print_verbs(std::ostream& out) {
  out << "warpscope profiles the CUDA kernels of an unmodified program.\n";
  std::string_view task;
  for (const VerbSpec& verb : verb_table()) {
    if (std::exchange(task, verb.task) != verb.task) out << '\n' << task << ":\n";
    out << fmt::format("  {:<50} {}\n", usage_of(verb), verb.help);
  }
  out << "\nRun 'warpscope VERB --help' for the options of a verb. The options below are those of a run with no "
         "verb.\n";
}

}  // namespace

void print_help(std::ostream& out, Verb verb) {
  constexpr std::size_t kIndent = 38;
  const VerbSpec& spec = *std::ranges::find(verb_table(), verb, &VerbSpec::verb);
  if (verb == kProfile) {
    print_verbs(out);
  } else {
    out << "Usage: " << usage_of(spec) << '\n' << spec.help << '\n';
  }
  if (!spec.example.empty()) out << "For example: " << command_of(spec, spec.example) << '\n';
  for_listed([&](std::string_view group) { out << '\n'
                                               << group << ":\n"; },
             [&](const OptionSpec& option) {
               const std::string left = "  " + spelled(option);
               if (left.size() >= kIndent) out << left << '\n';
               render::print_wrapped(out, std::string(option.help), kIndent, left.size() < kIndent ? left : "");
             },
             verb);
  out << '\n';
  render::print_wrapped(out, std::string(kExitStatus), 0);
}

void generate(std::ostream& out, std::string_view kind) {
  if (kind == "man") write_man(out);
  if (kind == "bash") write_bash(out);
  if (kind == "zsh") write_zsh(out);
  if (kind == "markdown") write_markdown(out);
}

}  // namespace warpscope::cli
