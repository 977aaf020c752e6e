#pragma once

#include "model/trials.h"
#include "render/json/json.h"

namespace warpscope::render {

// Adds "baseline_ns", "baseline", "best", "trials" and the keys that explain them.
void add_trials_json(Json& head, const Trials& trials);

}  // namespace warpscope::render
