#pragma once

#include "engine/advise/call_log.h"
#include "engine/core/memory_map.h"
#include "engine/core/submission.h"
#include "sites/call_sites.h"

namespace warpscope {

// Turns the program's calls into entries of a log, on the thread that makes them.

// What tells a submission's place in the program. It is much cheaper than its entries.
struct Placed {
  CallSites::Found site;
  std::uint64_t token = 0;
  bool has_stack = false;
};

Placed place_of_call(const Submission& submission);

// One for each of its operations.
std::vector<CallLog::Entry> entries_of(const Submission& submission, const Placed& placed, const MemoryMap& memory,
                                       std::uint64_t now_ns);

}  // namespace warpscope
