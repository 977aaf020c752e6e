// What AdviseMode does with each of the program's calls. advise_mode.cpp has its phases.
#include <utility>

#include "engine/advise/advise_mode.h"

namespace warpscope {
namespace {
using namespace std::chrono_literals;

constexpr std::size_t kMostKinds = 400;
// A program with no loop would never get counters, so its own kernels are measured at first sight, for this long.
constexpr Duration kTimeForFirstSights = 8s;
}  // namespace

bool AdviseMode::choose_to_measure(CallLog::Entry& entry, Operation& operation, const Submission& submission) {
  if (!entry.function || phase_ == Phase::kTracing || entry.function->hazard.code == ReasonCode::kCollective)
    return false;
  if (uses_timer() && (!entry.function->is_editable || !can_replay())) {
    as_own_pause([&] { sampler_.prepare(*submission.device, !has_replayed_); });
    return false;
  }
  if (!can_replay() || (phase_ == Phase::kWatching && !has_marks_ && !entry.function->is_editable)) return false;
  const std::uint64_t kind = form_of(*entry.function, entry.kernel.shape, entry.call.site);
  const bool has_time = phase_ == Phase::kMeasuring || own_time_ < (has_marks_ ? 2 : 1) * kTimeForFirstSights;
  if (!measured_.contains(kind) && has_time && measured_.size() < kMostKinds) {
    has_replayed_ = true;
    as_own_pause([&] { give_counters_back(); });
    operation.row = measured_[kind] =
        env_.rows.add_row(*operation.kernel(), submission.site, because(ReasonCode::kProgramEnded));
  }
  if (measured_.contains(kind)) entry.kernel.measured_as = measured_.at(kind);
  return operation.row.has_value();
}

void AdviseMode::log_and_measure(Gate::Lock& lock, Submission& submission, const Placed& placed, CallSiteId host_work) {
  std::vector<CallLog::Entry> entries = entries_of(submission, placed, env_.memory, env_.tracer.now_ns());
  bool has_rows = false;
  for (std::size_t index = 0; index < entries.size(); ++index)
    has_rows |= choose_to_measure(entries[index], submission.operations[index], submission);
  entries.front().call.host_work = host_work;

  if (has_rows || measurer_.has_window() || submission.is_graph()) {
    // The measurer takes out what it does not replay, such as downloads, and the trace must time those too.
    const Submission whole = submission;
    as_own_pause([&] { measurer_.before_work(lock, submission); });
    env_.rows.follow(whole);
  } else {
    env_.rows.follow(submission);
  }
  if (!logs_calls()) return;
  const std::uint64_t now_ns = env_.tracer.now_ns();
  for (CallLog::Entry& entry : entries) log_.add(std::move(entry)).call.host_start_ns = now_ns;
}

void AdviseMode::before_work(Gate::Lock& lock, Submission& submission) {
  submission.has_given_rows = true;
  const CallSiteId host_work = take_host_work();
  if (submission.unseen_graph != 0 && phase_ != Phase::kAsleep && !traced_graphs_.describe(lock, submission)) return;
  const auto pass_on = [&] { measurer_.before_work(lock, submission); };
  if (phase_ == Phase::kAsleep || is_changing_phase_ || is_outside_marks() || submission.operations.empty()) {
    if (submission.rows_from_trace && logs_calls())
      env_.sink.emit(record::Notice{
          false,
          "the step lacks the kernels of a graph whose nodes are chosen on the GPU, and shows their time as idle"});
    pass_on();
    return;
  }
  if (phase_ == Phase::kTiming && !is_first_in_region_) {
    bool is_due = false;
    for (const Operation& operation : submission.operations) {
      if (operation.kernel() == nullptr) continue;
      is_due |= follower_.is_past(steps_to_time_, *operation.kernel()->function);
      follower_.count(*operation.kernel()->function);
    }
    if (!is_due) return;
    follower_.skipped_to_step();
  }

  Placed placed = place_of_call(submission);
  if (submission.has_kernel() && std::exchange(is_first_in_region_, false)) placed.token = kMarkedStart;
  if (placed.site.is_set_up) {
    pass_on();
    return;
  }

  main_loop_.note_call(placed.site);
  is_changing_phase_ = true;
  if (phase_ == Phase::kWatching) {
    if (log_.entries().empty() && !answered_anchor_) env_.counters.set_timing(true);
    look_for_loop(lock);
  }
  const bool follows_loop = phase_ != Phase::kWatching && phase_ != Phase::kAsleep;
  if (follower_.begins_step(placed, submission.has_kernel(), follows_loop)) {
    step_began(lock, *submission.device);
  } else if (follows_loop && ((follower_.take_sign_of_outer_loop() && !is_loop_answered()) || follower_.has_left())) {
    measurer_.flush(lock, Flush::kPause);
    leave_loop();
  }
  is_changing_phase_ = false;
  follower_.note_work(submission);
  if (logs_calls()) {
    log_and_measure(lock, submission, placed, host_work);
  } else {
    pass_on();
  }
}

void AdviseMode::after_work(Gate::Lock& lock, Submission& submission, bool succeeded) {
  if (logs_calls()) log_.end_call(submission.correlation, env_.tracer.now_ns(), succeeded);
  measurer_.after_work(lock, submission, succeeded);
}

void AdviseMode::wait_began(std::uint32_t correlation) {
  wait_began_at_ = Clock::now();
  const CallSiteId host_work = take_host_work();
  if (!logs_calls() || is_outside_marks() || log_.entries().empty()) return;
  const CallSites::Found site = CallSites::instance().current();
  if (site.is_set_up) return;
  const StepCall call{
      .kind = StepCall::Kind::kWait, .site = site.id, .host_work = host_work, .host_start_ns = env_.tracer.now_ns()};
  log_.add({.call = call, .event = {.token = site.stack}, .correlation = correlation});
}

void AdviseMode::wait_ended(std::uint32_t correlation) {
  const Clock::time_point now = Clock::now();
  if (!is_outside_marks()) waiting_time_ += now - std::max(std::exchange(wait_began_at_, now), phase_began_);
  if (logs_calls()) log_.end_call(correlation, env_.tracer.now_ns(), true);
}

// A step may wait for the GPU a hundred times, and one replay serves them all. So only a program that may end soon,
// with no exit handlers, is measured here.
void AdviseMode::after_wait_or_download(Gate::Lock& lock) {
  if (phase_ == Phase::kWatching && measurer_.has_window())
    as_own_pause([&] { measurer_.after_wait_or_download(lock); });
}

void AdviseMode::before_boundary(Gate::Lock& lock, const Boundary& boundary) {
  as_own_pause([&] { measurer_.before_boundary(lock, boundary); });
}

void AdviseMode::region_began(Gate::Lock& /*lock*/, const std::string& /*name*/) {
  in_region_ = is_first_in_region_ = true;
  env_.calls.call_ended();  // What the host did before the region is no part of the step.
  if (!std::exchange(has_marks_, true) && !answered_anchor_) {
    // What came before the first mark is not what the user means.
    found_.reset();
    main_loop_.start_anew();
    enter(Phase::kWatching);
  }
  if (region_ended_ns_ == 0) return;
  const std::uint64_t now_ns = env_.tracer.now_ns();
  outside_time_ += Duration(now_ns - region_ended_ns_);
  if (logs_calls()) log_.add_outside(region_ended_ns_, now_ns);
}

void AdviseMode::region_ended(Gate::Lock& lock) {
  if (!std::exchange(in_region_, false)) return;
  const Clock::time_point called = Clock::now();
  if (phase_ != Phase::kAsleep && phase_ != Phase::kConfirming) env_.idle.settle(lock, nullptr);
  waiting_time_ += Clock::now() - called;
  region_ended_ns_ = env_.tracer.now_ns();
  const Clock::time_point start = Clock::now();
  if (phase_ == Phase::kWatching) measurer_.region_ended(lock);
  own_time_ += Clock::now() - start;
}

}  // namespace warpscope
