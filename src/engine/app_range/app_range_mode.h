#pragma once

#include "engine/core/collection_mode.h"
#include "engine/live/live_pass.h"

namespace warpscope {

// --replay-mode app-range: one pass over each marked range in each run of the program. The first run has no pass. It
// times the ranges, and shows the launcher whether any process marks one.
//
// Stopping a pass waits for the GPU, so it is put off until the process is at rest. That holds for `stand_down` too,
// which leaves the pass to the destructor: a pass over a range does not change how the program runs.
class AppRangeMode final : public CollectionMode {
 public:
  // The ledger's files begin with `ledger_stem`.
  AppRangeMode(const ModeEnvironment& env, const std::filesystem::path& ledger_stem);

  bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) override { return false; }
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) override;
  void before_context_ends(Gate::Lock& lock, const Device& device) override;
  void forget(Device& device) override;
  void region_began(Gate::Lock& lock, const std::string& name) override;
  void region_ended(Gate::Lock& lock) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;

 private:
  struct Range {
    PassLedger::Key key;
    PassLedger::Entry entry;
    const Device* device = nullptr;  // Null once its context has been destroyed.
    std::optional<Timing> extent;
    bool has_ended = false;  // In the program. Its work may still be running.
  };

  void begin_range(Gate::Lock& lock, Submission& submission, const std::string& name);
  void begin_pass(Device& device, const Range& range, const IdleWaiter::Outcome& rest);
  void end_range(Gate::Lock& lock, std::optional<Duration> limit = std::nullopt);
  void report_range(bool at_rest);
  void finish_pass();
  void disqualify(Range& range, const Reason& reason);

  ModeEnvironment env_;
  PassLedger ledger_;
  std::optional<std::string> unstarted_;  // The name of a range that has had no launch yet.
  std::optional<Range> range_;
  std::unique_ptr<LivePass> pass_;
};

}  // namespace warpscope
