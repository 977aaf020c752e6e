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
    enum class Cause : std::uint8_t {
      kSomeKernels,
      kAllKernels,
      kExtraKernels,  // Those that a typical rank does not run.
      kArrivesLast    // Its kernels take no longer, but it waits less in collectives.
    };
    struct Part {
      std::string kernel;
      double lag_ns = 0;
    };

    std::uint32_t process = 0;
    double lag_ns = 0;    // Against a typical rank.
    double usual_ns = 0;  // That rank's time.
    Cause cause = Cause::kSomeKernels;
    std::vector<Part> kernels;  // Those that lag most.
  };

  std::vector<Kernel> kernels;        // Compute first, each kind by its longest time.
  std::vector<Straggler> stragglers;  // The worst first.
};

RankComparison compare_ranks(const Profile& profile);

}  // namespace warpscope
