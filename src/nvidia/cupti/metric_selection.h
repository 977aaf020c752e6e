#pragma once

#include "model/plan.h"
#include "nvidia/cupti/metric_catalog.h"

namespace warpscope::nvidia {

// The whole names that one entry of --metrics stands for on this chip: itself, the roll-ups of a base name, what
// "regex:" selects, or the parts of a "breakdown:". Empty if the chip has none.
std::vector<std::string> expand_metric(const MetricCatalog& catalog, const std::string& entry);

// The chip's metric that is spelled most like `entry`.
std::string nearest_metric(const MetricCatalog& catalog, const std::string& entry);

struct MetricSelection {
  std::vector<std::string> metrics;
  MetricExpansions expansions;
  std::vector<std::string> lacking;  // Entries of --metrics that the chip does not have.
};

MetricSelection select_metrics(const MetricCatalog& catalog, const MetricRequest& request);

// Counters of the links belong to the device, not the context, and cannot share a configuration with the rest.
std::vector<CounterConfig> configure_groups(const MetricCatalog& catalog, const std::vector<std::string>& metrics);

// As many of the metrics as the chip has and one pass holds. Earlier ones come first. Throws Error if there are none.
CounterConfig configure_one_pass(const MetricCatalog& catalog, std::vector<std::string> metrics);

}  // namespace warpscope::nvidia
