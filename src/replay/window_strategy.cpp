#include "replay/window_strategy.h"

#include <algorithm>

#include "replay/reasons.h"

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostOperations = 16384;
constexpr std::size_t kOperationsBetweenTries = 128;
constexpr Duration kOldAge = 1s;
// The program is held while this much work is replayed some fourteen times, and servers and NCCL have timeouts.
constexpr Duration kLongestWork = 200ms;
constexpr std::size_t kKernelsBetweenLooks = 64;

}  // namespace

Recorder::Assessment WindowStrategy::assess(const Submission& submission) {
  Recorder::Assessment assessment = recorder_.assess(submission);
  for (const Operation& operation : submission.operations) {
    const KernelWork* kernel = operation.kernel();
    const auto waiting = kernel != nullptr ? waiting_kernels_.find(kernel->function->name) : waiting_kernels_.end();
    if (waiting != waiting_kernels_.end()) assessment.hazard = waiting->second;
  }
  // CUPTI 13.0's own kernel replay is no way out: under it, a kernel that calls malloc faulted.
  if (assessment.hazard.empty() && contexts_with_heap_.contains(submission.device->context())) {
    assessment.hazard = reason::kDeviceHeap;
  }
  return assessment;
}

// The program runs ahead of the GPU, so how long its kernels take is known only by waiting for them now and then.
bool WindowStrategy::holds_long_work() {
  const Window* window = recorder_.window();
  if (window->kernels < next_look_at_) return false;
  const std::uint64_t serial = window->serial;
  const IdleWaiter::Outcome rest = shop_.idle.settle(window->device, shop_.idle.patience() / 10);
  window = recorder_.window();
  if (window == nullptr || window->serial != serial) return false;
  next_look_at_ = window->kernels + kKernelsBetweenLooks;
  if (!rest) return rest.timed_out;

  shop_.journal.harvest(true);
  Duration work{1};
  for (const Operation& operation : window->operations) work += Duration(operation.duration_ns());
  if (work >= kLongestWork) return true;
  next_look_at_ = std::min<std::size_t>(next_look_at_, window->kernels * (kLongestWork / work));
  return false;
}

void WindowStrategy::close_if_due() {
  const Window* window = recorder_.window();
  const std::size_t operations = window->operations.size();
  if (operations >= kMostOperations) return close_or_abandon(false);
  if (operations < next_try_at_) return;
  if (window->kernels < Slice::kMostKernels && window->unselected_run <= Replayer::kLongestUnselectedRun &&
      !holds_long_work())
    return;
  next_try_at_ = operations + kOperationsBetweenTries;
  try_close_and_go_on(shop_.idle.may_wait() ? shop_.idle.patience() : shop_.idle.fair_limit());
}

bool WindowStrategy::passes_over(const Device& /*device*/, const KernelFunction& function) {
  return recorder_.window() == nullptr && !function.uses_heap && shop_.journal.rules_out(function.name);
}

void WindowStrategy::before_work(Submission& submission) {
  const bool selected = shop_.journal.admit(submission);
  if (submission.uses_heap()) contexts_with_heap_.insert(submission.device->context());
  if (recorder_.window() != nullptr) close_if_due();
  if (submission.is_graph()) release_counters();
  if (!selected && recorder_.window() == nullptr) return;

  Recorder::Assessment assessment;
  do {
    assessment = assess(submission);
    if (recorder_.window() != nullptr && !recorder_.fits(submission, assessment)) close_or_abandon(false);
  } while (selected && assessment.hazard.empty() && recorder_.window() == nullptr && !open_for(submission, assessment));
  if (submission.is_graph()) instruments_.release_counters();

  if (recorder_.window() != nullptr && !recorder_.reserve(submission, assessment)) {
    submission.stagings.clear();
    assessment.hazard = reason::kUpload;
    close_or_abandon(false);
  }
  if (assessment.hazard == reason::kWaitsForPeer || assessment.hazard == reason::kWaitsForHost) {
    shop_.idle.expect_busy();
  }
  if (!submission.window && !submission.rows_from_trace) shop_.journal.miss(submission.operations, assessment.hazard);
  if (selected || submission.window) shop_.journal.follow(submission);
  if (submission.window && recorder_.window()->fence) shop_.gate.reserve_for_next_call();
}

// The launching thread has not returned yet, so the host still cannot have seen the kernel end.
void WindowStrategy::close_host_window() {
  try_close(shop_.idle.patience());
  abandon(reason::kBusy);
}

void WindowStrategy::after_work(Submission& submission, bool succeeded) {
  if (!succeeded) shop_.journal.withdraw(submission);
  if (!submission.window) return;

  const bool in_open_window = recorder_.window() != nullptr && recorder_.window()->serial == submission.window;
  if (succeeded && !recorder_.append(submission)) {
    const char* why = submission.staging_failed ? reason::kUpload : reason::kBusy;
    shop_.journal.miss(submission.operations, why);
    if (in_open_window) abandon(why);
  } else if (in_open_window && recorder_.window()->fence) {
    close_host_window();
  } else if (in_open_window && shop_.journal.selector().exhausted() && !shop_.idle.may_wait()) {
    try_close(shop_.idle.fair_limit());
  }
}

void WindowStrategy::after_synchronize() {
  instruments_.await_results();
  const Window* window = recorder_.window();
  if (window == nullptr) {
    if (shop_.journal.awaits_timings()) shop_.journal.harvest(false);
    return;
  }
  const bool eager = eager_closes_left_ > 0;
  if (!eager && !shop_.journal.selector().exhausted() && Clock::now() - window->opened < kOldAge) return;
  try_close(2ms);
  if (eager && recorder_.window() == nullptr) --eager_closes_left_;
}

void WindowStrategy::region_ended() { try_close(shop_.idle.fair_limit()); }

void WindowStrategy::replay(Window& window) {
  next_try_at_ = 0;
  next_look_at_ = kFirstLook;
  for (std::string& kernel : replayer_.replay_launches(window)) {
    waiting_kernels_.emplace(std::move(kernel), reason::kWaitsForPeer);
  }
}

void WindowStrategy::give_up(Window& window, const std::string& reason) {
  next_try_at_ = 0;
  next_look_at_ = kFirstLook;
  const bool waits_for_host = window.fence && reason == reason::kBusy;
  shop_.journal.miss(window.operations, waits_for_host ? reason::kWaitsForHost : reason);
  if (!waits_for_host) return;
  for (const Operation& operation : window.operations) {
    if (const KernelWork* kernel = operation.kernel()) waiting_kernels_[kernel->function->name] = reason::kWaitsForHost;
  }
}

}  // namespace warpscope
