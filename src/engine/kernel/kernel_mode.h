#pragma once

#include "engine/copies/job_queue.h"
#include "engine/replay/replaying_mode.h"

namespace warpscope {

// --replay-mode kernel: counters for each launch, by replaying windows of launches. A launch that no window can hold
// is replayed alone, on copies of its inputs.
class KernelMode final : public ReplayingMode {
 public:
  KernelMode(const ModeEnvironment& env, const ReplayLimits& limits, const RunnerSetup& runner,
             const Rendezvous& rendezvous)
      : ReplayingMode(env, limits, runner, rendezvous), jobs_(env, limits, runner_) {}

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void after_wait_or_download(Gate::Lock& lock) override;
  [[nodiscard]] bool minds_boundaries() override { return has_window() || selected_since_boundary_ > 0; }
  void before_boundary(Gate::Lock& lock, const Boundary& boundary) override;
  void region_ended(Gate::Lock& lock) override;

  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;

 private:
  // When the open window is next examined. Each look costs a wait for the GPU.
  struct NextChecks {
    std::size_t close_at_operations = 0;
    std::size_t weigh_at_kernels = 16;
  };

  bool replay(Window& window) override;
  void give_up(Window& window, const Reason& reason) override;

  Recorder::Assessment assess(const Submission& submission);
  bool open_lead_in(Gate::Lock& lock, Submission& submission, Recorder::Assessment& assessment);
  Recorder::Assessment find_window(Gate::Lock& lock, Submission& submission, bool is_selected);
  [[nodiscard]] bool wants_lead_in() const;
  [[nodiscard]] Afterwards afterwards() const { return wants_lead_in() ? Afterwards::kLeadIn : Afterwards::kEnd; }
  bool holds_long_work(Gate::Lock& lock);
  void close_if_due(Gate::Lock& lock, bool is_selected);
  Reason give_to_runner(Gate::Lock& lock, const Submission& submission, const Reason& hazard,
                        std::optional<std::uint64_t> most_bytes = std::nullopt);
  bool spares_a_window(Gate::Lock& lock, const Submission& submission);
  void try_run_jobs(Gate::Lock& lock, Duration limit);

  JobQueue jobs_;
  std::set<std::string> waiting_kernels_;  // Found to wait for other kernels, and so boundaries from then on.
  NextChecks next_checks_;
  Clock::time_point last_work_;
  int early_closes_ = 0;
  std::size_t selected_since_boundary_ = 0;
  int short_stretches_ = 0;             // In a row. A stretch is the selected launches between two boundaries.
  Clock::time_point no_lead_in_until_;  // The GPU did not come to rest for one.
};

}  // namespace warpscope
