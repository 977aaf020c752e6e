#pragma once

#include "engine/core/instruments.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

class CuptiInstructionCounter : public InstructionCounter {
 public:
  CuptiInstructionCounter(CUcontext context, std::uint32_t device, const std::string& chip);
  CuptiInstructionCounter(const CuptiInstructionCounter&) = delete;
  CuptiInstructionCounter& operator=(const CuptiInstructionCounter&) = delete;
  ~CuptiInstructionCounter() override;

  std::map<std::uint32_t, CountsByInstruction> take_counts() override;

 private:
  CUcontext context_;
  std::map<std::uint64_t, std::uint64_t InstructionCounts::*> fields_;  // By CUPTI's metric ID.
};

}  // namespace warpscope::nvidia
