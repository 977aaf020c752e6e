#include "replay/replay_strategy.h"

#include "replay/reasons.h"

namespace warpscope {

using namespace std::chrono_literals;

bool ReplayStrategy::open_for(Submission& submission, Recorder::Assessment& assessment) {
  Device& device = *submission.device;
  assessment.hazard = Clock::now() < no_room_until_ ? no_room_ : shop_.journal.unavailable();
  if (!assessment.hazard.empty()) return true;
  const IdleWaiter::Outcome rest = shop_.idle.settle(&device, shop_.idle.fair_limit());
  if (recorder_.window() != nullptr) return false;
  assessment.hazard = rest.obstacle;
  if (!rest) return true;
  try {
    shop_.memory.trace_pointers(device);
    assessment = recorder_.assess(submission);
    if (assessment.hazard.empty()) recorder_.open(device, assessment.uses_host_memory);
  } catch (const Error& error) {
    assessment.hazard = no_room_ = shop_.journal.explain(error);
    no_room_until_ = Clock::now() + shop_.idle.patience();
  }
  return true;
}

void ReplayStrategy::abandon(const std::string& reason) {
  if (const auto window = recorder_.take()) give_up(*window, reason);
}

void ReplayStrategy::try_close(Duration limit) {
  try_close_and_go_on(limit);
  instruments_.await_results();
}

void ReplayStrategy::try_close_and_go_on(Duration limit) {
  if (recorder_.window() == nullptr) return;
  const std::uint64_t serial = recorder_.window()->serial;
  const IdleWaiter::Outcome rest = shop_.idle.settle(recorder_.window()->device, limit);
  if (recorder_.window() == nullptr || recorder_.window()->serial != serial || rest.timed_out) return;
  if (!rest) return abandon(rest.obstacle);

  auto window = recorder_.take();
  Device& device = *window->device;
  replay(*window);
  window.reset();
  last_replay_ = Clock::now();
  // Another process's allocation cannot ask us to make room, nor its collector for the counters.
  if (instruments_.is_shared(device)) {
    instruments_.release_counters();
    recorder_.release_device_memory();
  }
}

void ReplayStrategy::close_or_abandon(bool without_limit) {
  try_close(without_limit ? shop_.idle.patience() / 10 : shop_.idle.fair_limit());
  // Between tries other threads go on, since one of them may have yet to launch what the GPU waits for.
  while (without_limit && recorder_.window() != nullptr) {
    shop_.gate.pause(1ms);
    try_close(shop_.idle.patience() / 10);
  }
  abandon(reason::kBusy);
}

void ReplayStrategy::release_counters() {
  if (!instruments_.holds_counters()) return;
  shop_.idle.settle(nullptr, shop_.idle.fair_limit());
  instruments_.release_counters();
}

void ReplayStrategy::before_barrier(const Barrier& barrier) {
  if (recorder_.window() != nullptr) interrupt(barrier);
}

void ReplayStrategy::memory_added(const Region& region) {
  try {
    recorder_.join(region);
  } catch (const Error& error) {
    abandon(error.what());
  }
}

void ReplayStrategy::make_room(Device& device, std::optional<std::uint64_t> bytes) {
  if (!recorder_.is_in_the_way(device, bytes)) return;
  before_barrier({"an allocation that needs the snapshot's memory"});
  // Freeing waits for the GPU. That risk is taken only for an allocation that would fail without it.
  const bool at_rest = static_cast<bool>(shop_.idle.settle(&device, shop_.idle.fair_limit()));
  if (!at_rest && (shop_.idle.capturing() || !bytes || device.spare_bytes(Tier::kDevice) > *bytes)) return;
  abandon(reason::kBusy);
  instruments_.release_counters();
  recorder_.release_device_memory();
}

void ReplayStrategy::before_context_ends(Device& device) {
  flush(true);
  instruments_.release_counters();
  instruments_.before_context_ends();
  recorder_.forget(device);
}

void ReplayStrategy::tidy() {
  if (shop_.idle.capturing()) return;
  shop_.journal.harvest(false);
  const bool lingers = instruments_.holds_counters() && Clock::now() - last_replay_ > 500ms;
  if (lingers && shop_.idle.settle(nullptr, 0ms)) instruments_.release_counters();
}

bool ReplayStrategy::flush(bool process_ends) {
  if (process_ends) {
    close_or_abandon(false);
  } else {
    try_close(shop_.idle.fair_limit());
  }
  if (recorder_.window() != nullptr) return false;
  if (shop_.journal.awaits_timings()) {
    shop_.journal.harvest(static_cast<bool>(shop_.idle.settle(nullptr, shop_.idle.fair_limit())));
  }
  if (instruments_.holds_counters() && shop_.idle.settle(nullptr, shop_.idle.fair_limit())) {
    instruments_.release_counters();
  }
  // A server runs on for days after its capture, and should have all its memory.
  if (!process_ends && shop_.idle.settle(nullptr, shop_.idle.fair_limit()) && recorder_.window() == nullptr) {
    shop_.journal.stop_tracing();
    recorder_.release_everything();
  }
  return true;
}

}  // namespace warpscope
