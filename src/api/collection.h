#pragma once

#include "api/options.h"

// The steps that the API's ways of collecting share.
namespace warpscope::api {

// Runs the program under the collector, or follows the caller that has the collector loaded. Returns the exit status.
int collect(Plan plan, const RunOptions& options, Observer& observer, const run::Supervisor::Delivery& deliver);

// Adds what the launcher knows, and the collector does not.
void complete(Profile& profile, const std::filesystem::path& scratch, const RunOptions& options, Observer& observer);

// If there is none, the observer is told why.
bool has_driver(Observer& observer);

}  // namespace warpscope::api
