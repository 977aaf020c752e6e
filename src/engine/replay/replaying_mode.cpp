#include "engine/replay/replaying_mode.h"

#include <thread>
#include <utility>

namespace warpscope {
namespace {

using namespace std::chrono_literals;

// The counters stay reserved this long after a replay, because reserving them takes a fifth of a second.
constexpr Duration kLingerAfterReplay = 500ms;
constexpr Duration kBetweenTries = 1ms;
// A process outside the run cannot ask for memory. So a large snapshot is kept for the next window only this long.
constexpr std::uint64_t kMostBytesKeptIdle = 256 * kMiB;
constexpr Duration kLongestKeep = 200ms;

// Keeps GPU memory from being taken for as long as it lives. It holds nothing if so much is not free.
class Placeholder {
 public:
  Placeholder(Device& device, std::uint64_t bytes)
      : device_(device), bytes_(bytes), address_(bytes > 0 ? device.allocate(Tier::kDevice, bytes) : std::nullopt) {}
  Placeholder(const Placeholder&) = delete;
  Placeholder& operator=(const Placeholder&) = delete;
  ~Placeholder() {
    if (address_) device_.free(Tier::kDevice, {*address_, bytes_});
  }

 private:
  Device& device_;
  std::uint64_t bytes_;
  std::optional<Address> address_;
};
}  // namespace

// Why no memory of this context may be rewound.
Reason ReplayingMode::hazard_of_process(Device& device) {
  if (device.is_open_to_adapters()) return because(ReasonCode::kSharedMemory);
  const std::optional<std::string> call = env_.instruments.unseen_call();
  if (!call) return {};
  const std::string text = "the program calls " + *call + ", which is newer than this CUPTI or this warpscope";
  if (!std::exchange(has_told_of_unseen_calls_, true)) {
    env_.sink.emit(record::Notice{false, text + ", so from there on nothing is replayed in place, which is slower. A "
                                                "newer one of those brings back the speed"});
  }
  return {ReasonCode::kUnseenCalls, text + "; --replay-mode app-range does not replay"};
}

// The rule of replay in place: it must write nothing that the host, another process or an adapter can see. Libraries
// pass plain pointers, which a scan finds. No scan finds one that is packed, tagged or kept as an offset, so a user's
// kernel goes to the runner, where such a pointer only faults.
bool ReplayingMode::needs_runner(const Window& window) {
  return window.placement.has_users_kernel && env_.reach.can_address_visible_memory(*window.device);
}

Reason ReplayingMode::obstacle_to_replay(Device& device) {
  try {
    env_.rows.stop_tracing();
    // The trace is what tells which work a stuck kernel may be waiting for.
    if (env_.tracer.take_dropped() > 0 && env_.idle.may_wait())
      throw MeasurementError(because(ReasonCode::kTraceIncomplete));
    return hazard_of_process(device);  // It may have come about since the window opened.
  } catch (const Error&) {
    return env_.rows.explain(current_failure());
  }
}

std::vector<std::string> ReplayingMode::replay_launches(Window& window) {
  if (const Reason obstacle = obstacle_to_replay(*window.device)) {
    env_.rows.miss(window.operations, obstacle);
    return {};
  }
  return needs_runner(window) ? sender_.replay_launches(window) : replayer_.replay_launches(window);
}

void ReplayingMode::replay_range(Window& window, LaunchId row) {
  if (const Reason obstacle = obstacle_to_replay(*window.device)) {
    env_.sink.emit(record::Missed{row, record::Data::kCounters, obstacle});
  } else if (needs_runner(window)) {
    sender_.replay_range(window, row);
  } else {
    replayer_.replay_range(window, row);
  }
}

bool ReplayingMode::scan_again_if_needed(Gate::Lock& lock) {
  if (!has_window() || !recorder_.window()->needs_scan) return false;
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, recorder_.window()->device);
  if (!has_window()) return true;
  try {
    if (!rest) throw MeasurementError(rest.obstacle);
    env_.reach.trace_pointers(*recorder_.window()->device);
    recorder_.window()->needs_scan = false;
  } catch (const Error&) {
    abandon(current_failure());
  }
  return true;
}

void ReplayingMode::note_room_taken(Device& device) {
  if (devices_with_room_taken_.insert(&device).second) room_.set(device, RoomSharing::Flag::kHolds, true);
}

bool ReplayingMode::follows_download(const Submission& submission) {
  return has_window() && recorder_.window()->needs_checkpoint &&
         !std::ranges::all_of(submission.operations, &Operation::is_download);
}

