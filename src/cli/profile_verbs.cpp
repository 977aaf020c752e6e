// The verbs that make or read profiles.
#include <fmt/format.h>

#include "api/attachment.h"
#include "api/reports.h"
#include "api/run.h"
#include "api/sections.h"
#include "cli/output_files.h"
#include "cli/verbs.h"  // What this file defines.
#include "render/html/html.h"
#include "render/json/diff_json.h"
#include "render/text/brief.h"
#include "render/text/comparison_pages.h"
#include "report/report.h"
#include "run/signal_watch.h"

namespace warpscope::cli {
namespace {
// Writes the files that are made from a profile, and prints it if asked.
void present(const Profile& profile, const Command& command, Console& console, OutputFiles& files, bool prints,
             const Variables& variables = {}) {
  const Analyzer analyzer = api::analyse(profile, command.show, console);
  write_views(analyzer, command, files, variables);
  if (prints) {
    Selection selection = analyzer.selection();
    if (console.results_on_terminal()) selection.whole_command = command.run.command;
    render::print(console.results(), Analyzer(profile, std::move(selection)), command.page, command.format,
                  console.results_on_terminal());
  }
  console.finish();
}

// What is printed has been read back from the report, so that it is what -i will show.
void deliver(Profile profile, const Variables& variables, const Command& command, Console& console,
             OutputFiles& files) {
  const std::optional<std::filesystem::path> saved = files.write_report(profile, variables);
  const bool prints = !command.run.caller && (!saved || command.asks_for_page() || command.verb != kProfile);
  if (saved && (prints || files.wants_views())) {
    profile = {};  // A long survey would otherwise be in memory twice.
    profile = report::read(*saved);
  }
  api::attach_sources(profile);
  present(profile, command, console, files, prints, variables);
}
}  // namespace
int run_program(const Command& command, Console& console) {
  api::selection_of(command.show, {});  // Refuses a wrong --rule before the program has run.
  api::RunOptions options = command.run;
  // It comes before the check of the output files, which must be made as the user who will write them.
  std::optional<api::Attachment> attachment;
  if (command.pid) {
    options.attachment = &attachment.emplace(*command.pid, options, console);
    attachment->become_their_user(console);
  }
  OutputFiles files(command.outputs, console);
  options.split_by_variables = files.childrens_variables();
  if (!command.import.empty()) options.ranking = api::open_report(command.import, options.filters, console);
  if (command.asks_for_clock_control) {
    console.warning(
        "--clock-control is ignored: GPU clocks are shared with everyone on the machine, so warpscope never changes "
        "them");
  }

  bool delivered = false;
  const int status = api::run_program(options, console, [&](Profile profile, const Variables& variables) {
    delivered = true;
    deliver(std::move(profile), variables, command, console, files);
  });
  if (!delivered && command.format == render::Format::kJson)
    console.results() << R"({"version":1,"launches":[],"kernels":[]})" << '\n';
  return status != 0 ? status : files.exit_status();
}

int try_changes(const Command& command, Console& console) {
  OutputFiles files(command.outputs, console);
  run::SignalWatch signals(0);
  Profile profile =
      api::try_changes(command.run, command.trials, console, [&] { return signals.wait({}).has_value(); });
  const Trials& trials = profile.trials.value();
  const bool lacks_answer = trials.compares_commands && trials.trials.front().step.runs == 0;
  deliver(std::move(profile), {}, command, console, files);
  return lacks_answer ? 1 : files.exit_status();
}

int show_report(const Command& command, Console& console) {
  if (!command.run.command.empty()) {
    throw UsageError(fmt::format("-i reads a report and runs nothing, but '{}' follows it. Leave one of them out",
                                 command.run.command[0]));
  }
  OutputFiles files(command.outputs, console);
  Profile profile = api::open_report(command.import, command.run.filters, console);
  if (command.run.top) api::keep_top(profile, *command.run.top);
  files.write_report(profile, {});
  present(profile, command, console, files, command.asks_for_page() || !files.wants_any());
  return files.exit_status();
}

int diff_reports(const Command& command, Console& console) {
  const std::vector<std::string>& names = command.reports;
  const bool is_within_one = names.size() == 1 && !command.pairs.empty();
  if (names.size() != 2 && !is_within_one) {
    throw UsageError("diff needs two reports, or one with --pair OLD=NEW. Run 'warpscope diff OLD NEW'");
  }
  if (const view::Page page = command.page.page.value_or(view::Page::kDetails);
      page != view::Page::kDetails && page != view::Page::kSource)
    throw UsageError("--page: diff has the pages details and source");
  OutputFiles files(command.outputs, console);
  std::vector<Profile> profiles;
  profiles.reserve(names.size());
  for (const std::string& name : names) profiles.push_back(api::open_report(name, command.run.filters, console));
  const Diff diff = api::diff(profiles.front(), profiles.back(), command.show, command.pairs);

  files.write_text(Output::kHtml, {}, [&](std::ostream& out) {
    render::write_diff_html(out, diff, names.front() + " against " + names.back());
  });
  if (command.format == render::Format::kJson) {
    render::write_diff_json(console.results(), diff);
  } else if (command.page.page == view::Page::kSource) {
    render::print_diff_by_line(console.results(), diff);
  } else if (command.page.is_brief) {
    render::print_brief(console.results(), diff);
  } else {
    render::print_diff(console.results(), diff);
  }
  if (command.fail_above && !api::passes_gate(diff, *command.fail_above, console)) return 1;
  return files.exit_status();
}

int merge_reports(const Command& command, Console& console) {
  OutputFiles files(command.outputs, console);
  const Profile merged = api::merge_reports(command.reports, command.run.filters, console);
  files.write_report(merged, {});
  if (!command.asks_for_page()) render::print_ranks(console.results(), merged);
  present(merged, command, console, files, command.asks_for_page());
  return files.exit_status();
}

}  // namespace warpscope::cli
