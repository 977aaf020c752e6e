#include "api/step_timer.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "analysis/compare/step_diff.h"
#include "api/collection.h"
#include "api/sections.h"
#include "base/error.h"
#include "report/report.h"

namespace warpscope::api {
namespace {
using namespace std::chrono_literals;

std::int64_t whole_seconds(Duration time) { return std::chrono::round<std::chrono::seconds>(time).count(); }

std::optional<StepAdvice> repeating_step_of(const Profile& profile) {
  std::optional<StepAdvice> advice = advise_on_step(Analyzer(profile, selection_of({}, profile.settings)));
  return advice && advice->time.step->repeats ? advice : std::nullopt;
}

}  // namespace

StepTimer::StepTimer(const Installation& installation, const TryOptions& options, Observer& observer,
                     std::function<bool()> should_stop)
    : installation_(installation),
      observer_(observer),
      should_stop_(std::move(should_stop)),
      deadline_(Clock::now() + options.budget),
      sandbox_(installation.sandbox(), options.allows_network),
      logs_(sandbox_.folder() / "logs"),
      python_path_(trials::install_probe(sandbox_.folder() / "probe")) {}

// Returns false if the program failed. Otherwise `run.failure` says what to blame if the run turns out to have no step.
bool StepTimer::run_job(const Job& job, Duration limit, trials::Run& run, const std::function<bool()>& is_done) {
  const Clock::time_point start = Clock::now();
  const std::optional<Ending> ending = sandbox_.run(job, [&] {
    is_stopped_ = is_stopped_ || should_stop_();
    return is_stopped_ || is_done() || Clock::now() > std::min(start + limit, deadline_);
  });
  last_run_ = Clock::now() - start;
  run.was_cut_short = !ending && (is_stopped_ || time_left() <= 0s);
  if (run.was_cut_short) {
    run.failure = is_stopped_ ? "it was interrupted" : "the budget ran out";
  } else if (!ending) {
    run.failure = fmt::format("no steady steps came within {} s", whole_seconds(limit));
  } else {
    run.failure = ending->status == 0 ? "it ended before enough steps had run"
                                      : fmt::format("it ended with status {}", ending->status);
  }
  has_program_failed_ = ending && ending->status != 0;
  return !has_program_failed_;
}

std::optional<Profile> StepTimer::record(Job job, Duration limit, trials::Run& run) {
  const std::filesystem::path report = sandbox_.folder() / "recording.wsrep";
  remove(report);
  const std::string name = boost::replace_all_copy(report.string(), "%", "%%");
  // Its own output would hide the program's last words.
  job.command.insert(job.command.begin(),
                     {installation_.command(), "advise", "--kill", "yes", "--log-file", "/dev/null", "-o", name, "--"});
  if (!run_job(job, limit, run, [] { return false; }) || !exists(report)) return std::nullopt;
  return report::read(report);
}

void StepTimer::take_step_of(const Profile& profile, trials::Run& run) const {
  const std::optional<StepAdvice> first = repeating_step_of(recording_.value());
  const std::optional<StepAdvice> step = repeating_step_of(profile);
  if (!first || !step) return;
  if (compare_steps(recording_.value(), *first, profile, *step).obstacle != StepDiff::Obstacle::kNone) {
    run.failure = "advise did not time the same loop in it";
    return;
  }
  run.unit = "loop";
  run.timing = {.step_ns = step->time.wall_ns};
}

trials::Run StepTimer::run_once(Job job, Duration limit) {
  remove_all(logs_);
  create_directory(logs_);
  job.variables = {{"PYTHONPATH", python_path_}, {trials::kProbeLogsVariable, logs_}};
  trials::ProbeFollower follower(logs_);
  trials::Run run;
  const Clock::time_point start = Clock::now();
  if (times_by_advise_) {
    if (const std::optional<Profile> profile = record(job, limit, run)) take_step_of(*profile, run);
  } else if (run_job(job, limit, run, [&] {
               return trials::timing_of(follower.poll().marks).value_or(trials::RunTiming{}).is_settled;
             })) {
    const trials::ProbeLog& log = follower.poll();
    const std::optional<trials::RunTiming> timing = trials::timing_of(log.marks);
    // A run that we cut short may not have left its warm-up.
    if (timing && (timing->is_settled || !run.was_cut_short)) {
      run.timing = timing;
      run.unit = log.unit;
      const trials::Mark& last = log.marks.back();
      const Duration elapsed = Duration(last.time_ns) - start.time_since_epoch();
      run.startup_ns =
          std::max(static_cast<double>(elapsed.count()) - static_cast<double>(last.steps) * timing->step_ns, 0.0);
    }
  }
  const trials::ProbeLog& log = follower.poll();
  run.values = log.values;
  run.is_finite = log.is_finite;
  run.memory_bytes = log.memory_bytes;
  if (unit_.empty()) facts_ = log.facts;
  return run;
}

trials::Run StepTimer::start(const std::vector<std::string>& command) {
  const Job plain{.command = command, .variables = {{"PYTHONPATH", python_path_}}};
  trials::Run run;
  // With no driver there is nothing to record, and PyTorch runs on the CPU.
  if (Observer silent; has_driver(silent)) {
    observer_.status("Recording the program");
    recording_ = record(plain, time_left() / 3, run);
    if (!recording_ && !is_stopped_)
      observer_.warning("advise has no recording to rank the changes by: " + run.failure);
  }
  const bool has_step = recording_ && repeating_step_of(*recording_);
  times_by_advise_ = has_step && recording_->framework_at({}) != &kPyTorch;
  if (!is_stopped_) {
    observer_.status("Timing the program as it is");
    run = run_once(plain, has_step ? 2 * last_run_ + 30s : time_left() / 2);
  }
  // The probe sees no step that is compiled or captured as a whole.
  if (!run.timing && !run.was_cut_short && has_step && !std::exchange(times_by_advise_, true))
    run = run_once(plain, time_left() / 2);
  if (!run.timing) {
    constexpr std::size_t kLastLines = 8;
    for (const std::string& line : sandbox_.last_output(run.was_cut_short ? 0 : kLastLines))
      observer_.error("> " + line);
    const char* remedy = has_program_failed_
                             ? "Check that it runs by itself. If it needs the network, add --network yes"
                             : "It must repeat a step on the GPU, or call a PyTorch model in a loop. If it is slow to "
                               "start, raise --budget";
    throw Error(fmt::format("the program's own step could not be timed, since {}. {}", run.failure, remedy));
  }
  unit_ = run.unit;
  plain_run_ = last_run_;
  return run;
}

trials::Run StepTimer::time(const std::string& label, const Job& job, bool compiles) {
  is_stopped_ = is_stopped_ || should_stop_();
  if (is_stopped_ || time_left() < plain_run_ / 2)
    return {.failure = is_stopped_ ? "it was interrupted" : "the budget ran out", .was_cut_short = true};
  observer_.status(fmt::format("Running {} ({} s of the budget are left)", label, whole_seconds(time_left())));
  // A version that hangs must leave time for the others.
  trials::Run run = run_once(job, 3 * plain_run_ + (compiles ? 3min : 10s));
  if (run.timing && run.unit != unit_) return {.failure = "its steps are of another kind"};
  if (!run.timing && !run.was_cut_short) {
    // The program's words may hold its secrets, so they are shown and not stored.
    for (const std::string& line : sandbox_.last_output(1)) observer_.status("Its last output: " + line);
  }
  return run;
}

}  // namespace warpscope::api
