#include "cli/supervisor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cstring>
#include <utility>

#include "base/build_id.h"

namespace warpscope::cli {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTimeToEnd = 3s;
constexpr Duration kTimeToFlush = 60s;

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::string("SIG") + name : std::to_string(signal);
}

int toggle_signal_named(const std::string& text) {
  const std::string name = boost::to_upper_copy(text);
  for (int signal = 1; signal <= SIGRTMAX; ++signal) {
    const bool usable = signal == SIGUSR1 || signal == SIGUSR2 || signal == SIGHUP || signal == SIGALRM ||
                        signal == SIGPROF || signal == SIGURG || signal == SIGWINCH || signal >= SIGRTMIN;
    if (usable &&
        (name == std::to_string(signal) || name == signal_name(signal) || "SIG" + name == signal_name(signal)))
      return signal;
  }
  throw UsageError(fmt::format(
      "--toggle-signal: '{}' cannot be used. Choose USR1, USR2, HUP, ALRM, PROF, URG, WINCH or a real-time number",
      text));
}

bool reruns_program(Mode mode) { return mode == Mode::kApplication || mode == Mode::kAppRange; }

}  // namespace

Schedule schedule_of(const Arguments& arguments) {
  const Schedule schedule{arguments.seconds("delay"), arguments.seconds("duration"),
                          arguments.has("toggle-signal") ? toggle_signal_named(arguments.text("toggle-signal")) : 0,
                          arguments.flag("kill")};
  const bool by_clock = schedule.delay || schedule.duration || schedule.toggle_signal != 0;
  if (by_clock && reruns_program(mode_named(arguments.text("replay-mode")).value_or(Mode::kKernel))) {
    throw UsageError(
        "--replay-mode: runs of a program cannot be matched by the clock. Leave out --delay, --duration and "
        "--toggle-signal, or use kernel or step");
  }
  return schedule;
}

std::filesystem::path collector_library() {
  std::filesystem::path library = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
                                  "lib/warpscope/libwarpscope_inject.so";
  if (!exists(library))
    throw Error(library.string() + " is missing. Copy or install warpscope's bin and lib folders together");
  if (read_file(library).find(build_id()) == std::string::npos) {
    throw Error(library.string() +
                " is from another build of warpscope. Copy or install its bin and lib folders together");
  }
  return library;
}

Supervisor::Supervisor(Plan plan, Child::Setup program, const Schedule& schedule, Console& console, bool lists_launches)
    : plan_(std::move(plan)),
      program_(std::move(program)),
      schedule_(schedule),
      console_(console),
      folder_(temporary_.path()),
      presence_(folder_.announce_launcher()),
      intake_(folder_, plan_, console, lists_launches) {
  const std::string library = collector_library();
  program_.variables = {
      {"CUDA_INJECTION64_PATH", library}, {"NVTX_INJECTION64_PATH", library}, {kRunFolderVariable, temporary_.path()}};
  // These stay blocked until the report is written, so that no signal but SIGKILL can lose it.
  sigemptyset(&awaited_);
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD, SIGPIPE, SIGUSR1, SIGUSR2, SIGXFSZ, schedule_.toggle_signal}) {
    if (signal != 0) sigaddset(&awaited_, signal);
  }
  struct sigaction on_hangup {};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler == SIG_IGN && schedule_.toggle_signal != SIGHUP)
    sigdelset(&awaited_, SIGHUP);  // Under nohup.
  sigprocmask(SIG_BLOCK, &awaited_, &mask_before_);
}

Supervisor::~Supervisor() {
  for (const timespec now{}; sigtimedwait(&awaited_, nullptr, &now) > 0;) {
  }
  sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
}

void Supervisor::send_to_all(Child& child, int signal) {
  for (const pid_t pid : intake_.running()) {
    if (pid != child.pid()) kill(pid, signal);
  }
  if (!child.poll()) kill(child.pid(), signal);
}

void Supervisor::wait_for_signal(Child& child) {
  constexpr timespec kTick{0, 20'000'000};
  siginfo_t info{};
  const int signal = sigtimedwait(&awaited_, &info, &kTick);
  if (signal <= 0 || signal == SIGCHLD || signal == SIGPIPE || signal == SIGXFSZ) return;
  if (signal == schedule_.toggle_signal) {
    switch_wanted_ = !switch_wanted_;
  } else if (signal == SIGUSR1 || signal == SIGUSR2) {
    if (!child.poll()) kill(child.pid(), signal);
  } else if (interrupted_at_) {
    // Wrappers such as timeout deliver one interrupt twice.
    if (Clock::now() > *interrupted_at_ + 500ms) send_to_all(child, SIGKILL);
  } else {
    interrupted_at_ = Clock::now();
    console_.status("Interrupted. What has been measured is kept. Interrupt again to kill the program");
    if (info.si_code != SI_KERNEL) send_to_all(child, signal);  // A terminal has sent it to all of them already.
  }
}

