#pragma once

#include <string_view>

#include "base/basics.h"

namespace warpscope::nvidia {

// What a driver call means to the collector.
enum class CallRole : std::uint8_t {
  kHarmless,     // Changes nothing that a window depends on. Gets no callback at all.
  kNoted,        // The same, but we keep track of it.
  kSynchronize,  // Waits for the GPU.
  kProfilerStart,
  kProfilerStop,
  kWork,      // Can be recorded.
  kChange,    // May add memory. No window opens or closes during it.
  kBoundary,  // Ends the window. Any call that is not listed is one.
};

struct NamedRule;

// One driver call of the program, at its entry or at its exit. It is valid only within the callback.
struct DriverCall {
  const NamedRule* rule = nullptr;
  CallRole role = CallRole::kBoundary;
  std::string_view name;
  const void* params = nullptr;
  Handle context = 0;
  std::uint32_t correlation = 0;  // The same at entry and exit, and in the trace.
  bool allocates = false;         // It takes memory from the driver, or gives some back.
  bool succeeded = false;         // These two are known at the exit.
  bool is_out_of_memory = false;
};

}  // namespace warpscope::nvidia
