#include "analysis/memory/memory_changes.h"

#include <boost/range/adaptor/reversed.hpp>
#include <numeric>

#include "base/hash.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

using MemoryRule = MemoryChange::Rule;

std::uint64_t with_inner_frame(std::uint64_t stack, const Frame& frame) {
  return mix_hash(stack + hash_of(frame.file), frame.line);
}

std::vector<Frame> users_stack_in(std::span<const Frame> frames) {
  return {std::ranges::find_if(frames, is_users_frame), frames.end()};
}

// Memory by the user's line that calls into a model, or that allocates outside any.
class ByCallingLine {
 public:
  struct Sum {
    std::vector<Frame> stack;
    const CallSite* site = nullptr;
    std::uint64_t bytes = 0;
    std::uint64_t blocks = 0;
  };

  void add(const CallSite& site, std::uint64_t bytes, std::uint64_t blocks = 0) {
    std::vector<Frame> stack = users_stack_in(frames_outside_modules(site));
    Sum& sum =
        sums_.try_emplace(stack.empty() ? 0 : with_inner_frame(0, stack.front()), Sum{stack, &site}).first->second;
    sum.bytes += bytes;
    sum.blocks += blocks;
  }
  [[nodiscard]] Sum largest() const {
    const auto found = std::ranges::max_element(sums_, {}, [](const auto& entry) { return entry.second.bytes; });
    return found != sums_.end() ? found->second : Sum{};
  }

 private:
  std::map<std::uint64_t, Sum> sums_;
};

// A holder's history in the later half of the run, in three equal parts. The earlier half has the start-up.
struct LateHistory {
  static constexpr std::size_t kParts = 3;
  static constexpr std::size_t kFewestStretches = 2 * kParts;

  explicit LateHistory(const MemoryHolder& holder) {
    const std::size_t whole = holder.allocations.size() - 1;  // The last stretch is unfinished.
    const std::size_t length = whole / kFewestStretches;
    for (std::size_t part = 0; part < kParts; ++part) {
      const std::size_t first = whole - (kParts - part) * length;
      const auto counts = std::span(holder.allocations).subspan(first, length);
      allocations.at(part) = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
      least_bytes.at(part) = std::ranges::min(std::span(holder.least_bytes).subspan(first, length));
      least_blocks.at(part) = std::ranges::min(std::span(holder.least_blocks).subspan(first, length));
    }
  }

  [[nodiscard]] bool is_steady() const { return std::ranges::min(allocations) > 0; }
  [[nodiscard]] bool grows() const {
    return is_steady() && least_bytes[0] < least_bytes[1] && least_bytes[1] < least_bytes[2];
  }

  std::array<std::uint64_t, kParts> allocations{};
  std::array<std::uint64_t, kParts> least_bytes{};
  std::array<std::uint64_t, kParts> least_blocks{};
};

std::uint64_t allocations_of(const MemoryHolder& holder) {
  return std::accumulate(holder.allocations.begin(), holder.allocations.end(), std::uint64_t{0});
}

// The steps are counted by the line outside any model that allocates least often, though it does so all along. A
// model's layers also add memory one after another, but have no such line between them.
std::optional<MemoryChange> growth(const Profile& profile, const MemoryAnswer& answer) {
  constexpr std::uint64_t kLongestRunInSteps = 1'000'000;
  const MemoryUse& use = *answer.use;
  if (use.holders.empty() || use.holders.front().allocations.size() <= LateHistory::kFewestStretches)
    return std::nullopt;
  std::pair<std::uint64_t, std::uint64_t> steps{UINT64_MAX, 0};  // In the first two parts, and in the whole run.
  ByCallingLine growing;
  std::uint64_t added_bytes = 0;
  std::uint64_t kept_bytes = 0;
  for (const MemoryHolder& holder : use.holders) {
    const CallSite& site = profile.call_sites[holder.site];
    const LateHistory history(holder);
    if (!history.is_steady() || makes_weights(site)) continue;
    if (frames_outside_modules(site).size() == site.frames.size() && !site.is_backward)
      steps = std::min(steps, std::pair(history.allocations[0] + history.allocations[1], allocations_of(holder)));
    // Python frees every tensor as it exits, but a program that frees its own blocks has kept track of them.
    const bool is_given_back = holder.allocator != Allocator::kTensors && holder.bytes_at_end < history.least_bytes[2];
    if (!history.grows() || is_given_back) continue;
    growing.add(site, history.least_bytes[2] - history.least_bytes[0],
                history.least_blocks[2] - std::min(history.least_blocks[2], history.least_blocks[0]));
    added_bytes += history.least_bytes[2] - history.least_bytes[0];
    const auto held = std::ranges::find(answer.holders, &holder, &MemoryLine::holder);
    kept_bytes += std::max(std::ranges::max(holder.least_bytes), held != answer.holders.end() ? held->bytes : 0);
  }
  const std::uint64_t bytes_per_step = added_bytes / steps.first;
  if (bytes_per_step == 0) return std::nullopt;
  const std::uint64_t steps_left = (answer.free_bytes() + answer.moment->cached_bytes) / bytes_per_step;
  if (steps_left > kLongestRunInSteps) return std::nullopt;
  const ByCallingLine::Sum most = growing.largest();
  return MemoryChange{MemoryRule::kGrowth, most.stack,
                      kept_bytes,          most.site->operators.empty() ? nullptr : profile.framework_at(*most.site),
                      bytes_per_step,      steps.second + steps_left + 1,
                      most.blocks > 0};
}

