// Changes to what the host does: its launches, its copies and its collectives.
#include <set>

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/pytorch.h"
#include "model/frameworks/transformers.h"

namespace warpscope {
namespace {
struct LaunchesAtLine {
  Frame line;
  std::size_t depth = 0;
  CallSiteId site = 0;
  std::size_t launches = 0;
  std::size_t innermost = 0;  // Those whose own line it is.
  double gpu_ns = 0;
  std::size_t in_compound_calls = 0;  // Those of the innermost that are parts of one call of a framework.
};

// The deepest of the user's lines that most of the short launches come through.
std::optional<LaunchesAtLine> source_of_short_launches(const StepEvidence& evidence, double launch_ns) {
  constexpr double kMost = 0.6;
  std::map<std::string, LaunchesAtLine> lines;
  LaunchesAtLine all;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (kernel.time_ns > launch_ns) continue;
    ++all.launches;
    all.gpu_ns += kernel.time_ns;
    const std::vector<const Frame*> frames = kernel.site->users_frames();
    std::set<std::string> seen;
    for (std::size_t at = 0; at < frames.size(); ++at) {
      if (!seen.insert(describe(*frames[at])).second) continue;
      LaunchesAtLine& line = lines
                                 .try_emplace(describe(*frames[at]), LaunchesAtLine{*frames[at], frames.size() - at,
                                                                                    kernel.launch->site.call_site})
                                 .first->second;
      ++line.launches;
      line.innermost += at == 0 ? 1 : 0;
      line.in_compound_calls += at == 0 && is_part_of_compound_call(*kernel.site) ? 1 : 0;
      line.gpu_ns += kernel.time_ns;
    }
  }
  if (all.launches == 0) return std::nullopt;
  const LaunchesAtLine* best = nullptr;
  const auto worth = [&](const LaunchesAtLine& line) {
    const bool has_most = ratio(line.launches, all.launches) >= kMost;
    return std::tuple(has_most, has_most ? line.depth : 0, line.launches);
  };
  // In a loop of a few lines, the line that calls the loop says less than any one of them.
  for (const auto& [name, line] : lines) {
    if (best == nullptr || worth(line) > worth(*best)) best = &line;
  }
  if (best == nullptr) return all;
  LaunchesAtLine chosen = *best;
  for (const auto& [name, line] : lines) {
    const bool is_in_small_loop =
        line.depth == best->depth + 1 && line.innermost > 0 && 5 * line.innermost >= all.launches;
    if (is_in_small_loop && (chosen.innermost == 0 || line.innermost > chosen.innermost)) chosen = line;
  }
  chosen.launches = all.launches;
  chosen.gpu_ns = all.gpu_ns;
  return chosen;
}

// Whether a call is made from within the function that holds the change's line. A program with no lines is all one.
bool is_in_function_of(const Change& change, const CallSite& site) {
  return change.stack.empty() || std::ranges::any_of(site.frames, [&](const Frame& frame) {
           return frame.function == change.stack.front().function && frame.file == change.stack.front().file;
         });
}

// One launch for all takes their own time away too, since that is mostly their start and their end.
Edits as_one_launch(const StepEvidence& evidence, const Change& change, double launch_ns) {
  Edits edits;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (kernel.time_ns > launch_ns || !is_in_function_of(change, *kernel.site)) continue;
    edits.insert(edits.end(),
                 {{kernel.call, CallEdit::Action::kRemoveLaunch}, {kernel.call, CallEdit::Action::kRemoveWork}});
  }
  return edits;
}

// A graph takes away only the host's time.
Edits as_graph(const StepEvidence& evidence, const Change& change) {
  Edits edits;
  for (std::size_t index = 0; index < evidence.step.calls.size(); ++index) {
    const StepCall& call = evidence.step.calls[index];
    if (call.end_ns > 0 && is_in_function_of(change, evidence.profile.call_sites[call.site]))
      edits.push_back({index, CallEdit::Action::kRemoveLaunch});
  }
  return edits;
}

