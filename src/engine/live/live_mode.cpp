#include "engine/live/live_mode.h"

#include <utility>

#include "model/names.h"

namespace warpscope {
namespace {

using namespace std::chrono_literals;

constexpr const char* kGraphKey = "graph ";  // No kernel's name has a space.
constexpr std::uint32_t kLaunchesPerPass = 32;
constexpr Duration kLongestKernel = 10min;
constexpr Duration kCountersLinger = 1s;

}  // namespace

LiveMode::LiveMode(const ModeEnvironment& env, const std::filesystem::path& ledger_stem)
    : env_(env),
      ledger_(ledger_stem),
      collective_(env, ledger_),
      in_round_(env.plan.mode == Mode::kApplication),
      round_(env.plan.run) {
  // Rows that only the trace reveals are not in the ledger.
  env.rows.number_rows_for_run(env.plan.run);
  env.rows.observe([this](const TraceRecord& record, std::optional<LaunchId> row) {
    if (suspect_ && row != suspect_->visit.entry.row) suspect_->others.push_back(record.timing);
  });
}

Reason LiveMode::if_passes_are_missing() const {
  return because(goes_by_step() ? ReasonCode::kTooFewSteps : ReasonCode::kUnmatchedRun);
}

// Returns nothing for a launch that is not selected.
std::optional<LiveMode::Visit> LiveMode::look_up(const KernelWork& kernel, const LaunchSite& site) {
  if (!in_round_) {
    env_.rows.selector().turn_down(kernel.function->name, "--replay-mode step, being outside any step");
    return std::nullopt;
  }
  // Later steps go by the first one's choice, since -s and -c would otherwise count on.
  const bool asks_filters_each_round = env_.rows.paused() || !goes_by_step();
  if (asks_filters_each_round && !env_.rows.selects(kernel, site)) return std::nullopt;

  // A graph's kernels are counted apart, so that one round's failure to read it does not shift the plain launches.
  const std::string name = site.origin == Origin::kGraph ? kGraphKey + kernel.function->name : kernel.function->name;
  Visit visit{ledger_.next_key({name, kernel.shape.grid, kernel.shape.block})};
  if (const PassLedger::Entry* known = ledger_.find(visit.key)) {
    visit.entry = *known;
  } else {
    if (!goes_by_step() || env_.rows.selects(kernel, site)) {
      visit.entry.row = env_.rows.add_row(kernel, site, if_passes_are_missing());
    }
    ledger_.put(visit.key, visit.entry);
  }
  return visit.entry.row ? std::optional(visit) : std::nullopt;
}

void LiveMode::miss(const Visit& visit, const Reason& reason) {
  env_.sink.emit(record::Missed{visit.row(), record::Data::kCounters, reason});
}

void LiveMode::exclude(Visit visit, const Reason& reason) {
  visit.entry.excluded = true;
  ledger_.put(visit.key, visit.entry);
  miss(visit, reason);
}

void LiveMode::visit_graph(Submission& submission) {
  release_counters();
  if (in_round_ && !env_.rows.paused()) {
    // Rows that come from the trace are not in the ledger, so it notes which launches have had theirs that way.
    const PassLedger::Key launch = ledger_.next_key({kGraphKey, {}, {}});
    if (ledger_.find(launch) != nullptr) return;
    if (submission.rows_from_trace && round_ == 0) {
      ledger_.put(launch, {});
      env_.rows.follow(submission);
    }
  }
  bool any_new = false;
  for (Operation& operation : submission.operations) {
    if (operation.kernel() == nullptr) continue;
    std::optional<Visit> visit = look_up(*operation.kernel(), submission.site);
    if (!visit || visit->entry.excluded) continue;
    operation.row = visit->entry.row;
    // `kernel` mode is no way out for one that it cannot replay.
    const Reason hazard = submission.own_hazard();
    exclude(std::move(*visit), hazard ? within_graph(hazard) : because(ReasonCode::kInGraph));
    any_new = true;
  }
  if (any_new) env_.rows.follow(submission);
}

// The launch runs with no pass. The first time, the trace gives it its duration.
void LiveMode::time_only(Submission& submission, Visit& visit) {
  finish_pass();
  if (std::exchange(visit.entry.timed, true)) return;
  ledger_.put(visit.key, visit.entry);
  submission.operations.front().row = visit.entry.row;
  env_.rows.follow(submission);
}

// 0 if the counters cannot be had.
std::uint32_t LiveMode::passes_needed(const Device& device) {
  if (env_.rows.unavailable()) return 0;
  try {
    return env_.counters.metrics_of(device).passes;
  } catch (const Error&) {
    env_.rows.explain(current_failure());
    return 0;
  }
}

// The decision of this mode. Each round takes a launch one stage on: it is checked for hangs, then has one pass in each
// round, and then is only timed. The ledger remembers its stage.
void LiveMode::before_work(Gate::Lock& lock, Submission& submission) {
  collective_.end_before_work(lock);
  if (submission.has_collective()) {
    // A peer may need the counters for an earlier kernel before it can join in.
    release_counters();
    collective_.count(*submission.device);
  }
  if (submission.is_graph() || submission.rows_from_trace) {
    visit_graph(submission);
    return;
  }
  if (!submission.has_kernel()) return;

  const KernelWork& kernel = *submission.operations.front().kernel();
  std::optional<Visit> visit = look_up(kernel, submission.site);
  if (!visit) {
    finish_pass();
    return;
  }
  if (submission.hazard.code == ReasonCode::kGreenContext) {
    time_only(submission, *visit);
    exclude(std::move(*visit), submission.hazard);
    return;
  }
  const std::uint32_t passes = passes_needed(*submission.device);
  if (env_.rows.unavailable() && !visit->entry.excluded) {
    visit->entry.excluded = true;
    exclude(*visit, env_.rows.unavailable());
  }

  // A program can be run again at will, but has only so many steps. So `step` skips the hang check where no
  // kernel can be waiting for anything.
  const bool cannot_wait =
      goes_by_step() && !env_.idle.may_wait() && env_.reach.of_kernel(*submission.device, kernel) == 0;
  if (visit->entry.excluded || visit->entry.passes_done >= passes) {
    time_only(submission, *visit);
  } else if (submission.has_collective()) {
    visit_collective(lock, submission, std::move(*visit));
  } else if (visit->entry.passed_hang_check || cannot_wait) {
    begin_measuring(lock, submission, std::move(*visit));
  } else {
    begin_hang_check(lock, submission, std::move(*visit));
  }
}

// Its first round only times it, since a pass turns the trace off.
void LiveMode::visit_collective(Gate::Lock& lock, Submission& submission, Visit visit) {
  if (!visit.entry.timed) {
    time_only(submission, visit);
    return;
  }
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, submission.device);
  if (!rest || collective_.is_on()) {
    miss(visit, rest ? because(ReasonCode::kGpuBusy) : rest.obstacle);
    return;
  }
  judge_suspect();
  release_counters();
  if (collective_.begin(*submission.device, visit.key, visit.entry)) env_.idle.keep_others_out();
}

