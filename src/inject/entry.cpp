// The two functions that the driver and NVTX call when they load this library, and the collector's start.
#include <pthread.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>

#include "base/guest.h"
#include "base/threads.h"
#include "inject/launcher_link.h"
#include "inject/runner_setup.h"
#include "nvidia/cupti/rival_clients.h"
#include "nvidia/machine.h"
#include "nvidia/nvtx/nvtx_hooks.h"
#include "sites/call_sites.h"
#include "sites/operator_switch.h"

namespace warpscope::inject {

namespace {

constexpr const char* kClash =
    "the program tried to use CUPTI too (torch.profiler or the like), and CUPTI allows one client. It runs on, but its "
    "own profiler gets no GPU data. Run the two profilers one at a time";

// Set once and never destroyed, because callbacks go on while the process exits.
Dispatcher* dispatcher = nullptr;

std::optional<std::int64_t> rank_of_process() {
  for (const char* name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const std::string text = environment(name);
    std::int64_t rank = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), rank).ec == std::errc{}) return rank;
  }
  return std::nullopt;
}

ProcessInfo describe_process() {
  return {getpid(), std::filesystem::read_symlink("/proc/self/exe"), host_name(), rank_of_process()};
}

// A process goes by the name of its executable, and by the name that it was started as ("python" for python3.12).
bool is_targeted(const Plan& plan, const ProcessInfo& process, const spool::RunFolder& folder) {
  if (plan.application_only && folder.launcher_pid() != getppid()) return false;
  const std::vector<Pattern> patterns = compile_patterns(plan.process_names, "--target-processes-filter");
  return patterns.empty() || any_matches(patterns, std::filesystem::path(process.executable).filename().string()) ||
         any_matches(patterns, program_invocation_short_name);
}

// Exit handlers run last first, so ours is put in again after each library that it needs has put in its own.
void finish_at_exit() {
  std::atexit([] { run_as_guest([] { dispatcher->finish(); }); });
}

// Source data comes from them, and the runner loads them.
bool needs_cubins(const Plan& plan) {
  return plan.metrics.pc_samples || plan.metrics.instruction_counts ||
         ((plan.mode == Mode::kKernel || plan.mode == Mode::kAdvise) && !plan.metrics.empty());
}

void start_collecting(const spool::RunFolder& folder, const std::string& name, const Plan& plan, RecordSink& sink) {
  find_python_api();
  CallSites::instance();  // It asks the loader for Python, which must not happen under the gate's lock.
  dispatcher = new Dispatcher({.keeps_cubins = needs_cubins(plan)});
  dispatcher->subscribe();
  pthread_atfork(nullptr, nullptr, [] { dispatcher->disown(); });
  nvidia::watch_for_rival_clients([&sink] { sink.emit(record::Notice{false, kClash}); });

  const spool::Switchboard& board = folder.switchboard();
  dispatcher->begin_capture({.plan = plan,
                             .sink = &sink,
                             .rendezvous = {folder.path(), name},
                             .runner = runner_setup(installed_runner()),
                             .is_switched_on = [&board] { return board.capture % 2 == 1 && board.write_errno == 0; },
                             .after_using_cupti = finish_at_exit,
                             .end_program = [] { _exit(1); }});
  finish_at_exit();
  NvtxTracker::instance().listen(
      [](const NvtxTracker::Change& change) { run_as_guest([&] { dispatcher->nvtx_changed(change); }); });
  start_quiet_thread([&](const std::stop_token&) { follow_launcher(folder, *dispatcher, sink); }).detach();
}

// The driver is still starting, so this makes no call to it but for its version.
void start() {
  const auto& folder = *new spool::RunFolder(environment(kRunFolderVariable));
  const Plan plan = folder.read_plan();
  record::Connected hello{describe_process(), {}};
  if (!is_targeted(plan, hello.process, folder)) return;
  for (const std::string& variable : plan.output_variables) {
    if (const char* value = std::getenv(variable.c_str())) hello.variables[variable] = value;
  }

  const std::string identity = hello.process.executable + " " + std::to_string(hello.process.rank.value_or(-1));
  const std::string name = folder.claim_name(identity, plan.run);
  auto& sink = *new spool::RecordWriter(folder.spool_of(name),
                                        [&folder](int error) { folder.switchboard().write_errno = error; });
  bool has_connected = false;
  try {
    hello.process.driver_version = nvidia::driver_version();
    hello.process.cupti_version = nvidia::cupti_installation().version;
    has_connected = true;
    sink.emit(hello);
    start_collecting(folder, name, plan, sink);
  } catch (const std::exception& error) {
    if (!has_connected) sink.emit(hello);
    sink.emit(record::Notice{true, error.what()});
    sink.emit(record::Stopped{});
    if (dispatcher != nullptr) dispatcher->finish();
  }
}

}  // namespace
}  // namespace warpscope::inject

// NOLINTBEGIN(readability-identifier-naming): the driver and NVTX look these up by name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept {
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
// NOLINTEND(readability-identifier-naming)
