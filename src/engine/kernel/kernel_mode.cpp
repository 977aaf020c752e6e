#include "engine/kernel/kernel_mode.h"

#include <utility>

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMostOperations = 16384;
constexpr std::size_t kOperationsBetweenTries = 128;
// Recording costs little, so a window waits this long for the next selected launch, and holds this many in all.
constexpr std::size_t kLongestUnselectedRun = 1024;
constexpr std::size_t kMostKernelsWithUnselected = 2048;
// A window's passes cost a quarter of a second however little it holds, and the runner's batches outlast boundaries. So
// a program with a boundary every few launches is measured on copies, where those are small.
constexpr std::size_t kFewLaunches = 8;
constexpr int kShortStretchesForRunner = 2;
constexpr std::uint64_t kSmallCopyBytes = 64 * kMiB;
constexpr std::uint64_t kRoomForRunner = 4 * kGiB;
// The program is held while this much work is replayed some fourteen times, and servers and NCCL have timeouts.
constexpr Duration kLongestWork = 200ms;
constexpr std::size_t kKernelsBetweenWeighings = 64;

// The first synchronisations close a window, so that results appear early and a short program that crashes or calls
// _exit loses nothing. Later ones close only an old window.
constexpr int kEarlyCloses = 4;
constexpr Duration kOldAge = 1s;
// The program has waited for one stream. If others are busy, the window stays open.
constexpr Duration kWaitAfterSynchronize = 2ms;

}  // namespace

Recorder::Assessment KernelMode::assess(const Submission& submission) {
  Recorder::Assessment assessment = recorder_.assess(submission);
  for (const Operation& operation : submission.operations) {
    if (operation.kernel() == nullptr) continue;
    if (waiting_kernels_.contains(operation.kernel()->function->name))
      assessment.hazard = because(ReasonCode::kWaitsForPeer);
  }
  return assessment;
}

// The program runs ahead of the GPU, so how long its kernels take is known only by waiting for them now and then.
bool KernelMode::holds_long_work(Gate::Lock& lock) {
  const Window* window = recorder_.window();
  if (window->kernels < next_checks_.weigh_at_kernels) return false;
  const std::uint64_t serial = window->serial;
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, window->device, env_.idle.brief_limit());
  window = recorder_.window();
  if (window == nullptr || window->serial != serial) return false;
  next_checks_.weigh_at_kernels = window->kernels + kKernelsBetweenWeighings;
  if (!rest) return rest.timed_out();

  env_.rows.harvest(true);
  const Duration work = Duration(1) + time_in_program(window->operations);
  if (work >= kLongestWork) return true;
  const std::size_t kernels_that_fit = window->kernels * (kLongestWork / work);
  next_checks_.weigh_at_kernels = std::min(next_checks_.weigh_at_kernels, kernels_that_fit);
  return false;
}

// With --cache-control none, the launches before a selected one must be in its window. Any launch may be the last of
// them.
bool KernelMode::wants_lead_in() const {
  return !env_.plan.evict_cache && env_.rows.expects_launches() && !env_.rows.unavailable() &&
         Clock::now() >= no_lead_in_until_;
}

void KernelMode::close_if_due(Gate::Lock& lock, bool is_selected) {
  const Window* window = recorder_.window();
  const std::size_t operations = window->operations.size();
  if (operations >= kMostOperations) {
    close_or_abandon(lock);
    return;
  }
  if (operations < next_checks_.close_at_operations) return;
  // A snapshot now would take the cache from this very launch, in the program's own run.
  if (window->is_only_lead_in && is_selected) return;
  const bool has_moved_on =
      !window->is_only_lead_in && !wants_lead_in() && window->unselected_run > kLongestUnselectedRun;
  const std::size_t most_kernels = wants_lead_in() ? Slice::kMostKernels : kMostKernelsWithUnselected;
  const bool is_full = fills_a_slice(*window) || window->kernels >= most_kernels || has_moved_on;
  if (!is_full && !holds_long_work(lock)) return;
  next_checks_.close_at_operations = operations + kOperationsBetweenTries;
  try_close_and_go_on(lock, env_.idle.may_wait() ? env_.idle.patience() : env_.idle.fair_limit(), afterwards());
}

bool KernelMode::passes_over(const Device& /*device*/, const KernelFunction& function) {
  return !has_window() && !wants_lead_in() && env_.rows.rules_out(function.name);
}

