#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/core/work.h"
#include "model/plan.h"

namespace warpscope {

// A launch's form is its kernel's code, its grid and block, and the shapes of its operator or else its call site. Its
// kind is its form and its integer arguments.
std::uint64_t form_of(const KernelFunction& function, const LaunchShape& shape, CallSiteId site);

// Chooses the launches to measure so that each kind has one. The cost then grows with the variety of a program, and
// not with its length. Each kernel has an allowance of kinds, for programs whose shapes never repeat. Not thread-safe.
class KindSampler {
 public:
  struct Choice {
    bool is_measured = false;
    std::uint64_t form = 0;
  };

  explicit KindSampler(const KindSampling& sampling) : first_launches_left_(sampling.first_launches) {}

  // Call once for each selected launch, in order.
  Choice choose(const KernelWork& kernel, const LaunchSite& site);
  // The trace has given a launch's time. If it fits no measured launch of the form, then something that the arguments
  // do not show has changed the work, and more launches are measured.
  void note_time(const Choice& choice, std::uint64_t duration_ns);
  // A launch that was chosen got no counters, for a cause that may pass.
  void note_miss(const Choice& choice);

 private:
  struct Form {
    std::vector<std::uint64_t> measured_times_ns;
    std::uint64_t awaited_times = 0;  // Of launches that were chosen.
    std::uint64_t wanted = 0;         // How many of its next launches to measure.
    std::optional<std::uint64_t> launches_since_misfit;
    int retries = 0;
  };
  // What a kernel has used of its allowance.
  struct Used {
    std::size_t forms = 0;
    std::size_t arguments = 0;
  };
  struct Allowance {
    std::size_t at_first_sight = 0;
    std::size_t in_all = 0;  // The rest are for those that come a second time.
  };

  bool is_allowed(std::uint64_t key, std::size_t& used, const Allowance& allowance);
  void retry(Form& form, std::uint64_t launches);

  std::uint64_t first_launches_left_;
  int retries_ = 0;
  std::unordered_map<std::uint64_t, Form> forms_;  // Those with a measured launch.
  std::unordered_set<std::uint64_t> measured_kinds_;
  std::unordered_set<std::uint64_t> seen_once_;
  std::unordered_map<std::uint64_t, Used> kernels_;
};

}  // namespace warpscope
