#include "analysis/memory/memory_answer.h"

#include "analysis/memory/memory_changes.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

MemoryRole role_of(const MemoryHolder& holder, const CallSite& site, const BackwardPasses& backward) {
  if (holder.allocator == Allocator::kDriver) return MemoryRole::kAllocations;
  if (holder.allocator == Allocator::kPool) return MemoryRole::kPools;
  if (holder.allocator == Allocator::kLibrary) return MemoryRole::kLibraries;
  if (holder.allocator == Allocator::kEarlier) return MemoryRole::kEarlierTensors;
  const Phase phase = phase_of(site);
  if (phase == Phase::kBackward) return MemoryRole::kGradients;
  if (phase == Phase::kOptimizer) return MemoryRole::kOptimizerState;
  if (makes_weights(site)) return MemoryRole::kWeights;
  const bool is_in_module = frames_outside_modules(site).size() < site.frames.size();
  return phase == Phase::kRecomputation || is_in_module || backward.follow(site) ? MemoryRole::kActivations
                                                                                 : MemoryRole::kOtherTensors;
}

const MemoryMoment& moment_to_show(const MemoryUse& use) {
  return use.failure.count > 0 && use.failure.moment.time_ns >= use.peak.time_ns ? use.failure.moment : use.peak;
}

std::vector<MemoryLine> add_up_by_line(const std::vector<MemoryLine>& holders) {
  std::vector<MemoryLine> lines;
  std::map<std::tuple<std::string, std::string, MemoryRole>, std::size_t> places;
  for (const MemoryLine& holder : holders) {
    const Frame* frame = holder.site->users_frame();
    const auto [place, is_new] =
        places.try_emplace({frame != nullptr ? frame->file : "", holder.site->users_line(), holder.role}, lines.size());
    if (is_new) lines.push_back({holder.site, holder.role});
    lines[place->second].bytes += holder.bytes;
    lines[place->second].blocks += holder.blocks;
  }
  std::ranges::stable_sort(lines, std::greater{}, &MemoryLine::bytes);
  return lines;
}

}  // namespace

std::uint64_t used_bytes_at(const MemoryMoment& moment) {
  std::uint64_t bytes = moment.cached_bytes + moment.other_bytes;
  for (const MemoryMoment::Held& held : moment.held) bytes += held.bytes;
  return bytes;
}

bool failed_by_fragmentation(const MemoryUse& use) {
  const MemoryUse::Failure& failure = use.failure;
  const std::uint64_t free_bytes = use.capacity_bytes - std::min(use.capacity_bytes, used_bytes_at(failure.moment));
  return failure.count > 0 && free_bytes < failure.requested_bytes &&
         free_bytes + failure.moment.cached_bytes >= failure.requested_bytes;
}

std::optional<MemoryAnswer> explain_memory(const Profile& profile) {
  MemoryAnswer answer;
  const auto fullness = [](const MemoryUse& use) {
    return std::pair(&moment_to_show(use) != &use.peak, used_bytes_at(use.peak) - use.peak.other_bytes);
  };
  for (const Gpu& gpu : profile.gpus) {
    if (gpu.memory && (answer.use == nullptr || fullness(*gpu.memory) > fullness(*answer.use)))
      answer = {&gpu, &*gpu.memory};
  }
  if (answer.use == nullptr) return std::nullopt;

  const MemoryUse& use = *answer.use;
  const BackwardPasses backward(profile, use);
  answer.moment = &moment_to_show(use);
  answer.used_bytes = used_bytes_at(*answer.moment);
  for (const MemoryMoment::Held& held : use.peak.held)
    answer.peak_bytes += use.holders[held.holder].allocator != Allocator::kLibrary ? held.bytes : 0;
  for (const MemoryMoment::Held& held : answer.moment->held) {
    const MemoryHolder& holder = use.holders[held.holder];
    const CallSite& site = profile.call_sites[holder.site];
    const MemoryLine& line = answer.holders.emplace_back(
        MemoryLine{&site, role_of(holder, site, backward), held.bytes, held.blocks, &holder});
    answer.parts.at(static_cast<std::size_t>(line.role)) += held.bytes;
  }
  std::ranges::stable_sort(answer.holders, std::greater{}, &MemoryLine::bytes);
  answer.lines = add_up_by_line(answer.holders);
  std::erase_if(answer.lines, [](const MemoryLine& line) { return line.role == MemoryRole::kEarlierTensors; });
  answer.changes = changes_to_memory(profile, answer, backward);
  return answer;
}

}  // namespace warpscope
