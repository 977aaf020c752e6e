#include "nvidia/calls/pointer_facts.h"

#include <unistd.h>

namespace warpscope::nvidia {

PointerFacts facts_of(Address address) {
  PointerFacts facts;
  CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&facts.type, &facts.managed, &facts.start, &facts.bytes, &facts.device};
  const CUresult result = driver().cuPointerGetAttributes(std::size(wanted), wanted, answers, address);
  const bool is_in_no_context = result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_INVALID_CONTEXT ||
                                result == CUDA_ERROR_CONTEXT_IS_DESTROYED || result == CUDA_ERROR_DEINITIALIZED;
  if (is_in_no_context) return {};
  check(result, "describe the program's memory");
  return facts;
}

}  // namespace warpscope::nvidia
