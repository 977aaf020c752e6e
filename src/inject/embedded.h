#pragma once

#include <filesystem>

// The collector as the Python package drives it: loaded before CUDA starts, with a collection for each block. The
// package starts a launcher for each, which makes the folder. One thread at a time may call these. They throw Error.
namespace warpscope::inject {

void load_embedded();
void begin_embedded_collection(const std::filesystem::path& folder);
// Returns false, to be called again, while the GPU does not come to rest. No more launches are selected meanwhile.
bool end_embedded_collection();

}  // namespace warpscope::inject
