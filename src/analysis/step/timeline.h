#pragma once

#include "model/profile.h"

namespace warpscope {

// How one GPU spent the time from its first piece of work to its last.
struct TimelineSummary {
  struct Gap {
    std::uint64_t start_ns = 0;  // From the first piece of work.
    std::uint64_t length_ns = 0;
    std::string after;
    std::string before;
  };

  std::uint64_t span_ns = 0;
  std::uint64_t idle_ns = 0;
  std::uint64_t kernel_ns = 0;
  std::uint64_t copy_ns = 0;
  std::uint64_t overlap_ns = 0;  // Copies that ran under kernels.
  std::vector<Gap> longest_gaps;
};

std::optional<TimelineSummary> timeline_of(const Profile& profile, std::uint32_t gpu);

std::string_view name_of(EventKind kind);
// A row that stands for many launches has no place of its own in time.
inline bool is_on_timeline(const Launch& launch) { return launch.timing && !launch.total_ns; }
// The earliest time of anything in the report.
std::uint64_t origin_ns(const Profile& profile);

}  // namespace warpscope
