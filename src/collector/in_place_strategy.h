#pragma once

#include "collector/live_pass.h"

namespace warpscope::collector {

// --replay-mode application and step: one pass over the program's own launches in each round, which is a run of the
// program or one of its steps.
//
// The profiler holds the launching thread until the kernel ends, which would hang one that waits for later work. So
// a launch is first vetted in a round of its own, held in the same way but with a time limit.
class InPlaceStrategy final : public Strategy {
 public:
  InPlaceStrategy(Session& session, CounterDesk& desk);

  void before_work(Submission& submission) override;
  void after_work(Submission& submission, bool succeeded) override;
  void before_barrier(const Barrier& barrier) override;
  void before_capture() override { let_go(); }
  void after_synchronize() override;
  void make_room(Device& device, std::optional<std::uint64_t> bytes) override;
  void before_context_ends(Device& /*device*/) override { flush(true); }
  void region_began(const std::string& name) override;
  void region_ended() override;
  void stand_down() noexcept override;
  void tidy() override;
  bool flush(bool process_ends) override;

 private:
  struct Visit {
    PassLedger::Key key;
    PassLedger::Entry entry;
    bool is_vetting = false;
  };
  // A launch that outlasted its vetting. It is only slow, not waiting, if nothing else ran beside it.
  struct Suspect {
    Visit visit;
    Device* device = nullptr;
    Operation operation;
    std::vector<Timing> others;
  };

  std::optional<Visit> look_up(const KernelWork& kernel, const LaunchSite& site);
  void visit_graph(Submission& submission);
  void time_only(Submission& submission, Visit visit);
  void begin_vetting(Submission& submission, Visit visit);
  void end_vetting(Submission& submission, Visit visit);
  void begin_measuring(Submission& submission, Visit visit);
  void exclude(Visit visit, const std::string& reason);
  void judge_suspect();
  void finish_pass();
  void let_go();

  Session& session_;
  CounterDesk& desk_;
  PassLedger ledger_;
  bool in_round_;
  std::uint64_t round_;
  std::optional<Visit> current_;  // The call under way, for which the gate is reserved.
  std::optional<Suspect> suspect_;
  std::unique_ptr<LivePass> pass_;
  std::optional<Watchdog::Watch> watch_;
  bool lets_go_after_each_ = false;
  Clock::time_point last_launch_;
};

}  // namespace warpscope::collector
