#pragma once

#include "analysis/metrics/load.h"
#include "analysis/metrics/roofline.h"
#include "analysis/metrics/stalls.h"
#include "analysis/rules/finding.h"
#include "analysis/source/source_profile.h"

namespace warpscope {

// What every rule may look at. The metrics that one reads beyond this are its `Inputs`.
struct Evidence {
  Evidence(const LaunchView& view, const SourceProfile* source_profile);

  const Launch& launch;
  bool is_kernel;  // One kernel alone, so that its shape says something of its counters.
  bool from_cold_cache;
  std::optional<Occupancy> occupancy;
  Load load;
  std::optional<Bandwidth> dram;
  StallShares counted_stalls;
  std::map<std::string, double> impossible_values;
  std::vector<std::string> metrics_without_value;
  const SourceProfile* source;

  [[nodiscard]] bool has_counts() const { return source != nullptr && source->has_counts(); }
};

// The metrics that a rule declares, as the type of its second parameter. Reading any other does not compile.
template <Metric... kDeclared>
class Inputs {
 public:
  static constexpr std::array<Metric, sizeof...(kDeclared)> kMetrics = {kDeclared...};
  static constexpr bool declares([[maybe_unused]] Metric metric) { return ((metric == kDeclared) || ...); }

  explicit Inputs(const LaunchView& view) : view_(view) {}
  // A rule can call another, or a helper, whose inputs are among its own.
  template <Metric... kMore>
  Inputs(const Inputs<kMore...>& more) : view_(more.view_) {
    static_assert((Inputs<kMore...>::declares(kDeclared) && ...), "the caller must declare these metrics too");
  }

  template <Metric kMetric>
  [[nodiscard]] std::optional<double> get() const {
    static_assert(declares(kMetric), "the rule must declare this metric");
    return view_[kMetric];
  }

 private:
  template <Metric...>
  friend class Inputs;

  const LaunchView& view_;
};

// A pure function from evidence to at most one finding.
struct Rule {
  Rule(std::string_view rule_name, std::string_view meaning, std::optional<Finding> (*function)(const Evidence&))
      : name(rule_name),
        description(meaning),
        check([function](const Evidence& evidence, const LaunchView&) { return function(evidence); }) {}

  template <Metric... kDeclared>
  Rule(std::string_view rule_name, std::string_view meaning,
       std::optional<Finding> (*function)(const Evidence&, const Inputs<kDeclared...>&))
      : name(rule_name),
        description(meaning),
        inputs(Inputs<kDeclared...>::kMetrics),
        check([function](const Evidence& evidence, const LaunchView& view) {
          return function(evidence, Inputs<kDeclared...>(view));
        }) {}

  std::string_view name;
  std::string_view description;
  std::span<const Metric> inputs;
  std::function<std::optional<Finding>(const Evidence&, const LaunchView&)> check;
};

// Below this share of every peak, a kernel is waiting more than it works.
constexpr double kBusy = 0.6;
constexpr std::uint64_t kThreadsPerWarp = 32;

std::vector<Rule> launch_rules();
std::vector<Rule> memory_rules();
std::vector<Rule> compute_rules();
std::vector<Rule> limiter_rules();

}  // namespace warpscope
