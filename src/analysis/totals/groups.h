#pragma once

#include "analysis/analyzer.h"

namespace warpscope {

enum class GroupBy : std::uint8_t {
  kKind,    // See kinds.h.
  kKernel,  // Its name and its code.
  kProcessKernelAndShape,
  // The rest go by the innermost entry of a launch's path: see call_tree.h.
  kNvtx,
  kLine,
  kFunction,
  kModule,
  kOperator
};

// Launches taken together. It points into the profile.
struct Group {
  std::string name;
  std::vector<const Launch*> launches;
  // The middle one of the shape that takes the most time, with counters if any has them.
  const Launch* typical = nullptr;
  std::uint64_t count = 0;
  std::uint64_t total_ns = 0;
  std::uint64_t samples = 0;  // Under `sample`, where there are no times.
  double share = 0;
};

// The largest share first.
std::vector<Group> group_launches(const Profile& profile, GroupBy by);

struct Times {
  double mean_ns = 0;
  double deviation_ns = 0;
  std::uint64_t count = 0;
};

// Of those that have a time.
Times times_in_program(const std::vector<const Launch*>& launches);

// The innermost NVTX range, without the numbers that PyTorch adds to an operator's name.
std::string nvtx_label(const LaunchSite& site);

struct Total {
  double value = 0;
  bool estimated = false;
};
// A count is summed over the group, and anything else is averaged by time.
std::optional<Total> total_of(const Profile& profile, const Group& group, const std::string& metric);

std::optional<Total> total_of(const Profile& profile, const Group& group, Metric metric);

// What a survey samples.
constexpr Metric kSurveyMetrics[] = {Metric::kDramReadBytes, Metric::kDramWriteBytes, Metric::kDramThroughput,
                                     Metric::kTensorActivity};

struct RowStatistics {
  std::string title;
  std::string label;
  std::string unit;
  double least = 0;
  double most = 0;
  double sum = 0;
  std::uint64_t count = 0;
};
// Each row of the details page, over the group's launches.
std::vector<RowStatistics> statistics_of(const Analyzer& analyzer, const Group& group);

}  // namespace warpscope
