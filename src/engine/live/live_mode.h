#pragma once

#include "engine/core/collection_mode.h"
#include "engine/live/collective_pass.h"

namespace warpscope {

// --replay-mode application and step: one pass over the program's own launches in each round, which is a run of the
// program or one of its steps. Nothing is replayed.
//
// The profiler holds the launching thread until the kernel ends, which would hang one that waits for later work. So
// a launch is first checked for hangs in a round of its own, held in the same way but with a time limit. Collectives
// have passes of their own kind.
class LiveMode final : public CollectionMode {
 public:
  // The ledger's files begin with `ledger_stem`.
  LiveMode(const ModeEnvironment& env, const std::filesystem::path& ledger_stem);

  bool passes_over(const Device& /*device*/, const KernelFunction& /*function*/) override { return false; }
  void before_work(Gate::Lock& lock, Submission& submission) override;
  void after_work(Gate::Lock& lock, Submission& submission, bool succeeded) override;
  void after_wait_or_download(Gate::Lock& lock) override;
  [[nodiscard]] bool minds_boundaries() override { return true; }
  void before_boundary(Gate::Lock& lock, const Boundary& boundary) override;
  void before_stream_capture(Gate::Lock& lock) override;
  void make_room(Gate::Lock& lock, Device& device, std::optional<std::uint64_t> bytes) override;
  void forget(Device& device) override;
  void region_began(Gate::Lock& lock, const std::string& name) override;
  void region_ended(Gate::Lock& lock) override;
  void on_timer(Gate::Lock& lock) override;
  bool flush(Gate::Lock& lock, Flush kind) override;
  void stand_down() noexcept override;

 private:
  // One round's meeting with a selected launch.
  struct Visit {
    PassLedger::Key key;
    PassLedger::Entry entry;
    bool is_hang_check = false;

    [[nodiscard]] LaunchId row() const { return entry.row.value_or(0); }
  };
  // A launch that outlasted its hang check. It is only slow, not waiting, if nothing else ran beside it.
  struct Suspect {
    Visit visit;
    Device* device = nullptr;
    Operation operation;
    std::vector<Timing> others;
  };

  [[nodiscard]] bool goes_by_step() const { return env_.plan.mode == Mode::kStep; }
  [[nodiscard]] Reason if_passes_are_missing() const;
  std::optional<Visit> look_up(const KernelWork& kernel, const LaunchSite& site);
  std::uint32_t passes_needed(const Device& device);
  void visit_graph(Submission& submission);
  void time_only(Submission& submission, Visit& visit);
  void visit_collective(Gate::Lock& lock, Submission& submission, Visit visit);
  void begin_hang_check(Gate::Lock& lock, Submission& submission, Visit visit);
  void end_hang_check(Gate::Lock& lock, Submission& submission, Visit visit);
  void judge_suspect();
  void begin_measuring(Gate::Lock& lock, Submission& submission, Visit visit);
  void miss(const Visit& visit, const Reason& reason);
  void exclude(Visit visit, const Reason& reason);
  void finish_pass();
  void release_counters();

  ModeEnvironment env_;
  PassLedger ledger_;
  CollectivePass collective_;
  bool in_round_;
  std::uint64_t round_;
  std::optional<Visit> current_;  // The call under way, during which other threads are kept out.
  std::optional<Suspect> suspect_;
  std::unique_ptr<LivePass> pass_;
  std::optional<Watchdog::Watch> watch_;
  bool releases_after_each_ = false;
  Clock::time_point last_launch_;
};

}  // namespace warpscope
