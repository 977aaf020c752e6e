#include "cli/output_files.h"

#include <fmt/format.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

#include "report/report.h"

namespace warpscope::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kForeignExtension = ".ncu-rep";

bool is_there(const fs::path& path) { return access(path.c_str(), F_OK) == 0; }

// Such as /dev/stdout or a pipe, which is written in place.
bool is_stream(const fs::path& path) { return is_there(path) && is_other(status(path)); }

void check_writable(const fs::path& path, const std::string& option) {
  const fs::path folder = absolute(path).parent_path();
  if (is_there(path) && is_directory(path))
    throw UsageError(fmt::format("--{}: {} is a folder. Name a file", option, path.string()));
  // Permissions alone do not tell: root may not write to /proc, nor anyone to a full or read-only disk.
  std::string trial = folder / ".warpscope-XXXXXX";
  errno = ENAMETOOLONG;
  if (path.filename().string().size() > NAME_MAX || !FileDescriptor(mkstemp(trial.data())) ||
      unlink(trial.c_str()) != 0) {
    throw UsageError(fmt::format("--{}: cannot write {}: {}. Choose a folder that exists and that you may write to",
                                 option, path.string(), system_reason()));
  }
}

}  // namespace

NamePattern::NamePattern(const std::string& text, const std::string& option) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char macro = text[at] == '%' ? text[++at] : '%';
    const std::size_t close = text.find('}', at);
    if (macro == '%') {
      parts_.push_back({0, {text[at]}});
    } else if (macro == 'h') {
      parts_.push_back({0, host_name()});
    } else if (macro == 'p') {
      parts_.push_back({0, std::to_string(getpid())});
    } else if (macro == 'i') {
      parts_.push_back({'i'});
    } else if (macro == 'q' && text[at + 1] == '{' && close != std::string::npos && close > at + 2) {
      const std::string name = text.substr(at + 2, close - at - 2);
      const char* value = std::getenv(name.c_str());
      parts_.push_back(value != nullptr ? Part{0, value} : Part{'q', unset_.emplace_back(name)});
      at = close;
    } else {
      throw UsageError(fmt::format("--{}: '{}' has a % that is not %h, %p, %i, %q{{VAR}} or %%", option, text));
    }
  }
}

fs::path NamePattern::expand(const Variables& of_child) const {
  for (int index = 1;; ++index) {
    std::string name;
    for (const Part& part : parts_) {
      std::string text = part.macro == 'i' ? std::to_string(index) : part.text;
      if (part.macro == 'q') {
        text = of_child.contains(text) ? of_child.at(text) : "unset";
        std::ranges::replace(text, '/', '_');
      }
      name += text;
    }
    if (std::ranges::count(parts_, 'i', &Part::macro) == 0 || !is_there(name)) return name;
  }
}

std::vector<fs::path> NamePattern::existing() const {
  std::string pattern;
  for (const Part& part : parts_) {
    if (part.macro == 'i') return {};
    if (part.macro == 'q') pattern += '*';
    for (const char each : part.macro == 0 ? part.text : "") pattern += each == '/' ? "/" : std::string{'\\', each};
  }
  glob_t found{};
  std::vector<fs::path> paths;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) paths.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

fs::path report_to_read(const std::string& name) {
  if (is_there(name) && !fs::is_directory(name)) return name;
  const std::string stem =
      name.ends_with(kForeignExtension) ? name.substr(0, name.size() - kForeignExtension.size()) : name;
  return is_there(stem + report::kExtension) ? stem + report::kExtension : name;
}

void check_not_an_input(const fs::path& path, const std::string& option, const Arguments& arguments) {
  const bool reads_reports = (arguments.verb() & (kDiff | kMerge)) != 0;
  std::vector<fs::path> inputs = {report_to_read(arguments.text("import")), arguments.text("config-file-path")};
  for (const std::string& operand : arguments.operands())
    inputs.push_back(reads_reports ? report_to_read(operand) : fs::path(operand));
  std::error_code ignored;
  if (std::ranges::any_of(inputs, [&](const fs::path& input) { return equivalent(path, input, ignored); })) {
    throw UsageError(fmt::format("--{}: {} is also an input, and inputs are never changed. Choose another name", option,
                                 path.string()));
  }
  if (option != "export" && is_there(path) &&
      (path.extension() == report::kExtension || path.extension() == kForeignExtension)) {
    throw UsageError(fmt::format("--{}: {} is a report. Choose another name", option, path.string()));
  }
}

OutputFiles::OutputFiles(const Arguments& arguments, Console& console)
    : console_(console), force_(arguments.flag("force-overwrite")) {
  std::set<fs::path> taken = {absolute(fs::path(arguments.text("log-file", "."))).lexically_normal()};
  for (const std::string option : {"export", "html", "trace", "folded"}) {
    if (!arguments.has(option)) continue;
    std::string name = arguments.text(option);
    if (option == "export" && name.ends_with(kForeignExtension)) {
      console.warning(name + " will hold warpscope's own format, which NVIDIA's tools cannot open");
    } else if (option == "export" && !name.ends_with(report::kExtension)) {
      name += report::kExtension;
    }
    const NamePattern& pattern = patterns_.try_emplace(option, name, option).first->second;
    const fs::path path = pattern.expand();
    if (option != "export" && is_stream(path)) continue;
    if (!taken.insert(absolute(path).lexically_normal()).second) {
      throw UsageError(
          fmt::format("--{}: {} is the name of another output too. Choose another", option, path.string()));
    }
    if (pattern.childrens_variables().empty() || path.parent_path().string().find("unset") == std::string::npos)
      check_writable(path, option);
    for (const fs::path& existing : pattern.existing()) {
      check_not_an_input(existing, option, arguments);
      if (!force_)
        throw UsageError(
            fmt::format("--{}: {} exists. Add -f to replace it, or choose another name", option, existing.string()));
    }
  }
}

std::vector<std::string> OutputFiles::childrens_variables() const {
  std::vector<std::string> names;
  for (const auto& [option, pattern] : patterns_)
    std::ranges::copy(pattern.childrens_variables(), std::back_inserter(names));
  return names;
}

// Another rank may have taken the name since it was checked, and so may an earlier capture.
std::optional<fs::path> OutputFiles::write_as(const std::string& option, const Variables& variables,
                                              const Writer& write) {
  const fs::path wanted = patterns_.at(option).expand(variables);
  try {
    if (wanted.has_parent_path()) create_directories(wanted.parent_path());
    const fs::path path =
        write(wanted, force_ && written_.insert(wanted).second ? IfTaken::kReplace : IfTaken::kNumber);
    console_.status(fmt::format("{}: {}", option == "export" ? "Report" : "Wrote", path.string()));
    return path;
  } catch (const std::exception& error) {
    console_.error(error.what());
    return std::nullopt;
  }
}

std::optional<fs::path> OutputFiles::write_report(const Profile& profile, const Variables& variables) {
  return write_as("export", variables,
                  [&](const fs::path& path, IfTaken if_taken) { return report::write(profile, path, if_taken); });
}

bool OutputFiles::write_text(const std::string& option, const Variables& variables,
                             const std::function<void(std::ostream&)>& write) {
  const auto fill = [&](const fs::path& draft) {
    std::ofstream file(draft);
    write(file);
    if (!file.flush()) throw Error(system_reason());
  };
  return !wants(option) || write_as(option, variables, [&](const fs::path& path, IfTaken if_taken) {
    if (!is_stream(path)) return publish_file(path, if_taken, fill);
    fill(path);
    return path;
  });
}

}  // namespace warpscope::cli
