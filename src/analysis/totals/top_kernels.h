#pragma once

#include "model/profile.h"

namespace warpscope {

// For --top with no survey to rank from. Leaves each process one launch of each kind of the kernels with the most time,
// and gives it the count and the time of all those of its kind.
void reduce_to_top(Profile& profile, std::uint64_t most);

// The launches that --top takes from a survey to measure, one of each kind, and how many each stands for.
class TopKernels {
 public:
  TopKernels(const Profile& survey, std::uint64_t most);

  [[nodiscard]] bool empty() const { return kinds_.empty(); }
  void narrow(LaunchFilters& filters) const;
  // Gives each measured launch the count and the time of all those of its kind.
  void weigh(Profile& profile) const;

 private:
  struct Weight {
    std::uint64_t launches = 0;
    std::uint64_t total_ns = 0;
    std::uint64_t deviation_ns = 0;
  };

  // By the place of the launch to measure among those of its kernel and grid.
  std::map<KernelOnGrid, std::map<std::uint64_t, Weight>> kinds_;
  std::uint64_t whole_ns_ = 0;  // Of each process.
};

}  // namespace warpscope
