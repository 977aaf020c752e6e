#pragma once

#include "engine/copies/store.h"
#include "engine/core/memory_map.h"
#include "engine/core/submission.h"

namespace warpscope {

// Makes a job of a submission, by copying the memory that its arguments lead to, and all that this leads to in turn. It
// only reads the program's memory. The work ahead of it in its stream must have ended. Throws Error, as when the copies
// would take more than `room` bytes.
Job copy_inputs(const Submission& submission, const MemoryMap& memory, Store& store, std::uint64_t room,
                Duration limit);

// What rules out running a submission on copies, if anything does.
Reason obstacle_to_copies(const Submission& submission, const MemoryMap& memory);

// Adds the submission's cubins that are not in `stored` yet.
void store_cubins(const Submission& submission, Store& store, std::uint64_t room,
                  std::map<std::uint32_t, Stored>& stored);

// The memory and variables of `before` once the submission has ended. What it has not changed keeps its place in the
// store. Ordinary memory is left out, since the host changes that all the time.
Job copy_outputs(const Submission& submission, const Job& before, const MemoryMap& memory, Store& store,
                 std::uint64_t room, Duration limit);

}  // namespace warpscope
