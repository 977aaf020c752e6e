#pragma once

#include "analysis/analyzer.h"
#include "analysis/changes/change.h"
#include "analysis/changes/step_time.h"

namespace warpscope {

// What the rules about a step may look at. It points into the analyzer's profile.
class StepEvidence {
 public:
  // A kernel of the step.
  struct Kernel {
    std::size_t call = 0;
    const Launch* launch = nullptr;
    const CallSite* site = nullptr;
    std::string_view name;  // Mangled.
    double time_ns = 0;
    bool is_users_own = false;
  };

  StepEvidence(const Analyzer& whole, StepTime step_time);

  // The launch of each kind is analysed once.
  [[nodiscard]] const Analysis& analysis_of(const Kernel& kernel) const;
  [[nodiscard]] const Gpu& gpu() const { return profile.gpus[step.gpu]; }

  [[nodiscard]] Change change_at(CallSiteId site, std::string rule, ChangeFacts facts) const;
  // Taking work from the GPU shortens the step only as far as the host can keep up. Only a timed step shows that.
  [[nodiscard]] double saving_on_gpu(double time_ns) const {
    return std::clamp(time_ns, 0.0, step.steps_timed > 0 ? time.wall_ns - time.host_ns : time.wall_ns);
  }

  const Analyzer& analyzer;
  const Profile& profile;
  const StepTime time;
  const Step& step;
  std::vector<Kernel> kernels;  // In the host's order.

 private:
  mutable std::map<std::tuple<std::uint32_t, CallSiteId, std::uint64_t>, Analysis>
      analyses_;  // By kernel, site, and a hash of its values.
};

// Adds a change to one of the same rule and line, if there is one. Returns the one that holds it.
Change& add_up(std::vector<Change>& changes, Change change);

// The groups of rules.
std::vector<Change> matmul_changes(const StepEvidence& evidence);
std::vector<Change> fusion_changes(const StepEvidence& evidence);
std::vector<Change> host_changes(const StepEvidence& evidence);

}  // namespace warpscope
