#pragma once

#include <functional>
#include <memory>
#include <span>

#include "model/samples.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {

// Owns PC sampling on one context. The range profiler and the PM sampler must be off while it lives.
class PcSampler {
 public:
  struct Settings {
    std::uint32_t period_exponent = 0;  // A sample on each SM every 2^n cycles.
    std::uint64_t buffer_bytes = 0;
  };
  struct Totals {
    std::uint64_t samples = 0;
    std::uint64_t dropped = 0;
    bool overflowed = false;
  };
  using Consumer = std::function<void(ModuleId, const CodeAddress&, const std::string& reason, std::uint64_t samples)>;

  PcSampler(CUcontext context, const Settings& settings);
  PcSampler(const PcSampler&) = delete;
  PcSampler& operator=(const PcSampler&) = delete;

  // Costs the next start about 150 ms.
  void set_period(std::uint32_t exponent);
  void start();
  void stop();
  // Passes on all that has been decoded so far.
  Totals drain(const Consumer& consume);

 private:
  struct Disable {
    void operator()(CUcontext context) const noexcept;
  };

  void read_stall_reasons();
  void set(std::vector<CUpti_PCSamplingConfigurationInfo> attributes);
  void consume_buffer(const Consumer& consume, Totals& totals);

  std::vector<std::uint32_t> reason_indices_;
  std::map<std::uint32_t, std::string> stall_names_;
  // CUPTI writes these whenever it likes, so they outlive `context_`.
  CUpti_PCSamplingData data_{};
  std::vector<CUpti_PCSamplingPCData> records_;
  std::vector<CUpti_PCSamplingStallReason> stalls_;
  std::uint32_t period_exponent_;
  std::unique_ptr<CUctx_st, Disable> context_;
};

ModuleId module_id_of(std::span<const std::uint8_t> cubin);

}  // namespace warpscope::nvidia
