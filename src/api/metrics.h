#pragma once

#include <set>

#include "api/options.h"

// Questions about metrics. They need CUPTI, and no GPU.
namespace warpscope::api {

std::vector<std::string> known_chips();
// The chip of this name, in any case. For an empty name, the first GPU's, or GH100 if there is none.
std::string find_chip(const std::string& name, Observer& observer);

// The metrics that a run would collect. With no chip, a metric that has several names is listed by its first.
std::set<std::string> list_metrics(const RunOptions& options, const std::optional<std::string>& chip);

struct MetricDescription {
  std::string name;
  std::string type;
  std::string unit;
  std::string description;
};

// All base metrics of a chip, or with `wanted`, those that it matches with each of their suffixes.
std::vector<MetricDescription> describe_metrics(const std::string& chip, const std::vector<std::string>& wanted);

// Which chip a program will use is not known before it runs. A list of which no chip has anything can be refused all
// the same.
void check_some_chip_has_one_of(const std::vector<std::string>& metrics);

}  // namespace warpscope::api
