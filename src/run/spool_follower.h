#pragma once

#include <set>

#include "run/assembler.h"
#include "run/early_disassembly.h"
#include "run/host_lines.h"
#include "run/observer.h"
#include "spool/run_folder.h"
#include "spool/spool.h"

namespace warpscope::run {

// Follows the spools of a run folder, and tells the observer what is happening.
class SpoolFollower {
 public:
  SpoolFollower(const spool::RunFolder& folder, Plan plan, Observer& observer)
      : folder_(folder),
        plan_(std::move(plan)),
        observer_(observer),
        disassembly_(folder.path()),
        host_lines_(folder.path()) {}

  void poll();
  // All processes of the run have ended.
  void end_run();
  // One profile for each set of values of the output names' variables, with all that has come since the last call.
  std::map<Variables, Profile> take();

  [[nodiscard]] bool any_running() const;
  // The processes that still run, by the IDs that this process can signal them with.
  [[nodiscard]] std::vector<pid_t> running() const;
  [[nodiscard]] bool has_flushed(std::uint32_t collection) const;
  // Whether each process that uses a GPU is done with this many launches.
  [[nodiscard]] bool has_settled(std::uint64_t launches) const;
  // Under `advise`: whether the processes that have found a step have all made it final.
  [[nodiscard]] bool has_answer();
  [[nodiscard]] std::uint32_t passes() const;
  [[nodiscard]] bool marked_region() const;
  [[nodiscard]] bool failed() const { return failed_; }
  [[nodiscard]] std::string why_nothing() const;

 private:
  struct Source {
    spool::FrameReader reader;
    Assembler assembler;
    std::int64_t pid = 0;  // As the process itself knows it, and only for messages. 0 once it has ended.
    bool broken = false;
  };

  void read(Source& source, bool is_writer_gone);
  void on_record(Source& source, Record record);
  void disconnect(Source& source);
  void show_progress();
  void show_recent_work();
  void warn_if_long(const Progress& progress);

  const spool::RunFolder& folder_;
  Plan plan_;
  Observer& observer_;
  EarlyDisassembly disassembly_;
  HostLines host_lines_;
  Clock::time_point next_refresh_;

  std::map<std::filesystem::path, Source> sources_;
  std::vector<Source*> in_order_;  // As they first connected.
  std::set<std::string> told_;
  std::optional<Clock::time_point> first_answer_;
  bool failed_ = false;
  bool has_warned_of_length_ = false;
  std::uint64_t finished_ = 0;
  std::optional<record::Progress> progress_;
  std::optional<Clock::time_point> first_pass_;
};

// The message for a switchboard's `write_errno`.
std::string spool_failure(const std::filesystem::path& folder, int error);

}  // namespace warpscope::run
