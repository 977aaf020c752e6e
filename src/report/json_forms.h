#pragma once

#include <nlohmann/json.hpp>

#include "model/call_site.h"
#include "model/memory_use.h"
#include "model/timeline.h"
#include "model/trials.h"

template <>
struct nlohmann::adl_serializer<std::optional<double>> {
  static void to_json(json& out, const std::optional<double>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<double>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<double>());
  }
};

// The structs that a report holds as JSON text. Their members' names are part of the format.
namespace warpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Constant, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuUsage::Gap, start_ns, length_ns, after, before)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuUsage, span_ns, idle_ns, kernel_ns, copy_ns, overlap_ns, longest_gaps,
                                   misses_work)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryHolder, site, allocator, is_under_autograd, bytes_at_end, least_bytes,
                                   least_blocks, allocations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryMoment::Held, holder, bytes, blocks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryMoment, time_ns, held, cached_bytes, other_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryUse::Sample, time_ns, live_bytes, used_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryUse::Failure, count, site, requested_bytes, moment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryUse, capacity_bytes, managed_bytes, has_expandable_segments, is_late, holders,
                                   peak, failure, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MeasuredStep, step_ns, low_ns, high_ns, startup_ns, memory_bytes, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, name, summary, on_top_of, alters_numerics, outcome, reason, step, speedup,
                                   is_real, drift, code)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trials, unit, compares_commands, baseline, baseline_drift, drift_limit, trials, best,
                                   best_code)

}  // namespace warpscope
