#include "model/usage_meter.h"

#include <algorithm>
#include <span>

namespace warpscope {

void UsageMeter::Cover::add(const Work& work) {
  if (work.end_ns <= until_ns) return;
  total_ns += work.end_ns - std::max(work.start_ns, until_ns);
  until_ns = work.end_ns;
}

void UsageMeter::add(EventKind kind, std::uint64_t start_ns, std::uint64_t end_ns, const std::string& kernel,
                     bool is_selected, Delay delay) {
  const std::string& name = *(kernel.empty() ? names_.emplace(name_of(kind)) : names_.insert(kernel)).first;
  waiting_.push_back({start_ns, end_ns, &name, kind, is_selected, delay});
  if (waiting_.size() < 2 * kMostWaiting) return;
  std::ranges::stable_sort(waiting_, {}, &Work::start_ns);
  for (const Work& work : std::span(waiting_).first(kMostWaiting)) count(work, counted_);
  waiting_.erase(waiting_.begin(), waiting_.begin() + kMostWaiting);
}

void UsageMeter::count_gap_before(const Work& work, Tally& running) const {
  constexpr std::size_t kGapsKept = 5;
  const std::uint64_t start_ns = running.all.until_ns;
  std::uint64_t length_ns = work.start_ns - start_ns;
  for (const auto& [paused_ns, resumed_ns] : pauses_) {
    if (paused_ns >= work.start_ns || resumed_ns <= start_ns) continue;
    length_ns -= std::min(length_ns, std::min(resumed_ns, work.start_ns) - std::max(paused_ns, start_ns));
  }
  // If the call was not yet on its way when the GPU fell idle, the work would have begun that much sooner without us.
  constexpr std::uint64_t kWayToGpuNs = 10'000;
  if (work.delay.ended_ns + kWayToGpuNs > start_ns) length_ns -= std::min(length_ns, work.delay.length_ns);
  running.idle_ns += length_ns;

  std::vector<GpuUsage::Gap>& gaps = running.gaps;
  if (length_ns == 0 || (gaps.size() == kGapsKept && length_ns <= gaps.back().length_ns)) return;
  gaps.push_back({start_ns - running.first_ns.value_or(0), length_ns, *running.last_to_end, *work.name});
  std::ranges::stable_sort(gaps, std::greater{}, &GpuUsage::Gap::length_ns);
  gaps.resize(std::min(kGapsKept, gaps.size()));
}

void UsageMeter::count(const Work& work, Tallies& into) const {
  Tally& running = into.running;
  if (!running.first_ns && !work.is_selected) return;
  if (work.is_selected) {
    into.at_last_selected.reset();
  } else if (!into.at_last_selected) {
    into.at_last_selected = running;
  }

  if (!running.first_ns) {
    running.first_ns = work.start_ns;
  } else if (work.start_ns > running.all.until_ns) {
    count_gap_before(work, running);
  }
  if (work.end_ns >= running.all.until_ns) running.last_to_end = work.name;
  running.all.add(work);
  if (work.kind == EventKind::kFill) return;
  (work.kind == EventKind::kKernel ? running.kernels : running.copies).add(work);
  running.kernels_and_copies.add(work);
}

std::optional<GpuUsage> UsageMeter::total() {
  std::ranges::stable_sort(waiting_, {}, &Work::start_ns);
  Tallies all = counted_;
  for (const Work& work : waiting_) count(work, all);
  const Tally& tally = all.at_last_selected ? *all.at_last_selected : all.running;
  if (!tally.first_ns) return std::nullopt;
  return GpuUsage{.span_ns = tally.all.total_ns + tally.idle_ns,
                  .idle_ns = tally.idle_ns,
                  .kernel_ns = tally.kernels.total_ns,
                  .copy_ns = tally.copies.total_ns,
                  .overlap_ns = tally.kernels.total_ns + tally.copies.total_ns - tally.kernels_and_copies.total_ns,
                  .longest_gaps = tally.gaps,
                  .misses_work = misses_work_};
}

}  // namespace warpscope
