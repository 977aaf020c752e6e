#include "api/request.h"

#include <fmt/format.h>
#include <unistd.h>

#include "analysis/totals/groups.h"
#include "api/attachment.h"
#include "api/metrics.h"
#include "api/sections.h"
#include "model/command_names.h"
#include "report/report.h"
#include "select/selector.h"

namespace warpscope::api {
namespace {
void check_command(const std::vector<std::string>& command) {
  if (command.empty()) throw UsageError("no program was given. Run 'warpscope PROGRAM', or see 'warpscope --help'");
  const std::string& name = command[0];
  if (name.ends_with(kCaptureExtension))
    throw UsageError(fmt::format("'{0}' names a capture, not a program. Run it with 'warpscope rerun {0}'", name));
  if (find_program(name)) return;
  std::error_code ignored;
  if (name.ends_with(report::kExtension) || name.ends_with(report::kForeignExtension) ||
      std::filesystem::exists(name + report::kExtension, ignored)) {
    throw UsageError(fmt::format("'{0}' names a report, not a program. Show it with 'warpscope -i {0}'", name));
  }
  if (!std::filesystem::exists(name, ignored)) {
    throw UsageError(fmt::format("cannot find the program '{}'. Check its name, or give its path", name));
  }
  if (name.find('/') == std::string::npos) {
    throw UsageError(fmt::format("the program '{0}' is not on PATH. For the file here, write ./{0}", name));
  }
  throw UsageError(
      fmt::format("cannot run '{}': it is not an executable file. Use chmod +x, or put its interpreter first", name));
}

void check_schedule(const Schedule& schedule, Mode mode) {
  const bool goes_by_clock = schedule.delay || schedule.duration || schedule.toggle_signal != 0;
  if (goes_by_clock && reruns_program(mode)) {
    throw UsageError(
        "--replay-mode: runs of a program cannot be matched by the clock. Leave out --delay, --duration and "
        "--toggle-signal, or use kernel or step");
  }
  if (schedule.toggle_signal != 0 && !schedule.handles_signals)
    throw UsageError("--toggle-signal needs a run that handles signals");
}

std::string seconds_text(Duration time) { return fmt::format("{}", std::chrono::duration<double>(time).count()); }

// The flags that make another run choose the same launches.
std::vector<std::string> selecting_flags_of(const RunOptions& options) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const auto& value) {
    flags.insert(flags.end(), {flag, fmt::to_string(value)});
  };
  const LaunchFilters& filters = options.filters;
  if (!options.profile_from_start) add("--profile-from-start", "off");
  if (options.schedule.delay) add("--delay", seconds_text(*options.schedule.delay));
  if (options.schedule.duration) add("--duration", seconds_text(*options.schedule.duration));
  for (const std::string& range : filters.nvtx_include) add("--nvtx-include", range);
  for (const std::string& range : filters.nvtx_exclude) add("--nvtx-exclude", range);
  for (const std::uint32_t device : filters.devices) add("--devices", device);
  for (const std::string& name : options.process_names) add("--target-processes-filter", name);

  // Otherwise a launch is found again by its name and by how many launches of that name precede it.
  const bool needs_own_filters = filters.skip > 0 || !filters.kernel_id.empty() || options.top ||
                                 filters.mode == FilterMode::kPerLaunchConfig || options.mode == Mode::kSurvey ||
                                 options.mode == Mode::kSample;
  if (!needs_own_filters) return flags;
  for (const std::string& name : filters.kernel_names) add("--kernel-name", name);
  for (const std::string& name : filters.excluded_kernels) add("--exclude-kernel", name);
  if (filters.name_base == NameBase::kDemangled) add("--kernel-name-base", "demangled");
  if (filters.name_base == NameBase::kMangled) add("--kernel-name-base", "mangled");
  if (!filters.kernel_id.empty()) add("--kernel-id", filters.kernel_id);
  if (filters.skip > 0) add("--launch-skip", filters.skip);
  if (filters.count) add("--launch-count", *filters.count);
  if (filters.mode == FilterMode::kPerGpu) add("--filter-mode", "per-gpu");
  if (filters.mode == FilterMode::kPerLaunchConfig) add("--filter-mode", "per-launch-config");
  if (options.top) add("--top", *options.top);
  return flags;
}

bool is_runnable(const std::string& word) {
  std::error_code ignored;
  const bool is_python = word == "python" || word == "python3";
  return is_python ||
         (std::filesystem::is_regular_file(word, ignored) && (is_script_name(word) || access(word.c_str(), X_OK) == 0));
}