// Without a graph, each layer's results are freed by the next. So many at once show that one is kept.
std::optional<MemoryChange> unused_graph(const MemoryAnswer& answer, const BackwardPasses& backward) {
  constexpr std::uint64_t kMostBlocksWithoutGraph = 8;
  // A program that ran out in its first forward pass had no chance of a backward one.
  if (answer.is_of_failure() && !backward.exist()) return std::nullopt;
  ByCallingLine kept;
  for (const MemoryLine& line : answer.holders) {
    // An attach can end before the backward pass of the only forward pass that it has seen.
    const bool is_seen_whole = !answer.use->is_late || allocations_of(*line.holder) > 2 * line.blocks;
    if (line.role == MemoryRole::kActivations && line.holder->is_under_autograd && is_seen_whole &&
        !backward.follow(*line.site))
      kept.add(*line.site, line.bytes, line.blocks);
  }
  const ByCallingLine::Sum most = kept.largest();
  if (most.blocks <= kMostBlocksWithoutGraph) return std::nullopt;
  return MemoryChange{MemoryRule::kUnusedGraph, most.stack, most.bytes};
}

// A copy that is made once is rather the upload of a model or a dataset, and many at once are autocast's.
std::optional<MemoryChange> large_copy(const MemoryAnswer& answer) {
  const auto copy = std::ranges::find_if(answer.holders, [](const MemoryLine& line) {
    return line.role == MemoryRole::kActivations && line.blocks == 1 && converts_tensor(*line.site) &&
           allocations_of(*line.holder) > 1;
  });
  if (copy == answer.holders.end()) return std::nullopt;
  return MemoryChange{MemoryRule::kLargeCopy, users_stack_in(copy->site->frames), copy->bytes};
}

// Recomputing costs about a third of a step, which is not worth it on a GPU with room.
std::optional<MemoryChange> kept_activations(const Profile& profile, const MemoryAnswer& answer,
                                             const BackwardPasses& backward) {
  constexpr double kNearlyFull = 0.8;
  const bool is_short_of_room = answer.is_of_failure() || ratio(answer.used_bytes - answer.moment->cached_bytes,
                                                                answer.use->capacity_bytes) >= kNearlyFull;
  const bool recomputes = std::ranges::any_of(
      profile.call_sites, [](const CallSite& site) { return phase_of(site) == Phase::kRecomputation; });
  if (!is_short_of_room || recomputes || answer.use->capacity_bytes == 0) return std::nullopt;
  ByCallingLine kept;
  for (const MemoryLine& line : answer.holders) {
    const bool awaits_backward = backward.follow(*line.site) || (answer.is_of_failure() && !backward.exist());
    if (line.role == MemoryRole::kActivations && line.holder->is_under_autograd && awaits_backward)
      kept.add(*line.site, line.bytes);
  }
  const ByCallingLine::Sum most = kept.largest();
  const std::uint64_t free_bytes = answer.use->capacity_bytes - std::min(answer.use->capacity_bytes, answer.used_bytes);
  if (answer.is_of_failure() &&
      answer.use->failure.requested_bytes > free_bytes + answer.moment->cached_bytes + most.bytes)
    return std::nullopt;
  return MemoryChange{MemoryRule::kKeptActivations, most.stack, most.bytes};
}

}  // namespace

BackwardPasses::BackwardPasses(const Profile& profile, const MemoryUse& use) {
  for (const MemoryHolder& holder : use.holders) {
    const CallSite& site = profile.call_sites[holder.site];
    if (!site.is_backward) continue;
    std::uint64_t stack = 0;
    for (const Frame& frame : boost::adaptors::reverse(site.frames))
      stacks_.insert(stack = with_inner_frame(stack, frame));
  }
}

bool BackwardPasses::follow(const CallSite& forward) const {
  const std::span<const Frame> outside = frames_outside_modules(forward);
  return stacks_.contains(std::accumulate(outside.rbegin(), outside.rend(), std::uint64_t{0}, with_inner_frame));
}

std::vector<MemoryChange> changes_to_memory(const Profile& profile, const MemoryAnswer& answer,
                                            const BackwardPasses& backward) {
  constexpr double kLeastShareOfPeak = 0.1;
  std::vector<MemoryChange> changes;
  const MemoryUse& use = *answer.use;
  const std::optional<MemoryChange> growing = growth(profile, answer);
  if (growing) changes.push_back(*growing);
  if (answer.is_of_failure() && failed_by_fragmentation(use) && !use.has_expandable_segments)
    changes.push_back({MemoryRule::kFragmentation, users_stack_in(profile.call_sites[use.failure.site].frames),
                       answer.moment->cached_bytes});

  const std::ptrdiff_t urgent = std::ssize(changes);
  // Activations that pile up are no reason to recompute them.
  for (const auto& change : {unused_graph(answer, backward), large_copy(answer),
                             growing ? std::nullopt : kept_activations(profile, answer, backward)}) {
    if (change && ratio(change->frees_bytes, answer.peak_bytes) >= kLeastShareOfPeak) changes.push_back(*change);
  }
  // Recomputation comes last, since only it costs time.
  std::stable_sort(changes.begin() + urgent, changes.end(), [](const MemoryChange& one, const MemoryChange& other) {
    return std::pair(one.rule != MemoryRule::kKeptActivations, one.frees_bytes) >
           std::pair(other.rule != MemoryRule::kKeptActivations, other.frees_bytes);
  });
  return changes;
}

}  // namespace warpscope
