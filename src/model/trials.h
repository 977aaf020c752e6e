#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What `warpscope try` has measured.
namespace warpscope {

// One version of a program, over all its runs.
struct MeasuredStep {
  double step_ns = 0;
  double low_ns = 0;  // These two bound the step with 95% confidence.
  double high_ns = 0;
  double startup_ns = 0;           // The time of a run that its steps do not account for. 0 if unknown.
  std::uint64_t memory_bytes = 0;  // The peak of the framework's allocator. 0 if unknown.
  std::uint32_t runs = 0;          // With none, there are no figures.
};

// One change, tried on top of those that had won before it.
struct Trial {
  // Stored in reports: never renumber.
  enum class Outcome : std::uint8_t {
    kNotTried = 0,
    kKept = 1,
    kReplaced = 2,  // It won, and then an alternative to it won by more.
    kNoGain = 3,
    kSlower = 4,
    kDrifted = 5,
    kNotFinite = 6,
    kUnchecked = 7,  // It is faster and alters numerics, and the program showed no values to check.
    kFailed = 8
  };

  std::string name;
  std::string summary;
  std::vector<std::string> on_top_of;
  bool alters_numerics = false;
  Outcome outcome = Outcome::kNotTried;
  std::string reason;  // Why it has no figures, if it has none.
  MeasuredStep step;
  double speedup = 0;    // Over the best version before it.
  bool is_real = false;  // That is more than runs of one version differ by.
  // The root mean square of how far its values lie from those of a plain run, over that of the values themselves.
  std::optional<double> drift;
  std::string code;
};

struct Trials {
  std::string unit;  // What ends a step: "optimizer", "token", "call", or "loop" for the step that `advise` finds.
  bool compares_commands = false;  // If so, the baseline is the old command, and the one trial is the new one.
  MeasuredStep baseline;
  std::optional<double> baseline_drift;  // Between two plain runs.
  double drift_limit = 0;
  std::vector<Trial> trials;
  MeasuredStep best;
  std::string best_code;  // Empty if no change was kept.
};

}  // namespace warpscope
