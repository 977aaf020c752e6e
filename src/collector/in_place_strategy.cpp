#include "collector/in_place_strategy.h"

#include <utility>

#include "model/names.h"

namespace warpscope::collector {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kLaunchesPerPass = 32;
constexpr const char* kInGraph =
    "it is part of a graph, which this mode cannot see into; --replay-mode kernel measures it";
constexpr const char* kMayWait =
    "it may wait for the host or for a later launch, which measuring it alone would hang; "
    "--replay-mode app-range measures such work";
constexpr const char* kUnmatchedRun =
    "it did not match between the runs of the program by name, shape and order, so passes are missing";
constexpr const char* kTooFewSteps =
    "it did not appear in enough steps for all passes; run more steps that are alike, or collect fewer metrics";

}  // namespace

InPlaceStrategy::InPlaceStrategy(Session& session, CounterDesk& desk)
    : session_(session),
      desk_(desk),
      ledger_(session.folder.path() / session.name),
      in_round_(session.plan.mode == Mode::kApplication),
      round_(session.plan.run) {
  // Rows that only the trace reveals are not in the ledger, so each run numbers its new rows far from the others'.
  session.journal.number_rows_from(LaunchId{session.plan.run} << 40U);
  session.journal.observe([this](const TraceRecord& record, std::optional<LaunchId> row) {
    if (suspect_ && row != suspect_->visit.entry.row) suspect_->others.push_back(record.timing);
  });
}

// Returns nothing for a launch that is not selected.
std::optional<InPlaceStrategy::Visit> InPlaceStrategy::look_up(const KernelWork& kernel, const LaunchSite& site) {
  const bool by_step = session_.plan.mode == Mode::kStep;
  if (!in_round_) {
    session_.journal.selector().turn_down(kernel.function->name, "--replay-mode step, being outside any step");
    return std::nullopt;
  }
  // Later steps go by the first one's choice, since -s and -c would otherwise count on.
  if (session_.journal.paused() || !by_step) {
    if (!session_.journal.selects(kernel, site)) return std::nullopt;
  }
  Visit visit{ledger_.next_key({kernel.function->name, kernel.shape.grid, kernel.shape.block})};
  if (const PassLedger::Entry* known = ledger_.find(visit.key)) {
    visit.entry = *known;
  } else {
    if (!by_step || session_.journal.selects(kernel, site)) {
      visit.entry.row =
          session_.journal.add_row(kernel.function->name, kernel.shape, site, by_step ? kTooFewSteps : kUnmatchedRun);
    }
    ledger_.put(visit.key, visit.entry);
  }
  return visit.entry.row ? std::optional(visit) : std::nullopt;
}

void InPlaceStrategy::exclude(Visit visit, const std::string& reason) {
  visit.entry.excluded = true;
  ledger_.put(visit.key, visit.entry);
  session_.sink.emit(record::Missed{visit.entry.row.value_or(0), record::Data::kCounters, reason});
}

void InPlaceStrategy::visit_graph(Submission& submission) {
  let_go();
  bool any_new = submission.rows_from_trace && in_round_ && round_ == 0 && !session_.journal.paused();
  for (Operation& operation : submission.operations) {
    auto visit = operation.kernel() != nullptr ? look_up(*operation.kernel(), submission.site) : std::nullopt;
    if (!visit || visit->entry.excluded) continue;
    operation.row = visit->entry.row;
    exclude(std::move(*visit), kInGraph);
    any_new = true;
  }
  if (any_new) session_.journal.follow(submission);
}

void InPlaceStrategy::time_only(Submission& submission, Visit visit) {
  finish_pass();
  if (std::exchange(visit.entry.timed, true)) return;
  ledger_.put(visit.key, visit.entry);
  submission.operations.front().row = visit.entry.row;
  session_.journal.follow(submission);
}