void LiveMode::begin_hang_check(Gate::Lock& lock, Submission& submission, Visit visit) {
  finish_pass();
  const IdleWaiter::Outcome rest = env_.idle.settle(lock, submission.device);
  if (rest) judge_suspect();
  time_only(submission, visit);
  if (!rest) {
    exclude(std::move(visit), rest.obstacle);
    return;
  }
  visit.is_hang_check = true;
  current_ = std::move(visit);
  env_.idle.keep_others_out();
}

void LiveMode::end_hang_check(Gate::Lock& lock, Submission& submission, Visit visit) {
  const Operation& operation = submission.operations.front();
  const bool reaches_out = env_.reach.of_kernel(*submission.device, *operation.kernel()) != 0;
  const IdleWaiter::Outcome rest =
      env_.idle.settle(lock, submission.device, reaches_out ? env_.idle.patience() : env_.idle.fair_limit());
  visit.entry.passed_hang_check = true;
  if (rest) {
    ledger_.put(visit.key, visit.entry);
  } else if (rest.timed_out()) {
    exclude(visit, because(ReasonCode::kMayWait));
    suspect_ = Suspect{std::move(visit), submission.device, operation, {}};
  } else {
    exclude(std::move(visit), rest.obstacle);
  }
}

// Lets a suspect back in if it turns out to have been only slow. The process must be at rest.
void LiveMode::judge_suspect() {
  if (!suspect_) return;
  env_.rows.harvest(true);
  const Suspect suspect = std::move(*suspect_);
  suspect_.reset();

  const std::optional<Timing>& ran = *suspect.operation.timing;
  if (!ran || env_.tracer.take_dropped() > 0) return;
  if (std::ranges::any_of(suspect.others, [&](const Timing& other) { return other.overlaps(*ran); })) return;
  // What waits for another process is what these modes are for.
  env_.reach.trace_pointers(*suspect.device);
  const KernelWork& kernel = *suspect.operation.kernel();
  const std::uint32_t reach = env_.reach.of_kernel(*suspect.device, kernel);
  if (reach != 0 && (reach & Reach::kShared) == 0) return;

  ledger_.put(suspect.visit.key, suspect.visit.entry);
  miss(suspect.visit, if_passes_are_missing());
}

