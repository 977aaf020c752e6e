#pragma once

#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

// Puts a configuration of one pass on counters that are cheap to read, if all of them still fit in that pass. CUPTI
// prefers the SMs' own counters, which cost the driver two calls for each kernel: ten times the rest of a short launch.
// Most of those signals can also be counted by a monitor that writes its results out by itself.
void prefer_cheap_counters(const MetricCatalog& catalog, CounterConfig& config);

}  // namespace warpscope::nvidia
