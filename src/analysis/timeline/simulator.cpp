#include "analysis/timeline/simulator.h"

#include <algorithm>
#include <cmath>

#include "model/frameworks/framework.h"

namespace warpscope {
namespace {

constexpr double kLongAgo = -HUGE_VAL;

// The latest of the first so many times of a list that is filled in any order: a Fenwick tree.
class LatestOfFirst {
 public:
  explicit LatestOfFirst(std::size_t size) : tree_(size + 1, kLongAgo) {}

  void set(std::size_t place, double time_ns) {
    for (++place; place < tree_.size(); place += place & -place) tree_[place] = std::max(tree_[place], time_ns);
  }

  [[nodiscard]] double among(std::size_t count) const {
    double latest_ns = kLongAgo;
    for (; count > 0; count &= count - 1) latest_ns = std::max(latest_ns, tree_[count]);
    return latest_ns;
  }

 private:
  std::vector<double> tree_;
};

double median_or(std::vector<double> values, double otherwise) {
  if (values.empty()) return otherwise;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace

bool only_edits_gpu_work(const Edits& edits) { return std::ranges::all_of(edits, &CallEdit::is_of_gpu_work); }

StepSimulator::StepSimulator(const Profile& profile, const Step& step, double stalled_ns)
    : repeats_(step.repeats), was_timed_(step.steps_timed > 0) {
  read_calls(profile, step);
  undisturbed_ = traced_;
  if (was_timed_) take_off_cost_of_tracing(step, std::max(0.0, static_cast<double>(step.timed_host_ns) - stalled_ns));
  simulated_ns_ = run(undisturbed_);
  if (simulated_ns_ > 0) scale_ = (static_cast<double>(step.wall_ns) - stalled_ns) / simulated_ns_;
}

// The trace shows either a call's latency or its turnover, whichever held its work up. The other is the usual one.
void StepSimulator::read_calls(const Profile& profile, const Step& step) {
  // A call that takes this many times as long as most, while the GPU has work, has waited for room in the queue.
  constexpr double kSlowestTimesUsual = 5;
  constexpr auto kLatencyNs = static_cast<double>(kLaunchLatencyNs);
  // A double cannot hold a time of day to the nanosecond.
  const auto at = [&](std::uint64_t time_ns) {
    return static_cast<double>(static_cast<std::int64_t>(time_ns - step.host_start_ns));
  };
  const auto period_ns = static_cast<double>(period_on_clock_ns(step));

  traced_.resize(step.calls.size());
  std::vector<std::size_t> by_end = work_in_gpu_order(step);
  std::ranges::stable_sort(by_end, {}, [&](std::size_t index) { return step.calls[index].end_ns; });
  std::vector<double> ends_ns;
  std::vector<double> in_calls_ns;
  for (const std::size_t index : by_end) {
    traced_[index].place_by_end = ends_ns.size();
    ends_ns.push_back(at(step.calls[index].end_ns));
    in_calls_ns.push_back(at(step.calls[index].host_end_ns) - at(step.calls[index].host_start_ns));
  }
  const double longest_call_ns = kSlowestTimesUsual * median_or(std::move(in_calls_ns), 0);
  const auto ended_by = [&](double time_ns) {
    const auto count = [&](double by_ns) {
      return static_cast<std::size_t>(std::ranges::upper_bound(ends_ns, by_ns) - ends_ns.begin());
    };
    return Ended{count(time_ns), repeats_ ? count(time_ns + period_ns) : 0};
  };
  LatestOfFirst traced_ends(by_end.size());
  const auto end_of = [&](const Ended& ended) {
    return std::max(traced_ends.among(ended.in_this_step),
                    ended.in_last_step > 0 ? ends_ns[ended.in_last_step - 1] - period_ns : kLongAgo);
  };

  const std::vector<HostStretch> stretches = host_stretches_of(profile, step);
  const bool waits_unseen = profile.framework_at({}) == &kJax;
  std::vector<bool> was_queued(step.calls.size());
  std::vector<double> turnovers_ns;
  double last_return_ns = 0;
  double busy_until_ns = kLongAgo;
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    const StepCall& traced = step.calls[index];
    Call& call = traced_[index];
    const double return_ns = at(traced.host_end_ns);
    const double entry_ns = std::min(std::max(last_return_ns, at(traced.host_start_ns)), return_ns);
    last_return_ns = std::max(last_return_ns, return_ns);
    (stretches[index].is_own_work ? call.own_work_ns : call.launch_ns) =
        static_cast<double>(stretches[index].length_ns());

    // The collector lets the GPU finish at the end of a marked region, whether the program does or not.
    const bool ends_region = traced.kind == StepCall::Kind::kOutside && busy_until_ns <= entry_ns;
    // Some frameworks wait for a result with no call to CUDA, and ask for its copy only once the GPU has finished.
    const bool ends_unseen_wait = waits_unseen && traced.kind == StepCall::Kind::kDownload &&
                                  busy_until_ns <= entry_ns && entry_ns - call.own_work_ns < busy_until_ns;
    if (ends_unseen_wait) call.own_work_ns = entry_ns - busy_until_ns;
    call.holds_host = holds_host(traced) || ends_region || ends_unseen_wait;
    call.has_work = traced.end_ns > 0;
    if (call.has_work) {
      call.depends_on = ended_by(at(traced.start_ns));
      const double ready_ns = end_of(call.depends_on);
      const double handed_over_ns = call.holds_host ? entry_ns : return_ns;
      was_queued[index] = handed_over_ns + kLatencyNs < ready_ns;
      call.latency_ns = was_queued[index] ? 0 : at(traced.start_ns) - handed_over_ns;
      call.turnover_ns = at(traced.start_ns) - ready_ns;
      call.work_ns = static_cast<double>(traced.duration_ns());
      if (was_queued[index]) turnovers_ns.push_back(call.turnover_ns);
      traced_ends.set(call.place_by_end, at(traced.end_ns));
      busy_until_ns = std::max(busy_until_ns, at(traced.end_ns));
    }
    if (call.holds_host) call.waits_for = ended_by(return_ns);
    if (traced.kind == StepCall::Kind::kOutside) continue;
    if (call.holds_host) {
      call.wake_ns = return_ns - (call.has_work ? at(traced.end_ns) : std::max(entry_ns, end_of(call.waits_for)));
    } else {
      call.launch_ns += was_queued[index] ? std::min(return_ns - entry_ns, longest_call_ns) : return_ns - entry_ns;
    }
  }

  // On Hopper, for a step in which no work was ever queued.
  constexpr double kUsualTurnoverNs = 1600;
  const double turnover_ns = median_or(std::move(turnovers_ns), kUsualTurnoverNs);
  for (std::size_t index = 0; index < traced_.size(); ++index) {
    if (!was_queued[index]) traced_[index].turnover_ns = std::min(traced_[index].turnover_ns, turnover_ns);
  }
}

// Tracing slows each launch and not the host's other work, so the launches give way first.
void StepSimulator::take_off_cost_of_tracing(const Step& step, double timed_host_ns) {
  constexpr double kMostOfALaunch = 0.75;
  double launches_ns = 0;
  double others_ns = 0;
  for (std::size_t index = 0; index < traced_.size(); ++index) {
    launches_ns += traced_[index].launch_ns;
    others_ns += traced_[index].own_work_ns;
    // The timed steps count a synchronous copy as the host's time, since it is no call to wait.
    const StepCall& call = step.calls[index];
    if (call.end_ns > 0 && holds_host(call)) others_ns += static_cast<double>(call.host_end_ns - call.host_start_ns);
  }
  const double excess_ns = std::max(0.0, launches_ns + others_ns - timed_host_ns);
  const double from_launches_ns = std::min(excess_ns, kMostOfALaunch * launches_ns);
  for (Call& call : undisturbed_) {
    call.launch_ns *= 1 - from_launches_ns / std::max(launches_ns, 1.0);
    call.own_work_ns *= std::max(0.0, 1 - (excess_ns - from_launches_ns) / std::max(others_ns, 1.0));
  }
}

double StepSimulator::run(const Calls& calls) const {
  // The first step starts on an idle GPU, and by the third the host is as far ahead as it needs to be.
  constexpr int kStepsToSettle = 4;
  LatestOfFirst last_step(calls.size());
  double host_ns = 0;
  double first_start_ns = HUGE_VAL;
  double end_ns = 0;
  double period_ns = 0;
  for (int round = 0; round < (repeats_ ? kStepsToSettle : 1); ++round) {
    LatestOfFirst this_step(calls.size());
    const auto end_of = [&](const Ended& ended) {
      return std::max(this_step.among(ended.in_this_step), last_step.among(ended.in_last_step));
    };
    const double host_before_ns = host_ns;
    const double end_before_ns = end_ns;
    for (const Call& call : calls) {
      const double entry_ns = host_ns + call.own_work_ns;
      host_ns = entry_ns + call.launch_ns;
      double work_end_ns = kLongAgo;
      if (call.has_work) {
        const double start_ns =
            std::max({entry_ns, host_ns + call.latency_ns, end_of(call.depends_on) + call.turnover_ns});
        work_end_ns = start_ns + call.work_ns;
        this_step.set(call.place_by_end, work_end_ns);
        first_start_ns = std::min(first_start_ns, start_ns);
        end_ns = std::max(end_ns, work_end_ns);
      }
      if (call.holds_host)
        host_ns =
            std::max(host_ns, (call.has_work ? work_end_ns : std::max(host_ns, end_of(call.waits_for))) + call.wake_ns);
    }
    period_ns = std::max(host_ns - host_before_ns, end_ns - end_before_ns);
    last_step = std::move(this_step);
  }
  return repeats_ ? period_ns : std::max(0.0, end_ns - first_start_ns);
}

void StepSimulator::apply(const Edits& edits, Calls& calls) {
  for (const CallEdit& edit : edits) {
    Call& call = calls.at(edit.call);
    switch (edit.action) {
      case CallEdit::Action::kShortenWork:
        call.work_ns *= edit.share_kept;
        break;
      case CallEdit::Action::kRemoveWork:
        call.has_work = false;
        break;
      case CallEdit::Action::kRemoveLaunch:
        call.launch_ns = call.latency_ns = 0;
        break;
      case CallEdit::Action::kRemoveWait:
        call.holds_host = false;
        break;
      case CallEdit::Action::kRemoveHostWork:
        call.own_work_ns = 0;
        break;
    }
  }
}

StepSimulator::Calls StepSimulator::with_free_host(Calls calls) {
  for (Call& call : calls) call.own_work_ns = call.launch_ns = call.latency_ns = call.wake_ns = 0;
  return calls;
}

double StepSimulator::saving_ns(const Edits& edits) const {
  // In a step that was never timed, the host also loaded code and was slowed by the trace. It would hide a saving on
  // the GPU that a normal run shows.
  const bool ignores_host = !was_timed_ && only_edits_gpu_work(edits);
  Calls calls = ignores_host ? with_free_host(undisturbed_) : undisturbed_;
  const double before_ns = ignores_host ? run(calls) : simulated_ns_;
  apply(edits, calls);
  return std::max(0.0, before_ns - run(calls)) * (ignores_host ? 1 : scale_);
}

double StepSimulator::time_with_free_host_ns(const Edits& edits) const {
  Calls calls = with_free_host(undisturbed_);
  const double unedited_ns = run(calls);
  apply(edits, calls);
  // The GPU's clock may have been another in the timed steps. That is known to be why they differ from the traced one
  // only if the GPU is what holds the step up.
  constexpr double kNearlyAll = 0.95;
  const double scale = unedited_ns >= kNearlyAll * simulated_ns_
                           ? scale_
                           : std::min(1.0, scale_ * simulated_ns_ / std::max(unedited_ns, 1.0));
  return run(calls) * scale;
}

double StepSimulator::launching_ns() const {
  double total_ns = 0;
  for (const Call& call : undisturbed_) total_ns += call.launch_ns;
  return total_ns;
}

double StepSimulator::host_ns() const {
  double total_ns = launching_ns();
  for (const Call& call : undisturbed_) total_ns += call.own_work_ns;
  return std::min(total_ns, simulated_ns_ * scale_);
}

}  // namespace warpscope
