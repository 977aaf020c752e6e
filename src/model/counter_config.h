#pragma once

#include <string>

#include "base/basics.h"

namespace warpscope {

enum class MetricSource : std::uint8_t { kRanges, kTimer };

// Metrics that are collected together, scheduled into passes.
struct CounterConfig {
  std::string chip;
  MetricSource source = MetricSource::kRanges;
  std::vector<std::string> metrics;
  Bytes image;
  std::size_t passes = 0;

  // As CUPTI takes them. They point into `metrics`.
  [[nodiscard]] std::vector<const char*> names() const {
    std::vector<const char*> pointers;
    pointers.reserve(metrics.size());
    for (const std::string& metric : metrics) pointers.push_back(metric.c_str());
    return pointers;
  }
};

}  // namespace warpscope
