#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/counter_config.h"

struct CUpti_Profiler_Host_Object;

namespace warpscope::nvidia {

class MetricAnatomy;

struct BaseMetric {
  std::string name;
  std::string type;  // "counter", "ratio" or "throughput".
};

// What CUPTI knows of one chip's metrics. It needs no GPU. Use one on one thread at a time.
class MetricCatalog {
 public:
  static std::vector<std::string> chips();

  explicit MetricCatalog(std::string chip, MetricSource source = MetricSource::kRanges);

  [[nodiscard]] const std::string& chip() const { return chip_; }
  [[nodiscard]] std::vector<BaseMetric> base_metrics() const;
  // Such as ".sum" and ".avg.per_second". Empty if there is no such base metric.
  [[nodiscard]] std::vector<std::string> suffixes(const std::string& base) const;
  // Whether it is a whole name, with its suffix, that can be collected.
  [[nodiscard]] bool has(const std::string& metric) const;
  [[nodiscard]] std::string unit(const std::string& metric) const;
  [[nodiscard]] std::string description(const std::string& metric) const;
  [[nodiscard]] bool is_throughput(const std::string& metric) const;
  [[nodiscard]] const MetricAnatomy& anatomy() const;
  // The counters that a throughput is the greatest of, with its suffix.
  [[nodiscard]] std::vector<std::string> breakdown(const std::string& throughput) const;

  [[nodiscard]] CounterConfig configure(std::vector<std::string> metrics) const;
  // One value for each metric of the configuration. NaN where passes are missing.
  [[nodiscard]] std::vector<double> evaluate(const CounterConfig& config, std::span<const std::uint8_t> counter_data,
                                             std::size_t range) const;

 private:
  struct Close {
    void operator()(CUpti_Profiler_Host_Object* host) const noexcept;
  };

  [[nodiscard]] std::string whole_name(const std::string& metric) const;
  [[nodiscard]] std::optional<std::string> base_of(const std::string& metric) const;

  std::string chip_;
  MetricSource source_;
  std::unique_ptr<CUpti_Profiler_Host_Object, Close> host_;
  std::map<std::string, int> types_;                      // CUPTI's metric type, by base name.
  mutable std::shared_ptr<const MetricAnatomy> anatomy_;  // Made at first use.
};

}  // namespace warpscope::nvidia
