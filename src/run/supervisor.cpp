#include "run/supervisor.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <thread>
#include <utility>

namespace warpscope::run {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTick = 20ms;
constexpr Duration kTimeToEnd = 3s;  // Between SIGTERM and SIGKILL.
constexpr Duration kTimeToFlush = 60s;
// Wrappers such as timeout deliver one interrupt twice.
constexpr Duration kTimeOfOneInterrupt = 500ms;

}  // namespace

Supervisor::Supervisor(Plan plan, Child::Setup program, const Schedule& schedule,
                       const std::filesystem::path& collector, Observer& observer)
    : plan_(std::move(plan)),
      program_(std::move(program)),
      schedule_(schedule),
      observer_(observer),
      folder_(temporary_.path()),
      presence_(folder_.announce_launcher()),
      follower_(folder_, plan_, observer) {
  program_.variables = {{"CUDA_INJECTION64_PATH", collector},
                        {"NVTX_INJECTION64_PATH", collector},
                        {kRunFolderVariable, temporary_.path()}};
  if (schedule_.handles_signals) signals_.emplace(schedule_.toggle_signal);
}

void Supervisor::send_to_all(Child& child, int signal) {
  for (const pid_t pid : follower_.running()) {
    if (pid != child.pid()) kill(pid, signal);
  }
  if (!child.poll()) kill(child.pid(), signal);
}

void Supervisor::end_program(Child& child, int signal) {
  if (!child.poll()) descendants_.add_those_of(child.pid());
  send_to_all(child, signal);
}

// Only a person's second interrupt kills. A program may handle SIGHUP or SIGTERM any number of times, to reload its
// settings or to save a checkpoint.
void Supervisor::interrupt(Child& child, const SignalWatch::Signal& signal, bool may_kill) {
  const bool is_repeat = signal.number == last_interrupt_;
  if (is_repeat && Clock::now() < interrupted_at_.value() + kTimeOfOneInterrupt) return;
  if (!interrupted_at_)
    observer_.status("Interrupted. What has been measured is kept. A second Ctrl-C kills the program");
  interrupted_at_ = Clock::now();
  last_interrupt_ = signal.number;
  if (is_repeat && may_kill) {
    end_program(child, SIGKILL);
  } else if (!signal.reached_all_processes) {
    send_to_all(child, signal.number);
  }
}

void Supervisor::wait_one_tick(Child& child) {
  if (observer_.interrupts()) interrupt(child, {SIGTERM}, true);
  if (!signals_) {
    std::this_thread::sleep_for(kTick);
    return;
  }
  const std::optional<SignalWatch::Signal> signal = signals_->wait(kTick);
  if (!signal) return;
  if (signal->number == schedule_.toggle_signal) {
    switch_wanted_ = !switch_wanted_;
  } else if (signal->number == SIGUSR1 || signal->number == SIGUSR2) {
    if (!child.poll()) kill(child.pid(), signal->number);
  } else {
    interrupt(child, *signal, signal->number == SIGINT);
  }
}

void Supervisor::switch_collection() {
  ++folder_.switchboard().collection;
  collection_pending_ = !is_collecting();
  next_switch_.reset();
  if (is_collecting() && schedule_.duration) next_switch_ = Clock::now() + *schedule_.duration;
}

bool Supervisor::deliver_results(const Delivery& deliver) {
  std::map<Variables, Profile> profiles = follower_.take();
  if (profiles.empty()) return false;
  deliver(profiles, temporary_.path());
  return true;
}

// A new collection waits until the last has been delivered, so that no launch lands in the wrong report.
void Supervisor::follow_schedule(const Delivery& deliver) {
  if (collection_pending_ && follower_.has_flushed(folder_.switchboard().collection)) {
    collection_pending_ = false;
    ++collections_delivered_;
    if (!deliver_results(deliver) && (!answers_early(plan_.mode) || collections_delivered_ == 1))
      observer_.warning(follower_.why_nothing());
  }
  if (collection_pending_) return;
  if (answers_early(plan_.mode) && follower_.has_answer() && deliver_results(deliver)) ++collections_delivered_;
  const bool is_due = next_switch_ && Clock::now() >= *next_switch_;
  if (!std::exchange(switch_wanted_, false) && !is_due) return;
  switch_collection();
  observer_.status(is_collecting() ? "Capture started" : "Capture ended");
}

