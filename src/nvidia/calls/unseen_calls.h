#pragma once

#include <optional>
#include <string>

namespace warpscope::nvidia {

// A driver that is newer than CUPTI has functions that CUPTI cannot name. Their calls get no callback, so another
// thread could make one during a replay. But code can call a function only by its name, whether the linker finds it, or
// dlsym, or cuGetProcAddress. So this looks for those names in the files that the process has loaded.
//
// Returns one that was found. Thread-safe, and quick unless a new library has been loaded.
std::optional<std::string> find_unseen_call();

}  // namespace warpscope::nvidia
