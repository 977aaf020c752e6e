#pragma once

#include "collector/counter_desk.h"
#include "nvidia/cupti/pc_sampler.h"

namespace warpscope::collector {

// `warpscope sample`: continuous PC sampling, with no replay and no serialising.
//
// Samples carry no time, so the sampler runs from a wanted launch until an unwanted one. Kernels that only a name
// filter turns down do not stop it: their samples are dropped by name.
class SampleStrategy final : public Strategy {
 public:
  SampleStrategy(Session& session, CounterDesk& desk) : session_(session), desk_(desk) {}

  bool passes_over(const Device& device, const KernelFunction& function) override;
  [[nodiscard]] bool minds_barriers() override { return false; }
  void before_work(Submission& submission) override;
  void after_work(Submission& /*submission*/, bool /*succeeded*/) override {}
  void before_context_ends(Device& /*device*/) override { flush(true); }
  void tidy() override;
  bool flush(bool process_ends) override;

 private:
  struct Sampling {
    std::uint32_t device = 0;
    std::unique_ptr<nvidia::PcSampler> sampler;  // Null where it failed.
    bool running = false;
  };

  void start(nvidia::CudaDevice& device);
  void stop(Sampling& sampling);
  void spool_samples(Sampling& sampling);

  Session& session_;
  CounterDesk& desk_;
  std::map<Handle, Sampling> samplings_;  // By context.
  Clock::time_point last_read_;
};

}  // namespace warpscope::collector