void add_launch_bound(const StepEvidence& evidence, std::vector<Change>& changes) {
  constexpr double kLeastShareOfStep = 0.1;
  constexpr double kLeastLaunchNs = 5000;
  const StepTime& time = evidence.time;
  const double launching_ns = evidence.simulator.launching_ns();
  // Where the host could run ahead, its waits are to blame and not its launches.
  const bool is_slower_than_gpu = time.idle_ns_by(IdleCause::kWait) == 0 || launching_ns > time.busy_ns();
  const double gaps_ns =
      (is_slower_than_gpu ? time.idle_ns_by(IdleCause::kLaunching) : 0) + time.idle_ns_by(IdleCause::kQueued);
  if (gaps_ns < kLeastShareOfStep * time.wall_ns || evidence.kernels.empty()) return;
  const double launch_ns = std::max(kLeastLaunchNs, launching_ns / static_cast<double>(evidence.kernels.size()));
  const std::optional<LaunchesAtLine> source = source_of_short_launches(evidence, launch_ns);
  if (!source) return;
  // Only the turns of a loop can be joined into one call. Backward or a recurrent layer is one call already.
  const bool is_loop =
      source->innermost > 0 && !is_installed(source->line) && 2 * source->in_compound_calls < source->innermost;
  Change change = evidence.change_at(
      source->site, "launch-bound",
      LaunchBound{source->launches, source->gpu_ns / static_cast<double>(source->launches), is_loop});
  std::get<LaunchBound>(change.facts).is_generation = is_generating(change.stack);
  // A graph is made around a call, and the user's own call is the one to change.
  const auto line = std::ranges::find(change.stack, source->line);
  const auto own_line = std::find_if_not(line, change.stack.end(), is_installed);
  change.stack.erase(change.stack.begin(), own_line != change.stack.end() ? own_line : line);
  change.costs_ns = gaps_ns + source->gpu_ns;
  change.edits = is_loop ? as_one_launch(evidence, change, launch_ns) : as_graph(evidence, change);
  changes.push_back(std::move(change));
}

void add_pageable_copies(const StepEvidence& evidence, std::vector<Change>& changes) {
  const double pinned_bytes_per_ns = bus_rate(evidence.gpu()) / 1e9;
  std::vector<Change> copies;
  for (std::size_t index = 0; index < evidence.step.calls.size(); ++index) {
    const StepCall& call = evidence.step.calls[index];
    if (!is_large_pageable_copy(call)) continue;
    Change change = evidence.change_at(call.site, "pageable-copy", PageableCopy{});
    change.costs_ns = evidence.time.time_of(call);
    const double pinned_ns = static_cast<double>(call.bytes) / pinned_bytes_per_ns;
    change.edits = {{index, CallEdit::Action::kShortenWork, std::min(1.0, pinned_ns / std::max(change.costs_ns, 1.0))}};
    auto& facts = std::get<PageableCopy>(add_up(copies, std::move(change)).facts);
    facts.bytes += static_cast<double>(call.bytes);
    (call.kind == StepCall::Kind::kDownload ? facts.has_downloads : facts.has_uploads) = true;
  }
  for (Change& change : copies) {
    auto& facts = std::get<PageableCopy>(change.facts);
    facts.bytes_per_second = 1e9 * facts.bytes / std::max(change.costs_ns, 1.0);

    changes.push_back(std::move(change));
  }
}

void add_exposed_communication(const StepEvidence& evidence, std::vector<Change>& changes) {
  const StepEvidence::Kernel* longest = nullptr;
  std::size_t collectives = 0;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (!is_collective(kernel.name)) continue;
    ++collectives;
    if (longest == nullptr || kernel.time_ns > longest->time_ns) longest = &kernel;
  }
  if (longest == nullptr) return;
  // A wrapper such as DDP launches its collectives from hooks, so only the other kernels' stacks show it.
  ExposedCommunication facts{collectives};
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (facts.own_remedy.empty()) facts.own_remedy = parallel_training_remedy(kernel.site->frames);
  }
  Change change = evidence.change_at(longest->launch->site.call_site, "exposed-communication", facts);
  change.costs_ns = evidence.time.communication_ns;
  for (const StepEvidence::Kernel& kernel : evidence.kernels) {
    if (is_collective(kernel.name)) change.edits.push_back({kernel.call, CallEdit::Action::kRemoveWork});
  }
  changes.push_back(std::move(change));
}
}  // namespace

std::vector<Change> host_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  add_pageable_copies(evidence, changes);
  add_exposed_communication(evidence, changes);
  // The first and only run of some code also loads and allocates, which is nothing to fix.
  if (evidence.step.repeats) add_launch_bound(evidence, changes);
  return changes;
}

}  // namespace warpscope