Reason ReplayingMode::checkpoint(Gate::Lock& lock, const std::function<void()>& add) {
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, recorder_.window()->device);
  if (!has_window() || !recorder_.window()->needs_checkpoint) return {};
  if (!rest) return rest.obstacle;
  try {
    env_.rows.stop_tracing();
    add();
    return {};
  } catch (const Error&) {
    return env_.rows.explain(current_failure());
  }
}

bool ReplayingMode::open_for(Gate::Lock& lock, Submission& submission, Recorder::Assessment& assessment,
                             Duration limit) {
  Device& device = *submission.device;
  assessment.hazard = Clock::now() < no_room_until_ ? no_room_ : env_.rows.unavailable();
  if (assessment.hazard) return true;
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, &device, limit);
  if (has_window()) return false;
  assessment.hazard = rest.obstacle;
  if (!rest) return true;

  try {
    assessment.hazard = hazard_of_process(device);
    if (assessment.hazard) return true;
    env_.rows.stop_tracing();
    env_.reach.trace_pointers(device);
    assessment = recorder_.assess(submission);
    note_room_taken(device);
    if (assessment.hazard) return true;
    // A snapshot can go to the host. So what the submission and the passes need of the GPU's memory comes first.
    const Placeholder for_submission(device, submission.allocated_bytes);
    device.prepare_for_passes(env_.plan.evict_cache);
    recorder_.open(device);
  } catch (const Error&) {
    no_room_ = current_failure();
    if (no_room_.code != ReasonCode::kNoRoom) env_.rows.explain(no_room_);
    no_room_until_ = Clock::now() + env_.idle.patience();
    assessment.hazard = no_room_;
  }
  return true;
}

void ReplayingMode::abandon(const Reason& reason) {
  if (const auto window = recorder_.take()) give_up(*window, reason);
}

void ReplayingMode::try_close(Gate::Lock& lock, Duration limit, Afterwards afterwards) {
  try_close_and_go_on(lock, limit, afterwards);
  env_.counters.await_evaluation();
}

void ReplayingMode::try_close_and_go_on(Gate::Lock& lock, Duration limit, Afterwards afterwards) {
  if (has_window() && recorder_.window()->is_only_lead_in && afterwards == Afterwards::kEnd) recorder_.take();
  if (!has_window()) return;
  const std::uint64_t serial = recorder_.window()->serial;
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, recorder_.window()->device, limit);
  if (!has_window() || recorder_.window()->serial != serial || rest.timed_out()) return;
  if (!rest) {
    abandon(rest.obstacle);
    return;
  }

  auto window = recorder_.take();
  Device& device = *window->device;
  const bool can_lead_in = window->is_only_lead_in || replay(*window);
  last_replay_ = Clock::now();
  // Another process of the run will soon want the counters, and room for its own snapshot.
  if (env_.counters.is_shared(device)) {
    window.reset();
    env_.counters.release();
    recorder_.release_device_memory();
  } else if (can_lead_in && afterwards == Afterwards::kLeadIn) {
    recorder_.put_back(std::move(window));
    try {
      env_.rows.stop_tracing();
      recorder_.move_up();
    } catch (const Error&) {
      recorder_.take();  // The next selected launch then says that it lacks its predecessors.
    }
  }
}

void ReplayingMode::close_or_abandon(Gate::Lock& lock) {
  try_close(lock, env_.idle.fair_limit());
  abandon(because(ReasonCode::kGpuBusy));
}

void ReplayingMode::close_before(Gate::Lock& lock, const Boundary& boundary) {
  if (!boundary.blocks) {
    close_or_abandon(lock);
    return;
  }
  // Between tries other threads go on, since one of them may have yet to launch what the GPU waits for.
  try_close(lock, env_.idle.brief_limit());
  while (has_window()) {
    env_.idle.let_others_run(lock, kBetweenTries);
    try_close(lock, env_.idle.brief_limit());
  }
}

void ReplayingMode::release_counters(Gate::Lock& lock) {
  if (!env_.counters.holds_turn()) return;
  env_.idle.settle(lock, nullptr);
  env_.counters.release();
}

void ReplayingMode::before_boundary(Gate::Lock& lock, const Boundary& boundary) {
  if (has_window()) interrupt(lock, boundary);
}

void ReplayingMode::memory_added(const Region& region) {
  try {
    recorder_.join(region);
  } catch (const Error&) {
    abandon(current_failure());
  }
}

void ReplayingMode::make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) {
  free_own_memory(lock, device, bytes);
  runner_.make_room(device, bytes);  // Last, since closing a window may start it.
  if (bytes) await_room_from_peers(device, *bytes);
}

