#pragma once

#include "analysis/rules/evidence.h"

namespace warpscope {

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

// Those who can act on a finding. The callers of a kernel include its authors.
enum class Audience : std::uint8_t { kCudaAuthors, kAuthors, kAuthorsAndFrameworkUsers, kCallers, kOnlyLibraryUsers };

// A pure function from evidence to at most one finding.
struct Rule {
  Rule(std::string_view rule_name, Audience whom, std::string_view meaning,
       std::optional<Finding> (*function)(const Evidence&))
      : name(rule_name),
        audience(whom),
        description(meaning),
        check([function](const Evidence& evidence, const LaunchView&) { return function(evidence); }) {}

  template <Metric... kDeclared>
  Rule(std::string_view rule_name, Audience whom, std::string_view meaning,
       std::optional<Finding> (*function)(const Evidence&, const Inputs<kDeclared...>&))
      : name(rule_name),
        audience(whom),
        description(meaning),
        inputs(Inputs<kDeclared...>::kMetrics),
        check([function](const Evidence& evidence, const LaunchView& view) {
          return function(evidence, Inputs<kDeclared...>(view));
        }) {}

  std::string_view name;
  Audience audience;
  std::string_view description;
  std::span<const Metric> inputs;
  std::function<std::optional<Finding>(const Evidence&, const LaunchView&)> check;
};

// Below this share of every peak, a kernel is waiting more than it works.
constexpr double kBusy = 0.6;
constexpr std::uint64_t kThreadsPerWarp = 32;
// What libraries reach on large, well-formed products. The peak itself assumes a clock that the power limit does not
// allow.
constexpr double kLibrarysShareOfTensorPeak = 0.65;

// DRAM or the arithmetic pipe that comes nearest to what the GPU can reach.
NeededWork needed_work(const Evidence& evidence, const Inputs<Metric::kFmaActivity>& inputs);

std::vector<Rule> launch_rules();
std::vector<Rule> memory_rules();
std::vector<Rule> reuse_rules();
std::vector<Rule> needless_access_rules();
std::vector<Rule> overlap_rules();
std::vector<Rule> compute_rules();
std::vector<Rule> library_rules();
std::vector<Rule> limiter_rules();

}  // namespace warpscope
