#include "engine/advise/advise_mode.h"

#include <utility>

#include "engine/advise/step_choice.h"
#include "sites/operator_hook.h"

namespace warpscope {
namespace {
using namespace std::chrono_literals;

constexpr std::size_t kFewestSteps = 3;
constexpr Duration kShortestLoop = 40ms;
constexpr Duration kTimeOfAMarkedLoop = 1s;
constexpr Duration kTimeToAverageOver = 60ms;
constexpr Duration kSlowStep = 500ms;
constexpr Duration kBetweenPeriodicChecks = 2s;
constexpr Duration kLongestWaitForPeers = 5s;
// Until a loop shows, all work is logged. A program with more than this and no loop is answered for as it is.
constexpr std::size_t kMostEntries = 200'000;
constexpr std::size_t kMostKinds = 400;
// A program with no loop would never get counters, so its own kernels are measured at first sight, for this long.
constexpr Duration kTimeForFirstSights = 8s;

ModeEnvironment with_plan(const ModeEnvironment& env, const Plan& plan) {
  return {env.idle, env.memory, env.reach, env.calls,    env.tracer, env.instruments,
          plan,     env.sink,   env.rows,  env.counters, env.cubins, env.watchdog};
}
}  // namespace

AdviseMode::AdviseMode(const ModeEnvironment& env, const ReplayLimits& limits, const RunnerSetup& runner,
                       const Rendezvous& rendezvous)
    : plan_of_measurer_(env.plan), env_(env), measurer_(with_plan(env, plan_of_measurer_), limits, runner, rendezvous) {
  enter(Phase::kWatching);
}

// The GPU is idle while the collector works, and that is not the program's doing.
template <class Work>
void AdviseMode::as_own_pause(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  const Duration spent = Clock::now() - start;
  if (spent < kLongStretch) return;
  own_time_ += spent;
  const std::uint64_t end_ns = env_.tracer.now_ns();
  log_.add_outside(end_ns - static_cast<std::uint64_t>(spent.count()), end_ns);
}

// The host runs ahead of the GPU, so only this shows how long its work takes.
bool AdviseMode::come_to_rest(Gate::Lock& lock) {
  const Duration limit = env_.idle.may_wait() ? env_.idle.patience() : env_.idle.fair_limit();
  const bool is_at_rest = static_cast<bool>(env_.idle.settle(lock, nullptr, limit));
  if (!env_.idle.capturing() && env_.rows.awaits_timings()) env_.rows.harvest(is_at_rest);
  return is_at_rest;
}

void AdviseMode::enter(Phase phase) {
  phase_ = phase;
  phase_began_ = Clock::now();
  steps_in_phase_ = 0;
  follower_.restart_count(0);
  cost_before_phase_ = env_.tracer.callback_cost();
  outside_time_ = waiting_time_ = {};
  log_.clear();
  step_starts_.clear();
  next_look_at_entries_ = 0;
  if (phase != Phase::kTiming && phase != Phase::kTracing) sampler_.cancel();
  host_.reset();
  if (phase == Phase::kTracing) host_.emplace(env_.calls, kLongStretch);
  if (phase == Phase::kConfirming && found_) host_.emplace(env_.calls, HostSampler::kShortestStall);

  // Libraries have no lines, and their users could not change them.
  const bool wants_lines = phase == Phase::kWatching && !has_marks_;
  plan_of_measurer_.metrics.pc_samples = wants_lines && env_.plan.metrics.pc_samples;
  plan_of_measurer_.metrics.instruction_counts = wants_lines && env_.plan.metrics.instruction_counts;

  OperatorDetail detail = OperatorDetail::kNone;
  if (phase == Phase::kWatching) detail = has_marks_ ? OperatorDetail::kDataFlow : OperatorDetail::kNames;
  if (phase == Phase::kPreparing || phase == Phase::kMeasuring) detail = OperatorDetail::kDataFlow;
  want_operators(detail);
}

bool AdviseMode::outlasts_earlier_loop(const Loop& later) const {
  return main_loop_.is_outlasted_by(later, loop(), found_ && found_->step.steps_timed > 0);
}

void AdviseMode::look_for_loop(Gate::Lock& lock) {
  constexpr std::size_t kFewestNewEntries = 32;
  constexpr int kGrowthDivisor = 8;
  const std::size_t entries = log_.entries().size();
  const Clock::time_point now = Clock::now();
  if (entries <= kFewestSteps || (entries < next_look_at_entries_ && now < next_look_) || env_.idle.capturing()) return;
  next_look_at_entries_ = entries + std::max(kFewestNewEntries, entries / kGrowthDivisor);
  // A GPU that will not rest may be waiting for this very thread, and is not waited for again soon.
  const bool is_at_rest = come_to_rest(lock);
  if (!is_at_rest) next_look_at_entries_ += 4 * entries;
  next_look_ = Clock::now() +
               (is_at_rest ? std::max<Duration>(kShortestLoop, (now - phase_began_) / kGrowthDivisor / kGrowthDivisor)
                           : 2 * (now - phase_began_) + kBetweenPeriodicChecks);

  std::optional<Loop> latest;
  std::vector<std::size_t> places;
  as_own_pause([&] {
    std::vector<Event> events;
    std::tie(events, places) = log_.events();
    latest = find_loop(events, kFewestSteps, true);
  });
  const bool goes_on = latest && main_loop_.is_next_epoch(*latest, loop(), now - phase_began_);
  if (!goes_on && (!latest || Duration(latest->held_ns) < kShortestLoop || !outlasts_earlier_loop(*latest))) {
    if (entries >= kMostEntries) answer_with_what_there_is(lock);
    return;
  }

  if (latest->anchor != answered_anchor_)
    main_loop_.turn_to(*latest, loop(), found_ ? &found_->step : nullptr, goes_on);
  follower_.follow(std::move(*latest), log_, places);
  steps_to_time_ = std::max<std::size_t>(Duration(loop().period_ns()) > kSlowStep ? 1 : kFewestSteps,
                                         kTimeToAverageOver / Duration(loop().period_ns() + 1));
  main_loop_.came_back();
  if (is_loop_answered()) {
    enter(Phase::kAsleep);
    return;
  }

  // It stands if the program ends before there is anything better.
  found_ = typical_step(log_, loop(), places);
  spool(*found_);
  measurer_.flush(lock, Flush::kPause);
  begin_timing();
}

std::size_t AdviseMode::steps_to_trace() const {
  // The driver holds about a thousand launches. Beyond that a launch waits, and would look like slow host code.
  constexpr std::size_t kMostQueued = 900;
  constexpr std::size_t kMostSteps = 9;
  // The first traced step is slowed by the start of the trace, and the last gives only the end of the one before.
  return 2 + std::min(steps_to_time_, std::clamp(kMostQueued / loop().length, kFewestSteps, kMostSteps));
}

void AdviseMode::begin_timing() {
  enter(Phase::kQuieting);
  if (found_ && uses_timer()) sampler_.set_up(found_->device, Duration(steps_to_trace() * loop().period_ns()));
}

bool AdviseMode::passes_over(const Device& /*device*/, const KernelFunction& function) {
  if (phase_ == Phase::kAsleep) return true;
  if (phase_ != Phase::kTiming || is_first_in_region_) return false;
  if (follower_.is_past(steps_to_time_, function)) return false;
  follower_.count(function);
  return true;
}

// The program has gone on to other work.
void AdviseMode::leave_loop() {
  if (!is_loop_answered()) {
    if (phase_ == Phase::kConfirming) main_loop_.add_time(Clock::now() - phase_began_);
    main_loop_.loop_left(phase_ == Phase::kConfirming);
  } else if (main_loop_.has_stayed_away(kBetweenPeriodicChecks)) {
    measured_.clear();  // The launcher has taken their rows.
  } else {
    enter(Phase::kAsleep);
    return;
  }
  enter(Phase::kWatching);
}

void AdviseMode::end_timing(Gate::Lock& lock) {
  const std::size_t steps = loop().anchor == kMarkedStart ? steps_in_phase_ : follower_.steps_counted();
  const CallbackCost cost = env_.tracer.callback_cost();
  const Duration on_host = std::max(time_in_steps() - waiting_time_, Duration());
  const bool is_sound = come_to_rest(lock);
  const Duration spent = time_in_steps();
  main_loop_.add_time(spent);
  const auto divided = [](Duration time, std::uint64_t count) {
    return static_cast<std::uint64_t>(time.count()) / std::max<std::uint64_t>(count, 1);
  };
  timed_ = {.steps = is_sound ? steps : 0,
            .wall_ns = divided(spent, steps),
            .host_ns = divided(on_host, steps),
            .callback_ns = divided(cost.time - cost_before_phase_.time, cost.calls - cost_before_phase_.calls)};
  sampler_.start();
  enter(Phase::kTracing);
}

// Steps that fill caches or build plans can be alike for a while, and then give way to much faster ones.
bool AdviseMode::has_sped_up(Gate::Lock& lock) {
  if (steps_in_phase_ < kFewestSteps || timed_.steps == 0 || !come_to_rest(lock)) return false;
  const Duration spent = Clock::now() - phase_began_;
  return ratio(timed_.wall_ns * steps_in_phase_, static_cast<std::uint64_t>(spent.count())) > kClearlyFaster;
}

// Marks say which loop the user means, so only its pace is left to confirm.
bool AdviseMode::is_main_loop() const {
  const Duration held = main_loop_.held() + (Clock::now() - phase_began_);
  if (!has_marks_) return held >= kTimeOfAMainLoop && !main_loop_.awaits_training();
  return held >= kTimeOfAMainLoop || (held >= kTimeOfAMarkedLoop && steps_in_phase_ >= kFewestSteps);
}

void AdviseMode::end_measuring(Gate::Lock& lock) {
  measurer_.flush(lock, Flush::kPause);
  if (found_ && phase_ == Phase::kMeasuring) {
    add_descriptions(*found_, timed_entries_, log_.entries());
    spool(*found_);
  }
  timed_entries_ = {};
  enter(Phase::kConfirming);
}

// After a replay, the driver's figure would include the profiler's own memory.
void AdviseMode::note_memory(Device& device, Step& step) const {
  if (has_replayed_ || env_.idle.capturing()) return;
  step.capacity_bytes = device.capacity_bytes();
  step.used_bytes = step.capacity_bytes - std::min(step.capacity_bytes, device.spare_bytes(Tier::kDevice));
}

void AdviseMode::end_tracing(Gate::Lock& lock, Device& device) {
  come_to_rest(lock);
  const auto [first, next] = log_.typical_among(step_starts_);
  if (record::StepFound found = log_.step_from(first, next); !found.kernels.empty()) {
    found.step.repeats = true;
    apply_timing(timed_, found.step);
    if (found.device == device.ordinal()) note_memory(device, found.step);
    sampler_.finish(log_, found);
    timed_entries_.assign(log_.entries().begin() + static_cast<std::ptrdiff_t>(first),
                          log_.entries().begin() + static_cast<std::ptrdiff_t>(next));
    spool(*(found_ = std::move(found)));
  }
  main_loop_.add_time(Clock::now() - phase_began_);
  env_.counters.set_timing(false);
  enter(Phase::kPreparing);
}

// The decision of this mode. Tracing and operators slow the host, and a replay stops the program. So the step's length,
// its timeline, and its description with its replays each come from other rounds of the loop.
void AdviseMode::step_began(Gate::Lock& lock, Device& device) {
  ++steps_in_phase_;
  follower_.step_began();
  switch (phase_) {
    case Phase::kQuieting:
      if (come_to_rest(lock)) env_.rows.stop_tracing();
      enter(Phase::kTiming);
      follower_.restart_count(1);
      return;
    case Phase::kTiming:
      if (loop().anchor != kMarkedStart || steps_in_phase_ >= steps_to_time_) end_timing(lock);
      return;
    case Phase::kTracing:
      if (steps_in_phase_ < steps_to_trace()) {
        step_starts_.push_back(log_.entries().size());
      } else {
        end_tracing(lock, device);
      }
      return;
    case Phase::kPreparing:
      if (!env_.counters.is_a_peer_timing() || Clock::now() - phase_began_ > kLongestWaitForPeers)
        enter(Phase::kMeasuring);
      return;
    case Phase::kMeasuring:
      end_measuring(lock);
      return;
    case Phase::kConfirming:
      if (host_) host_->step_ended(time_in_steps());
      if (!is_loop_answered() && !is_main_loop()) return;
      if (!is_loop_answered() && has_sped_up(lock)) {
        begin_timing();
        return;
      }
      if (host_) host_->gpu_caught_up(time_in_steps());
      if (!is_loop_answered()) answer();
      main_loop_.add_time(std::max(kTimeOfAMainLoop - main_loop_.held(), Duration()) + kBetweenPeriodicChecks);
      enter(Phase::kAsleep);
      return;
    default:
      return;
  }
}

bool AdviseMode::choose_to_measure(CallLog::Entry& entry, Operation& operation, const Submission& submission) {
  if (!entry.function || phase_ == Phase::kTracing || entry.function->hazard.code == ReasonCode::kCollective)
    return false;
  if (uses_timer() && (!entry.function->is_editable || !can_replay())) {
    as_own_pause([&] { sampler_.prepare(*submission.device); });
    return false;
  }
  if (!can_replay() || (phase_ == Phase::kWatching && !has_marks_ && !entry.function->is_editable)) return false;
  const std::uint64_t kind = form_of(*entry.function, entry.kernel.shape, entry.call.site);
  const bool has_time = phase_ == Phase::kMeasuring || own_time_ < (has_marks_ ? 2 : 1) * kTimeForFirstSights;
  if (!measured_.contains(kind) && has_time && measured_.size() < kMostKinds) {
    has_replayed_ = true;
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

void AdviseMode::on_timer(Gate::Lock& lock) {
  const Duration in_phase = Clock::now() - phase_began_;
  if (is_changing_phase_) return;
  if (phase_ == Phase::kAsleep && is_loop_answered() && in_phase > kBetweenPeriodicChecks) {
    follower_.step_began();
    enter(Phase::kConfirming);
  }
  // The launch that is counted may never come again.
  constexpr int kSlowestTimesUsual = 10;
  if (phase_ == Phase::kTiming &&
      in_phase - outside_time_ >
          kBetweenPeriodicChecks + kSlowestTimesUsual * Duration(steps_to_time_ * loop().period_ns()))
    leave_loop();
  // Reading the trace would hold up the calls that are being timed.
  if (phase_ != Phase::kTiming && phase_ != Phase::kTracing) measurer_.on_timer(lock);
}

void AdviseMode::spool(record::StepFound& found) {
  found.step.earlier_loops = main_loop_.earlier_loops();
  found.step.change_each_site([this](CallSiteId site) { env_.rows.sites().spool(site); });
  env_.sink.emit(found);
}

void AdviseMode::answer() {
  answered_anchor_ = loop().anchor;
  env_.counters.set_timing(false);
  env_.counters.await_evaluation();
  if (found_ && host_ && phase_ == Phase::kConfirming) {
    host_->describe(found_->step);
    spool(*found_);
  }
  if (std::exchange(found_, std::nullopt)) env_.sink.emit(record::Answered{});
}

// The steps that were watched were slowed by the trace, which the answer says by having none that were timed.
void AdviseMode::answer_with_what_there_is(Gate::Lock& lock) {
  come_to_rest(lock);
  if (phase_ == Phase::kMeasuring) end_measuring(lock);
  if (phase_ == Phase::kTracing && found_ && timed_.steps > 0) {
    apply_timing(timed_, found_->step);
    spool(*found_);
  }
  if (phase_ == Phase::kWatching && !log_.entries().empty()) {
    const auto [events, places] = log_.events();
    const std::optional<Loop> longest = find_loop(events, 2, false);
    record::StepFound found = step_of_whole_log(log_, in_region_, longest, places);
    const bool outlasts_earlier = longest && outlasts_earlier_loop(*longest) && longest->anchor != answered_anchor_;
    if (!found.kernels.empty() && (outlasts_earlier || (!found_ && !answered_anchor_)))
      spool(*(found_ = std::move(found)));
  }
  follower_.forget_loop();
  answer();
  answered_anchor_ = kMarkedStart + 1;  // No loop has this anchor, so there are no more periodic checks.
  enter(Phase::kAsleep);
}

bool AdviseMode::flush(Gate::Lock& lock, Flush kind) {
  if (!measurer_.flush(lock, kind)) return false;
  answer_with_what_there_is(lock);
  return true;
}

void AdviseMode::stand_down() noexcept {
  host_.reset();
  sampler_.cancel();
  env_.counters.set_timing(false);
  measurer_.stand_down();
}

}  // namespace warpscope
