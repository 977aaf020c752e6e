// The functions that the driver, NVTX, the Python package and the agent call when they load this library, and the
// collector's start.
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "base/guest.h"
#include "base/threads.h"
#include "inject/collector.h"
#include "inject/embedded.h"
#include "inject/late_collection.h"
#include "inject/launcher_link.h"
#include "nvidia/nvtx/nvtx_hooks.h"

namespace warpscope::inject {

namespace {

// A process goes by the name of its executable, and by the name that it was started as ("python" for python3.12).
bool is_targeted(const Plan& plan, const ProcessInfo& process, const spool::RunFolder& folder) {
  if (plan.application_only && folder.launcher_pid() != getppid()) return false;
  const std::vector<Pattern> patterns = compile_patterns(plan.process_names, "--target-processes-filter");
  return patterns.empty() || any_matches(patterns, std::filesystem::path(process.executable).filename().string()) ||
         any_matches(patterns, program_invocation_short_name);
}

bool replays(const Plan& plan) {
  return (plan.mode == Mode::kKernel || plan.mode == Mode::kRange || plan.mode == Mode::kAdvise) &&
         !plan.metrics.empty();
}

// Source data comes from them, and the runner loads them.
bool needs_cubins(const Plan& plan) {
  return plan.mode == Mode::kSave || plan.metrics.pc_samples || plan.metrics.instruction_counts || replays(plan);
}

void start_collecting(Dispatcher& dispatcher, const spool::RunFolder& folder, const std::string& name, const Plan& plan,
                      RecordSink& sink) {
  CollectionSetup setup = collection_in(folder, name, plan, sink);
  setup.end_program = [](Device*) { _exit(1); };
  dispatcher.begin_collection(std::move(setup));
  listen_to_nvtx(dispatcher);
  start_quiet_thread([&](const std::stop_token&) { follow_launcher(folder, dispatcher, sink); }).detach();
}

// Null if all went well. The message holds until this thread's next call.
const char* failure_of(const std::function<void()>& work) noexcept {
  static thread_local std::array<char, 2048> message{};
  const char* failure = "there is no memory for a stack";
  run_as_guest([&] {
    try {
      work();
      failure = nullptr;
    } catch (const std::exception& error) {
      std::snprintf(message.data(), message.size(), "%s", error.what());
      failure = message.data();
    }
  });
  return failure;
}

// The driver is still starting, so this makes no call to it but for its version.
void start() {
  const auto& folder = *new spool::RunFolder(environment(kRunFolderVariable));
  const Plan plan = folder.read_plan();
  record::Connected hello = greeting_for(plan);
  if (!is_targeted(plan, hello.process, folder)) return;

  const std::string identity = hello.process.executable + " " + std::to_string(hello.process.rank.value_or(-1));
  const std::string name = folder.claim_name(identity, plan.run);
  auto& sink = *new spool::RecordWriter(folder.spool_of(name),
                                        [&folder](int error) { folder.switchboard().write_errno = error; });
  bool has_connected = false;
  Dispatcher* dispatcher = nullptr;
  try {
    add_versions(hello.process);
    has_connected = true;
    sink.emit(hello);
    dispatcher = &start_dispatcher({.keeps_cubins = needs_cubins(plan), .may_replay = replays(plan)});
    start_collecting(*dispatcher, folder, name, plan, sink);
  } catch (const std::exception& error) {
    if (!has_connected) sink.emit(hello);
    sink.emit(record::Notice{true, error.what()});
    sink.emit(record::Stopped{});
    if (dispatcher != nullptr) dispatcher->finish();
  }
}

}  // namespace
}  // namespace warpscope::inject

// NOLINTBEGIN(readability-identifier-naming): callers look these up by name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept {
  // Other libraries of NVIDIA's call this too, and CUPTI allows one subscription.
  static std::atomic_flag has_started;
  if (has_started.test_and_set()) return 1;
  warpscope::run_as_guest([] {
    try {
      warpscope::inject::start();
    } catch (const std::exception& error) {
      // With no run folder there is no other way to say it. A process that outlives the launcher ends up here.
      std::fprintf(stderr, "==WARNING== warpscope does not profile process %d: %s\n", getpid(), error.what());
    }
  });
  return 1;
}

extern "C" __attribute__((visibility("default"))) int InitializeInjectionNvtx2(
    const void* (*get_export_table)(std::uint32_t)) noexcept {
  return warpscope::nvidia::attach_to_nvtx(get_export_table);
}

// The Python package's three. The first two return a message if they fail.
extern "C" __attribute__((visibility("default"))) const char* warpscope_load() noexcept {
  return warpscope::inject::failure_of(warpscope::inject::load_embedded);
}

extern "C" __attribute__((visibility("default"))) const char* warpscope_begin(const char* folder) noexcept {
  return warpscope::inject::failure_of([folder] { warpscope::inject::begin_embedded_collection(folder); });
}

extern "C" __attribute__((visibility("default"))) bool warpscope_end() noexcept {
  bool has_ended = false;
  warpscope::inject::failure_of([&] { has_ended = warpscope::inject::end_embedded_collection(); });
  return has_ended;
}

// The agent's. It returns once the collection is over, with a message if it failed.
extern "C" __attribute__((visibility("default"))) const char* warpscope_attach(const char* folder) noexcept {
  return warpscope::inject::failure_of([folder] { warpscope::inject::LateCollection(folder).wait_for_end(); });
}
// NOLINTEND(readability-identifier-naming)