void Supervisor::switch_capture() {
  ++folder_.switchboard().capture;
  capture_pending_ = !is_capturing();
  next_switch_.reset();
  if (is_capturing() && schedule_.duration) next_switch_ = Clock::now() + *schedule_.duration;
}

bool Supervisor::deliver_results(const Delivery& deliver) {
  std::map<Variables, Profile> profiles = intake_.take();
  if (profiles.empty()) return false;
  deliver(profiles, temporary_.path());
  return true;
}

// A new capture waits until the last has been delivered, so that no launch lands in the wrong report.
void Supervisor::follow_schedule(const Delivery& deliver) {
  if (capture_pending_ && intake_.has_flushed(folder_.switchboard().capture)) {
    capture_pending_ = false;
    ++captures_delivered_;
    if (!deliver_results(deliver)) console_.warning(intake_.why_nothing());
  }
  if (capture_pending_ || !(std::exchange(switch_wanted_, false) || (next_switch_ && Clock::now() >= *next_switch_)))
    return;
  switch_capture();
  console_.status(is_capturing() ? "Capture started" : "Capture ended");
}

Ending Supervisor::run_once(const Delivery& deliver) {
  folder_.write_plan(plan_);
  if (schedule_.delay) next_switch_ = Clock::now() + *schedule_.delay;
  if (!schedule_.delay && schedule_.toggle_signal == 0 && !is_capturing()) switch_capture();
  Child child(program_);
  std::optional<Clock::time_point> killed_at;
  std::string failure;
  const bool counts = plan_.filters.count && plan_.filters.mode == FilterMode::kGlobal;
  const std::uint64_t wanted = counts ? plan_.filters.count.value_or(0) : plan_.filters.once_each.size();
  while (!child.poll()) {
    wait_for_signal(child);
    try {
      if (failure.empty()) intake_.poll();
      if (failure.empty()) follow_schedule(deliver);
    } catch (const std::exception& error) {
      // The program may be a server, and must outlive our own failure.
      failure = error.what();
      console_.error("profiling stopped, and the program runs on: " + failure);
      folder_.switchboard().write_errno = EIO;
    }
    const bool done =
        (wanted > 0 && intake_.has_settled(wanted)) || (captures_delivered_ > 0 && schedule_.toggle_signal == 0);
    if (schedule_.kill && done && !killed_at) {
      console_.status("Ending the program, as --kill asks");
      killed_at = Clock::now();
      send_to_all(child, SIGTERM);
    }
    if (killed_at && Clock::now() > *killed_at + kTimeToEnd) send_to_all(child, SIGKILL);
  }

  if (!failure.empty()) throw Error("no further report was written: " + failure);

  // Processes that the program left behind are asked for what they have, and run on.
  intake_.poll();
  if (killed_at) send_to_all(child, SIGKILL);
  if (intake_.any_running() && is_capturing()) switch_capture();
  for (const auto deadline = Clock::now() + kTimeToFlush;
       !intake_.has_flushed(folder_.switchboard().capture) && Clock::now() < deadline;) {
    wait_for_signal(child);
    intake_.poll();
  }
  capture_pending_ = false;
  intake_.end_run();
  return killed_at ? Ending{} : child.poll().value_or(Ending{});
}

int Supervisor::run(const Delivery& deliver) {
  if (schedule_.toggle_signal != 0) {
    console_.status(
        fmt::format("Send {} to process {} to start or end a capture", signal_name(schedule_.toggle_signal), getpid()));
  }
  Ending ending = run_once(deliver);
  // The first run only looks, and each later one makes a pass.
  plan_.whole_program_range = !intake_.marked_region();
  while (reruns_program(plan_.mode) && plan_.run < intake_.passes() && !interrupted_at_ && ending.signal == 0 &&
         !intake_.failed()) {
    ++plan_.run;
    console_.status(fmt::format("Running the program again for pass {} of {}", plan_.run, intake_.passes()));
    const Ending again = run_once(deliver);
    if (again.status != 0) ending = again;
  }

  if (ending.signal != 0)
    console_.error(fmt::format("The program was ended by signal {} ({})", ending.signal, signal_name(ending.signal)));
  if (ending.signal == 0 && ending.status != 0)
    console_.error(fmt::format("The program returned the error code {}", ending.status));
  const int lost = folder_.switchboard().write_errno;
  if (lost != 0) {
    console_.error(
        fmt::format("profiling stopped early, because {} could not be written: {}. Free some space, or set TMPDIR",
                    temporary_.path().string(), std::generic_category().message(lost)));
  }
  if (!deliver_results(deliver) && captures_delivered_ == 0) console_.warning(intake_.why_nothing());
  if (ending.status != 0) return ending.status;
  return intake_.failed() || lost != 0 ? 1 : 0;
}

}  // namespace warpscope::cli
