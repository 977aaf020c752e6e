#include "engine/survey/sample_cutter.h"

#include <algorithm>

#include "model/metrics.h"

namespace warpscope {
namespace {

// About 10 MB, and 25 seconds at the interval of a long run.
constexpr std::size_t kMostSamples = 100'000;
constexpr std::uint64_t kSamplesForAFirmValue = 10;
constexpr double kLeastCoverage = 0.99;

std::uint64_t overlap_ns(const SampleCutter::Sample& sample, const Timing& timing) {
  return std::min(sample.end_ns, timing.end_ns) - std::max(sample.start_ns, timing.start_ns);
}

}  // namespace

SampleCutter::SampleCutter(std::span<const MetricInfo> metrics) {
  for (const MetricInfo& metric : metrics) {
    const bool is_clock = metric.name == names_of(Metric::kSmClock).front();
    sharing_.push_back(is_additive(metric.name) ? Sharing::kCount : is_clock ? Sharing::kClock : Sharing::kLoad);
  }
}

void SampleCutter::add_sample(Sample sample) {
  if (intervals_.size() == kMostSamples) intervals_.pop_front();
  intervals_.push_back({std::move(sample)});
}

void SampleCutter::add_work(const Timing& timing, std::optional<LaunchId> row) { unweighed_.push_back({timing, row}); }

std::deque<SampleCutter::Interval>::iterator SampleCutter::first_after(std::uint64_t time_ns) {
  return std::ranges::upper_bound(intervals_, time_ns, {}, [](const Interval& each) { return each.sample.end_ns; });
}

Record SampleCutter::values_of(const Work& work, LaunchId row) {
  const auto duration = static_cast<double>(std::max<std::uint64_t>(work.timing.duration_ns(), 1));
  record::Values result{row, std::vector<double>(sharing_.size()), 1};
  std::uint64_t covered_ns = 0;
  std::uint64_t all_work_ns = 0;
  std::uint64_t longest_sample_ns = 0;
  bool overlaps = false;
  for (auto at = first_after(work.timing.start_ns); at != intervals_.end() && at->sample.start_ns < work.timing.end_ns;
       ++at) {
    const std::uint64_t overlap = overlap_ns(at->sample, work.timing);
    const std::uint64_t length = at->sample.end_ns - at->sample.start_ns;
    const double share = static_cast<double>(overlap) / static_cast<double>(std::max<std::uint64_t>(at->busy_ns, 1));
    for (std::size_t metric = 0; metric < sharing_.size(); ++metric) {
      double weight = share;
      if (sharing_[metric] == Sharing::kLoad) weight = share * static_cast<double>(length) / duration;
      if (sharing_[metric] == Sharing::kClock) weight = static_cast<double>(overlap) / duration;
      result.values[metric] += at->sample.values[metric] * weight;
    }
    covered_ns += overlap;
    longest_sample_ns = std::max(longest_sample_ns, length);
    all_work_ns += at->busy_ns;
    overlaps = overlaps || at->busy_ns > length + length / 10;
  }
  if (static_cast<double>(covered_ns) < kLeastCoverage * duration) {
    return record::Missed{row, record::Data::kCounters, because(ReasonCode::kSamplesLost)};
  }
  if (overlaps || work.timing.duration_ns() < kSamplesForAFirmValue * longest_sample_ns) {
    result.precision = 2 * all_work_ns > 3 * covered_ns ? Precision::kRough : Precision::kEstimate;
  }
  return result;
}

std::vector<Record> SampleCutter::cut(std::uint64_t until_ns) {
  // Work is weighed once samples cover it, and cut once whatever shares a sample with it has been weighed too.
  std::uint64_t earliest_unweighed = until_ns;
  std::erase_if(unweighed_, [&](const Work& work) {
    if (work.timing.end_ns > until_ns) {
      earliest_unweighed = std::min(earliest_unweighed, work.timing.start_ns);
      return false;
    }
    for (auto at = first_after(work.timing.start_ns);
         at != intervals_.end() && at->sample.start_ns < work.timing.end_ns; ++at) {
      at->busy_ns += overlap_ns(at->sample, work.timing);
    }
    if (work.row) weighed_.push_back(work);
    return true;
  });

  std::vector<Record> records;
  std::erase_if(weighed_, [&](const Work& work) {
    const auto last = first_after(work.timing.end_ns);
    const std::uint64_t settled_at = last == intervals_.end() ? work.timing.end_ns : last->sample.end_ns;
    if (settled_at > earliest_unweighed) return false;
    records.push_back(values_of(work, work.row.value_or(0)));
    return true;
  });
  return records;
}

}  // namespace warpscope
