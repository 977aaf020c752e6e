#pragma once

#include "engine/live/live_pass.h"

namespace warpscope {

// Passes over collectives, for `application` and `step`. Needs the gate's lock.
//
// NCCL hands a collective's transfers to its network thread only after the launch call has returned. A pass over single
// kernels holds that call until the kernel ends, so it would never end. A collective is therefore measured as a range
// of its own, which holds no thread. The range lasts until the program's next work or synchronisation, so its values
// are estimates.
class CollectivePass {
 public:
  CollectivePass(const ModeEnvironment& env, PassLedger& ledger) : env_(env), ledger_(ledger) {}

  // Call it for every collective, selected or not, before anything waits.
  void count(const Device& device);
  // Starts the launch's next pass if it can. The process must be at rest, and hold no counters.
  bool begin(Device& device, const PassLedger::Key& key, const PassLedger::Entry& entry);
  // Until it has ended, the counters must not be released, since that would wait for the GPU with no limit.
  [[nodiscard]] bool is_on() const { return pass_ != nullptr; }

  // Ends the pass if the process comes to rest.
  void try_end(Gate::Lock& lock, Duration limit);
  // Other work is about to be submitted. If the pass cannot end first, it would count that too, and is spoiled.
  void end_before_work(Gate::Lock& lock);
  void spoil(const Reason& reason);
  void forget(const Device& device);

 private:
  ModeEnvironment env_;
  PassLedger& ledger_;
  std::uint64_t collectives_ = 0;
  Reason given_up_;  // After one long wait in vain, no collective is measured.

  std::unique_ptr<LivePass> pass_;
  const Device* device_ = nullptr;
  bool is_spoiled_ = false;
};

}  // namespace warpscope
