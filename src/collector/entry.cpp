// The two functions that the driver and NVTX call when they load this library, and the life of the collector.
#include <pthread.h>
#include <unistd.h>

#include <charconv>

#include "base/threads.h"
#include "collector/dispatcher.h"
#include "collector/nvtx_tracker.h"
#include "collector/strategies.h"
#include "nvidia/cupti/activity_tracer.h"
#include "spool/spool.h"

namespace warpscope::collector {
namespace {

using namespace std::chrono_literals;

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
bool is_targeted(const Plan& plan, const ProcessInfo& process) {
  if (plan.application_only && getppid() != plan.launcher_pid) return false;
  const std::vector<Pattern> patterns = compile_patterns(plan.process_names, "--target-processes-filter");
  return patterns.empty() || any_matches(patterns, std::filesystem::path(process.executable).filename().string()) ||
         any_matches(patterns, program_invocation_short_name);
}

void finish_at_exit() {
  std::atexit([] { dispatcher->finish(); });
}

// Nobody is left to read the spool or remove it. The program runs on, unprofiled.
void carry_on_alone(const spool::RunFolder& folder) {
  folder.switchboard().write_errno = EPIPE;
  const bool was_collecting = folder.switchboard().capture.fetch_and(~1U) % 2 == 1;
  if (was_collecting)
    std::fputs("==ERROR== warpscope was killed, so there will be no report. The program runs on\n", stderr);
  std::error_code ignored;
  remove_all(folder.path(), ignored);
}

void keep_house(Session& session, const std::stop_token& stop) {
  std::uint32_t flushed_at = session.folder.switchboard().capture;
  session.sink.emit(record::CaptureEnded{flushed_at});
  while (!stop.stop_requested() && !dispatcher->stopped()) {
    std::this_thread::sleep_for(100ms);
    dispatcher->guarded([&] {
      const Gate::Lock lock = session.gate.enter();
      if (dispatcher->stopped()) return;
      if (session.folder.switchboard().write_errno == 0 && !session.folder.has_launcher())
        carry_on_alone(session.folder);
      const std::uint32_t capture = session.folder.switchboard().capture;
      if (capture != flushed_at && (capture % 2 == 1 || session.strategy->flush(false))) {
        session.journal.flush_tally();
        session.sink.emit(record::CaptureEnded{flushed_at = capture});
      }
      session.strategy->tidy();
      session.journal.flush_tally();
    });
  }
}

void start_session(const spool::RunFolder& folder, const std::string& name, const Plan& plan, RecordSink& sink) {
  auto& session = *new Session(folder, name, plan, sink, nvidia::ActivityTracer::instance());
  // Exit handlers run last first, so ours is put in again after each library that it needs has put in its own.
  session.strategy = make_strategy(session, finish_at_exit);
  dispatcher = new Dispatcher(session);
  pthread_atfork(nullptr, nullptr, [] { dispatcher->disown(); });
  finish_at_exit();
  NvtxTracker::instance().listen([&session](const NvtxTracker::Change& change) {
    if (OwnCalls::active() || (!session.plan.nvtx_marks_regions && session.plan.mode != Mode::kSurvey)) return;
    dispatcher->guarded([&] {
      const Gate::Lock lock = session.gate.enter();
      session.strategy->nvtx_changed(change.token, change.opened, change.range);
      if (session.plan.nvtx_marks_regions) session.nvtx_changed(change.token, change.opened, change.range.name);
    });
  });
  start_quiet_thread([&session](const std::stop_token& stop) { keep_house(session, stop); }).detach();
}

// The driver is still starting, so this makes no call to it but for its version.
void start() {
  const auto& folder = *new spool::RunFolder(environment(kRunFolderVariable));
  const Plan plan = folder.read_plan();
  record::Connected hello{describe_process(), {}};
  if (!is_targeted(plan, hello.process)) return;
  for (const std::string& variable : plan.output_variables) {
    if (const char* value = std::getenv(variable.c_str())) hello.variables[variable] = value;
  }
  const std::string identity = hello.process.executable + " " + std::to_string(hello.process.rank.value_or(-1));
  const std::string name = folder.claim_name(identity, plan.run);
  auto& sink = *new spool::RecordWriter(folder.spool_of(name),
                                        [&folder](int error) { folder.switchboard().write_errno = error; });
  std::string failure;
  try {
    int driver_version = 0;
    nvidia::driver().cuDriverGetVersion(&driver_version);
    hello.process.driver_version = static_cast<std::uint32_t>(driver_version);
    hello.process.cupti_version = nvidia::cupti().version;
  } catch (const Error& error) {
    failure = error.what();
  }
  sink.emit(hello);
  try {
    if (failure.empty()) start_session(folder, name, plan, sink);
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (!failure.empty()) sink.emit(record::Notice{true, failure});
}

}  // namespace
}  // namespace warpscope::collector

// NOLINTBEGIN(readability-identifier-naming): the driver and NVTX look these up by name.
extern "C" __attribute__((visibility("default"))) int InitializeInjection() noexcept {
  try {
    warpscope::collector::start();
  } catch (const std::exception& error) {
    // With no run folder there is no other way to say it. A process that outlives the launcher ends up here.
    std::fprintf(stderr, "==WARNING== warpscope does not profile process %d: %s\n", getpid(), error.what());
  }
  return 1;
}

extern "C" __attribute__((visibility("default"))) int InitializeInjectionNvtx2(
    const void* (*get_export_table)(std::uint32_t)) noexcept {
  return warpscope::collector::attach_to_nvtx(get_export_table);
}
// NOLINTEND(readability-identifier-naming)
