#pragma once

#include "model/profile.h"

namespace warpscope {

// The launches that --top measures, and how many each stands for.
class TopKernels {
 public:
  TopKernels(const Profile& survey, std::uint64_t most);

  [[nodiscard]] bool empty() const { return weights_.empty(); }
  void narrow(LaunchFilters& filters) const;
  // Gives each measured launch the count and the time of all those of its kernel and shape.
  void weigh(Profile& profile) const;

 private:
  struct Weight {
    std::uint64_t launches = 0;
    std::uint64_t total_ns = 0;
  };

  std::map<KernelShape, Weight> weights_;
  std::uint64_t unlisted_ns_ = 0;
};

}  // namespace warpscope
