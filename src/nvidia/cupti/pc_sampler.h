#pragma once

#include <functional>
#include <memory>

#include "engine/core/instruments.h"
#include "model/profile.h"
#include "nvidia/cupti/cupti_library.h"

namespace warpscope::nvidia {

class CuptiPcSampler : public PcSampler {
 public:
  CuptiPcSampler(CUcontext context, std::uint32_t device, const Settings& settings);
  CuptiPcSampler(const CuptiPcSampler&) = delete;
  CuptiPcSampler& operator=(const CuptiPcSampler&) = delete;

  void set_period(std::uint32_t exponent) override;
  void start() override;
  void stop() override;
  Totals drain(const Consumer& consume) override;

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

}  // namespace warpscope::nvidia
