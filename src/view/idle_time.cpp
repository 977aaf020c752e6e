#include "view/idle_time.h"

#include <fmt/format.h>

#include "model/frameworks/pytorch.h"
#include "view/quantity.h"

namespace warpscope::view {
namespace {

struct ActivityWords {
  std::string_view cause;
  std::string_view while_idle;  // It follows "while".
  std::string_view remedy;      // Empty where a framework's adapter has it.
};

const ActivityWords& words_of_activity(HostActivity activity) {
  static constexpr std::array<ActivityWords, kHostActivities - 1> kWords = {{
      {"the host's own work", "the host works"},
      {"garbage collection", "Python collects garbage",
       "If this line calls gc.collect(), call it less often. Otherwise call gc.collect() and gc.freeze() once before "
       "the loop, so that later collections skip all that exists by then. Any of that which becomes part of an "
       "unreachable cycle is never freed."},
      {"compiling", "the host compiles again"},
      {"waiting for a DataLoader", "the host waits for a DataLoader"},
      {"saving a checkpoint", "the host saves a checkpoint"},
      {"allocating or freeing memory", "the driver allocates or frees memory"},
      {"waiting for a file", "the host waits for a file",
       "Read ahead or write behind on another thread, or keep the file on a faster disk."},
      {"waiting for another thread", "the host waits for another thread",
       "That thread holds a lock or Python's GIL, or has yet to fill a queue. Let it work further ahead, or move its "
       "work to other processes."},
      {"sleeping", "the host sleeps", "Remove the sleep, or launch the GPU's next work before it."},
      {"waiting for another process", "the host waits for another process or the network",
       "Do that on another thread, or launch the GPU's next work first. If a server is waiting for requests here, it "
       "is only short of load."},
  }};
  return kWords.at(static_cast<std::size_t>(std::max(activity, HostActivity::kOwnWork)) - 1);
}

std::string_view remedy_for_host_work(const HostBound& facts, const Framework* framework) {
  if (!facts.remedy.empty()) return facts.remedy;
  if (facts.is_in_cudnn) return kCudnnPlanRemedy;
  if (facts.activity == HostActivity::kAllocator) return remedy_in(framework, &Remedies::keep_allocations);
  if (facts.activity == HostActivity::kCheckpoint) return remedy_in(framework, &Remedies::save_checkpoints);
  const std::string_view general = words_of_activity(facts.activity).remedy;
  return general.empty() ? remedy_in(framework, &Remedies::move_host_work) : general;
}

// A stall that comes more often than this is spoken of as one of each step.
constexpr double kFewestStepsApart = 1.5;

std::string say_steps(double steps) { return fmt::format("{:.0f} steps", steps); }

}  // namespace

std::string_view cause_of(const Profile& profile, IdleCause cause, CallSiteId site) {
  constexpr std::array<std::string_view, kIdleCauses> kWords = {"", "after a wait for the GPU",
                                                                "launching is slower than the GPU",
                                                                "between queued kernels", "cause not recorded"};
  return cause == IdleCause::kHostWork ? words_of_activity(profile.call_sites[site].activity).cause
                                       : kWords.at(static_cast<std::size_t>(cause));
}

std::string cause_and_line_of(const Profile& profile, IdleCause cause, CallSiteId site) {
  const CallSite& place = profile.call_sites[site];
  const std::string line = place.users_line();
  const char* relation = cause == IdleCause::kHostWork && !place.has_sampled_line() ? ", before " : ", at ";
  return std::string(cause_of(profile, cause, site)) + (line.empty() ? "" : relation + line);
}

std::string say_gaps(const IdleTime& idle) {
  return idle.once_in_steps >= kFewestStepsApart ? "1 in " + say_steps(idle.once_in_steps)
                                                 : say_count(static_cast<double>(idle.gaps));
}

// As shares, since traced gaps include what the collector cost each launch, and a survey's idle time does not.
std::vector<std::string> shares_of_idle_time(const Profile& profile, std::span<const Gap> gaps) {
  constexpr std::size_t kMostCauses = 3;
  const std::vector<IdleTime> causes = add_up_by_cause_and_line(profile, gaps);
  std::vector<std::string> lines;
  if (causes.empty() || causes.front().cause == IdleCause::kUnknown) return lines;
  double all_ns = 0;
  for (const IdleTime& idle : causes) all_ns += idle.time_ns;
  for (const IdleTime& idle : std::span(causes).first(std::min(kMostCauses, causes.size())))
    lines.push_back(fmt::format("{} of the idle time: {}", say_percent(idle.time_ns / all_ns),
                                cause_and_line_of(profile, idle.cause, idle.site)));
  return lines;
}

std::string say_rare_stalls(const StepTime& time) {
  if (time.rare.idle.empty()) return "";
  return fmt::format("A typical step takes {1}. The rest is lost in stalls, over the {0} steps that were watched.",
                     say_count(static_cast<double>(time.step->steps_watched)), say_time(time.typical_ns()));
}

std::string say_single_stall(const Profile& profile, const StepTime& time) {
  if (!time.rare.single) return "";
  return fmt::format(
      "One of the {} steps that were watched stalled for {}: {}. It is not counted. A longer 'warpscope survey' shows "
      "how often it comes.",
      say_count(static_cast<double>(time.step->steps_watched)), say_time(time.rare.single->length_ns),
      cause_and_line_of(profile, IdleCause::kHostWork, time.rare.single->site));
}

std::string explain(const HostBound& facts, const Change& change) {
  const bool is_rare = facts.once_in_steps >= kFewestStepsApart;
  const std::string_view doing = facts.is_in_cudnn ? "the host is inside cuDNN, which builds a plan for each new shape"
                                                   : words_of_activity(facts.activity).while_idle;
  const std::string cause =
      facts.changing_constants.empty()
          ? ""
          : fmt::format(" The launches here differ in {}.", fmt::join(facts.changing_constants, " and "));
  return fmt::format("{} GPU idles for {} while {}{}.{} {}",
                     is_rare ? fmt::format("Once in {}, the", say_steps(facts.once_in_steps)) : "The",
                     say_time(is_rare ? change.rare_stalls_ns * facts.once_in_steps : change.costs_ns), doing,
                     facts.was_sampled ? "" : " before this line", cause,
                     remedy_for_host_work(facts, change.framework));
}

}  // namespace warpscope::view
