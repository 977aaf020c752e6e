#pragma once

#include <array>

#include "model/profile.h"

namespace warpscope {

// What a block of memory is for. The first six are tensors.
enum class MemoryRole : std::uint8_t {
  kWeights,
  kGradients,
  kOptimizerState,
  kActivations,
  kOtherTensors,
  kEarlierTensors,
  kAllocations,
  kPools,
  kLibraries
};
constexpr std::size_t kMemoryRoles = 9;

// It points into the profile.
struct MemoryLine {
  const CallSite* site = nullptr;  // That of its largest holder.
  MemoryRole role = MemoryRole::kAllocations;
  std::uint64_t bytes = 0;
  std::uint64_t blocks = 0;
  const MemoryHolder* holder = nullptr;  // Null for a sum of several.
};

struct MemoryChange {
  enum class Rule : std::uint8_t { kGrowth, kFragmentation, kUnusedGraph, kLargeCopy, kKeptActivations };

  Rule rule = Rule::kGrowth;
  std::vector<Frame> stack;       // From the user's line outwards. Empty if there is none.
  std::uint64_t frees_bytes = 0;  // At most.
  // For growth.
  const Framework* framework = nullptr;
  std::uint64_t bytes_per_step = 0;
  std::uint64_t full_at_step = 0;
  bool adds_blocks = false;  // As against putting larger ones in the place of the last.
};

// What fills the GPU that is fullest, at its peak or, if that came later, when it last ran out. It points into the
// profile.
struct MemoryAnswer {
  const Gpu* gpu = nullptr;
  const MemoryUse* use = nullptr;
  const MemoryMoment* moment = nullptr;
  std::uint64_t peak_bytes = 0;  // Live at the peak, whichever the moment is.
  // With the moment's cached and other bytes, these add up to `used_bytes`.
  std::array<std::uint64_t, kMemoryRoles> parts{};
  std::uint64_t used_bytes = 0;
  std::vector<MemoryLine> holders;    // One for each that holds anything, the largest first.
  std::vector<MemoryLine> lines;      // The same, added up by the user's line and the role.
  std::vector<MemoryChange> changes;  // Growth and the cause of a failure first, and then by what they free.

  [[nodiscard]] bool is_of_failure() const { return moment != &use->peak; }
  [[nodiscard]] std::uint64_t free_bytes() const {
    return use->capacity_bytes - std::min(use->capacity_bytes, used_bytes);
  }
  [[nodiscard]] std::uint64_t bytes_of(MemoryRole role) const { return parts.at(static_cast<std::size_t>(role)); }
};

// Nothing unless the profile is from `memory`.
std::optional<MemoryAnswer> explain_memory(const Profile& profile);

// All that the GPU holds at a moment.
std::uint64_t used_bytes_at(const MemoryMoment& moment);
// Whether the GPU had room for the last request that failed, but not in one piece.
bool failed_by_fragmentation(const MemoryUse& use);

}  // namespace warpscope
