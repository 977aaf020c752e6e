#include "analysis/timeline/gaps.h"

#include <algorithm>

namespace warpscope {
namespace {

// Finds out what the host was doing while the GPU had nothing to do.
class GapClassifier {
 public:
  GapClassifier(const Profile& profile, const Step& step) : step_(step), stretches_(host_stretches_of(profile, step)) {}

  // The work of the call at `ender` ended the gap.
  void add_gap(std::uint64_t start_ns, std::uint64_t end_ns, std::size_t ender) {
    const StepCall& call = step_.calls[ender];
    if (call.host_end_ns + kLaunchLatencyNs < start_ns) {
      gaps_.push_back(
          {call.host_end_ns == 0 ? IdleCause::kUnknown : IdleCause::kQueued, call.site, start_ns, end_ns - start_ns});
      return;
    }
    const StepCall* wait = wait_before(ender);
    const Gap rest = wait != nullptr ? Gap{IdleCause::kWait, wait->site} : Gap{IdleCause::kLaunching, call.site};
    std::vector<Gap> parts;
    std::uint64_t until_ns = start_ns;
    const auto extend = [&](std::optional<Gap> part, std::uint64_t to_ns) {
      to_ns = std::clamp(to_ns, until_ns, end_ns);
      if (part && to_ns > until_ns) parts.push_back({part->cause, part->site, until_ns, to_ns - until_ns});
      until_ns = to_ns;
    };

    std::size_t first = ender;
    while (first > 0 && step_.calls[first - 1].host_end_ns > start_ns) --first;
    for (std::size_t index = first; index <= ender; ++index) {
      if (const HostStretch& stretch = stretches_[index]; stretch.is_own_work) {
        extend(rest, stretch.start_ns);
        extend(Gap{IdleCause::kHostWork, stretch.site != 0 ? stretch.site : call.site}, stretch.end_ns);
      }
      if (step_.calls[index].kind == StepCall::Kind::kOutside) {
        extend(rest, step_.calls[index].host_start_ns);
        extend(std::nullopt, step_.calls[index].host_end_ns);
      }
    }
    extend(rest, end_ns);
    add_parts(parts, start_ns, end_ns);
  }

  std::vector<Gap> take() { return std::move(gaps_); }

 private:
  // After a wait the queue is empty, and it takes the host a few calls to get ahead of the GPU again. Of several waits
  // in a row, the longest is the one that emptied the queue.
  [[nodiscard]] const StepCall* wait_before(std::size_t ender) const {
    constexpr std::size_t kCallsAfterWait = 3;
    const std::size_t count = step_.calls.size();
    const auto time_in = [](const StepCall& call) { return call.host_end_ns - call.host_start_ns; };
    const StepCall* longest = nullptr;
    for (std::size_t back = 1; back < (step_.repeats ? count : ender + 1); ++back) {
      const StepCall& call = step_.calls[(ender + count - back) % count];
      if (holds_host(call)) {
        if (longest == nullptr || time_in(call) > time_in(*longest)) longest = &call;
      } else if (call.end_ns > 0 && (longest != nullptr || back >= kCallsAfterWait)) {
        break;
      }
    }
    return longest;
  }

  // The few microseconds of the call that ends a long stretch of the host's work are no cause of their own.
  void add_parts(const std::vector<Gap>& parts, std::uint64_t start_ns, std::uint64_t end_ns) {
    constexpr double kNearlyAll = 0.9;
    std::uint64_t total_ns = 0;
    for (const Gap& part : parts) total_ns += part.length_ns;
    const auto longest = std::ranges::max_element(parts, {}, &Gap::length_ns);
    if (total_ns == end_ns - start_ns && ratio(longest->length_ns, total_ns) >= kNearlyAll) {
      gaps_.push_back({longest->cause, longest->site, start_ns, total_ns});
    } else {
      gaps_.insert(gaps_.end(), parts.begin(), parts.end());
    }
  }

  const Step& step_;
  std::vector<HostStretch> stretches_;
  std::vector<Gap> gaps_;
};

}  // namespace

std::vector<Gap> gaps_of(const Profile& profile, const Step& step) {
  const std::vector<std::size_t> work = work_in_gpu_order(step);
  if (work.empty()) return {};
  GapClassifier classifier(profile, step);
  std::uint64_t busy_until_ns = step.calls[work.front()].start_ns;
  if (step.repeats) {
    // The step before is taken to have ended as this one does.
    const std::uint64_t last_end_ns = std::ranges::max(step.calls, {}, &StepCall::end_ns).end_ns;
    busy_until_ns = std::min(busy_until_ns, last_end_ns - std::min(last_end_ns, period_on_clock_ns(step)));
  }
  for (const std::size_t index : work) {
    const StepCall& call = step.calls[index];
    if (call.start_ns > busy_until_ns) classifier.add_gap(busy_until_ns, call.start_ns, index);
    busy_until_ns = std::max(busy_until_ns, call.end_ns);
  }
  return classifier.take();
}

std::optional<SurveyGaps> gaps_in_survey(const Profile& profile, std::uint32_t gpu) {
  const std::optional<GpuUsage>& usage = profile.gpus[gpu].usage;
  if (!usage || !holds_all_work(profile, gpu)) return std::nullopt;
  const Step timeline = timeline_of_survey(profile, gpu);
  const std::vector<std::size_t> work = work_in_gpu_order(timeline);
  SurveyGaps gaps{gaps_of(profile, timeline), std::vector<Gap>(usage->longest_gaps.size(), {IdleCause::kUnknown})};
  for (std::size_t index = 0; index < usage->longest_gaps.size() && !work.empty(); ++index) {
    const GpuUsage::Gap& listed = usage->longest_gaps[index];
    const std::uint64_t start_ns = timeline.calls[work.front()].start_ns + listed.start_ns;
    const auto ender =
        std::ranges::upper_bound(work, start_ns, {}, [&](std::size_t at) { return timeline.calls[at].start_ns; });
    if (ender == work.end()) continue;
    const auto first = std::ranges::lower_bound(gaps.all, start_ns, {}, &Gap::start_ns);
    const auto end = std::ranges::lower_bound(gaps.all, timeline.calls[*ender].start_ns, {}, &Gap::start_ns);
    const auto longest = std::ranges::max_element(first, end, {}, &Gap::length_ns);
    if (longest == end) continue;
    // Only for these gaps does the report tell how long the collector itself held up the call that ended them.
    longest->length_ns = std::min(longest->length_ns, listed.length_ns);
    gaps.longest[index] = *longest;
  }
  return gaps;
}

std::vector<IdleTime> add_up_by_cause_and_line(const Profile& profile, std::span<const Gap> gaps) {
  std::vector<IdleTime> totals;
  std::map<std::pair<IdleCause, CallSite::HostWorkKey>, std::size_t> places;
  std::vector<std::uint64_t> longest_ns;
  for (const Gap& gap : gaps) {
    const auto [place, is_new] =
        places.try_emplace({gap.cause, profile.call_sites[gap.site].host_work_key()}, totals.size());
    if (is_new) {
      totals.push_back({gap.cause, gap.site});
      longest_ns.push_back(0);
    }
    if (gap.length_ns > longest_ns[place->second]) {
      longest_ns[place->second] = gap.length_ns;
      totals[place->second].site = gap.site;
    }
    totals[place->second].time_ns += static_cast<double>(gap.length_ns);
    ++totals[place->second].gaps;
  }
  std::ranges::stable_sort(totals, std::greater{}, &IdleTime::time_ns);
  return totals;
}

}  // namespace warpscope
