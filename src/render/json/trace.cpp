#include "render/json/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "analysis/step/timeline.h"
#include "render/json/json.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

void write_trace(std::ostream& out, const Profile& profile) {
  constexpr std::uint64_t kFirstThreadLane = 1'000'000;
  const std::uint64_t origin = origin_ns(profile);
  const auto microseconds = [](std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1000; };
  const char* separator = "\n";
  const auto emit = [&](const Json& event) { out << std::exchange(separator, ",\n") << text_of(event); };
  std::set<std::pair<std::uint32_t, std::uint64_t>> named;
  const auto slice = [&](std::uint32_t gpu, const TimelineEvent& event, const Json& arguments) {
    const bool on_host = event.kind == EventKind::kNvtx;
    const std::uint64_t lane = event.lane + (on_host ? kFirstThreadLane : 0);
    if (named.emplace(gpu, lane).second) {
      emit({{"ph", "M"},
            {"name", "thread_name"},
            {"pid", gpu + 1},
            {"tid", lane},
            {"args", {{"name", fmt::format("{} {}", on_host ? "NVTX, thread" : "Stream", event.lane)}}}});
    }
    emit({{"ph", "X"},
          {"name", event.name.empty() ? std::string(name_of(event.kind)) : event.name},
          {"cat", name_of(event.kind)},
          {"pid", gpu + 1},
          {"tid", lane},
          {"ts", microseconds(event.start_ns - origin)},
          {"dur", microseconds(event.end_ns - event.start_ns)},
          {"args", arguments}});
  };

  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (std::uint32_t index = 0; index < profile.gpus.size(); ++index) {
    const Gpu& gpu = profile.gpus[index];
    emit({{"ph", "M"},
          {"name", "process_name"},
          {"pid", index + 1},
          {"args",
           {{"name",
             fmt::format("{} {}, {}", gpu.info.name, gpu.info.ordinal, label_of(profile.processes[gpu.process]))}}}});
    for (const TimelineEvent& event : gpu.events)
      slice(index, event, event.bytes > 0 ? Json{{"bytes", event.bytes}} : Json::object());
    for (const auto& [metric, points] : gpu.tracks) {
      for (const TimedValue& point : points) {
        if (point.time_ns < origin) continue;
        emit({{"ph", "C"},
              {"name", metric},
              {"pid", index + 1},
              {"ts", microseconds(point.time_ns - origin)},
              {"args", {{"value", point.value}}}});
      }
    }
  }
  for (const Launch& launch : profile.launches) {
    if (!launch.timing || !is_on_timeline(launch)) continue;
    const Timing& timing = *launch.timing;
    slice(launch.gpu,
          {EventKind::kKernel, profile.names_of(launch).templated, 0, timing.stream, timing.start_ns, timing.end_ns},
          {{"id", launch.id},
           {"grid", describe(launch.shape.grid)},
           {"block", describe(launch.shape.block)},
           {"registers", launch.shape.registers}});
    for (const auto& [metric, points] : launch.series) {
      for (const TimedValue& point : points) {
        emit({{"ph", "C"},
              {"name", metric},
              {"pid", launch.gpu + 1},
              {"ts", microseconds(std::min(timing.start_ns + point.time_ns, timing.end_ns) - origin)},
              {"args", {{"value", point.value}}}});
      }
    }
  }
  out << "]}\n";
}

}  // namespace warpscope::render
