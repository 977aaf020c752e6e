#pragma once

#include <deque>
#include <span>

#include "model/records.h"

namespace warpscope {

// Shares out a device's timed counter samples among the work that ran during each. A sample's counts go to what
// overlapped it, in proportion to the overlap, so idle time takes none.
class SampleCutter {
 public:
  struct Sample {
    std::uint64_t start_ns = 0;
    std::uint64_t end_ns = 0;
    std::vector<double> values;
  };

  explicit SampleCutter(std::span<const MetricInfo> metrics);

  // Samples come in order of time. Work without a row still takes its share.
  void add_sample(Sample sample);
  void add_work(const Timing& timing, std::optional<LaunchId> row);

  // Returns a Values or Missed record for each row that ended before `until_ns`.
  std::vector<Record> cut(std::uint64_t until_ns);

 private:
  enum class Sharing : std::uint8_t {
    kCount,
    kLoad,  // A kernel gets its mean, and is taken to have caused all that a sample saw.
    kClock  // It runs with or without work.
  };
  struct Work {
    Timing timing;
    std::optional<LaunchId> row;
  };
  struct Interval {
    Sample sample;
    std::uint64_t busy_ns = 0;  // Summed over all work, so it can pass the sample's length.
  };

  std::deque<Interval>::iterator first_after(std::uint64_t time_ns);
  Record values_of(const Work& work, LaunchId row);

  std::vector<Sharing> sharing_;  // By metric.
  std::deque<Interval> intervals_;
  std::vector<Work> unweighed_;
  std::vector<Work> weighed_;
};

}  // namespace warpscope