bool Supervisor::has_all_that_was_asked_for() const {
  const LaunchFilters& filters = plan_.filters;
  const bool has_count = filters.count && filters.mode == FilterMode::kGlobal;
  const std::uint64_t wanted = has_count && filters.chosen.empty() ? filters.count.value_or(0) : filters.chosen_count();
  return (wanted > 0 && follower_.has_settled(wanted)) || (collections_delivered_ > 0 && schedule_.toggle_signal == 0);
}

// Returns whether we ended the program ourselves.
bool Supervisor::watch_until_exit(Child& child, const Delivery& deliver) {
  std::optional<Clock::time_point> killed_at;
  std::string failure;
  while (!child.poll()) {
    wait_one_tick(child);
    try {
      if (failure.empty()) {
        follower_.poll();
        follow_schedule(deliver);
      }
    } catch (const std::exception& error) {
      // The program may be a server, and must outlive our own failure.
      failure = error.what();
      observer_.error("profiling stopped, and the program runs on: " + failure);
      folder_.switchboard().write_errno = EIO;
    }
    if (schedule_.kill && !killed_at && has_all_that_was_asked_for()) {
      observer_.status("Ending the program, as --kill asks");
      killed_at = Clock::now();
      end_program(child, SIGTERM);
    }
    if (killed_at && Clock::now() > *killed_at + kTimeToEnd) end_program(child, SIGKILL);
  }
  if (!failure.empty()) throw Error("no further report was written: " + failure);
  return killed_at.has_value();
}

// Processes that the program left behind are asked for what they have, and run on.
void Supervisor::collect_from_survivors(Child& child) {
  if (follower_.any_running() && is_collecting()) switch_collection();
  const Clock::time_point deadline = Clock::now() + kTimeToFlush;
  while (!follower_.has_flushed(folder_.switchboard().collection) && Clock::now() < deadline) {
    wait_one_tick(child);
    follower_.poll();
  }
  collection_pending_ = false;
}

Ending Supervisor::run_once(const Delivery& deliver) {
  folder_.write_plan(plan_);
  if (schedule_.delay) next_switch_ = Clock::now() + *schedule_.delay;
  if (!schedule_.delay && schedule_.toggle_signal == 0 && !is_collecting()) switch_collection();
  Child child(program_);
  const bool was_killed = watch_until_exit(child, deliver);
  follower_.poll();
  if (was_killed) send_to_all(child, SIGKILL);
  descendants_.end(kTimeToEnd);
  collect_from_survivors(child);
  follower_.end_run();
  return was_killed ? Ending{} : child.poll().value_or(Ending{});
}

int Supervisor::run(const Delivery& deliver) {
  if (schedule_.toggle_signal != 0) {
    observer_.status(
        fmt::format("Send {} to process {} to start or end a capture", signal_name(schedule_.toggle_signal), getpid()));
  }
  Ending ending = run_once(deliver);
  // The first run only looks, and each later one makes a pass.
  plan_.whole_program_range = !follower_.marked_region();
  while (reruns_program(plan_.mode) && plan_.run < follower_.passes() && !interrupted_at_ && ending.signal == 0 &&
         !follower_.failed()) {
    ++plan_.run;
    observer_.status(fmt::format("Running the program again for pass {} of {}", plan_.run, follower_.passes()));
    const Ending again = run_once(deliver);
    if (again.status != 0) ending = again;
  }

  if (ending.signal != 0)
    observer_.error(fmt::format("The program was ended by signal {} ({})", ending.signal, signal_name(ending.signal)));
  if (ending.signal == 0 && ending.status != 0)
    observer_.error(fmt::format("The program returned the error code {}", ending.status));
  const int lost = folder_.switchboard().write_errno;
  if (lost != 0) observer_.error(spool_failure(temporary_.path(), lost));
  if (!deliver_results(deliver) && collections_delivered_ == 0) observer_.warning(follower_.why_nothing());
  if (ending.status != 0) return ending.status;
  return follower_.failed() || lost != 0 ? 1 : 0;
}

}  // namespace warpscope::run
