// Lines at which the host waits for the GPU.

#include "analysis/changes/step_evidence.h"

namespace warpscope {
namespace {

bool is_avoidable_wait(const StepCall& call) { return holds_host(call) && !is_large_pageable_copy(call); }

// A few numbers, as .item() reads them or a constant brings them. The copy goes away with its wait.
bool is_copy_of_scalars(const StepCall& call) {
  constexpr std::uint64_t kMostBytes = 1024;
  return (call.kind == StepCall::Kind::kUpload || call.kind == StepCall::Kind::kDownload) && call.bytes <= kMostBytes;
}

// The calls of a step, cut wherever the host launches something. Taking away one wait of such a run saves nothing,
// since the next one waits in its place. A run at the end of the step goes on at its start.
std::vector<std::vector<std::size_t>> runs_of_waits(const Step& step) {
  const auto is_launch = [](const StepCall& call) {
    return call.end_ns > 0 && !is_avoidable_wait(call) && !is_copy_of_scalars(call);
  };
  const auto first = static_cast<std::size_t>(std::ranges::find_if(step.calls, is_launch) - step.calls.begin());
  std::vector<std::vector<std::size_t>> runs(1);
  for (std::size_t count = 0; count < step.calls.size(); ++count) {
    const std::size_t index = (first + count) % step.calls.size();
    const StepCall& call = step.calls[index];
    if (is_avoidable_wait(call) || is_copy_of_scalars(call)) runs.back().push_back(index);
    if (is_launch(call) && !runs.back().empty()) runs.emplace_back();
  }
  return runs;
}

void add_run(const StepEvidence& evidence, const std::vector<std::size_t>& run, std::vector<Change>& changes) {
  const std::vector<StepCall>& calls = evidence.step.calls;
  const auto first = std::ranges::find_if(run, [&](std::size_t index) { return is_avoidable_wait(calls[index]); });
  if (first == run.end()) return;
  const CallSiteId site = calls[*first].site;
  Change& change =
      add_up(changes, evidence.change_at(site, "host-sync",
                                         HostSync{.is_explicit = evidence.profile.call_sites[site].operators.empty()}));
  auto& facts = std::get<HostSync>(change.facts);
  for (const std::size_t index : run) {
    const StepCall& call = calls[index];
    if (is_copy_of_scalars(call))
      change.edits.insert(change.edits.end(),
                          {{index, CallEdit::Action::kRemoveLaunch}, {index, CallEdit::Action::kRemoveWork}});
    if (!is_avoidable_wait(call)) continue;
    change.edits.push_back({index, CallEdit::Action::kRemoveWait});
    const Frame* line = evidence.profile.call_sites[call.site].users_frame();
    if (is_same_line(evidence.profile, call.site, site)) {
      // A copy that holds the host and the wait that a framework adds to it are one.
      if (call.kind != StepCall::Kind::kWait || index == 0 || !is_avoidable_wait(calls[index - 1])) ++facts.waits;
    } else if (line != nullptr && std::ranges::count(facts.later_lines, *line) == 0) {
      facts.later_lines.push_back(*line);
    }
  }
}

}  // namespace

std::vector<Change> wait_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  // The first and only run of some code also loads and allocates, so its host is slower than it would be in a loop.
  if (!evidence.step.repeats) return changes;
  for (const std::vector<std::size_t>& run : runs_of_waits(evidence.step)) add_run(evidence, run, changes);
  return changes;
}

}  // namespace warpscope
