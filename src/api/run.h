#pragma once

#include <functional>

#include "api/options.h"
#include "run/symbolize.h"

namespace warpscope::api {

// Takes a finished profile, and the values of `split_by_variables` in its processes.
using Delivery = std::function<void(Profile, const Variables&)>;

// Runs a program under the collector. Each capture is delivered when it ends, which may be while the program runs on.
// A capture with no launch is not delivered, and the observer hears why.
// Returns the program's exit status if it failed, 1 if collection did, and otherwise 0.
int run_program(const RunOptions& options, Observer& observer, const Delivery& deliver);

// Adds the text of the source files that the profile's lines name. Only for a profile that this very process made: a
// report is a stranger's, and nothing that it names may be opened.
using run::attach_sources;

}  // namespace warpscope::api