// The gate stays locked, which keeps the device alive. Peers need nothing of this process to free their memory.
void ReplayingMode::await_room_from_peers(Device& device, std::uint64_t bytes) {
  const auto must_wait = [&] {
    return room_.is_set_by_another(device, RoomSharing::Flag::kHolds) && device.spare_bytes(Tier::kDevice) < bytes;
  };
  if (!must_wait()) return;
  room_.set(device, RoomSharing::Flag::kHolds, false);  // Two processes must not wait for each other.
  devices_with_room_taken_.erase(&device);
  room_.set(device, RoomSharing::Flag::kWants, true);
  const Clock::time_point deadline = Clock::now() + 4 * env_.idle.peer_limit();
  while (must_wait() && Clock::now() < deadline) std::this_thread::sleep_for(kBetweenTries);
  room_.set(device, RoomSharing::Flag::kWants, false);
}

void ReplayingMode::give_back_room(Gate::Lock& lock) {
  const auto is_wanted = [&](const Device* device) {
    return room_.is_set_by_another(*device, RoomSharing::Flag::kWants);
  };
  if (std::ranges::any_of(devices_with_room_taken_, is_wanted) &&
      env_.idle.settle(lock, nullptr, env_.idle.brief_limit())) {
    before_boundary(lock, {"another process's allocation that needs the snapshot's memory"});
    if (!env_.idle.is_at_rest()) return;
    abandon(because(ReasonCode::kGpuBusy));
    env_.counters.release();
    recorder_.release_device_memory();
    for (Device* device : std::exchange(devices_with_room_taken_, {})) {
      runner_.make_room(*device, std::nullopt);
      room_.set(*device, RoomSharing::Flag::kHolds, false);
    }
  }
  const bool keeps_much = !has_window() && recorder_.device_bytes_held() > kMostBytesKeptIdle;
  if (keeps_much && Clock::now() - last_replay_ > kLongestKeep && env_.idle.is_at_rest()) {
    env_.counters.release();
    recorder_.release_device_memory();
  }
}

void ReplayingMode::free_own_memory(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) {
  if (!recorder_.is_in_the_way(device, bytes)) return;
  before_boundary(lock, {"an allocation that needs the snapshot's memory"});
  // Freeing waits for the GPU. That risk is taken only for an allocation that would fail without it.
  if (!env_.idle.settle(lock, &device)) {
    const bool would_fail = bytes && device.spare_bytes(Tier::kDevice) <= *bytes;
    if (env_.idle.capturing() || !would_fail) return;
  }
  abandon(because(ReasonCode::kGpuBusy));
  env_.counters.release();
  recorder_.release_device_memory();
}

void ReplayingMode::forget(Device& device) {
  if (has_window() && recorder_.window()->device == &device) {
    abandon({ReasonCode::kContextLost, "its context was destroyed before it could be replayed"});
  }
  env_.counters.release();
  replayer_.forget(device);
  if (devices_with_room_taken_.erase(&device) > 0) room_.set(device, RoomSharing::Flag::kHolds, false);
  recorder_.forget(device);
}

void ReplayingMode::on_timer(Gate::Lock& lock) {
  runner_.stop_if_idle();
  if (env_.idle.capturing()) return;
  env_.rows.harvest(false);
  const bool lingers = env_.counters.holds_turn() && Clock::now() - last_replay_ > kLingerAfterReplay;
  if (lingers && env_.idle.settle(lock, nullptr, 0ms)) env_.counters.release();
  give_back_room(lock);
}

bool ReplayingMode::flush(Gate::Lock& lock, Flush kind) {
  try_close(lock, env_.idle.fair_limit());
  if (kind == Flush::kFinal) abandon(because(ReasonCode::kGpuBusy));
  if (has_window()) return false;

  if (env_.rows.awaits_timings()) {
    const bool at_rest = static_cast<bool>(env_.idle.settle(lock, nullptr));
    env_.rows.harvest(at_rest);
  }
  if (env_.counters.holds_turn() && env_.idle.settle(lock, nullptr)) env_.counters.release();
  // A server runs on for days after its collection, and should have all its memory.
  if (kind == Flush::kPause && env_.idle.settle(lock, nullptr) && !has_window()) {
    env_.rows.stop_tracing();
    recorder_.release_everything();
  }
  runner_.stop();
  return true;
}

void ReplayingMode::stand_down() noexcept {
  runner_.stop();
  recorder_.take();
  env_.counters.release();
}

}  // namespace warpscope
