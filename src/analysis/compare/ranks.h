#pragma once

#include "model/profile.h"

namespace warpscope {

// The processes of a job, compared. A time is one process's total for a kernel.
struct RankComparison {
  struct Kernel {
    std::string name;
    bool collective = false;
    std::size_t ranks = 0;  // How many run it.
    std::uint64_t least_ns = 0;
    std::uint64_t median_ns = 0;
    std::uint64_t most_ns = 0;
    std::uint32_t straggler = 0;  // The slowest process, or in a collective the one that waited least.
  };
  struct Straggler {
    std::uint32_t process = 0;
    double lag_ns = 0;    // Against the median rank.
    double usual_ns = 0;  // The median rank's time in the same kernels.
    // The kernel that lags most. None if its kernels are no slower, and it only arrives last at collectives.
    std::optional<std::string> slowest_kernel;
  };

  std::vector<Kernel> kernels;  // Compute first, each kind by its longest time.
  std::optional<Straggler> straggler;
};

RankComparison compare_ranks(const Profile& profile);

}  // namespace warpscope
