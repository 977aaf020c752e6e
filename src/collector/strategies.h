#pragma once

#include "collector/session.h"

namespace warpscope::collector {

// The strategy for the session's plan. `after_first_use` runs whenever CUPTI may have put in exit handlers.
std::unique_ptr<Strategy> make_strategy(Session& session, std::function<void()> after_first_use);

}  // namespace warpscope::collector
