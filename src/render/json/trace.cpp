#include "render/json/trace.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/totals/timeline.h"
#include "render/json/json.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
double microseconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; }

class TraceWriter {
 public:
  TraceWriter(std::ostream& out, std::uint64_t origin_ns) : out_(out), origin_ns_(origin_ns) {}

  void emit(const Json& event) { out_ << std::exchange(separator_, ",\n") << text_of(event); }

  // Slices must come in order of their start.
  void slice(std::uint32_t gpu, const TimelineEvent& event, const Json& arguments) {
    emit({{"ph", "X"},
          {"name", event.name.empty() ? std::string(name_of(event.kind)) : event.name},
          {"cat", name_of(event.kind)},
          {"pid", gpu + 1},
          {"tid", lane_for(gpu, event)},
          {"ts", microseconds(event.start_ns - origin_ns_)},
          {"dur", microseconds(event.end_ns - event.start_ns)},
          {"args", arguments}});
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
  std::uint64_t lane_for(std::uint32_t gpu, const TimelineEvent& event) {
    constexpr std::uint64_t kFirstThreadLane = 1'000'000;
    constexpr std::uint64_t kLanesApart = 10'000'000;
    const bool on_host = is_on_host(event.kind);
    for (std::uint64_t level = 0;; ++level) {
      const std::uint64_t lane = event.lane + (on_host ? kFirstThreadLane : 0) + level * kLanesApart;
      const auto [entry, is_new] = open_ends_.try_emplace({gpu, lane});
      std::vector<std::uint64_t>& ends = entry->second;
      while (!ends.empty() && ends.back() <= event.start_ns) ends.pop_back();
      if (!ends.empty() && (!on_host || ends.back() < event.end_ns)) continue;
      ends.push_back(event.end_ns);
      if (is_new) {
        const std::string name =
            fmt::format("{} {}{}", on_host ? "NVTX, thread" : "Stream", event.lane, level > 0 ? ", overlapping" : "");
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

void write_slices(TraceWriter& trace, const Profile& profile, std::uint32_t gpu) {
  std::vector<std::pair<TimelineEvent, const Launch*>> slices;
  for (const TimelineEvent& event : profile.gpus[gpu].events) slices.emplace_back(event, nullptr);
  for (const Launch& launch : profile.launches) {
    if (launch.gpu != gpu || !launch.timing || !is_on_timeline(launch)) continue;
    slices.push_back(
        {{EventKind::kKernel, "", 0, launch.timing->stream, launch.timing->start_ns, launch.timing->end_ns}, &launch});
  }
  std::ranges::stable_sort(slices, {},
                           [](const auto& each) { return std::pair(each.first.start_ns, ~each.first.end_ns); });

  for (const auto& [listed, launch] : slices) {
    if (launch == nullptr) {
      trace.slice(gpu, listed, listed.bytes > 0 ? Json{{"bytes", listed.bytes}} : Json::object());
      continue;
    }
    TimelineEvent event = listed;
    event.name = profile.names_of(*launch).templated;
    trace.slice(gpu, event,
                {{"id", launch->id},
                 {"grid", describe(launch->shape.grid)},
                 {"block", describe(launch->shape.block)},
                 {"registers", launch->shape.registers}});
    for (const auto& [metric, points] : launch->series) {
      for (const TimedValue& point : points)
        trace.count(gpu, metric, std::min(event.start_ns + point.time_ns, event.end_ns), point.value);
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
  TraceWriter trace(out, origin_ns(profile));
  for (std::uint32_t index = 0; index < profile.gpus.size(); ++index) {
    const Gpu& gpu = profile.gpus[index];
    const std::string name =
        fmt::format("{} {}, {}", gpu.info.name, gpu.info.ordinal, label_of(profile.processes[gpu.process]));
    trace.emit({{"ph", "M"}, {"name", "process_name"}, {"pid", index + 1}, {"args", {{"name", name}}}});
    write_slices(trace, profile, index);
    write_tracks(trace, gpu.tracks, index);
  }
  out << "]}\n";
}

}  // namespace warpscope::render
