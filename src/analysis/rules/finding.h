#pragma once

#include "analysis/metrics/load.h"
#include "analysis/metrics/roofline.h"
#include "analysis/source/source_profile.h"

namespace warpscope {

// In the order that findings are shown. Within a rank, the larger gain comes first.
enum class Rank : std::uint8_t { kWarning, kCause, kRoof, kSymptom, kMinor, kCaveat };

struct Finding {
  std::string rule;
  Rank rank = Rank::kCause;
  std::string headline;  // For the verdict: "Slowed by bank conflicts".
  std::string message;
  std::optional<double> gain;  // The share of the duration that the change could save.
  bool gain_is_local = false;
  std::optional<SourceLine> line;
  std::vector<Unit> wastes;   // The units whose work this shows to be largely waste.
  bool wants_source = false;  // A run with source counters would say more.

  // "OPT", "INF" or "WRN".
  [[nodiscard]] std::string_view tag() const {
    if (rank == Rank::kWarning || rank == Rank::kCaveat) return "WRN";
    return rank == Rank::kRoof ? "INF" : "OPT";
  }
};

// All that the rules may look at.
struct Evidence {
  const LaunchView& view;
  const Load& load;
  const SourceProfile* source = nullptr;
  std::span<const Roofline> rooflines;

  [[nodiscard]] bool has_counts() const { return source != nullptr && source->has_counts(); }
};

struct Rule {
  std::string_view name;
  std::string_view description;
  std::optional<Finding> (*check)(const Evidence&);
};

// Below this share of every peak, a kernel is waiting more than it works.
constexpr double kBusy = 0.6;

std::span<const Rule> launch_rules();
std::span<const Rule> memory_rules();
std::span<const Rule> compute_rules();
std::span<const Rule> limiter_rules();

}  // namespace warpscope
