#pragma once

#include "analysis/rules/floor.h"
#include "analysis/rules/rule.h"

namespace warpscope {

const std::vector<Rule>& all_rules();

// A launch in one line: its first finding, and how near it comes to a peak.
struct Verdict {
  enum class Kind : std::uint8_t { kNone, kNotMeasured, kTooFewCounters, kNothingStandsOut, kFinding };
  struct Rate {
    double achieved = 0;
    double peak = 0;
    std::optional<std::string> arithmetic;  // The roofline's name. None for DRAM's bandwidth.
    bool is_estimate = false;
  };

  Kind kind = Kind::kNone;
  std::optional<Finding> lead;
  std::optional<Rate> rate;         // Whichever of bandwidth and arithmetic is nearer its peak.
  std::optional<UnitLoad> busiest;  // Set if it is clearly busier than that rate shows.
};

struct Diagnosis {
  Verdict verdict;
  std::vector<Finding> findings;  // Best first. At most one wants source counters.
  std::optional<Floor> floor;
};

Diagnosis diagnose(const LaunchView& view, const SourceProfile* source, std::span<const Roofline> rooflines);

}  // namespace warpscope
