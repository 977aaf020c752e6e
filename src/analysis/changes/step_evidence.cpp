#include "analysis/changes/step_evidence.h"

#include "base/hash.h"

namespace warpscope {

StepEvidence::StepEvidence(const Analyzer& whole, StepTime step_time)
    : analyzer(whole),
      profile(whole.profile()),
      time(std::move(step_time)),
      step(*time.step),
      simulator(profile, step, time.rare.in_timed_steps_ns) {
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    const StepCall& call = step.calls[index];
    const CallSite& site = profile.call_sites[call.site];
    if (const Launch* launch = profile.find_launch(call.launch))
      kernels.push_back({index, launch, &site, profile.names_of(*launch).mangled, time.time_of(call),
                         is_users_own(profile.names_of(*launch), site)});
  }
}

const Analysis& StepEvidence::analysis_of(const Kernel& kernel) const {
  const std::vector<double>& values = kernel.launch->values;
  const std::tuple key(
      kernel.launch->kernel, kernel.launch->site.call_site,
      hash_of(std::span(reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof(double))) +
          kernel.launch->shape.grid.volume());
  const auto known = analyses_.find(key);
  return known != analyses_.end() ? known->second
                                  : analyses_.emplace(key, analyzer.analyse(*kernel.launch)).first->second;
}

Change StepEvidence::change_at(CallSiteId site, std::string rule, ChangeFacts facts) const {
  const CallSite& place = profile.call_sites[site];
  Change change{.rule = std::move(rule), .facts = std::move(facts), .framework = profile.framework_at(place)};
  if (const Frame* own = place.users_frame()) change.stack.assign(own, place.frames.data() + place.frames.size());
  return change;
}

Change& add_up(std::vector<Change>& changes, Change change) {
  const auto same = std::ranges::find_if(changes, [&](const Change& other) {
    return other.rule == change.rule && other.stack.empty() == change.stack.empty() &&
           (change.stack.empty() || other.stack.front() == change.stack.front());
  });
  if (same == changes.end()) return changes.emplace_back(std::move(change));
  same->costs_ns += change.costs_ns;
  same->edits.insert(same->edits.end(), change.edits.begin(), change.edits.end());
  return *same;
}

}  // namespace warpscope
