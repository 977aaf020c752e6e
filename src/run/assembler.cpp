#include "run/assembler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/totals/groups.h"
#include "model/frameworks/cuda_libraries.h"
#include "run/graph_order.h"

namespace warpscope::run {
namespace {

constexpr std::size_t kMostKernelNames = 10'000;

// The reasons that a row starts with, which assume that the collector stays to the end.
bool is_provisional(ReasonCode code) {
  using enum ReasonCode;
  return code == kProgramEnded || code == kSamplesUnread || code == kUnmatchedRun || code == kUnmatchedRange ||
         code == kTooFewSteps;
}

SourceData& source_of(Launch& launch, ModuleId module) {
  if (!launch.source) launch.source = SourceData{module};
  return *launch.source;
}

}  // namespace

Assembler::Assembler(const Plan& plan)
    : mode_(plan.mode), wants_counters_(!plan.metrics.empty()), is_live_(plan.is_live) {
  const bool replays_launches =
      mode_ == Mode::kKernel || mode_ == Mode::kAdvise || mode_ == Mode::kSurvey || mode_ == Mode::kSample;
  if (!replays_launches) no_source_ = because(ReasonCode::kOnlyKernelMode);
}

void Assembler::begin_run() {
  settled_in_run_ = 0;
  ++run_;
}

std::uint32_t Assembler::gpu_of(std::uint32_t ordinal) {
  const auto found = std::ranges::find(profile_.gpus, ordinal, [](const Gpu& gpu) { return gpu.info.ordinal; });
  const auto index = static_cast<std::uint32_t>(found - profile_.gpus.begin());
  if (found == profile_.gpus.end()) profile_.gpus.emplace_back().info.ordinal = ordinal;
  return index;
}

// A record may come for a launch that an earlier collection has taken.
Assembler::Entry* Assembler::find(LaunchId id) {
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : &found->second;
}

void Assembler::absorb(record::Launched launched) {
  Entry& entry = entries_[launched.id];
  // The launches that keep their rows must be all of the first ones, since a hole in the timeline looks like idle time.
  has_all_survey_rows_ |= mode_ == Mode::kSurvey && !is_live_ && entries_.size() > kMostSurveyRows;
  entry.is_beyond_rows = has_all_survey_rows_;
  Launch& launch = entry.launch;
  launch.gpu = gpu_of(launched.site.device);
  launch.kernel = profile_.add_kernel(launched.kernel);
  launch.shape = launched.shape;
  launch.site = std::move(launched.site);
  launch.site.call_site = place_of_site(launch.site.call_site);
  launch.variant = launched.variant;
  if (wants_counters_) {
    Reason reason = mode_ == Mode::kSurvey ? Reason{ReasonCode::kSamplesUnread} : std::move(launched.if_unmeasured);
    launch.not_measured = reason.text.empty() ? because(reason.code) : std::move(reason);
  }
  has_passed_over_any_ |= launch.is_passed_over();
  if (!launch.is_passed_over()) ++launched_;
}

void Assembler::absorb(const record::Withdrawn& withdrawn) {
  const auto entry = entries_.extract(withdrawn.id);
  if (entry && !entry.mapped().launch.is_passed_over()) --launched_;
}

void Assembler::settle(LaunchId id) {
  Entry& entry = entries_.at(id);
  if (std::exchange(entry.settled_in, run_) != run_) ++settled_in_run_;
  if (!entry.launch.timing) return;
  if (entry.is_beyond_rows) {
    fold(std::move(entries_.extract(id).mapped()));
  } else if (is_live_ && ++new_live_rows_ % (kMostSurveyRows / 2) == 0) {
    forget_before(std::exchange(live_since_ns_, entry.launch.timing->end_ns + 1));
  }
}

// Work that is still queued was asked for within seconds, so an older launch with no time has lost its trace record.
void Assembler::forget_before(std::uint64_t time_ns) {
  constexpr Duration kLongestQueue = std::chrono::minutes(1);
  std::erase_if(entries_, [&](const auto& each) {
    const Launch& launch = each.second.launch;
    return (launch.timing ? launch.timing->end_ns : launch.site.called_ns + kLongestQueue.count()) < time_ns;
  });
  const auto is_old = [&](const TimelineEvent& event) { return event.end_ns < time_ns; };
  std::erase_if(ranges_, is_old);
  for (Gpu& gpu : profile_.gpus) std::erase_if(gpu.events, is_old);
}

// Adds a launch into the one row for its kind, which holds the mean of each value.
void Assembler::fold(Entry entry) {
  Launch& launch = entry.launch;
  const std::uint64_t time_ns = launch.gpu_time_ns();
  std::string key = fmt::format("{} {} {} {} {}", launch.gpu, launch.kernel, launch.variant.code, entry.has_values,
                                static_cast<int>(launch.precision));
  // Times that lie this close fall in one kind anyway. A program whose shapes or ranges never repeat gets coarser rows.
  constexpr double kStepOfTimes = 1.1;
  const int time_step = static_cast<int>(std::log1p(static_cast<double>(time_ns)) / std::log(kStepOfTimes));
  std::string finer = fmt::format("{} {} {} {} {}", key, describe(launch.shape), time_step, launch.site.call_site,
                                  nvtx_label(launch.site));
  if (folded_.size() < kMostFoldedRows || folded_.contains(finer)) key = std::move(finer);
  const auto [place, is_new] = folded_.try_emplace(key, launch);
  Launch& row = place->second;
  const std::uint64_t total_ns = row.total_ns.value_or(0) + time_ns;
  row.total_ns = total_ns;
  row.stands_for += is_new ? 0 : 1;
  if (row.site.call_site != launch.site.call_site) row.site.call_site = 0;
  if (row.variant.scalars != launch.variant.scalars) row.variant.scalars = 0;
  for (std::size_t index = 0; index < std::min(row.values.size(), launch.values.size()); ++index) {
    const double weight = is_additive(profile_.metrics()[index].name) ? 1 / static_cast<double>(row.stands_for)
                                                                      : ratio(time_ns, total_ns);
    row.values[index] += weight * (launch.values[index] - row.values[index]);
  }
  ++profile_.lost["launches that are in the totals but have no row or place on the timeline"];
}

std::optional<Assembler::Finished> Assembler::add_values(const record::Values& values) {
  Entry* entry = find(values.id);
  if (entry == nullptr) return std::nullopt;
  Launch& launch = entry->launch;
  const std::vector<std::uint32_t>& places = metric_places_[launch.gpu];
  launch.values.resize(profile_.metrics().size(), NAN);
  for (std::size_t index = 0; index < std::min(places.size(), values.values.size()); ++index) {
    if (!std::isnan(values.values[index])) launch.values[places[index]] = values.values[index];
  }
  launch.passes = values.passes;
  launch.precision = values.precision;
  if (values.partial) {
    if (mode_ != Mode::kStep) settle(values.id);
    return std::nullopt;
  }
  launch.not_measured = {};
  entry->has_values = true;
  if (no_source_) {
    launch.no_source = no_source_;
    launch.no_series = no_source_;
  }
  Finished finished{profile_.names_of(launch).function, values.passes};
  settle(values.id);
  return finished;
}

void Assembler::absorb(const record::Missed& missed) {
  Entry* entry = find(missed.id);
  if (entry == nullptr) return;
  if (missed.data == record::Data::kSource) entry->launch.no_source = missed.reason;
  if (missed.data == record::Data::kTimeSeries) entry->launch.no_series = missed.reason;
  if (missed.data != record::Data::kCounters) return;
  if (missed.retracts_values) {
    entry->has_values = false;
    entry->launch.values.clear();
  }
  if (wants_counters_ && !entry->has_values && missed.reason) entry->launch.not_measured = missed.reason;
  if (mode_ != Mode::kStep) settle(missed.id);
}

void Assembler::absorb(record::FunctionSampled sampled) {
  const auto [place, is_new] =
      folded_.try_emplace(fmt::format("{} {} {}", sampled.device, sampled.module, sampled.function));
  Launch& row = place->second;
  row.gpu = gpu_of(sampled.device);
  row.kernel = profile_.add_kernel(sampled.function);
  row.site = {.device = sampled.device, .origin = Origin::kSamples};
  SourceData& source = source_of(row, sampled.module);
  PcSamples& all = source.samples ? *source.samples : source.samples.emplace();
  all.total += sampled.samples.total;
  all.period_cycles = sampled.samples.period_cycles;
  for (const auto& [at, stalls] : sampled.samples.stalls) {
    for (const auto& [reason, count] : stalls) all.stalls[at][reason] += count;
  }
}

void Assembler::absorb(record::Series series) {
  if (series.id) {
    if (Entry* entry = find(*series.id)) entry->launch.series = std::move(series.series);
    return;
  }
  for (const auto& [metric, points] : series.series) {
    std::vector<TimedValue>& track = profile_.gpus[gpu_of(series.device)].tracks[metric];
    track.insert(track.end(), points.begin(), points.end());
    if (track.size() > kMostTrackPoints) track = thinned(track, kMostTrackPoints / 2);
  }
}

void Assembler::absorb(TimelineEvent event) {
  event.call_site = place_of_site(event.call_site);
  std::vector<TimelineEvent>& events = is_on_host(event.kind) && event.kind != EventKind::kOwnPause
                                           ? ranges_
                                           : profile_.gpus[gpu_of(event.device)].events;
  if (is_live_ && events.size() == kMostSurveyRows) forget_before(events[events.size() / 2].end_ns);
  if (events.size() < kMostSurveyRows && folded_.empty()) {
    events.push_back(std::move(event));
  } else if (event.kind != EventKind::kWait && event.kind != EventKind::kHostWork) {
    ++profile_.lost["copies and NVTX ranges that have no place on the timeline"];
  }
}

void Assembler::absorb(record::Connected hello) {
  if (process.pid == 0) process = std::move(hello.process);
  variables = std::move(hello.variables);
}

void Assembler::absorb(DeviceInfo info) {
  DeviceInfo& kept = profile_.gpus[gpu_of(info.ordinal)].info;
  if (kept.chip.empty()) kept = std::move(info);
}

void Assembler::absorb(record::MetricTable table) {
  std::vector<std::uint32_t>& places = metric_places_[gpu_of(table.device)];
  places.clear();
  for (const MetricInfo& metric : table.metrics) places.push_back(profile_.add_metric(metric));
  profile_.expansions.merge(table.expansions);
  passes = std::max(passes, table.passes);
}

void Assembler::absorb(const record::Timed& timed) {
  Entry* entry = find(timed.id);
  if (entry == nullptr) return;
  entry->launch.timing = timed.timing;
  if (entry->launch.is_passed_over()) {
    if (entries_.size() > kMostPassedOverRows) fold(std::move(entries_.extract(timed.id).mapped()));
    return;
  }
  // A launch that is being saved has its time before its outputs have been copied.
  if ((!wants_counters_ && mode_ != Mode::kSave) || reruns_program(mode_)) settle(timed.id);
}

void Assembler::absorb(record::Site site) {
  site_places_[site.id] = static_cast<CallSiteId>(profile_.call_sites.size());
  profile_.call_sites.push_back(std::move(site.site));
}

CallSiteId Assembler::place_of_site(CallSiteId id) const {
  const auto place = site_places_.find(id);
  return place != site_places_.end() ? place->second : 0;
}

void Assembler::absorb(const record::Remarked& remarked) {
  if (Entry* entry = find(remarked.id)) entry->launch.remarks |= remarked.remarks;
}

void Assembler::absorb(const record::Reshaped& reshaped) {
  Entry* entry = find(reshaped.id);
  if (entry == nullptr) return;
  entry->launch.shape.grid = reshaped.grid;
  entry->launch.shape.block = reshaped.block;
}

void Assembler::absorb(record::MemoryUsed used) {
  used.use.change_each_site([this](CallSiteId& site) { site = place_of_site(site); });
  profile_.gpus[gpu_of(used.device)].memory = std::move(used.use);
}

void Assembler::absorb(record::Repeated repeated) {
  if (Entry* entry = find(repeated.id)) entry->launch.repeats_ns = std::move(repeated.durations_ns);
}

void Assembler::absorb(record::Sampled sampled) {
  if (Entry* entry = find(sampled.id)) source_of(entry->launch, sampled.module).samples = std::move(sampled.samples);
}

void Assembler::absorb(record::Counted counted) {
  if (Entry* entry = find(counted.id)) source_of(entry->launch, counted.module).counts = std::move(counted.counts);
}

void Assembler::absorb(record::Tally latest) {
  tally.seen = latest.seen;
  tally.removed_by = std::move(latest.removed_by);
  if (tally.new_kernels.size() < kMostKernelNames)
    std::ranges::move(latest.new_kernels, std::back_inserter(tally.new_kernels));
}

std::optional<Assembler::Finished> Assembler::add(Record record) {
  std::optional<Finished> finished;
  std::visit(Overloaded{[&](record::Values& values) { finished = add_values(values); },
                        [&](auto& other) { absorb(std::move(other)); }},
             record);
  return finished;
}

Launch Assembler::launch_of(const record::StepKernel& kernel, std::uint32_t gpu) {
  // A launch that took this much more or less time was given other work, though nothing else told them apart.
  constexpr std::uint64_t kMostTimesApart = 2;
  constexpr std::uint64_t kSlackNs = 10'000;
  const Entry* measured = kernel.measured_as ? find(*kernel.measured_as) : nullptr;
  const std::uint64_t own_ns = kernel.timing.duration_ns();
  const std::uint64_t other_ns = measured != nullptr ? measured->launch.duration_ns().value_or(own_ns) : own_ns;
  const bool is_alike =
      measured != nullptr && std::max(own_ns, other_ns) <= kMostTimesApart * std::min(own_ns, other_ns) + kSlackNs;

  Launch launch = is_alike ? measured->launch : Launch{.shape = kernel.shape};
  if (is_alike && measured->has_values) launch.remarks |= Remarks::kMeasuredAsAnother;
  if (!is_alike)
    launch.not_measured = because(is_collective(kernel.name) ? ReasonCode::kCollective : ReasonCode::kNotAmongKinds);
  launch.gpu = gpu;
  launch.kernel = profile_.add_kernel(kernel.name);
  launch.site = kernel.site;
  launch.variant = kernel.variant;
  launch.timing = kernel.timing;
  return launch;
}

void Assembler::add_sampled_counters(std::map<LaunchId, Entry>& rows) {
  const record::StepSampled sampled = std::exchange(step_samples_, {});
  std::vector<std::uint32_t> places;
  places.reserve(sampled.metrics.size());
  for (const MetricInfo& metric : sampled.metrics) places.push_back(profile_.add_metric(metric));
  std::map<std::uint64_t, const record::Values*> by_start;
  for (const record::Values& values : sampled.kernels) by_start[values.id] = &values;

  for (auto& [id, entry] : rows) {
    Launch& launch = entry.launch;
    if (launch.not_measured.code != ReasonCode::kNotAmongKinds) continue;
    const auto found = by_start.find(launch.timing.value_or(Timing{}).start_ns);
    if (found == by_start.end()) {
      if (sampled.failure) launch.not_measured = sampled.failure;
      continue;
    }
    launch.values.resize(profile_.metrics().size(), NAN);
    for (std::size_t index = 0; index < std::min(places.size(), found->second->values.size()); ++index)
      launch.values[places[index]] = found->second->values[index];
    launch.passes = 1;
    launch.precision = found->second->precision;
    launch.not_measured = {};
  }
}

// The rows that were measured come from any round of the loop. The report's launches are those of the step itself.
void Assembler::replace_rows_by_step() {
  std::map<LaunchId, Entry> rows;
  has_answer_ = false;
  if (std::optional<record::StepFound> found = std::exchange(step_, std::nullopt)) {
    sort_graph_nodes(*found);
    Step& step = profile_.steps.emplace_back(std::move(found->step));
    step.gpu = gpu_of(found->device);
    step.change_each_site([this](CallSiteId& site) { site = place_of_site(site); });
    for (const record::StepKernel& kernel : found->kernels) {
      Launch& launch = rows[kernel.call].launch = launch_of(kernel, step.gpu);
      step.calls.at(kernel.call).launch = launch.id = kernel.call;
      launch.site.call_site = step.calls[kernel.call].site;
    }
  }
  add_sampled_counters(rows);
  entries_ = std::move(rows);
}

Profile Assembler::recent() const {
  Profile recent = profile_;
  recent.processes = {process};
  if (uses_gpu()) std::ranges::copy(ranges_, std::back_inserter(recent.gpus[0].events));
  for (const auto& [id, entry] : entries_) {
    if (entry.launch.timing) recent.launches.push_back(entry.launch);
  }
  return recent;
}

Profile Assembler::take(bool keep_whole_program) {
  if (mode_ == Mode::kAdvise) replace_rows_by_step();
  Profile taken = profile_;
  profile_.steps.clear();
  taken.processes = {process};
  if (uses_gpu()) std::ranges::move(std::exchange(ranges_, {}), std::back_inserter(taken.gpus[0].events));
  for (Gpu& gpu : profile_.gpus) gpu = {gpu.process, std::move(gpu.info)};
  profile_.lost.clear();
  has_all_survey_rows_ = false;
  taken.launches.reserve(entries_.size() + folded_.size());
  while (!entries_.empty()) {
    Entry entry = std::move(entries_.extract(entries_.begin()).mapped());
    Reason& reason = entry.launch.not_measured;
    if (stopped_ && is_provisional(reason.code)) reason = because(ReasonCode::kProfilingStopped);
    const bool is_stand_in =
        entry.launch.site.origin == Origin::kRange && taken.names_of(entry.launch).mangled == kWholeProgram;
    if (keep_whole_program || !is_stand_in) taken.launches.push_back(std::move(entry.launch));
  }
  for (auto& [key, row] : std::exchange(folded_, {})) taken.launches.push_back(std::move(row));
  for (const Launch& launch : taken.launches) {
    if (launch.source && cubins_.contains(launch.source->module) && !taken.modules.contains(launch.source->module)) {
      taken.modules[launch.source->module].image = cubins_.at(launch.source->module);
    }
  }
  return taken;
}

}  // namespace warpscope::run
