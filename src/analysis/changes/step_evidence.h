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

  const Analyzer& analyzer;
  const Profile& profile;
  const StepTime time;
  const Step& step;
  const StepSimulator simulator;
  std::vector<Kernel> kernels;  // In the host's order.

 private:
  mutable std::map<std::tuple<std::uint32_t, CallSiteId, std::uint64_t>, Analysis>
      analyses_;  // By kernel, site, and a hash of its values.
};

// Whether pinning its memory is the remedy for a copy. A smaller one takes as long as any call.
inline bool is_large_pageable_copy(const StepCall& call) { return call.is_pageable && call.bytes >= kMiB / 4; }

// Adds a change to one of the same rule and line, if there is one. Returns the one that holds it.
Change& add_up(std::vector<Change>& changes, Change change);

// The groups of rules. Each change says what it does to the step's calls, and the simulator finds what that saves.
std::vector<Change> matmul_changes(const StepEvidence& evidence);
std::vector<Change> fusion_changes(const StepEvidence& evidence);
std::vector<Change> host_changes(const StepEvidence& evidence);
std::vector<Change> stall_changes(const StepEvidence& evidence);
std::vector<Change> wait_changes(const StepEvidence& evidence);
std::vector<Change> operator_changes(const StepEvidence& evidence);
std::vector<Change> optimizer_changes(const StepEvidence& evidence);
std::vector<Change> recomputation_changes(const StepEvidence& evidence);

}  // namespace warpscope
