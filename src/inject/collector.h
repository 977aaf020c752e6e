#pragma once

#include "inject/dispatcher.h"
#include "spool/run_folder.h"

// What the collector does however it came into the process: through the driver, the Python package or the agent.
namespace warpscope::inject {

// Starts to follow the driver's calls. Throws Error if CUPTI cannot be had. Call it again only after a late start has
// left. The result lives for good.
Dispatcher& start_dispatcher(const ProcessOptions& options);

// Keeps the process from running its exit handlers, which shut CUPTI and the driver down. Once those have begun, this
// never returns. For threads of our own that use CUPTI outside any collection.
std::unique_lock<std::mutex> hold_off_exit();

// The record that a spool begins with, without the versions of the driver and CUPTI.
record::Connected greeting_for(const Plan& plan);
void add_versions(ProcessInfo& process);

// A collection that a run's folder governs. The folder and the sink must outlive it.
CollectionSetup collection_in(const spool::RunFolder& folder, const std::string& process_name, const Plan& plan,
                              RecordSink& sink);

// Exit handlers run last first, so ours is put in again after each library that it needs has put in its own.
void finish_at_exit();

// A thread that calls the dispatcher's timer until it is stopped.
std::jthread start_timer(Dispatcher& dispatcher);

// From now on the dispatcher hears of NVTX ranges, beginning with those that are open.
void listen_to_nvtx(Dispatcher& dispatcher);

}  // namespace warpscope::inject