Settings settings_of(const RunOptions& options, const std::vector<Section>& sections) {
  const bool replays = options.mode != Mode::kSurvey && options.mode != Mode::kSample && options.mode != Mode::kMemory;
  Settings settings{
      .tool_version = WARPSCOPE_VERSION,
      .mode = options.mode,
      .command = names_in_command(options.attachment != nullptr ? options.attachment->command() : options.command,
                                  is_runnable),
      .filters_by_name = !options.filters.kernel_names.empty() || !options.filters.excluded_kernels.empty(),
      .selecting_flags = selecting_flags_of(options),
      .evict_cache = replays && options.evict_cache,
      .typed_metrics = options.collect.metrics};
  for (const Section& section : sections) {
    settings.sections.push_back(section.identifier);
    if (!section.own_text.empty()) settings.own_sections.push_back(section.own_text);
  }
  return settings;
}

bool chooses_launches(const RunOptions& options) {
  const LaunchFilters& filters = options.filters;
  const Schedule& schedule = options.schedule;
  return !Selector(filters).goes_by_name_alone() || !filters.kernel_names.empty() ||
         !filters.excluded_kernels.empty() || !options.process_names.empty() || !options.profile_from_start ||
         options.caller || schedule.delay || schedule.duration || schedule.toggle_signal != 0;
}

std::optional<KindSampling> kind_sampling_of(const RunOptions& options, const MetricRequest& metrics) {
  // A short program has all its launches measured, at a cost of a few seconds.
  constexpr std::uint64_t kFirstLaunches = 256;
  if (options.mode != Mode::kKernel || metrics.empty() || (options.top && options.ranking)) return std::nullopt;
  if (options.top) return KindSampling{};
  if (options.measures_all_launches || !options.collect.metrics.empty() || chooses_launches(options))
    return std::nullopt;
  return KindSampling{.first_launches = kFirstLaunches, .ends_at_marks = true};
}

MetricRequest survey_metrics() {
  MetricRequest request;
  for (const Metric metric : kSurveyMetrics) {
    for (const std::string_view name : names_of(metric)) request.timed.emplace_back(name);
  }
  return request;
}

// Those of a survey, and what else shows how near a kernel is to a peak of arithmetic. A chip takes the ones that fit.
std::vector<std::string> step_metrics() {
  std::vector<std::string> names = survey_metrics().timed;
  names.insert(names.end(),
               {names_of(Metric::kSmClock).front(), names_of(Metric::kFmaActivity).front(),
                "sm__pipe_fma_cycles_active_realtime.avg.pct_of_peak_sustained_elapsed",
                "TPC.TriageCompute.sm__pipe_fp64_cycles_active_realtime.avg.pct_of_peak_sustained_elapsed"});
  return names;
}
}  // namespace

Request request_of(const RunOptions& options) {
  const std::vector<Section> sections = sections_to_collect(options);
  const Mode mode = options.mode;
  const bool has_regions =
      mode == Mode::kStep || mode == Mode::kRange || mode == Mode::kAppRange || mode == Mode::kAdvise;
  Request request{.settings = settings_of(options, sections)};
  request.plan = {.mode = mode,
                  .metrics = mode == Mode::kSurvey ? survey_metrics() : request_for(sections, options.collect.metrics),
                  .filters = options.filters,
                  .evict_cache = request.settings.evict_cache,
                  .profile_from_start = options.profile_from_start,
                  .nvtx_marks_regions = has_regions && !options.filters.nvtx_include.empty(),
                  .operator_shapes = options.wants_operator_shapes,
                  .period_exponent = options.period_exponent,
                  .most_saved_bytes = options.most_captured_bytes,
                  .application_only = options.application_only,
                  .process_names = options.process_names,
                  .output_variables = options.split_by_variables};

  if (mode == Mode::kAdvise && options.collect.names_nothing()) request.plan.step_metrics = step_metrics();
  request.plan.is_live = options.is_live && mode == Mode::kSurvey;
  if (request.plan.is_live) request.plan.metrics = {};
  request.plan.kind_sampling = kind_sampling_of(options, request.plan.metrics);

  // The collector compiles these two again, when it is too late to refuse them.
  [[maybe_unused]] const Selector selector(options.filters);
  compile_patterns(options.process_names, "--target-processes-filter");
  check_schedule(options.schedule, mode);
  if (options.top == 0U) throw UsageError("--top: give 1 or more");

  const bool has_only_counters =
      sections.empty() && request.plan.metrics.typed.size() == options.collect.metrics.size();
  if (has_only_counters) check_some_chip_has_one_of(request.plan.metrics.typed);
  return request;
}

void check_program(const RunOptions& options) {
  if (!options.caller && options.attachment == nullptr) check_command(options.command);
}

}  // namespace warpscope::api
