#pragma once

#include "engine/copies/store.h"
#include "engine/core/memory_map.h"
#include "engine/core/submission.h"

namespace warpscope {

// A region beyond this size is an allocator's arena, such as JAX's, which takes most of the GPU.
constexpr std::uint64_t kLargestWholeRegion = 4 * kGiB;
// Nothing tells how far an array in an arena or in ordinary memory extends. A kernel that goes further faults in the
// runner.
constexpr std::uint64_t kBytesBelowPointer = 16 * kMiB;
constexpr std::uint64_t kBytesAbovePointer = 256 * kMiB;

// For a kernel that hides its pointers, the second also takes other allocations, the smallest first, while they add up
// to little.
enum class Extent : std::uint8_t { kReached, kAlsoSmallRegions };

// Makes a job of a submission, by copying the memory that its arguments lead to, and all that this leads to in turn. It
// only reads the program's memory. The work ahead of it in its stream must have ended. Throws Error, as when the copies
// would take more than `room` bytes.
Job copy_inputs(const Submission& submission, const MemoryMap& memory, Store& store, std::uint64_t room, Duration limit,
                Extent extent = Extent::kReached);

JobKernel job_kernel_of(Device& device, const KernelWork& kernel);
// Whether the kernel is given a texture or surface that not even a window in the runner can have.
bool uses_uncopied_texture(const Device& device, const KernelWork& kernel, const MemoryMap& memory);

// What rules out running a submission on copies, if anything does.
Reason obstacle_to_copies(const Submission& submission, const MemoryMap& memory);

// Adds the operations' cubins that are not in `stored` yet.
void store_cubins(std::span<const Operation> operations, Store& store, std::uint64_t room,
                  std::map<std::uint32_t, Stored>& stored);

// The memory and variables of `before` once the submission has ended. What it has not changed keeps its place in the
// store. Ordinary memory is left out, since the host changes that all the time.
Job copy_outputs(const Submission& submission, const Job& before, const MemoryMap& memory, Store& store,
                 std::uint64_t room, Duration limit);

}  // namespace warpscope