void LiveMode::begin_measuring(Gate::Lock& lock, Submission& submission, Visit visit) {
  Device& device = *submission.device;
  if (const IdleWaiter::Outcome rest = env_.idle.settle(lock, &device); !rest) {
    finish_pass();
    miss(visit, rest.obstacle);
    return;
  }
  collective_.try_end(lock, 0ms);
  if (collective_.is_on()) {
    miss(visit, because(ReasonCode::kGpuBusy));
    return;
  }
  judge_suspect();
  if (pass_ && !pass_->can_add(device, visit.entry)) finish_pass();

  try {
    if (!pass_) {
      if (!take_turn_for(env_, device, visit.entry, usual_wait_for_turn(env_))) {
        time_only(submission, visit);
        return;
      }
      // Holding the counters while the program runs on could keep a peer from the barrier that it then waits at.
      releases_after_each_ = env_.counters.is_shared(device);
      pass_ = std::make_unique<LivePass>(env_, ledger_, device, RangeStyle::kEachKernel, visit.entry,
                                         releases_after_each_ ? 1 : kLaunchesPerPass);
    }
    if (env_.plan.evict_cache) device.evict_cache(false);
    device.wait(0, env_.idle.fair_limit());
  } catch (const Error&) {
    pass_.reset();
    env_.counters.release();
    miss(visit, env_.rows.explain(current_failure()));
    time_only(submission, visit);
    return;
  }
  watch_.emplace(env_.watchdog, KernelNames(visit.key.shape.kernel).templated, kLongestKernel);
  current_ = std::move(visit);
  env_.idle.keep_others_out();
}

void LiveMode::after_work(Gate::Lock& lock, Submission& submission, bool succeeded) {
  if (!succeeded && submission.has_collective()) collective_.spoil(if_passes_are_missing());
  std::optional<Visit> visit = std::exchange(current_, std::nullopt);
  if (!visit) return;
  if (!succeeded) env_.sink.emit(record::Withdrawn{visit->row()});
  if (visit->is_hang_check) {
    if (succeeded) end_hang_check(lock, submission, std::move(*visit));
    return;
  }
  if (succeeded) pass_->add(visit->key, visit->entry);
  last_launch_ = Clock::now();
  if (releases_after_each_ || !succeeded) release_counters();
  watch_.reset();
}

void LiveMode::finish_pass() {
  const std::unique_ptr<LivePass> pass = std::move(pass_);
  try {
    if (pass) pass->finish();
  } catch (const Error&) {
    pass->miss(env_.rows.explain(current_failure()));
  }
}

void LiveMode::release_counters() {
  finish_pass();
  if (!collective_.is_on()) env_.counters.release();
}

void LiveMode::before_stream_capture(Gate::Lock& lock) {
  collective_.end_before_work(lock);
  release_counters();
}

void LiveMode::before_boundary(Gate::Lock& lock, const Boundary& boundary) {
  if (boundary.submits_work) collective_.end_before_work(lock);
  // The call could be what the suspect waits for, and it leaves nothing in the trace.
  if (suspect_ && !env_.idle.settle(lock, nullptr, 0ms)) suspect_.reset();
  finish_pass();
}

void LiveMode::after_wait_or_download(Gate::Lock& lock) {
  collective_.try_end(lock, 0ms);
  finish_pass();
  if (suspect_ && env_.idle.settle(lock, nullptr, 0ms)) judge_suspect();
  if (env_.rows.awaits_timings()) env_.rows.harvest(false);
}

void LiveMode::make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) {
  if (has_ample_room(device, bytes)) return;
  if (!env_.idle.settle(lock, &device)) return;
  release_counters();
  device.release_scratch();
}

void LiveMode::forget(Device& device) {
  if (suspect_ && suspect_->device == &device) suspect_.reset();
  collective_.forget(device);
  release_counters();
}

void LiveMode::region_began(Gate::Lock& /*lock*/, const std::string& /*name*/) {
  if (!goes_by_step()) return;
  in_round_ = true;
  ledger_.begin_round();
}

void LiveMode::region_ended(Gate::Lock& lock) {
  collective_.try_end(lock, env_.idle.fair_limit());
  finish_pass();
  if (goes_by_step() && std::exchange(in_round_, false)) ++round_;
}

void LiveMode::on_timer(Gate::Lock& lock) {
  if (env_.idle.capturing()) return;
  collective_.try_end(lock, 0ms);
  env_.rows.harvest(false);
  const bool lingers = env_.counters.holds_turn() && Clock::now() - last_launch_ > kCountersLinger;
  if (lingers && env_.idle.settle(lock, nullptr, 0ms)) release_counters();
}

bool LiveMode::flush(Gate::Lock& lock, Flush /*kind*/) {
  collective_.try_end(lock, env_.idle.fair_limit());
  const bool at_rest = static_cast<bool>(env_.idle.settle(lock, nullptr));
  if (at_rest) judge_suspect();
  release_counters();
  env_.rows.harvest(at_rest);
  return true;
}

void LiveMode::stand_down() noexcept {
  watch_.reset();
  pass_.reset();
  // A pass over a collective does not change how the program runs, so it is left to the destructor.
  if (!collective_.is_on()) env_.counters.release();
}

}  // namespace warpscope
