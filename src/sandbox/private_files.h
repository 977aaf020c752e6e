#pragma once

#include <filesystem>

namespace warpscope::sandbox {

// Gives this process and its children their own view of all files. It starts as the real files, and what they write,
// replace or delete stays in memory and is gone when they end. A place that cannot be given such a view is read-only.
// Only `shared`, /dev, /proc and /sys stay real.
//
// The process must have a mount namespace of its own. Throws Error.
void make_files_private(const std::filesystem::path& shared);

}  // namespace warpscope::sandbox
