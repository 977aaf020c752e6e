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
    std::string evidence;
  };

  std::vector<Kernel> kernels;  // Compute first, each kind by its longest time.
  std::optional<Straggler> straggler;
};

RankComparison compare_ranks(const Profile& profile);

// "rank 3 (node7)", or "process 3144 (node7)" if it has no rank.
std::string label_of(const ProcessInfo& process);

}  // namespace warpscope
