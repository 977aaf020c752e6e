#include "cli/command.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <bit>
#include <boost/algorithm/string/case_conv.hpp>
#include <iostream>

#include "api/reports.h"
#include "cli/capture_options.h"

namespace warpscope::cli {
namespace {
// The value whose place is that of the option's text among its choices in the option table.
template <typename Value>
std::optional<Value> choice(const Arguments& arguments, const std::string& name, const std::vector<Value>& values) {
  if (!arguments.has(name)) return std::nullopt;
  const std::vector<std::string> choices = choices_of(option_named(name));
  return values.at(std::ranges::find(choices, arguments.text(name)) - choices.begin());
}

std::optional<NameBase> name_base_of(const Arguments& arguments, const std::string& name) {
  return choice<NameBase>(arguments, name, {NameBase::kFunction, NameBase::kDemangled, NameBase::kMangled});
}

std::optional<std::uint32_t> period_exponent_of(const Arguments& arguments) {
  constexpr std::uint64_t kLeast = 5;
  constexpr std::uint64_t kMost = 31;
  if (!arguments.has("period")) return std::nullopt;
  const std::string text = arguments.text("period");
  const bool is_power = text.starts_with("2^");
  std::uint64_t exponent = parse_count("period", text.substr(is_power ? 2 : 0));
  if (!is_power && exponent > kMost && std::has_single_bit(exponent)) exponent = std::countr_zero(exponent);
  if (exponent < kLeast || exponent > kMost) {
    throw UsageError(
        fmt::format("--period: '{}' is not a power of two from 2^5 to 2^31. Write 2^18, 262144 or 18", text));
  }
  return static_cast<std::uint32_t>(exponent);
}

int toggle_signal_of(const Arguments& arguments) {
  if (!arguments.has("toggle-signal")) return 0;
  std::vector<int> usable = {SIGUSR1, SIGUSR2, SIGHUP, SIGALRM, SIGPROF, SIGURG, SIGWINCH};
  for (int signal = SIGRTMIN; signal <= SIGRTMAX; ++signal) usable.push_back(signal);
  const std::string typed = boost::to_upper_copy(arguments.text("toggle-signal"));
  for (const int signal : usable) {
    const std::string name = run::signal_name(signal);
    if (typed == std::to_string(signal) || typed == name || "SIG" + typed == name) return signal;
  }
  throw UsageError(fmt::format(
      "--toggle-signal: '{}' cannot be used. Choose USR1, USR2, HUP, ALRM, PROF, URG, WINCH or a real-time number",
      arguments.text("toggle-signal")));
}

Mode mode_of(const Arguments& arguments) {
  if (arguments.verb() == kSurvey || arguments.verb() == kTop) return Mode::kSurvey;
  if (arguments.verb() == kAdvise || arguments.verb() == kTry) return Mode::kAdvise;
  if (arguments.verb() == kMemory) return Mode::kMemory;
  if (arguments.verb() == kSample) return Mode::kSample;
  return mode_named(arguments.text("replay-mode")).value_or(Mode::kKernel);
}

LaunchFilters filters_of(const Arguments& arguments) {
  using enum FilterMode;
  LaunchFilters filters{
      .kernel_names = arguments.all("kernel-name"),
      .excluded_kernels = arguments.all("exclude-kernel"),
      .name_base = name_base_of(arguments, "kernel-name-base").value_or(NameBase::kFunction),
      .kernel_id = arguments.text("kernel-id"),
      .nvtx_include = arguments.all("nvtx-include"),
      .nvtx_exclude = arguments.all("nvtx-exclude"),
      .skip = arguments.count("launch-skip").value_or(0),
      .count = arguments.count("launch-count"),
      .mode = choice<FilterMode>(arguments, "filter-mode", {kGlobal, kPerGpu, kPerLaunchConfig}).value_or(kGlobal)};
  for (const std::string& device : arguments.all("devices")) {
    filters.devices.push_back(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(parse_count("devices", device), UINT32_MAX)));
  }
  return filters;
}

api::SectionChoice sections_of(const Arguments& arguments) {
  return {.sets = arguments.all("set"),
          .sections = arguments.all("section"),
          .metrics = arguments.all("metrics"),
          .folders = arguments.all("section-folder")};
}

api::RunOptions run_options_of(const Arguments& arguments) {
  if (arguments.flag("all-launches") && arguments.has("top"))
    throw UsageError("--top measures one launch of each kind, so it cannot go with --all-launches. Choose one");
  const std::string page = arguments.text("page");
  return {.mode = mode_of(arguments),
          .collect = sections_of(arguments),
          .default_includes_source =
              page == "source" || page == "hotspots" || (arguments.has("folded") && !arguments.has("group-by")),
          .filters = filters_of(arguments),
          .schedule = {.delay = arguments.seconds("delay"),
                       .duration = arguments.seconds("duration"),
                       .kill = arguments.flag("kill"),
                       .handles_signals = true,
                       .toggle_signal = toggle_signal_of(arguments)},
          // Scripts that read these two outputs expect figures for each launch.
          .measures_all_launches = arguments.flag("all-launches") || arguments.flag("csv") ||
                                   arguments.text("print-summary") == "per-kernel",
          .top = arguments.count("top"),
          .is_live = arguments.verb() == kTop,
          .evict_cache = arguments.text("cache-control") != "none",
          .profile_from_start = arguments.flag("profile-from-start", true),
          .period_exponent = period_exponent_of(arguments),
          .application_only = arguments.text("target-processes") == "application-only",
          .process_names = arguments.all("target-processes-filter"),
          .wants_operator_shapes = arguments.text("group-by") == "operator",
          .keeps_source_text = arguments.flag("import-source"),
          .program_output_to_errors = arguments.flag("json")};
}

view::PageRequest page_of(const Arguments& arguments) {
  using enum view::Page;
  const std::string source = arguments.text("print-source");
  // Scripts that read a live run's CSV take its numbers to be in base units, and do not look at the unit.
  const bool is_live_csv = arguments.flag("csv") && !arguments.operands().empty() && arguments.verb() != kMerge;
  const std::string units = arguments.text("print-units", arguments.text("units", is_live_csv ? "base" : "auto"));
  const NameBase names =
      name_base_of(arguments, arguments.has("print-kernel-base") ? "print-kernel-base" : "kernel-base")
          .value_or(NameBase::kDemangled);
  return {.page = choice<view::Page>(arguments, "page", {kDetails, kRaw, kSource, kHotspots, kSession}),
          .statistics_per_kernel = arguments.text("print-summary") == "per-kernel",
          .group_by = choice<GroupBy>(arguments, "group-by",
                                      {GroupBy::kKind, GroupBy::kKernel, GroupBy::kLine, GroupBy::kFunction,
                                       GroupBy::kModule, GroupBy::kOperator, GroupBy::kNvtx})
                          .value_or(GroupBy::kKind),
          .style = {units == "base", names, source != "sass", source != "cuda"},
          .is_brief = arguments.flag("brief"),
          .asks_for_groups = arguments.has("group-by"),
          .lists_all = arguments.text("print-details") == "all"};
}

render::Format format_of(const Arguments& arguments) {
  if (arguments.flag("csv") && arguments.flag("json"))
    throw UsageError("--csv and --json cannot both be printed. Choose one");
  if (arguments.flag("brief") && (arguments.flag("csv") || arguments.flag("json")))
    throw UsageError("--brief prints text, so it cannot go with --csv or --json. Choose one");
  if (arguments.flag("json")) return render::Format::kJson;
  return arguments.flag("csv") ? render::Format::kCsv : render::Format::kText;
}

std::vector<Question> questions_of(const Arguments& arguments) {
  using enum Question;
  std::vector<Question> questions;
  for (const auto& [name, question] : {std::pair{"list-sets", kSets},
                                       {"list-sections", kSections},
                                       {"list-rules", kRules},
                                       {"list-metrics", kMetrics},
                                       {"list-chips", kChips},
                                       {"query-metrics", kMetricDetails}}) {
    if (arguments.flag(name)) questions.push_back(question);
  }
  return questions;
}

// The caller reads the folder's name, up to a null, and then writes a byte or ends.
run::Caller caller_on_standard_streams() {
  return {[](const std::filesystem::path& folder) { std::cout << folder.string() << '\0' << std::flush; },
          [](Duration limit) {
            pollfd input{STDIN_FILENO, POLLIN, 0};
            return poll(&input, 1, static_cast<int>(limit / std::chrono::milliseconds(1))) > 0;
          }};
}

api::TryOptions try_options_of(const Arguments& arguments) {
  api::TryOptions options{.changes = arguments.all("changes"),
                          .allows_network = arguments.flag("network"),
                          .against = arguments.text("against")};
  options.budget = arguments.seconds("budget").value_or(options.budget);
  if (arguments.has("max-drift"))
    options.drift_limit = parse_amount("max-drift", arguments.text("max-drift"), "%") / 100;
  return options;
}

std::vector<Pairing> pairs_of(const Arguments& arguments) {
  std::vector<Pairing> pairs;
  for (const std::string& text : arguments.all("pair")) {
    const std::size_t middle = text.find('=');
    if (middle == std::string::npos) {
      throw UsageError(fmt::format("--pair: write '{}' as OLD=NEW, with a kernel's name on each side", text));
    }
    pairs.emplace_back(text.substr(0, middle), text.substr(middle + 1));
  }
  return pairs;
}
}  // namespace
Command command_of(const Arguments& arguments) {
  Command command{.verb = arguments.verb(),
                  .wants_help = arguments.flag("help"),
                  .wants_version = arguments.flag("version"),
                  .generate = arguments.text("generate"),
                  .warnings = arguments.warnings(),
                  .questions = questions_of(arguments),
                  .chip = arguments.text("chip"),
                  .run = run_options_of(arguments),
                  .import = arguments.text("import"),
                  .asks_for_clock_control = arguments.text("clock-control", "none") != "none",
                  .is_probe = arguments.flag("probe"),
                  .show = {.show = sections_of(arguments),
                           .rules = arguments.all("rule"),
                           .with_breakdowns = arguments.text("print-details", "header") != "header",
                           .names_missing_metrics = arguments.has("import")},
                  .page = page_of(arguments),
                  .format = format_of(arguments),
                  .outputs = {.report = arguments.text("export"),
                              .html = arguments.text("html"),
                              .trace = arguments.text("trace"),
                              .folded = arguments.text("folded"),
                              .log = arguments.text("log-file", "stdout"),
                              .overwrite = arguments.flag("force-overwrite")},
                  .is_quiet = arguments.flag("quiet") || arguments.flag("brief"),
                  .swap = swap_of(arguments),
                  .sweep = sweep_of(arguments),
                  .tolerance = tolerance_of(arguments),
                  .watches = arguments.flag("watch"),
                  .trials = try_options_of(arguments),
                  .pairs = pairs_of(arguments)};
  if (command.verb == kCapture) std::swap(command.outputs.report, command.outputs.capture);
  if (command.verb == kRerun) command.run.filters.kernel_names.clear();
  command.run.most_captured_bytes = size_of(arguments, "max-size").value_or(command.run.most_captured_bytes);
  if (const std::optional<std::uint64_t> pid = arguments.count("pid")) command.pid = static_cast<std::int64_t>(*pid);
  if (command.pid && (arguments.has("import") || arguments.has("for-caller")))
    throw UsageError("--pid records another process, so it cannot go with -i or a block. Choose one");
  if (arguments.flag("for-caller")) command.run.caller = caller_on_standard_streams();
  if (arguments.has("fail-above"))
    command.fail_above = parse_amount("fail-above", arguments.text("fail-above"), "%") / 100;

  if ((command.verb & kVerbsOnFiles) != 0) {
    command.reports = arguments.operands();
  } else {
    command.run.command = arguments.operands();
  }
  std::vector<std::filesystem::path>& inputs = command.outputs.inputs;
  inputs = {api::find_report(command.import), arguments.text("config-file-path"), command.swap.file};
  inputs.insert(inputs.end(), command.run.command.begin(), command.run.command.end());
  for (const std::string& name : command.reports) inputs.push_back(api::find_report(name));
  return command;
}

}  // namespace warpscope::cli
