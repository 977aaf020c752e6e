#pragma once

#include <csignal>

#include "base/process.h"
#include "cli/intake.h"

namespace warpscope::cli {

// When to collect, and when to stop the program.
struct Schedule {
  std::optional<Duration> delay;
  std::optional<Duration> duration;
  int toggle_signal = 0;
  bool kill = false;
};
// Throws UsageError.
Schedule schedule_of(const Arguments& arguments);

std::filesystem::path collector_library();

// Runs the program under the collector, as often as the mode needs.
class Supervisor {
 public:
  // Called with the results of each capture. It may take them apart, and work in the folder.
  using Delivery = std::function<void(std::map<Variables, Profile>&, const std::filesystem::path& scratch)>;

  Supervisor(Plan plan, Child::Setup program, const Schedule& schedule, Console& console, bool lists_launches);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  // Returns the exit status: the program's if it failed, 1 if collection did, and otherwise 0.
  int run(const Delivery& deliver);

 private:
  Ending run_once(const Delivery& deliver);
  void wait_for_signal(Child& child);
  void follow_schedule(const Delivery& deliver);
  void switch_capture();
  bool deliver_results(const Delivery& deliver);
  void send_to_all(Child& child, int signal);
  [[nodiscard]] bool is_capturing() const { return folder_.switchboard().capture % 2 == 1; }

  Plan plan_;
  Child::Setup program_;
  Schedule schedule_;
  Console& console_;
  TemporaryFolder temporary_;
  spool::RunFolder folder_;
  FileDescriptor presence_;
  Intake intake_;
  sigset_t awaited_{};
  sigset_t mask_before_{};

  std::optional<Clock::time_point> next_switch_;
  bool switch_wanted_ = false;
  bool capture_pending_ = false;  // It has ended, and its results are still on the way.
  int captures_delivered_ = 0;
  std::optional<Clock::time_point> interrupted_at_;
};

}  // namespace warpscope::cli
