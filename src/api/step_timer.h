#pragma once

#include "api/trials.h"
#include "trials/probe_log.h"
#include "trials/sandbox.h"
#include "trials/search.h"

namespace warpscope::api {

// Runs versions of a program in the sandbox, within one budget, just long enough to time their step.
//
// A PyTorch program is timed by the probe, with no collector in it. Any other is timed by `advise`.
class StepTimer {
 public:
  using Job = trials::Sandbox::Job;

  StepTimer(const Installation& installation, const TryOptions& options, Observer& observer,
            std::function<bool()> should_stop);

  // Records the plain program, chooses how to time it, and times it once. Throws Error if there is no way.
  trials::Run start(const std::vector<std::string>& command);
  // `label` names the version in status lines.
  trials::Run time(const std::string& label, const Job& job, bool compiles);

  // These two are from `start`.
  [[nodiscard]] const std::optional<Profile>& recording() const { return recording_; }
  [[nodiscard]] const ProgramFacts& facts() const { return facts_; }

 private:
  std::optional<Profile> record(Job job, Duration limit, trials::Run& run);
  trials::Run run_once(Job job, Duration limit);
  bool run_job(const Job& job, Duration limit, trials::Run& run, const std::function<bool()>& is_done);
  void take_step_of(const Profile& profile, trials::Run& run) const;
  [[nodiscard]] Duration time_left() const { return deadline_ - Clock::now(); }

  Installation installation_;
  Observer& observer_;
  std::function<bool()> should_stop_;
  Clock::time_point deadline_;
  trials::Sandbox sandbox_;
  std::filesystem::path logs_;
  std::string python_path_;

  std::optional<Profile> recording_;
  ProgramFacts facts_;
  bool times_by_advise_ = false;
  std::string unit_;
  Duration plain_run_{};  // How long the first timed run took.
  Duration last_run_{};
  bool has_program_failed_ = false;  // In the last run.
  bool is_stopped_ = false;
};

}  // namespace warpscope::api
