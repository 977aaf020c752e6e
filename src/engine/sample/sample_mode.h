#pragma once

#include "engine/core/collection_mode.h"
#include "engine/core/mode_environment.h"

namespace warpscope {

// `warpscope sample`: continuous PC sampling, with no replay and no serialising.
class SampleMode final : public CollectionMode {
 public:
  explicit SampleMode(const ModeEnvironment& env) : env_(env) {}

  bool passes_over(const Device& device, const KernelFunction& function) override;
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void forget(Device& device) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override;

 private:
  struct Sampling {
    std::uint32_t device = 0;
    std::unique_ptr<PcSampler> sampler;  // Null where it failed.
    bool running = false;
  };

  [[nodiscard]] std::uint32_t period_exponent() const;
  [[nodiscard]] bool is_running(Handle context) const;
  [[nodiscard]] bool can_start(Handle context) const;
  void start(Gate::Lock& lock, const Device& device);
  void release_turn_if_idle() noexcept;
  void stop(Sampling& sampling);
  void spool_samples(Sampling& sampling);

  ModeEnvironment env_;
  std::map<Handle, Sampling> samplings_;  // By context.
  Clock::time_point last_read_;
};

}  // namespace warpscope
