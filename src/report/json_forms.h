#pragma once

#include <nlohmann/json.hpp>

#include "model/call_site.h"
#include "model/timeline.h"

// The structs that a report holds as JSON text. Their members' names are part of the format.
namespace warpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Constant, name, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuUsage::Gap, start_ns, length_ns, after, before)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuUsage, span_ns, idle_ns, kernel_ns, copy_ns, overlap_ns, longest_gaps,
                                   misses_work)

}  // namespace warpscope
