#include "api/attachment.h"

#include <fmt/format.h>

#include <thread>

#include "attach/agent_link.h"
#include "attach/targets.h"
#include "nvidia/machine.h"

namespace warpscope::api {
namespace {

void check_attaching(std::int64_t pid, const RunOptions& options) {
  if (!can_start_late(options.mode)) {
    throw UsageError(
        "--pid goes only with advise, survey, top and memory. Replay and PC sampling need the memory and the code that "
        "a "
        "process has loaded since its start");
  }
  if (!options.command.empty())
    throw UsageError(fmt::format("--pid takes the place of a program, but '{}' follows it. Leave one of them out",
                                 options.command[0]));
  const Schedule& schedule = options.schedule;
  if (schedule.kill || schedule.delay || schedule.toggle_signal != 0 || !options.process_names.empty())
    throw UsageError(
        "--pid records at once and leaves the process running, so it takes no --kill, --delay, --toggle-signal or "
        "--target-processes-filter");
  if (pid <= 0 || pid > INT32_MAX) throw UsageError("--pid: give the ID of a process, as ps or nvidia-smi shows it");
}

Duration default_duration(const Plan& plan) {
  if (plan.is_live) return std::chrono::years(1);
  return std::chrono::seconds(plan.mode == Mode::kAdvise ? 30 : 3);  // `advise` ends as soon as it has its answer.
}

// The process has its own environment, in which it may find none.
std::string our_cupti() {
  try {
    return absolute(nvidia::cupti_installation().path);
  } catch (const Error&) {
    return "";
  }
}

}  // namespace

Attachment::Attachment(std::int64_t pid, const RunOptions& options, Observer& observer) {
  check_attaching(pid, options);
  const std::vector<attach::OtherProcess> targets =
      attach::find_targets(static_cast<pid_t>(pid), !options.application_only);
  command_ = targets.front().command();
  const std::filesystem::path library = options.installation.agent();
  for (const attach::OtherProcess& target : targets) {
    try {
      agents_.emplace_back(target, library);
    } catch (const Error& error) {
      if (agents_.empty() && &target == &targets.back()) throw;
      observer.error(error.what());
      has_failed_ = true;
    }
  }
}

Attachment::~Attachment() = default;

void Attachment::become_their_user(Observer& observer) const {
  const attach::OtherProcess& first = agents_.front().process();
  if (attach::become_owner_of(first))
    observer.status(fmt::format("Going on as user {}, whose process {} is", first.status("Uid"), first.pid()));
}

bool Attachment::are_all_done() const { return std::ranges::all_of(agents_, &attach::AgentLink::is_done); }

int Attachment::record(Plan plan, const Schedule& schedule, Observer& observer,
                       const run::Supervisor::Delivery& deliver) {
  using namespace std::chrono_literals;
  const Duration duration = schedule.duration.value_or(default_duration(plan));
  constexpr Duration kTimeToLeave = 60s;
  plan.attachment_ns = duration.count();
  plan.launchers_cupti = our_cupti();
  std::optional<run::SignalWatch> signals;
  if (schedule.handles_signals) signals.emplace(0);
  const auto is_interrupted_within = [&](Duration time) {
    if (!signals) std::this_thread::sleep_for(time);
    return (signals && signals->wait(time)) || observer.interrupts();
  };

  const run::Caller attached{
      .tell_folder =
          [&](const std::filesystem::path& folder) {
            for (attach::AgentLink& agent : agents_) agent.ask_to_collect(folder);
          },
      .has_ended = [&](Duration time) { return is_interrupted_within(time) || are_all_done(); },
      .await_end =
          [&] {
            const Clock::time_point deadline = Clock::now() + kTimeToLeave;
            while (!are_all_done() && Clock::now() < deadline && !is_interrupted_within(5ms)) {
            }
            for (const attach::AgentLink& agent : agents_) {
              const std::string failure =
                  agent.is_done() ? agent.failure() : "it has not ended its recording, so the last part is missing";
              if (!failure.empty()) observer.error(fmt::format("process {}: {}", agent.process().pid(), failure));
              has_failed_ |= !failure.empty();
            }
          }};
  const int status = run::follow_caller(plan, attached, observer, deliver);
  return has_failed_ ? 1 : status;
}

}  // namespace warpscope::api