// As `open_for`. The launch loses nothing by a failure, so the GPU is not waited for again for a while.
bool KernelMode::open_lead_in(Gate::Lock& lock, Submission& submission, Recorder::Assessment& assessment) {
  constexpr int kWaitsBetweenTries = 10;
  const Duration limit = env_.idle.may_wait() ? env_.idle.brief_limit() : env_.idle.fair_limit();
  if (!open_for(lock, submission, assessment, limit)) return false;
  if (has_window()) recorder_.window()->is_only_lead_in = true;
  if (assessment.hazard.code == ReasonCode::kGpuBusy) no_lead_in_until_ = Clock::now() + kWaitsBetweenTries * limit;
  return true;
}

// Afterwards, either a window is open that the submission fits into, or none is. Each wait in here lets other threads
// open and close windows, so it goes round until one of the two holds.
Recorder::Assessment KernelMode::find_window(Gate::Lock& lock, Submission& submission, bool is_selected) {
  for (;;) {
    if (scan_again_if_needed(lock)) continue;
    Recorder::Assessment assessment = assess(submission);
    if (has_window() && !recorder_.fits(submission, assessment)) close_or_abandon(lock);
    if (follows_download(submission)) {
      bool can_go_on = true;
      const Reason obstacle = checkpoint(lock, [&] { can_go_on = recorder_.add_resuming_checkpoint(); });
      if (obstacle || !can_go_on) close_or_abandon(lock);
      continue;
    }
    if (assessment.hazard || has_window()) return assessment;
    if (!is_selected) {
      if (wants_lead_in() && !open_lead_in(lock, submission, assessment)) continue;
      return assessment;
    }
    // There is no need to wait for a collective, since the runner can measure what is launched beside it.
    const Duration limit = env_.idle.collective_in_flight() ? env_.idle.shortest_limit() : env_.idle.fair_limit();
    if (open_for(lock, submission, assessment, limit)) return assessment;
  }
}

void KernelMode::try_run_jobs(Gate::Lock& lock, Duration limit) {
  if (!jobs_.empty() && env_.idle.settle(lock, nullptr, limit)) jobs_.run();
}

// Returns why the runner cannot take it either, if it cannot. Afterwards no window is open.
Reason KernelMode::give_to_runner(Gate::Lock& lock, const Submission& submission, const Reason& hazard,
                                  std::optional<std::uint64_t> most_bytes) {
  if (Reason obstacle = jobs_.obstacle_to(submission, hazard)) return obstacle;
  try {
    if (jobs_.is_full()) try_run_jobs(lock, env_.idle.fair_limit());
    // A copy that waited in the stream could hold up the very work that an earlier kernel is waiting for.
    const IdleWaiter::Outcome ready = env_.idle.await_stream(lock, *submission.device, submission.stream);
    close_or_abandon(lock);  // Another thread may have opened one meanwhile.
    if (!ready) return ready.obstacle;
    if (env_.idle.capturing()) return because(ReasonCode::kStreamCapture);
    note_room_taken(*submission.device);
    jobs_.add(submission, hazard, most_bytes);
    if (!env_.plan.evict_cache) env_.rows.remark(submission.operations, Remarks::kColdCache);
    return {};
  } catch (const Error&) {
    Reason failure = current_failure();
    close_or_abandon(lock);
    return failure;
  }
}

void KernelMode::before_boundary(Gate::Lock& lock, const Boundary& boundary) {
  const std::size_t selected = std::exchange(selected_since_boundary_, 0);
  if (selected > 0 && selected <= kFewLaunches) ++short_stretches_;
  ReplayingMode::before_boundary(lock, boundary);
}

// Returns whether the runner has taken a selected launch that a window could have held.
bool KernelMode::spares_a_window(Gate::Lock& lock, const Submission& submission) {
  if (++selected_since_boundary_ > kFewLaunches) short_stretches_ = 0;
  if (short_stretches_ < kShortStretchesForRunner || has_window() || submission.is_graph() || !env_.plan.evict_cache ||
      jobs_.has_failed())
    return false;
  const bool is_taken = submission.device->spare_bytes(Tier::kDevice) >= kRoomForRunner && !assess(submission).hazard &&
                        !give_to_runner(lock, submission, {}, kSmallCopyBytes);
  if (!is_taken) short_stretches_ = 0;
  return is_taken;
}

