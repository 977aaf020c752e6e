#pragma once

#include "analysis/analyzer.h"

namespace warpscope {

struct KernelDiff {
  enum class Match : std::uint8_t { kNameAndShape, kName, kPair };
  enum class Outcome : std::uint8_t { kNoTime, kWithinSpread, kFaster, kSlower };
  struct Side {
    std::string name;
    std::string shape;
    std::uint64_t launches = 0;
    double time_ns = 0;    // The median, for one launch.
    double spread_ns = 0;  // Over passes and launches.
    Verdict verdict;
  };
  struct Change {
    std::string name;
    std::string unit;
    double before = 0;
    double after = 0;
  };

  Side before;
  Side after;
  Match matched_by = Match::kNameAndShape;
  std::optional<double> change;  // 0.2 is 20% slower. Nothing if a side has no time.
  Outcome outcome = Outcome::kNoTime;
  std::vector<Change> metrics;  // Those that changed.
  std::vector<std::string> findings_gone;
  std::vector<std::string> findings_new;

  [[nodiscard]] bool is_real() const { return outcome == Outcome::kFaster || outcome == Outcome::kSlower; }
};

struct Diff {
  std::vector<KernelDiff> kernels;  // Real changes first, by how much GPU time they add or save.
  std::vector<std::string> only_before;
  std::vector<std::string> only_after;

  // How the reports themselves differ.
  std::optional<std::pair<std::string, std::string>> different_gpus;
  bool different_metrics = false;
  bool different_cache_control = false;
};

using Pairing = std::pair<std::string, std::string>;

// If both are the same object, only the pairs are compared. Throws UsageError if a pair names no kernel.
Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs);

}  // namespace warpscope
