#include "render/json/trace.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "analysis/timeline/gaps.h"
#include "render/json/json.h"
#include "view/idle_time.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
double microseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

// A row of one GPU's part of the trace.
struct Lane {
  enum class Type : std::uint8_t { kStream, kThread, kHost, kCopies, kIdle };

  Type type = Type::kStream;
  std::uint64_t number = 0;  // Of the stream or the thread.
};

struct Slice {
  Lane lane;
  std::string_view category;
  std::string_view name;
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  CallSiteId site = 0;
  std::uint64_t bytes = 0;
  const Launch* launch = nullptr;  // For a kernel and for the call that launched it.
};

class TraceWriter {
 public:
  TraceWriter(std::ostream& out, std::uint64_t origin_ns) : out_(out), origin_ns_(origin_ns) {}

  void emit(const Json& event) { out_ << std::exchange(separator_, ",\n") << text_of(event); }

  // Slices must come in order of their start. Those with the same `flow` get an arrow from the first to the second.
  void slice(std::uint32_t gpu, const Slice& slice, Json arguments, std::optional<LaunchId> flow) {
    Json event = {{"ph", "X"},
                  {"name", slice.name},
                  {"cat", slice.category},
                  {"pid", gpu + 1},
                  {"tid", lane_for(gpu, slice)},
                  {"ts", microseconds(slice.start_ns - origin_ns_)},
                  {"dur", microseconds(slice.end_ns - slice.start_ns)},
                  {"args", std::move(arguments)}};
    if (flow)
      event.update({{"bind_id", *flow + 1}, {slice.lane.type == Lane::Type::kHost ? "flow_out" : "flow_in", true}});
    emit(event);
  }

  void count(std::uint32_t gpu, const std::string& name, std::uint64_t time_ns, double value) {
    if (time_ns < origin_ns_) return;
    emit({{"ph", "C"},
          {"name", name},
          {"pid", gpu + 1},
          {"ts", microseconds(time_ns - origin_ns_)},
          {"args", {{"value", value}}}});
  }

 private:
  // Perfetto drops a slice that partly overlaps another of its lane, as kernels do under programmatic dependent launch.
  // Ranges may nest. Anything else that overlaps goes to a further lane.
  std::uint64_t lane_for(std::uint32_t gpu, const Slice& event) {
    constexpr std::uint64_t kTypesApart = 10'000'000;  // More than any thread's ID.
    constexpr std::uint64_t kLevelsApart = 5 * kTypesApart;
    constexpr std::array<std::string_view, 5> kNames = {"Stream {}", "NVTX, thread {}", "Host", "Copies", "Idle"};
    const auto type = static_cast<std::size_t>(event.lane.type);
    const bool on_host = event.lane.type == Lane::Type::kThread;
    for (std::uint64_t level = 0;; ++level) {
      const std::uint64_t lane = event.lane.number + type * kTypesApart + level * kLevelsApart;
      const auto [entry, is_new] = open_ends_.try_emplace({gpu, lane});
      std::vector<std::uint64_t>& ends = entry->second;
      while (!ends.empty() && ends.back() <= event.start_ns) ends.pop_back();
      if (!ends.empty() && (!on_host || ends.back() < event.end_ns)) continue;
      ends.push_back(event.end_ns);
      if (is_new) {
        const std::string name =
            fmt::format(fmt::runtime(kNames.at(type)), event.lane.number) + (level > 0 ? ", overlapping" : "");
        emit({{"ph", "M"}, {"name", "thread_name"}, {"pid", gpu + 1}, {"tid", lane}, {"args", {{"name", name}}}});
      }
      return lane;
    }
  }

  std::ostream& out_;
  std::uint64_t origin_ns_;
  const char* separator_ = "\n";
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::uint64_t>> open_ends_;  // By GPU and lane.
};

// The host's calls and its own work. The trace of a step has no other record of its copies.
void add_host_side(std::vector<Slice>& slices, const Profile& profile, const Step& step, bool is_survey) {
  const std::vector<HostStretch> stretches = host_stretches_of(profile, step);
  std::uint64_t last_call_ns = 0;
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    const StepCall& call = step.calls[index];
    const Launch* launch = profile.find_launch(call.launch);
    if (const HostStretch& stretch = stretches[index]; stretch.is_own_work)
      slices.push_back({{Lane::Type::kHost},
                        "host",
                        cause_of(profile, IdleCause::kHostWork, stretch.site),
                        stretch.start_ns,
                        stretch.end_ns,
                        stretch.site});
    if (is_survey && launch == nullptr) continue;
    // The nodes of a graph share one call.
    if (call.host_start_ns > 0 && std::exchange(last_call_ns, call.host_start_ns) != call.host_start_ns)
      slices.push_back({{Lane::Type::kHost},
                        "host",
                        launch != nullptr ? "launch" : name_of(call),
                        call.host_start_ns,
                        call.host_end_ns,
                        call.site,
                        call.bytes,
                        launch});
    if (launch == nullptr && call.end_ns > 0)
      slices.push_back(
          {{Lane::Type::kCopies}, name_of(call), name_of(call), call.start_ns, call.end_ns, call.site, call.bytes});
  }
}

