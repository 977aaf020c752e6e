#pragma once

#include <unordered_set>

#include "engine/core/work.h"
#include "model/records.h"

namespace warpscope {

// Finds the call sites of one collection's launches, and spools each site once. Needs the gate's lock.
class LaunchSites {
 public:
  explicit LaunchSites(RecordSink& sink) : sink_(sink) {}

  // These two must be called on the thread that makes the call.
  CallSiteId of_call(const NvtxStack& nvtx);
  CallSiteId of_launch(const KernelWork& kernel, const NvtxStack& nvtx);
  void spool(CallSiteId id);
  // Tells the launcher which binary the kernel comes from, once.
  void spool_binary(const KernelFunction& function);
  [[nodiscard]] bool has_spooled_any() const { return !spooled_.empty(); }

 private:
  RecordSink& sink_;
  std::unordered_set<CallSiteId> spooled_;
  std::unordered_set<std::uint64_t> functions_spooled_;
};

}  // namespace warpscope
