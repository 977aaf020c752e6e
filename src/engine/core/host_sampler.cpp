#include "engine/core/host_sampler.h"

#include <utility>

#include "base/threads.h"
#include "model/frameworks/framework.h"
#include "sites/call_sites.h"
#include "sites/thread_state.h"

namespace warpscope {
namespace {
constexpr auto kFromOutside = PythonStacks::Access::kOtherThread;

// The thread runs on while its frames are read, so one reading can join parts of two stacks. Only the outer frames on
// which two readings agree are kept.
std::vector<PythonStacks::Place> steady_places(const PythonStacks& python, Address thread) {
  const std::vector<PythonStacks::Place> first = python.places(thread, kFromOutside);
  const std::vector<PythonStacks::Place> second = python.places(thread, kFromOutside);
  auto [inner, other] = std::mismatch(first.rbegin(), first.rend(), second.rbegin(), second.rend());
  // This one has only moved on to another instruction.
  if (inner != first.rend() && other != second.rend() && inner->code == other->code) ++inner;
  return {inner.base(), first.end()};
}
}  // namespace

HostSampler::HostSampler(const CallClock& calls, Duration shortest)
    : calls_(calls),
      shortest_(shortest),
      thread_(start_quiet_thread([this](const std::stop_token& stop) { run(stop); })) {}

// A long stretch is sampled less and less often, so that a server with nothing to do costs little.
void HostSampler::run(const std::stop_token& stop) try {
  constexpr int kPauseDivisor = 16;
  constexpr Duration kLongestPause = std::chrono::milliseconds(20);
  collecting_flag_ = CallSites::instance().python().find_collecting_flag();
  Clock::time_point last_sample;
  for (Duration pause = shortest_; sleep_unless_stopped(stop, pause);) {
    const Clock::time_point now = Clock::now();
    const Clock::time_point start = std::min(calls_.between_calls_since(), now);
    pause = std::clamp((now - start) / kPauseDivisor, shortest_, kLongestPause);
    if (now - start >= shortest_) sample(start, now - std::max(start, std::exchange(last_sample, now)));
  }
} catch (const std::bad_alloc&) {
  // Each stretch is then charged to the call that ends it.
}

void HostSampler::sample(Clock::time_point stretch_start, Duration stands_for) {
  using enum HostActivity;
  constexpr std::size_t kMostKnownStacks = 256;
  const PythonStacks& python = CallSites::instance().python();
  const CallSites::Thread thread = CallSites::instance().launching_thread();
  const std::vector<PythonStacks::Place> places = steady_places(python, thread.python_state);
  if (places.empty() && thread.python_state != 0) return;
  HostActivity state = kOwnWork;
  if (PythonStacks::is_collecting_garbage(collecting_flag_)) {
    state = kGarbageCollection;
  } else if (thread.id != 0) {
    state = calls_.allocating_thread == thread.id ? kAllocator : activity_of_thread(thread.id);
  }

  if (known_stacks_.size() >= kMostKnownStacks) known_stacks_.clear();
  const auto [known, is_new] = known_stacks_.try_emplace(places);
  CallSite& site = known->second;
  if (is_new) site.frames = python.frames_at(places, kFromOutside);
  site.activity = activity_in(site.frames, state);

  const std::lock_guard lock(mutex_);
  if (calls_.between_calls_since() != stretch_start) return;
  if (std::exchange(sampled_stretch_, stretch_start) != stretch_start) seen_.clear();
  seen_.try_emplace(site.host_work_key(), Seen{site, thread.id}).first->second.time += stands_for;
}

CallSiteId HostSampler::take() {
  const CallClock::Stretch stretch = CallClock::stretch_before_call();
  if (stretch.length() < shortest_) return 0;
  std::unique_lock lock(mutex_);
  if (sampled_stretch_ != stretch.start || seen_.empty()) return 0;
  const std::map<CallSite::HostWorkKey, Seen> seen = std::exchange(seen_, {});
  lock.unlock();
  const Seen& most = std::ranges::max_element(seen, {}, [](const auto& entry) { return entry.second.time; })->second;
  // If another thread makes this call, the one that was sampled may only have been waiting for its turn.
  const bool was_late = most.thread == thread_id() || most.site.activity == HostActivity::kGarbageCollection;
  const HostActivity activity = was_late ? most.site.activity : activity_in(most.site.frames);
  // Frames of the calling thread that are read now say nothing of where it was.
  const bool says_nothing = most.site.frames.empty() && activity == HostActivity::kOwnWork;
  return CallSites::instance().site_of_sample(most.site.frames, says_nothing ? HostActivity::kNotSampled : activity);
}

}  // namespace warpscope