void add_idle_time(std::vector<Slice>& slices, const Profile& profile, std::span<const Gap> gaps,
                   std::uint64_t first_ns) {
  for (const Gap& gap : gaps) {
    if (gap.length_ns >= kShortestDrawnGapNs && gap.cause != IdleCause::kUnknown)
      slices.push_back({{Lane::Type::kIdle},
                        "idle",
                        cause_of(profile, gap.cause, gap.site),
                        std::max(first_ns, gap.start_ns),
                        std::max(first_ns, gap.start_ns + gap.length_ns),
                        gap.site});
  }
}

std::vector<Slice> slices_of(const Profile& profile, std::uint32_t gpu, std::uint64_t first_ns) {
  std::vector<Slice> slices;
  for (const TimelineEvent& event : profile.gpus[gpu].events) {
    if (event.kind == EventKind::kHostWork) continue;  // The host's lane has it.
    slices.push_back({{is_on_host(event.kind) ? Lane::Type::kThread : Lane::Type::kStream, event.lane},
                      name_of(event.kind),
                      event.name.empty() ? name_of(event.kind) : event.name,
                      event.start_ns,
                      event.end_ns,
                      event.call_site,
                      event.bytes});
  }
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing || !is_on_timeline(launch)) continue;
    slices.push_back({{Lane::Type::kStream, launch.timing->stream},
                      name_of(EventKind::kKernel),
                      profile.names_of(launch).templated,
                      launch.timing->start_ns,
                      launch.timing->end_ns,
                      launch.site.call_site,
                      0,
                      &launch});
  }
  if (const auto step = std::ranges::find(profile.steps, gpu, &Step::gpu); step != profile.steps.end()) {
    add_host_side(slices, profile, *step, false);
    add_idle_time(slices, profile, gaps_of(profile, *step), first_ns);
  } else if (profile.settings.mode == Mode::kSurvey) {
    add_host_side(slices, profile, timeline_of_survey(profile, gpu), true);
    add_idle_time(slices, profile, gaps_in_survey(profile, gpu).value_or(SurveyGaps{}).all, first_ns);
  }
  std::ranges::stable_sort(slices, {}, [](const Slice& each) { return std::pair(each.start_ns, ~each.end_ns); });
  return slices;
}

void write_slices(TraceWriter& trace, const Profile& profile, std::uint32_t gpu, std::span<const Slice> slices) {
  std::set<const Launch*> called;
  for (const Slice& slice : slices) {
    const Launch* launch = slice.launch;
    const CallSite& site = profile.call_sites[slice.site];
    Json arguments = Json::object();
    if (const Frame* frame = site.users_frame()) arguments["line"] = describe(*frame);
    if (!site.operators.empty()) arguments["operator"] = site.operator_name();
    if (slice.bytes > 0) arguments["bytes"] = slice.bytes;
    const bool is_kernel = launch != nullptr && slice.lane.type == Lane::Type::kStream;
    if (is_kernel) {
      arguments.update({{"id", launch->id},
                        {"grid", describe(launch->shape.grid)},
                        {"block", describe(launch->shape.block)},
                        {"registers", launch->shape.registers}});
    } else if (launch != nullptr) {
      called.insert(launch);
    }
    trace.slice(gpu, slice, std::move(arguments), called.contains(launch) ? std::optional(launch->id) : std::nullopt);
    if (!is_kernel) continue;
    for (const auto& [metric, points] : launch->series) {
      for (const TimedValue& point : points)
        trace.count(gpu, metric, std::min(slice.start_ns + point.time_ns, slice.end_ns), point.value);
    }
  }
}

// The format has no missing value, so a gap is 0 in its track and 1 in another.
void write_tracks(TraceWriter& trace, const TimeSeries& tracks, std::uint32_t gpu) {
  for (const auto& [metric, points] : tracks) {
    bool was_gap = false;
    for (const TimedValue& point : points) {
      const bool is_gap = std::isnan(point.value);
      trace.count(gpu, metric, point.time_ns, is_gap ? 0 : point.value);
      if (std::exchange(was_gap, is_gap) != is_gap && metric == tracks.begin()->first)
        trace.count(gpu, "no counter data", point.time_ns, is_gap ? 1 : 0);
    }
  }
}
}  // namespace

void write_trace(std::ostream& out, const Profile& profile) {
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  const std::uint64_t first_ns = origin_ns(profile);
  TraceWriter trace(out, first_ns);
  for (std::uint32_t index = 0; index < profile.gpus.size(); ++index) {
    const Gpu& gpu = profile.gpus[index];
    const std::string name =
        fmt::format("{} {}, {}", gpu.info.name, gpu.info.ordinal, label_of(profile.processes[gpu.process]));
    trace.emit({{"ph", "M"}, {"name", "process_name"}, {"pid", index + 1}, {"args", {{"name", name}}}});
    write_slices(trace, profile, index, slices_of(profile, index, first_ns));
    write_tracks(trace, gpu.tracks, index);
  }
  out << "]}\n";
}

}  // namespace warpscope::render
