#pragma once

#include "analysis/analyzer.h"

namespace warpscope {

struct KernelDiff {
  struct Side {
    std::string name;
    std::string shape;
    std::uint64_t launches = 0;
    double time_ns = 0;    // The median, for one launch.
    double spread_ns = 0;  // Over passes and launches.
    std::string verdict;
  };
  struct Metric {
    std::string name;
    std::string unit;
    double before = 0;
    double after = 0;
  };

  Side before;
  Side after;
  std::string matched_by;        // "name and shape", "name" or "pair".
  std::optional<double> change;  // 0.2 is 20% slower. Nothing if a side has no time.
  bool is_real = false;
  std::vector<Metric> metrics;  // Those that changed.
  std::vector<std::string> findings_gone;
  std::vector<std::string> findings_new;
};

struct Diff {
  std::vector<KernelDiff> kernels;  // Real changes first, by how much GPU time they add or save.
  std::vector<std::string> only_before;
  std::vector<std::string> only_after;
  std::vector<std::string> notes;
};

using Pairing = std::pair<std::string, std::string>;

// If both are the same object, only the pairs are compared. Throws UsageError if a pair names no kernel.
Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs);

}  // namespace warpscope
