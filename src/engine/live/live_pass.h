#pragma once

#include "engine/core/mode_environment.h"
#include "engine/live/pass_ledger.h"

namespace warpscope {

// One pass of the profiler around the program's own work: a run of launches, or one range.
//
// Launches share counter data, because starting and stopping a pass costs as much as measuring forty. If a later round
// lacks some of a run, empty kernels take their ranges in a new copy of the data, and they keep the old copy.
class LivePass {
 public:
  // Starts the next pass of `first`. The process must be at rest, and must have its turn.
  LivePass(const ModeEnvironment& env, PassLedger& ledger, Device& device, RangeStyle style,
           const PassLedger::Entry& first, std::uint32_t most_launches);
  LivePass(const LivePass&) = delete;
  LivePass& operator=(const LivePass&) = delete;
  ~LivePass();

  [[nodiscard]] bool can_add(const Device& device, const PassLedger::Entry& entry) const;
  // After the driver has accepted the launch.
  void add(const PassLedger::Key& key, const PassLedger::Entry& entry);
  // Stops the pass, updates the ledger, and spools every value that is complete.
  void finish(Precision precision = Precision::kFirm);
  // Gives its launches the reason that `finish` failed.
  void miss(const Reason& reason) const;

 private:
  void pad_to(std::uint32_t range);

  const ModeEnvironment& env_;
  PassLedger& ledger_;
  Device& device_;
  const DeviceMetrics& metrics_;
  PassLedger::Entry first_;
  std::size_t group_ = 0;
  std::size_t pass_in_group_ = 0;
  std::uint32_t capacity_;
  std::uint32_t next_range_ = 0;
  RangeProfiler* profiler_ = nullptr;  // Null once finished.
  std::vector<std::pair<PassLedger::Key, PassLedger::Entry>> members_;
};

// Takes the turn with the counters for a pass of the entry. If another process keeps it, this returns false, gives the
// row its reason, and asks the launcher for a further run.
bool take_turn_for(const ModeEnvironment& env, const Device& device, const PassLedger::Entry& entry, Duration limit);
// For a pass that holds no peer up for long.
Duration usual_wait_for_turn(const ModeEnvironment& env);

// Whether an allocation will succeed whatever memory the passes hold. With no size, the program is asking what is free.
bool has_ample_room(Device& device, std::optional<std::uint64_t> bytes);

}  // namespace warpscope
