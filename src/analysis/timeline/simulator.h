#pragma once

#include "analysis/timeline/timeline.h"

namespace warpscope {

// What a change to the program does to one call of its step.
struct CallEdit {
  enum class Action : std::uint8_t {
    kShortenWork,     // The GPU needs only `share_kept` of its time for it.
    kRemoveWork,      // Another kernel does its work too. The host's time stays.
    kRemoveLaunch,    // It costs the host nothing, as a node of a graph does.
    kRemoveWait,      // It no longer holds the host until the GPU has got to it.
    kRemoveHostWork,  // The host's own work before it is gone.
  };

  std::size_t call = 0;
  Action action = Action::kShortenWork;
  double share_kept = 1;

  [[nodiscard]] bool is_of_gpu_work() const { return action == Action::kShortenWork || action == Action::kRemoveWork; }
};

using Edits = std::vector<CallEdit>;

bool only_edits_gpu_work(const Edits& edits);

// Runs a traced step again on paper: a host that makes the calls in order, a GPU that runs their work, and the waits
// between the two. The time that a change saves is the time that the simulated step loses under its edits.
//
// The trace does not show events between streams. So work is taken to depend on all work that was asked for before it
// and had ended when it began, and a wait on all work that had ended when it returned. That keeps every true
// dependency, and every overlap that was seen, but invents no new overlap.
class StepSimulator {
 public:
  // `stalled_ns` is the part of the step's timed length that is due to stalls which its calls do not show.
  StepSimulator(const Profile& profile, const Step& step, double stalled_ns = 0);

  // The step with all that tracing cost it. How near that comes to the traced step shows how well the model fits.
  [[nodiscard]] double replay_as_traced_ns() const { return run(traced_); }

  // These three are times of the undisturbed step. Its host is made as fast as it was in the timed steps, and the
  // result is scaled to their length.
  [[nodiscard]] double saving_ns(const Edits& edits) const;
  [[nodiscard]] double time_with_free_host_ns(const Edits& edits = {}) const;
  // What the host needs for itself, with its waits left out.
  [[nodiscard]] double host_ns() const;

  // What it takes the host to make all calls, with the few lines of code before each.
  [[nodiscard]] double launching_ns() const;

 private:
  // How much work had ended at some moment: its count in this step, and in the step before.
  struct Ended {
    std::size_t in_this_step = 0;
    std::size_t in_last_step = 0;
  };

  struct Call {
    double own_work_ns = 0;  // The host's, before the call.
    double launch_ns = 0;    // The host's, in the call and in the few lines before it.

    bool has_work = false;
    double latency_ns = 0;   // From the return of the call to the start of its work. It may be negative.
    double turnover_ns = 0;  // From the end of the work that it depends on to its own start.
    double work_ns = 0;
    Ended depends_on;
    std::size_t place_by_end = 0;  // Among the work of the step.

    bool holds_host = false;
    double wake_ns = 0;  // From the end of what it waits for to its return. It may be negative.
    Ended waits_for;
  };
  using Calls = std::vector<Call>;

  static void apply(const Edits& edits, Calls& calls);
  static Calls with_free_host(Calls calls);
  void read_calls(const Profile& profile, const Step& step);
  void take_off_cost_of_tracing(const Step& step, double timed_host_ns);
  [[nodiscard]] double run(const Calls& calls) const;

  bool repeats_;
  bool was_timed_;
  Calls traced_;
  Calls undisturbed_;
  double simulated_ns_ = 0;  // Of `undisturbed_`.
  double scale_ = 1;         // From that to the timed steps.
};

}  // namespace warpscope