void InPlaceStrategy::before_work(Submission& submission) {
  if (!submission.has_kernel()) return;
  if (submission.is_graph() || submission.rows_from_trace) return visit_graph(submission);
  const KernelWork& kernel = *submission.operations.front().kernel();
  std::optional<Visit> visit = look_up(kernel, submission.site);
  if (!visit) return finish_pass();

  std::uint32_t passes = 0;
  try {
    if (session_.journal.unavailable().empty()) passes = desk_.metrics_of(real(*submission.device)).passes;
  } catch (const Error& error) {
    session_.journal.explain(error);
  }
  if (!session_.journal.unavailable().empty() && !visit->entry.excluded) {
    visit->entry.excluded = true;
    exclude(*visit, session_.journal.unavailable());
  }
  if (visit->entry.excluded || visit->entry.passes_done >= passes) return time_only(submission, std::move(*visit));

  // Steps are scarce, so one is spent on vetting only if a kernel could be waiting.
  const bool cannot_wait = session_.plan.mode == Mode::kStep && !session_.idle.may_wait() &&
                           session_.memory.reach(*submission.device, kernel) == 0;
  visit->entry.vetted || cannot_wait ? begin_measuring(submission, std::move(*visit))
                                     : begin_vetting(submission, std::move(*visit));
}

void InPlaceStrategy::begin_vetting(Submission& submission, Visit visit) {
  finish_pass();
  const IdleWaiter::Outcome rest = session_.idle.settle(submission.device, session_.idle.fair_limit());
  if (rest) judge_suspect();
  time_only(submission, visit);
  visit.entry.timed = true;
  if (!rest) return exclude(std::move(visit), rest.obstacle);
  visit.is_vetting = true;
  current_ = std::move(visit);
  session_.gate.reserve_for_next_call();
}

void InPlaceStrategy::end_vetting(Submission& submission, Visit visit) {
  const Operation& operation = submission.operations.front();
  const bool reaches_out = session_.memory.reach(*submission.device, *operation.kernel()) != 0;
  const IdleWaiter::Outcome rest =
      session_.idle.settle(submission.device, reaches_out ? session_.idle.patience() : session_.idle.fair_limit());
  visit.entry.vetted = true;
  if (rest) return ledger_.put(visit.key, visit.entry);
  exclude(visit, rest.timed_out ? kMayWait : rest.obstacle);
  if (rest.timed_out) suspect_ = Suspect{std::move(visit), submission.device, operation, {}};
}

// The process must be at rest.
void InPlaceStrategy::judge_suspect() {
  if (!suspect_) return;
  session_.journal.harvest(true);
  const Suspect suspect = std::move(*suspect_);
  suspect_.reset();
  const std::optional<Timing>& ran = *suspect.operation.timing;
  if (!ran || std::ranges::any_of(suspect.others, [&](const Timing& other) { return other.overlaps(*ran); })) return;
  // What waits for another process is what these modes are for, and NCCL's kernels also hold pointers to the host.
  session_.memory.trace_pointers(*suspect.device);
  const KernelWork& kernel = *suspect.operation.kernel();
  if (session_.memory.reach(*suspect.device, kernel) == Reach::kHost && !is_collective(kernel.function->name)) return;
  ledger_.put(suspect.visit.key, suspect.visit.entry);
  session_.sink.emit(record::Missed{suspect.visit.entry.row.value_or(0), record::Data::kCounters,
                                    session_.plan.mode == Mode::kStep ? kTooFewSteps : kUnmatchedRun});
}

