#pragma once

#include "inject/dispatcher.h"
#include "spool/run_folder.h"

// What the collector does however it came into the process: through the driver, or through the Python package.
namespace warpscope::inject {

// Starts to follow the driver's calls, for good. Throws Error if CUPTI cannot be had. Call it once.
Dispatcher& start_dispatcher(const ProcessOptions& options);

// The record that a spool begins with, without the versions of the driver and CUPTI.
record::Connected greeting_for(const Plan& plan);
void add_versions(ProcessInfo& process);

// A collection that a run's folder governs. The folder and the sink must outlive it.
CollectionSetup collection_in(const spool::RunFolder& folder, const std::string& process_name, const Plan& plan,
                              RecordSink& sink);

// Exit handlers run last first, so ours is put in again after each library that it needs has put in its own.
void finish_at_exit();

// From now on the dispatcher hears of NVTX ranges, beginning with those that are open.
void listen_to_nvtx(Dispatcher& dispatcher);

}  // namespace warpscope::inject
