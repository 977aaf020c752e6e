#pragma once

#include "run/supervisor.h"

namespace warpscope::run {

// A process that has loaded the collector itself, and has started us to be its launcher for one collection.
struct Caller {
  std::function<void(const std::filesystem::path&)> tell_folder;  // It then begins the collection with that folder.
  std::function<bool(Duration)> has_ended;                        // Waits this long for the end of the collection.
};

// Delivers the collection when it ends, or as soon as `advise` has its answer. Returns 1 if collection failed, and
// otherwise 0.
int follow_caller(const Plan& plan, const Caller& caller, Observer& observer, const Supervisor::Delivery& deliver);

}  // namespace warpscope::run