void InPlaceStrategy::begin_measuring(Submission& submission, Visit visit) {
  nvidia::CudaDevice& device = real(*submission.device);
  const auto miss = [&](const std::string& reason) {
    session_.sink.emit(record::Missed{visit.entry.row.value_or(0), record::Data::kCounters, reason});
  };
  if (const auto rest = session_.idle.settle(&device, session_.idle.fair_limit()); !rest) {
    finish_pass();
    return miss(rest.obstacle);
  }
  judge_suspect();
  if (pass_ && !pass_->can_add(device, visit.entry)) finish_pass();
  try {
    if (!pass_) {
      // Holding the counters while the program runs on could keep a peer from the barrier that it then waits at.
      lets_go_after_each_ = desk_.is_shared(device);
      pass_ = std::make_unique<LivePass>(session_, desk_, ledger_, device, nvidia::RangeStyle::kEachKernel, visit.entry,
                                         lets_go_after_each_ ? 1 : kLaunchesPerPass);
    }
    if (session_.plan.evict_cache) device.evict_cache(false);
    device.wait(0, session_.idle.fair_limit());
  } catch (const Error& error) {
    pass_.reset();
    desk_.release();
    miss(session_.journal.explain(error));
    return time_only(submission, std::move(visit));
  }
  watch_.emplace(session_.workshop().watchdog, KernelNames(visit.key.shape.kernel).templated, 10min);
  current_ = std::move(visit);
  session_.gate.reserve_for_next_call();
}

void InPlaceStrategy::after_work(Submission& submission, bool succeeded) {
  std::optional<Visit> visit = std::exchange(current_, std::nullopt);
  if (!succeeded && visit) session_.sink.emit(record::Withdrawn{visit->entry.row.value_or(0)});
  if (visit && succeeded && visit->is_vetting) end_vetting(submission, std::move(*visit));
  if (!watch_ || !visit) return;
  if (succeeded) pass_->add(visit->key, visit->entry);
  last_launch_ = Clock::now();
  if (lets_go_after_each_ || !succeeded) let_go();
  watch_.reset();
}

void InPlaceStrategy::finish_pass() {
  const std::unique_ptr<LivePass> pass = std::move(pass_);
  try {
    if (pass) pass->finish();
  } catch (const Error& error) {
    pass->miss(session_.journal.explain(error));
  }
}

void InPlaceStrategy::let_go() {
  finish_pass();
  desk_.release();
}

void InPlaceStrategy::before_barrier(const Barrier& /*barrier*/) {
  // The call could be what the suspect waits for, and it leaves nothing in the trace.
  if (suspect_ && !session_.idle.settle(nullptr, 0ms)) suspect_.reset();
  finish_pass();
}

void InPlaceStrategy::after_synchronize() {
  finish_pass();
  if (suspect_ && session_.idle.settle(nullptr, 0ms)) judge_suspect();
  if (session_.journal.awaits_timings()) session_.journal.harvest(false);
}

void InPlaceStrategy::make_room(Device& device, std::optional<std::uint64_t> bytes) {
  if (bytes && device.spare_bytes(Tier::kDevice) > *bytes + kGiB) return;
  if (!session_.idle.settle(&device, session_.idle.fair_limit())) return;
  let_go();
  device.release_scratch();
}

void InPlaceStrategy::region_began(const std::string& /*name*/) {
  if (session_.plan.mode != Mode::kStep) return;
  in_round_ = true;
  ledger_.begin_round();
}

void InPlaceStrategy::region_ended() {
  finish_pass();
  if (session_.plan.mode != Mode::kStep || !std::exchange(in_round_, false)) return;
  ++round_;
}

void InPlaceStrategy::stand_down() noexcept {
  watch_.reset();
  pass_.reset();
  desk_.release();
}

void InPlaceStrategy::tidy() {
  if (session_.idle.capturing()) return;
  session_.journal.harvest(false);
  if (desk_.holds_turn() && Clock::now() - last_launch_ > 1s && session_.idle.settle(nullptr, 0ms)) let_go();
}

bool InPlaceStrategy::flush(bool /*process_ends*/) {
  const bool at_rest = static_cast<bool>(session_.idle.settle(nullptr, session_.idle.fair_limit()));
  if (at_rest) judge_suspect();
  let_go();
  session_.journal.harvest(at_rest);
  return true;
}

}  // namespace warpscope::collector
