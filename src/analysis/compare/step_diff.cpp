#include "analysis/compare/step_diff.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace warpscope {
namespace {

struct Count {
  std::size_t launches = 0;
  std::uint64_t time_ns = 0;
};

// By kernel.
std::map<std::string_view, Count> launches_in(const Profile& profile, const Step& step) {
  std::map<std::string_view, Count> counts;
  for (const StepCall& call : step.calls) {
    const Launch* launch = profile.find_launch(call.launch);
    if (launch == nullptr) continue;
    Count& count = counts[profile.names_of(*launch).mangled];
    ++count.launches;
    count.time_ns += call.duration_ns();
  }
  return counts;
}

// The largest n for which the kernels that are launched n times or more hold nearly all the time. The rest, such as
// the logging of an outer loop, does not count.
std::size_t rounds_in(const std::map<std::string_view, Count>& kernels) {
  constexpr double kNearlyAll = 0.9;
  std::map<std::size_t, std::uint64_t, std::greater<>> time_by_launches;
  std::uint64_t all_ns = 0;
  for (const auto& [name, count] : kernels) {
    time_by_launches[count.launches] += count.time_ns;
    all_ns += count.time_ns;
  }
  std::uint64_t so_far_ns = 0;
  for (const auto& [launches, time_ns] : time_by_launches) {
    if (ratio(so_far_ns += time_ns, all_ns) >= kNearlyAll) return launches;
  }
  return 1;
}

// In an outer loop every kernel of the inner one runs at least twice as often, so one that runs as often rules it out.
bool has_kernel_with_same_count(const std::map<std::string_view, Count>& one,
                                const std::map<std::string_view, Count>& other) {
  return std::ranges::any_of(one, [&](const auto& entry) {
    const auto twin = other.find(entry.first);
    return twin != other.end() && twin->second.launches == entry.second.launches;
  });
}

// The GPU's clock follows its power and heat. Idle time depends on the host, whose other load varies far more.
double spread_of(const StepTime& time) {
  constexpr double kOfBusyTime = 0.03;
  constexpr double kOfIdleTime = 0.15;
  return kOfBusyTime * time.busy_ns() + kOfIdleTime * time.idle_ns;
}

// An edit moves lines, so a change is known again by its rule and its function.
std::vector<Change> changes_only_in(const StepAdvice& one, const StepAdvice& other) {
  std::vector<Change> unmatched = one.changes;
  std::vector<Change> twins = other.changes;
  for (const bool needs_same_line : {true, false}) {
    std::erase_if(unmatched, [&](const Change& change) {
      const auto twin = std::ranges::find_if(twins, [&](const Change& each) {
        if (each.rule != change.rule || each.stack.empty() != change.stack.empty()) return false;
        return change.stack.empty() || (is_same_function(each.stack[0], change.stack[0]) &&
                                        (!needs_same_line || each.stack[0].line == change.stack[0].line));
      });
      if (twin == twins.end()) return false;
      twins.erase(twin);
      return true;
    });
  }
  return unmatched;
}

}  // namespace

TimeChange change_of(double before_ns, double after_ns, double spread_ns) {
  TimeChange timed{before_ns, after_ns, after_ns / std::max(before_ns, 1.0) - 1, Outcome::kWithinSpread};
  if (std::abs(after_ns - before_ns) > spread_ns)
    timed.outcome = after_ns > before_ns ? Outcome::kSlower : Outcome::kFaster;
  return timed;
}

bool is_same_function(const Frame& one, const Frame& other) {
  return one.function == other.function &&
         std::filesystem::path(one.file).filename() == std::filesystem::path(other.file).filename();
}

StepDiff compare_steps(const Profile& old_profile, const StepAdvice& before, const Profile& new_profile,
                       const StepAdvice& after) {
  const StepTime& old_time = before.time;
  const StepTime& new_time = after.time;
  const std::map<std::string_view, Count> old_kernels = launches_in(old_profile, *old_time.step);
  const std::map<std::string_view, Count> new_kernels = launches_in(new_profile, *new_time.step);
  StepDiff diff{.rounds_before = rounds_in(old_kernels),
                .rounds_after = rounds_in(new_kernels),
                .changes_gone = changes_only_in(before, after),
                .changes_new = changes_only_in(after, before)};
  const auto [fewer, more] = std::minmax(diff.rounds_before, diff.rounds_after);
  const bool any_repeats = old_time.step->repeats || new_time.step->repeats;
  if (any_repeats && more >= 2 * fewer && !has_kernel_with_same_count(old_kernels, new_kernels)) {
    diff.obstacle = StepDiff::Obstacle::kOtherLoop;
    diff.changes_gone.clear();
    diff.changes_new.clear();
  } else if (old_time.step->steps_timed == 0 || new_time.step->steps_timed == 0) {
    diff.obstacle = StepDiff::Obstacle::kNotTimed;
  } else {
    static_cast<TimeChange&>(diff) =
        change_of(old_time.wall_ns, new_time.wall_ns, spread_of(old_time) + spread_of(new_time));
    diff.parts = {{"kernels", old_time.kernel_ns, new_time.kernel_ns},
                  {"copies", old_time.copy_ns, new_time.copy_ns},
                  {"communication", old_time.communication_ns, new_time.communication_ns},
                  {"idle", old_time.idle_ns, new_time.idle_ns}};
  }
  return diff;
}

}  // namespace warpscope
