#pragma once

#include "base/basics.h"

// Tells of the tensors in PyTorch's CUDA allocator. That allocator reports each one to PyTorch's own profiler, whether
// or not that is on, and we listen in on those calls. So the program can still use that profiler and its memory
// history. Every function is thread-safe.
namespace warpscope {

// It is called on the program's threads, under the allocator's lock.
class TensorListener {
 public:
  virtual ~TensorListener() = default;
  virtual void allocated(std::uint32_t device, Address address, std::uint64_t bytes) = 0;
  virtual void freed(std::uint32_t device, Address address) = 0;
  virtual void ran_out(std::uint32_t device, std::uint64_t bytes) = 0;
  // The allocator's own sums. It comes before `allocated` and after `freed`, and leaves that tensor out.
  virtual void totals_are(std::uint32_t device, std::uint64_t tensor_bytes, std::uint64_t segment_bytes) = 0;
};

// Null switches it off, and an earlier listener is then no longer in use. A forked child has it off.
void want_tensors(TensorListener* listener);

// Call it now and then while tensors are wanted. It takes the loader's lock, so the gate's must not be held.
void look_for_pytorchs_allocator();
[[nodiscard]] bool hears_of_tensors();

}  // namespace warpscope
