#pragma once

#include "analysis/compare/line_diff.h"
#include "analysis/compare/matching.h"
#include "analysis/compare/step_diff.h"

namespace warpscope {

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
  std::vector<LineDiff> lines;
};

struct Diff {
  // A kind of launch that only one report has, with its part of the total.
  struct Unmatched {
    std::string name;
    std::string shape;
    std::uint64_t launches = 0;
    std::uint64_t total_ns = 0;
    std::optional<Frame> line;
    Verdict verdict;
    // The kinds that only the other report has, and that come from the same line, or else from the same function.
    std::vector<std::string> counterparts;
  };

  std::optional<StepDiff> step;  // If both reports have one.
  // Of all kernels in the program, or for two steps the sum of the kinds below. Nothing within one report.
  std::optional<TimeChange> total;
  std::vector<KernelDiff> kernels;  // Real changes first, by how much GPU time they add or save.
  std::vector<Unmatched> removed;   // These two have the largest first.
  std::vector<Unmatched> added;

  // For two reports of `memory`: the peak of live bytes, before and after.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> peak_bytes;
  bool newly_out_of_memory = false;  // Its peak is then less than it needs.

  // How the reports themselves differ.
  std::optional<std::pair<std::string, std::string>> different_gpus;
  bool different_metrics = false;
  bool different_cache_control = false;
  // One report has more rounds of the program than the other, so times are those of one launch, and there is no total.
  bool different_spans = false;
  bool are_both_of_advise = false;    // A filter can have left them without a step.
  bool has_times_of_replays = false;  // Some kinds are compared by those.
  bool leaves_out_unlisted = false;   // What --top did not list in one report cannot be called added or removed.
};

// If both are the same object, only the pairs are compared. Throws UsageError if a pair names no kernel.
Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs);

}  // namespace warpscope
