#pragma once

#include "model/samples.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// While it lives, CUPTI patches each kernel that is launched in the context to count its instructions. Patched
// kernels run tens of times slower. No other collector may be on.
class InstructionCounter {
 public:
  InstructionCounter(CUcontext context, std::uint32_t device, const std::string& chip);
  InstructionCounter(const InstructionCounter&) = delete;
  InstructionCounter& operator=(const InstructionCounter&) = delete;
  ~InstructionCounter();

  // The counts since the last call, by the low half of the module's ID. The context must be idle.
  std::map<std::uint32_t, CountsByInstruction> take_counts();

 private:
  CUcontext context_;
  std::map<std::uint64_t, std::uint64_t InstructionCounts::*> fields_;  // By CUPTI's metric ID.
};

}  // namespace warpscope::nvidia