// The decision of this mode. A window is replayed from its snapshot, so it must hold all the work since then, selected
// or not. Work that fits therefore joins the open window. Work that does not is a boundary: the window is replayed
// before it runs. Only a selected launch opens a new window, and one that no window can hold goes to the runner.
void KernelMode::before_work(Gate::Lock& lock, Submission& submission) {
  const bool is_selected = !env_.rows.turn_down_if_autotuning(submission) && env_.rows.admit(submission);
  if (has_window()) close_if_due(lock, is_selected);
  if (submission.is_graph()) release_counters(lock);
  const bool wants_times = is_selected || submission.has_passed_over_launch();
  if (!is_selected && !has_window() && !wants_lead_in()) {
    if (wants_times) env_.rows.follow(submission);
    return;
  }
  if (is_selected && spares_a_window(lock, submission)) {
    env_.rows.follow(submission);
    return;
  }

  Recorder::Assessment assessment = find_window(lock, submission, is_selected);
  if (has_window() && !recorder_.reserve(submission, assessment)) {
    submission.stagings.clear();
    assessment.hazard = because(ReasonCode::kUpload);
    close_or_abandon(lock);
  }
  Reason unmeasured;
  if (is_selected && !submission.window) unmeasured = give_to_runner(lock, submission, assessment.hazard);
  if (submission.is_graph()) env_.counters.release();  // A replay since the last release has taken them again.
  const ReasonCode hazard = unmeasured.code;
  if (hazard == ReasonCode::kWaitsForPeer || hazard == ReasonCode::kWaitsForHost) env_.idle.expect_busy();
  if (unmeasured) env_.rows.miss(submission.operations, submission.is_graph() ? within_graph(unmeasured) : unmeasured);
  if (wants_times || submission.window) env_.rows.follow(submission);
  last_work_ = Clock::now();
}

void KernelMode::after_work(Gate::Lock& lock, Submission& submission, bool succeeded) {
  if (!succeeded) {
    env_.rows.withdraw(submission);
    jobs_.withdraw(submission);
  }
  if (!submission.window) return;
  const bool in_open_window = has_window() && recorder_.window()->serial == submission.window;
  if (succeeded && !recorder_.append(submission)) {
    const Reason reason = because(submission.staging_failed ? ReasonCode::kUpload : ReasonCode::kGpuBusy);
    env_.rows.miss(submission.operations, reason);
    if (in_open_window) abandon(reason);

  } else if (in_open_window && env_.rows.selector().exhausted() && !env_.idle.may_wait()) {
    try_close(lock, env_.idle.fair_limit());
  }
}

void KernelMode::after_wait_or_download(Gate::Lock& lock) {
  env_.counters.await_evaluation();
  if (!has_window() && env_.rows.awaits_timings()) env_.rows.harvest(false);
  const auto has_rows = [this] { return has_window() && !recorder_.window()->is_only_lead_in; };
  if (!has_rows() && jobs_.empty()) return;
  const bool is_early = early_closes_ < kEarlyCloses;
  const auto is_due = [&](Clock::time_point since) {
    return is_early || Clock::now() - since >= kOldAge || env_.rows.selector().exhausted();
  };
  if (has_rows() && is_due(recorder_.window()->opened)) try_close(lock, kWaitAfterSynchronize, afterwards());
  if (!jobs_.empty() && is_due(jobs_.oldest())) try_run_jobs(lock, kWaitAfterSynchronize);
  if (is_early && !has_rows() && jobs_.empty()) ++early_closes_;
}

void KernelMode::region_ended(Gate::Lock& lock) {
  try_close(lock, env_.idle.fair_limit(), afterwards());
  try_run_jobs(lock, env_.idle.fair_limit());
}

// A program that has turned to other things may be starting a process that needs the snapshot's memory.
void KernelMode::on_timer(Gate::Lock& lock) {
  if (has_window() && !wants_lead_in() && !env_.idle.capturing() && Clock::now() - last_work_ > env_.idle.patience())
    try_close(lock, Duration::zero());
  ReplayingMode::on_timer(lock);
}

bool KernelMode::flush(Gate::Lock& lock, Flush kind) {
  try_run_jobs(lock, env_.idle.fair_limit());
  const bool is_flushed = ReplayingMode::flush(lock, kind);
  if (kind == Flush::kFinal) jobs_.give_up(because(ReasonCode::kGpuBusy));

  return is_flushed && jobs_.empty();
}

bool KernelMode::replay(Window& window) {
  next_checks_ = {};
  const std::size_t operations = window.operations.size();
  const std::vector<std::string> waiting = replay_launches(window);
  waiting_kernels_.insert(waiting.begin(), waiting.end());
  return waiting.empty() && window.operations.size() == operations;
}

void KernelMode::give_up(Window& window, const Reason& reason) {
  next_checks_ = {};
  env_.rows.miss(window.operations, reason);
}

}  // namespace warpscope
