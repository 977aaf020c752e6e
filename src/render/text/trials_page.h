#pragma once

#include <ostream>

#include "model/trials.h"

namespace warpscope::render {

// A table of the trials, and then the result and the lines to paste.
void print_trials(std::ostream& out, const Trials& trials);

}  // namespace warpscope::render
