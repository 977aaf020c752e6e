#pragma once

#include "analysis/compare/matching.h"

namespace warpscope {

enum class Outcome : std::uint8_t { kNoTime, kWithinSpread, kFaster, kSlower };

// A change in GPU time. It is real if it is larger than what two runs of one program differ by.
struct TimeChange {
  double before_ns = 0;
  double after_ns = 0;
  std::optional<double> change;  // 0.2 is 20% slower. Nothing if a side has no time.
  Outcome outcome = Outcome::kNoTime;

  [[nodiscard]] bool is_real() const { return outcome == Outcome::kFaster || outcome == Outcome::kSlower; }
};

// Its times are those of all its launches.
struct KernelDiff : TimeChange {
  struct Side {
    std::string name;
    std::string shape;
    std::uint64_t launches = 0;
    double time_ns = 0;    // The mean, for one launch.
    double spread_ns = 0;  // How far that mean could be off in another run.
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
  Match::By matched_by = Match::By::kNameAndShape;
  std::vector<Change> metrics;  // Those that changed.
  std::vector<std::string> findings_gone;
  std::vector<std::string> findings_new;
};

struct Diff {
  // A kind of launch that only one report has, with its time in the program.
  struct Unmatched {
    std::string name;
    std::string shape;
    std::uint64_t launches = 0;
    std::uint64_t total_ns = 0;
  };

  std::optional<TimeChange> total;  // Of all kernels in the program. Nothing within one report.
  std::vector<KernelDiff> kernels;  // Real changes first, by how much GPU time they add or save.
  std::vector<Unmatched> removed;   // These two have the largest first.
  std::vector<Unmatched> added;

  // How the reports themselves differ.
  std::optional<std::pair<std::string, std::string>> different_gpus;
  bool different_metrics = false;
  bool different_cache_control = false;
  bool leaves_out_unlisted = false;  // What --top did not list in one report cannot be called added or removed.
};

// If both are the same object, only the pairs are compared. Throws UsageError if a pair names no kernel.
Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs);

}  // namespace warpscope
