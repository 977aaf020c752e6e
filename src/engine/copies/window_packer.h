#pragma once

#include "engine/copies/messages.h"
#include "engine/copies/store.h"
#include "engine/replay/recorder.h"

namespace warpscope {

// Describes a window for the runner, and appends what cannot be shared on the GPU to the store. The runner gets the
// memory that the operations point to, and as much of the rest as half of the GPU's free memory holds, the nearest
// first. Throws Error if there is no room even for the former. The process must be at rest.
WindowJob pack_window(const Window& window, std::optional<LaunchId> range, const MemoryMap& memory, Store& store,
                      std::uint64_t bytes_for_runner, Duration limit);

}  // namespace warpscope
