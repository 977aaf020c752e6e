#pragma once

#include <csignal>

#include "base/descendants.h"
#include "base/process.h"
#include "run/schedule.h"
#include "run/signal_watch.h"
#include "run/spool_follower.h"

namespace warpscope::run {

// Runs the program under the collector, as often as the mode needs.
class Supervisor {
 public:
  // Called with the results of each collection. It may take them apart, and work in the folder.
  using Delivery = std::function<void(std::map<Variables, Profile>&, const std::filesystem::path& scratch)>;

  Supervisor(Plan plan, Child::Setup program, const Schedule& schedule, const std::filesystem::path& collector,
             Observer& observer);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // Returns the exit status: the program's if it failed, 1 if collection did, and otherwise 0.
  int run(const Delivery& deliver);

 private:
  Ending run_once(const Delivery& deliver);
  bool watch_until_exit(Child& child, const Delivery& deliver);
  void collect_from_survivors(Child& child);
  void wait_one_tick(Child& child);
  void interrupt(Child& child, const SignalWatch::Signal& signal, bool may_kill);
  [[nodiscard]] bool has_all_that_was_asked_for() const;
  void follow_schedule(const Delivery& deliver);
  void switch_collection();
  bool deliver_results(const Delivery& deliver);
  void send_to_all(Child& child, int signal);
  void end_program(Child& child, int signal);
  [[nodiscard]] bool is_collecting() const { return folder_.switchboard().collection % 2 == 1; }

  Plan plan_;
  Child::Setup program_;
  Schedule schedule_;
  Observer& observer_;
  std::optional<SignalWatch> signals_;  // Outlives the folder, so that no signal can leave that behind.
  TemporaryFolder temporary_;
  spool::RunFolder folder_;
  FileDescriptor presence_;
  SpoolFollower follower_;
  Descendants descendants_;  // Only of a program that we end.

  std::optional<Clock::time_point> next_switch_;
  bool switch_wanted_ = false;
  bool collection_pending_ = false;  // It has ended, and its results are still on the way.
  int collections_delivered_ = 0;
  std::optional<Clock::time_point> interrupted_at_;  // The last time.
  int last_interrupt_ = 0;
};

}  // namespace warpscope::run
