#pragma once

#include <functional>

namespace warpscope::nvidia {

// Calls `on_attempt` whenever a loaded library, such as PyTorch, tries to subscribe to CUPTI. The attempt fails as it
// would have anyway. Call it once, after subscribing.
void watch_for_rival_clients(std::function<void()> on_attempt);

}  // namespace warpscope::nvidia
