#pragma once

#include "analysis/changes/step_advice.h"

namespace warpscope {

enum class Outcome : std::uint8_t { kNoTime, kWithinSpread, kFaster, kSlower };

// A change in time. It is real if it is larger than what two runs of one program differ by.
struct TimeChange {
  double before_ns = 0;
  double after_ns = 0;
  std::optional<double> change;  // 0.2 is 20% slower. Nothing if a side has no time.
  Outcome outcome = Outcome::kNoTime;

  [[nodiscard]] bool is_real() const { return outcome == Outcome::kFaster || outcome == Outcome::kSlower; }
};

TimeChange change_of(double before_ns, double after_ns, double spread_ns);

// How the steps of two reports of `advise` differ. Its times are set only if they are comparable.
struct StepDiff : TimeChange {
  enum class Obstacle : std::uint8_t {
    kNone,
    kOtherLoop,  // One step holds many rounds of what the other does once, so it may be that of an outer loop.
    kNotTimed,   // One of them has only a traced time, which includes the cost of tracing.
  };
  struct Part {
    std::string_view name;
    double before_ns = 0;
    double after_ns = 0;
  };

  Obstacle obstacle = Obstacle::kNone;
  std::size_t rounds_before = 1;  // How often each step repeats most of its work.
  std::size_t rounds_after = 1;
  std::vector<Part> parts;
  std::vector<Change> changes_gone;  // Advised before and not after. These two have the largest saving first.
  std::vector<Change> changes_new;
};

StepDiff compare_steps(const Profile& old_profile, const StepAdvice& before, const Profile& new_profile,
                       const StepAdvice& after);

// Whether two frames are in one function, perhaps of two checkouts of a program or two versions of a file.
bool is_same_function(const Frame& one, const Frame& other);

}  // namespace warpscope
