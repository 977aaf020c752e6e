// Changes to what the host does between its calls, while the GPU has nothing to do.
#include <set>

#include "analysis/changes/step_evidence.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

// Whether the host was at a line that launches a kernel of cuDNN's next.
bool ends_in_cudnn(const StepEvidence& evidence, CallSiteId host_work) {
  return std::ranges::any_of(evidence.step.calls, [&](const StepCall& call) {
    return call.host_work == host_work && is_in_cudnn_operator(evidence.profile.call_sites[call.site]) &&
           is_same_line(evidence.profile, host_work, call.site);
  });
}

// A report has the sites of several rounds of the loop.
std::vector<std::string> constants_that_change_at(const Profile& profile, const CallSite& line) {
  std::map<std::string, std::set<std::int64_t>> values;
  for (const CallSite& site : profile.call_sites) {
    if (site.configuration.empty() || site.users_line() != line.users_line()) continue;
    for (const Constant& constant : site.configuration) values[constant.name].insert(constant.value);
  }
  std::vector<std::string> names;
  for (const auto& [name, seen] : values) {
    if (seen.size() > 1) names.push_back(name);
  }
  return names;
}

std::string rule_for_activity(HostActivity activity) {
  switch (activity) {
    case HostActivity::kGarbageCollection:
      return "garbage-collection";
    case HostActivity::kCompiling:
      return "recompiling";
    case HostActivity::kDataLoader:
      return "data-loader";
    case HostActivity::kCheckpoint:
      return "checkpoint";
    case HostActivity::kAllocator:
      return "allocator";
    default:
      return "host-bound";
  }
}

Change change_for_host_work(const StepEvidence& evidence, const IdleTime& idle) {
  const CallSite& site = evidence.profile.call_sites[idle.site];
  HostBound facts{site.host_work_key().first, site.has_sampled_line()};
  facts.is_in_cudnn = facts.activity == HostActivity::kOwnWork && ends_in_cudnn(evidence, idle.site);
  facts.once_in_steps = idle.once_in_steps;
  if (facts.activity == HostActivity::kCompiling) {
    facts.remedy = remedy_in(framework_compiling(site.frames), &Remedies::stop_recompiling);
    facts.changing_constants = constants_that_change_at(evidence.profile, site);
  }
  if (facts.activity == HostActivity::kDataLoader) facts.remedy = data_loader_remedy(site.frames);
  return evidence.change_at(idle.site, rule_for_activity(facts.activity), facts);
}

}  // namespace

std::vector<Change> stall_changes(const StepEvidence& evidence) {
  // In one round, any line can meet a hiccup.
  constexpr double kLeastShareOfStep = 0.05;
  // The first and only run of some code also loads and allocates, which is nothing to fix.
  if (!evidence.step.repeats) return {};
  const auto key_of = [&](CallSiteId site) { return evidence.profile.call_sites[site].host_work_key(); };
  // The same work may come in the traced step, and at greater length in a few others.
  std::map<CallSite::HostWorkKey, Change> by_work;
  for (const IdleTime& idle : evidence.time.idle) {
    if (idle.cause != IdleCause::kHostWork) continue;
    Change& change = by_work.try_emplace(key_of(idle.site), change_for_host_work(evidence, idle)).first->second;
    change.costs_ns += idle.time_ns;
    change.rare_stalls_ns += idle.once_in_steps > 0 ? idle.time_ns : 0;
  }
  const std::vector<HostStretch> stretches = host_stretches_of(evidence.profile, evidence.step);
  for (std::size_t call = 0; call < stretches.size(); ++call) {
    const auto change = stretches[call].is_own_work ? by_work.find(key_of(stretches[call].site)) : by_work.end();
    if (change != by_work.end()) change->second.edits.push_back({call, CallEdit::Action::kRemoveHostWork});
  }
  std::vector<Change> changes;
  for (auto& [key, change] : by_work) {
    if (change.costs_ns >= kLeastShareOfStep * evidence.time.wall_ns) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace warpscope
