#pragma once

#include "inject/dispatcher.h"
#include "spool/run_folder.h"

namespace warpscope::inject {

// Runs on the collector's own thread until profiling stops. It gives the mode its timer, flushes when the launcher
// ends a collection, and notices if the launcher has been killed.
void follow_launcher(const spool::RunFolder& folder, Dispatcher& dispatcher, RecordSink& sink);

}  // namespace warpscope::inject
