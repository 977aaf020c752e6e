// Changes to what the host does: its waits, its launches, its own work, and its copies.
#include <numeric>
#include <set>

#include "analysis/changes/step_evidence.h"
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/pytorch.h"
#include "model/frameworks/transformers.h"

namespace warpscope {
namespace {
// Whether the host was inside the call that launched a kernel of cuDNN's.
bool ends_in_cudnn(const StepEvidence& evidence, CallSiteId host_work) {
  return std::ranges::any_of(evidence.step.calls, [&](const StepCall& call) {
    return call.host_work == host_work && is_in_cudnn_operator(evidence.profile.call_sites[call.site]) &&
           is_same_line(evidence.profile, host_work, call.site);
  });
}

void add_host_bound(const StepEvidence& evidence, std::vector<Change>& changes) {
  // The evidence is one round, in which any line can meet a hiccup.
  constexpr double kLeastShareOfStep = 0.05;
  for (const StepTime::Idle& idle : evidence.time.idle) {
    if (idle.cause != StepTime::Cause::kHostWork || idle.time_ns < kLeastShareOfStep * evidence.time.wall_ns) continue;
    const bool was_sampled =
        std::ranges::count(evidence.step.calls, idle.site, &StepCall::host_work) > 0 && idle.site != 0;
    Change change = evidence.change_at(idle.site, "host-bound",
                                       HostBound{was_sampled, was_sampled && ends_in_cudnn(evidence, idle.site)});
    change.costs_ns = change.saves_ns = idle.time_ns;
    changes.push_back(std::move(change));
  }
}

// Without its waits the host would run ahead. That also fills the gaps that its launching leaves later on, unless the
// host needs longer than the GPU anyway.
void add_host_syncs(const StepEvidence& evidence, std::vector<Change>& changes) {
  const StepTime& time = evidence.time;
  const double after_waits_ns = time.idle_ns_by(StepTime::Cause::kWait);
  const double at_most_ns =
      time.wall_ns - std::max(time.host_ns, time.busy_ns() + time.idle_ns_by(StepTime::Cause::kQueued));
  const double saves_ns =
      std::max(after_waits_ns, std::min(after_waits_ns + time.idle_ns_by(StepTime::Cause::kLaunching), at_most_ns));
  for (const StepTime::Idle& idle : time.idle) {
    if (idle.cause != StepTime::Cause::kWait) continue;
    HostSync facts{.is_explicit = evidence.profile.call_sites[idle.site].operators.empty()};
    for (const StepCall& call : evidence.step.calls) {
      if (call.kind == StepCall::Kind::kWait && is_same_line(evidence.profile, call.site, idle.site)) ++facts.waits;
    }
    facts.waits = std::max<std::size_t>(facts.waits, 1);
    Change change = evidence.change_at(idle.site, "host-sync", facts);
    change.costs_ns = change.saves_ns = saves_ns * idle.time_ns / after_waits_ns;
    changes.push_back(std::move(change));
  }
}

struct LaunchesAtLine {
  Frame line;
  std::size_t depth = 0;
  CallSiteId site = 0;
  std::size_t launches = 0;
  std::size_t innermost = 0;  // Those whose own line it is.
  double gpu_ns = 0;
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

void add_launch_bound(const StepEvidence& evidence, std::vector<Change>& changes) {
  constexpr double kLeastShareOfStep = 0.1;
  constexpr double kLeastLaunchNs = 5000;
  const StepTime& time = evidence.time;
  const double launching_ns = std::accumulate(time.launch_cost_ns.begin(), time.launch_cost_ns.end(), 0.0);
  // Where the host could run ahead, its waits are to blame and not its launches.
  const bool is_slower_than_gpu = time.idle_ns_by(StepTime::Cause::kWait) == 0 || launching_ns > time.busy_ns();
  const double gaps_ns = (is_slower_than_gpu ? time.idle_ns_by(StepTime::Cause::kLaunching) : 0) +
                         time.idle_ns_by(StepTime::Cause::kQueued);
  if (gaps_ns < kLeastShareOfStep * time.wall_ns || evidence.kernels.empty()) return;
  const std::optional<LaunchesAtLine> source = source_of_short_launches(
      evidence, std::max(kLeastLaunchNs, launching_ns / static_cast<double>(evidence.kernels.size())));
  if (!source) return;
  const bool is_one_line = source->innermost > 0 && !is_installed(source->line);
  Change change = evidence.change_at(
      source->site, "launch-bound",
      LaunchBound{source->launches, source->gpu_ns / static_cast<double>(source->launches), is_one_line});
  std::get<LaunchBound>(change.facts).is_generation = is_generating(change.stack);
  // A graph is made around a call, and the user's own call is the one to change.
  const auto line = std::ranges::find(change.stack, source->line);
  const auto own_line = std::find_if_not(line, change.stack.end(), is_installed);
  change.stack.erase(change.stack.begin(), own_line != change.stack.end() ? own_line : line);
  // One launch for all takes their own time away too. A graph of them takes away only the host's.
  change.costs_ns = gaps_ns + source->gpu_ns;
  change.saves_ns = is_one_line ? change.costs_ns : std::max(0.0, gaps_ns - time.idle_ns_by(StepTime::Cause::kQueued));
  changes.push_back(std::move(change));
}

void add_pageable_copies(const StepEvidence& evidence, std::vector<Change>& changes) {
  const double pinned_bytes_per_ns = bus_rate(evidence.gpu()) / 1e9;
  constexpr std::uint64_t kLeastBytes = kMiB / 4;
  std::vector<Change> copies;
  for (const StepCall& call : evidence.step.calls) {
    if (!call.is_pageable || call.bytes < kLeastBytes) continue;
    Change change = evidence.change_at(call.site, "pageable-copy", PageableCopy{});
    change.costs_ns = static_cast<double>(call.duration_ns());
    change.saves_ns = std::max(0.0, change.costs_ns - static_cast<double>(call.bytes) / pinned_bytes_per_ns);
    auto& facts = std::get<PageableCopy>(add_up(copies, std::move(change)).facts);
    facts.bytes += static_cast<double>(call.bytes);
    (call.kind == StepCall::Kind::kDownload ? facts.has_downloads : facts.has_uploads) = true;
  }
  for (Change& change : copies) {
    auto& facts = std::get<PageableCopy>(change.facts);
    facts.bytes_per_second = 1e9 * facts.bytes / std::max(change.costs_ns, 1.0);
    change.saves_ns = evidence.saving_on_gpu(change.saves_ns);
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
  change.saves_ns = evidence.saving_on_gpu(change.costs_ns);
  changes.push_back(std::move(change));
}
}  // namespace

std::vector<Change> host_changes(const StepEvidence& evidence) {
  std::vector<Change> changes;
  add_pageable_copies(evidence, changes);
  add_exposed_communication(evidence, changes);
  // The first and only run of some code also loads and allocates, which is nothing to fix.
  if (!evidence.step.repeats) return changes;
  for (const auto add : {add_host_bound, add_host_syncs, add_launch_bound}) add(evidence, changes);
  return changes;
}

}  // namespace warpscope
