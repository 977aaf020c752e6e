// The verbs that make and run captures.
#include <nlohmann/json.hpp>

#include "analysis/compare/suggested_variants.h"
#include "api/reports.h"
#include "api/sections.h"
#include "cli/output_files.h"
#include "cli/verbs.h"
#include "render/json/diff_json.h"
#include "render/text/comparison_pages.h"
#include "render/text/plain_text.h"
#include "run/symbolize.h"
#include "view/findings.h"  // words_of
#include "view/outputs.h"   // words_of
#include "view/phrases.h"

namespace warpscope::cli {
namespace {

using namespace std::chrono_literals;

// `captured` is null if the captured kernel is the one that ran, or if it cannot run here.
int present_rerun(api::RerunResult result, const Profile* captured, const Command& command, Console& console,
                  OutputFiles& files, std::span<const SweepRow> sweep = {}) {
  const Profile& profile = result.profile;
  const bool is_saved = files.write_report(profile, {}).has_value();
  run::attach_sources(result.profile);
  std::optional<Diff> diff;
  if (captured != nullptr) diff = api::diff_with_captured(*captured, profile, command.show);
  const Analyzer analyzer = api::analyse(profile, command.show, console);
  write_views(analyzer, command, files);
  std::vector<std::string> answer = {view::words_of(result.outputs)};
  if (diff) answer.push_back(view::time_change_of(diff->kernels.at(0)));
  if (command.format == render::Format::kText) {
    // After a swap, or with a report, the answer is all that is printed unless a page is asked for.
    const bool prints_page =
        command.asks_for_page() || (!is_saved && !command.swap.changes_anything() && sweep.empty());
    if (prints_page)
      render::print(console.results(), analyzer, command.page, command.format, console.results_on_terminal());
    const Verdict verdict = analyzer.analyse(profile.launches.at(0)).diagnosis.verdict;
    if (const std::string words = view::words_of(verdict); !prints_page && !words.empty())
      answer.push_back("Verdict: " + words);
    if (!prints_page && verdict.lead && std::ranges::count(withdrawn_rules(sweep), verdict.lead->rule) == 0)
      answer.push_back(fmt::format("[{}] {}", verdict.lead->rule, view::phrase(*verdict.lead).message));
    for (const std::string& line : answer) render::print_wrapped(console.results(), line, 0);
    if (diff && !command.page.is_brief)
      render::print_changed_lines(console.results(), diff->kernels.at(0), command.page.page == view::Page::kSource);
  } else if (command.format == render::Format::kJson) {
    render::write_rerun_json(console.results(), analyzer, result.outputs, diff, sweep);
  } else {
    for (const std::string& line : answer) console.status(line);
    render::print(console.results(), analyzer, command.page, command.format, false);
  }
  console.finish();
  return result.outputs.passes() ? files.exit_status() : 1;
}

// The table of all variants, and then the usual answer for the best.
int sweep_and_present(api::Rerun& rerun, run::SignalWatch& signals, const Command& command, Console& console,
                      OutputFiles& files) {
  const api::RerunResult captured = rerun.run_captured();
  api::SweepResult result = api::sweep(rerun, captured.profile, command.swap, command.sweep, console,
                                       [&] { return signals.wait(0ms).has_value(); });
  if (command.format == render::Format::kText) render::print_sweep(console.results(), result.rows);
  if (result.best)
    return present_rerun(std::move(*result.best), &captured.profile, command, console, files, result.rows);
  if (command.format == render::Format::kJson)
    console.results() << render::text_of(
                             {{"version", 1}, {"outputs_match", false}, {"sweep", render::sweep_json(result.rows)}})
                      << '\n';
  if (command.format == render::Format::kCsv) console.error("no variant's outputs match");
  return 1;
}

// Nothing while an editor has taken the file away to save it anew.
std::optional<std::string> content_of(const std::filesystem::path& file) {
  try {
    return read_file(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

// Waits until it differs from `last`, and has stayed the same for a moment.
std::optional<std::string> await_save(const std::filesystem::path& file, const std::optional<std::string>& last,
                                      run::SignalWatch& signals) {
  for (std::optional<std::string> before = last; !signals.wait(30ms);) {
    std::optional<std::string> now = content_of(file);
    if (now && !now->empty() && now != last && now == before) return now;
    before = std::move(now);
  }
  return std::nullopt;
}

}  // namespace

int capture_launch(const Command& command, Console& console) {
  if (command.outputs.capture.empty())
    throw UsageError("capture needs a name for its file. Run 'warpscope capture -k KERNEL -o NAME PROGRAM'");
  OutputFiles files(command.outputs, console);
  api::RunOptions options = command.run;
  options.split_by_variables = files.childrens_variables();
  const int status = api::capture_launch(
      options, console,
      [&](const rerun::PackedCapture& packed, const Variables& variables) { files.write_capture(packed, variables); });
  return status != 0 ? status : files.exit_status();
}

int rerun_capture(const Command& command, Console& console) {
  const api::Swap& swap = command.swap;
  if (command.reports.size() != 1) throw UsageError("rerun needs one capture. Run 'warpscope rerun NAME.wscap'");
  if (swap.file.empty() && command.watches) throw UsageError("--watch needs a file to watch. Add --with FILE");
  if (command.watches && !command.sweep.empty())
    throw UsageError("--sweep tries its variants once, so leave out --watch");
  api::check_sweep(swap, command.sweep);
  if (swap.file.empty() && !swap.kernel.empty())
    throw UsageError("--kernel-name chooses a kernel of --with FILE. Add that, or leave it out");
  std::optional<std::string> source = swap.file.empty() ? "" : content_of(swap.file);
  if (!source) throw UsageError("--with: cannot read " + swap.file.string() + ": " + system_reason());
  api::selection_of(command.show, {});
  OutputFiles files(command.outputs, console);
  // An interrupt waits for the try under way, so that the runner's files are removed.
  run::SignalWatch signals(0);
  api::Rerun rerun(command.reports[0], command.run, command.tolerance, console);
  if (!command.sweep.empty()) return sweep_and_present(rerun, signals, command, console, files);
  if (!swap.changes_anything()) return present_rerun(rerun.run_captured(), nullptr, command, console, files);

  std::optional<api::RerunResult> captured;
  try {
    captured = rerun.run_captured();
    if (captured->outputs.agreement == Agreement::kDiffers)
      console.warning("For the captured kernel itself: " + view::words_of(captured->outputs));
  } catch (const Error& error) {
    console.warning(std::string("There is no time to compare with, because the captured kernel does not run here: ") +
                    error.what());
  }
  for (;;) {
    int status = 1;
    try {
      status = present_rerun(rerun.run_swapped(swap), captured ? &captured->profile : nullptr, command, console, files);
    } catch (const UsageError&) {
      throw;
    } catch (const Error& error) {
      console.error(error.what());
    }
    if (!command.watches) return status;
    console.status("Waiting for " + swap.file.string() + " to be saved. Ctrl-C ends this");
    source = await_save(swap.file, source, signals);
    if (!source) return status;
  }
}

}  // namespace warpscope::cli
