#pragma once

#include "run/supervisor.h"

namespace warpscope::run {

// Processes that we have not started, and whose launcher we are for one collection: one that has loaded the collector
// itself, or those that we have attached to.
struct Caller {
  std::function<void(const std::filesystem::path&)> tell_folder;  // It then begins the collection with that folder.
  std::function<bool(Duration)> has_ended;                        // Waits this long for the end of the collection.
  // If it is set, the collection is switched off, and this returns once its last records have been spooled.
  std::function<void()> await_end;
};

// Delivers the collection when it ends, or as soon as `advise` has its answer. Returns 1 if collection failed, and
// otherwise 0.
int follow_caller(const Plan& plan, const Caller& caller, Observer& observer, const Supervisor::Delivery& deliver);

}  // namespace warpscope::run
