#include "inject/collector.h"

#include <pthread.h>
#include <unistd.h>

#include <charconv>

#include "base/guest.h"
#include "base/threads.h"
#include "inject/runner_setup.h"
#include "nvidia/calls/unseen_calls.h"
#include "nvidia/cupti/rival_clients.h"
#include "nvidia/machine.h"
#include "sites/call_sites.h"  // CallSites

namespace warpscope::inject {
namespace {

// None is ever destroyed, because callbacks go on while the process exits.
std::atomic<Dispatcher*> the_dispatcher = nullptr;

std::mutex exit_mutex;
std::atomic<bool> may_skip_exit_mutex = false;  // An exit handler has taken it, or this is the child of a fork.

void finish_collecting() {
  if (!may_skip_exit_mutex.exchange(true)) exit_mutex.lock();
  if (Dispatcher* dispatcher = the_dispatcher) dispatcher->finish();
}

void disown_in_child() {
  may_skip_exit_mutex = true;
  if (Dispatcher* dispatcher = the_dispatcher) dispatcher->disown();
}

// Processes that a Slurm task spawns all inherit its SLURM_PROCID, so that comes last.
std::optional<std::int64_t> rank_of_process() {
  for (const char* name : {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "LOCAL_RANK", "SLURM_PROCID"}) {
    const std::string text = environment(name);
    std::int64_t rank = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), rank).ec == std::errc{}) return rank;
  }
  return std::nullopt;
}

}  // namespace

Dispatcher& start_dispatcher(const ProcessOptions& options) {
  CallSites::instance();  // It asks the loader for Python, which must not happen under the gate's lock.
  auto* dispatcher = new Dispatcher(options);
  Dispatcher* earlier = the_dispatcher.exchange(dispatcher);
  try {
    dispatcher->subscribe();
  } catch (...) {
    the_dispatcher = earlier;
    throw;
  }
  if (!options.is_late) nvidia::watch_for_rival_clients([dispatcher] { dispatcher->rival_appeared(); });
  if (options.may_replay)
    nvidia::watch_for_unseen_calls(
        [](std::string_view function) noexcept { the_dispatcher.load()->unseen_call_coming(function); });
  finish_at_exit();
  return *dispatcher;
}

std::unique_lock<std::mutex> hold_off_exit() {
  finish_at_exit();
  return std::unique_lock(exit_mutex);
}

record::Connected greeting_for(const Plan& plan) {
  record::Connected hello{{getpid(), std::filesystem::read_symlink("/proc/self/exe"), host_name(), rank_of_process()},
                          {}};
  for (const std::string& variable : plan.output_variables) {
    if (const char* value = std::getenv(variable.c_str())) hello.variables[variable] = value;
  }
  return hello;
}

void add_versions(ProcessInfo& process) {
  process.driver_version = nvidia::driver_version();
  process.cupti_version = nvidia::cupti_installation().version;
}

CollectionSetup collection_in(const spool::RunFolder& folder, const std::string& process_name, const Plan& plan,
                              RecordSink& sink) {
  const spool::Switchboard& board = folder.switchboard();
  return {.plan = plan,
          .sink = &sink,
          .rendezvous = {folder.path(), process_name},
          .runner = runner_setup(installed_runner()),
          .is_switched_on = [&board] { return board.collection % 2 == 1 && board.write_errno == 0; },
          .after_using_cupti = finish_at_exit};
}

void finish_at_exit() {
  // By then CUPTI has loaded all that it ever will, however many collections follow.
  constexpr int kMostHandlers = 32;
  static std::atomic<int> handlers = 0;
  const int earlier = handlers++;
  if (earlier == 0) pthread_atfork(nullptr, nullptr, disown_in_child);
  if (earlier < kMostHandlers) std::atexit([] { run_as_guest(finish_collecting); });
}

std::jthread start_timer(Dispatcher& dispatcher) {
  return start_quiet_thread([&dispatcher](const std::stop_token& stop) {
    while (sleep_unless_stopped(stop, Dispatcher::kTimerPeriod)) dispatcher.on_timer();
  });
}

void listen_to_nvtx(Dispatcher& dispatcher) {
  NvtxTracker::instance().listen(
      [&dispatcher](const NvtxTracker::Change& change) { run_as_guest([&] { dispatcher.nvtx_changed(change); }); });
}

}  // namespace warpscope::inject
