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
void AdviseMode::as_own_pause(const std::function<void()>& work) {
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
  if (!env_.idle.capturing() && env_.rows.awaits_timings()) as_own_pause([&] { env_.rows.harvest(is_at_rest); });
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
  if (phase != Phase::kTracing) sampler_.cancel();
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
  if (latest && entries < kMostEntries / 2 && main_loop_.is_part_of_a_step(*latest, now - phase_began_)) return;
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
  const Duration expected(steps_to_trace() * loop().period_ns());
  const bool sets_up = found_ && uses_timer() && sampler_.expect(found_->device, expected);
  // A program with short steps may end soon, so it is held for the sampler. Any other runs on until that is ready.
  runs_on_for_sampler_ = env_.plan.attachment_ns > 0 || (sets_up && !has_replayed_);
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
    found.step.mean_busy_ns = mean_busy_ns(log_.steps_among(step_starts_), found.step.wall_ns);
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
      if (runs_on_for_sampler_ && sampler_.is_busy()) return;
      if (steps_in_phase_ > 1) main_loop_.add_time(Clock::now() - phase_began_);
      sampler_.await();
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
  sampler_.await();
  sampler_.release();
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
  sampler_.await();
  return true;
}

void AdviseMode::stand_down() noexcept {
  host_.reset();
  give_counters_back();
  env_.counters.set_timing(false);
  measurer_.stand_down();
}

}  // namespace warpscope
