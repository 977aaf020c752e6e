#pragma once

#include <unordered_set>

#include "engine/core/work.h"
#include "model/records.h"
#include "sites/site_cycle.h"

namespace warpscope {

// Finds the call sites of one capture's launches, and spools each site once. Needs the gate's lock.
class LaunchSites {
 public:
  explicit LaunchSites(RecordSink& sink) : sink_(sink) {}

  // These two must be called on the thread that makes the call.
  CallSiteId of_call(const NvtxStack& nvtx);
  CallSiteId of_launch(const KernelWork& kernel, const NvtxStack& nvtx);
  void spool(CallSiteId id);
  [[nodiscard]] bool has_spooled_any() const { return !spooled_.empty(); }

  // PyTorch's operators cost its host more than all the rest of a survey. With this, they are turned off while the
  // program repeats its launches, each of which then gets the site that it had in the last round.
  void spare_operators() { cycle_.emplace(); }
  [[nodiscard]] bool needs_operators() const { return !cycle_ || !cycle_->is_found(); }
  // Some launches have got no row, so the sequence of the rest says too little.
  void note_gap();

 private:
  CallSiteId in_cycle(const KernelFunction& function, const NvtxStack& nvtx, SiteCycle& cycle);

  RecordSink& sink_;
  std::unordered_set<CallSiteId> spooled_;
  std::optional<SiteCycle> cycle_;
  // It outlasts a cycle that a gap ended, so that the next launch with a row turns them on again.
  bool has_turned_operators_off_ = false;
};

}  // namespace warpscope
