#include "analysis/source/blame.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/source/control_flow.h"
#include "analysis/source/sass.h"

namespace warpscope {
namespace {

constexpr std::size_t kMostSteps = 4096;

using Distances = std::map<std::size_t, std::size_t>;  // By the index of a producer.

// Several instructions can have one scoreboard pending, so only a full wait for it ends a path.
void find_producers(std::span<const InstructionProfile> function, const Predecessors& before, std::size_t waiter,
                    unsigned board, Distances& producers) {
  std::vector<std::pair<std::size_t, std::size_t>> queue = {{waiter, 0}};
  std::set<std::size_t> seen;
  for (std::size_t next = 0; next < std::min(queue.size(), kMostSteps); ++next) {
    const auto [at, distance] = queue[next];
    for (const std::size_t earlier : before[at]) {
      if (!seen.insert(earlier).second) continue;
      const sass::Scoreboards boards = sass::scoreboards(function[earlier].code);
      if ((boards.sets & board) != 0) producers.try_emplace(earlier, distance + 1);
      if ((boards.waits & board) == 0) queue.emplace_back(earlier, distance + 1);
    }
  }
}

bool goes_through_l1(const InstructionProfile& each) {
  return each.counts.global_sectors + each.counts.local_sectors > 0 ||
         sass::is_one_of(each.code,
                         {"LD",     "LDG",       "LDL", "ST",  "STG",  "STL", "ATOM", "ATOMG", "RED",    "REDG",
                          "LDGSTS", "LDGDEPBAR", "TEX", "TLD", "TLD4", "TXD", "SULD", "SUST",  "SUATOM", "SYNCS"});
}

// A producer takes more of a stall if it runs often, is near, and does more work than it needs to.
double weight_of(const InstructionProfile& producer, std::size_t distance, bool counted) {
  const InstructionCounts& counts = producer.counts;
  const auto issued = producer.stalls.find("selected");
  const std::uint64_t sampled_issues = issued == producer.stalls.end() ? 1 : issued->second + 1;
  const auto ideal = static_cast<double>(counts.ideal_global_sectors + counts.ideal_shared_wavefronts);
  const double excess = ideal > 0 ? static_cast<double>(counts.global_sectors + counts.shared_wavefronts) / ideal : 1;
  return static_cast<double>(counted ? counts.executed : sampled_issues) * std::max(excess, 1.0) /
         static_cast<double>(distance);
}

// A warp that waits at its exit is sampled on the next instruction, and one at a barrier runs on a little first.
std::size_t cause_in_place(std::span<const InstructionProfile> function, std::size_t at, const std::string& reason) {
  constexpr std::size_t kFurthestBack = 16;
  if (reason != "barrier" && reason != "drain") return at;
  for (std::size_t back = 1; back <= std::min(at, reason == "drain" ? 1 : kFurthestBack); ++back) {
    if (sass::opcode(function[at - back].code) == (reason == "drain" ? "EXIT" : "BAR")) return at - back;
  }
  return at;
}

void charge(InstructionProfile& cause, const std::string& reason, std::uint64_t samples) {
  cause.blamed += samples;
  cause.blamed_stalls[reason] += samples;
}

// Returns false if no producer can have caused the stall.
bool apportion(std::span<InstructionProfile> function, const Distances& producers, const std::string& reason,
               std::uint64_t samples, bool counted) {
  const bool is_long = reason == "long_scoreboard";
  const bool is_scoreboard = reason.ends_with("_scoreboard");
  std::map<std::size_t, double> weights;
  double left_weight = 0;
  for (const auto& [at, distance] : producers) {
    const bool class_known = is_scoreboard && (counted || !function[at].code.sass.empty());
    const double weight = weight_of(function[at], distance, counted);
    if (weight > 0 && (!class_known || goes_through_l1(function[at]) == is_long)) left_weight += weights[at] = weight;
  }
  for (std::size_t left = weights.size(); const auto& [at, weight] : weights) {
    const double exact = static_cast<double>(samples) * std::clamp(weight / left_weight, 0.0, 0.999999);
    const std::uint64_t part = --left == 0 ? samples : std::min(samples, static_cast<std::uint64_t>(std::round(exact)));
    charge(function[at], reason, part);
    function[at].blame_inferred |= weights.size() > 1 && part > 0;
    samples -= part;
    left_weight = std::max(left_weight - weight, 1e-300);
  }
  return !weights.empty();
}

// The sample of a wait at a DEPBAR lands on the instruction after it.
Distances scoreboard_producers(std::span<const InstructionProfile> function, const Predecessors& before,
                               std::size_t at) {
  Distances producers;
  const sass::Scoreboards boards = sass::scoreboards(function[at].code);
  const unsigned just_before = at > 0 ? sass::scoreboards(function[at - 1].code).waits_partly : 0;
  for (unsigned board = 1; board < 64; board <<= 1U) {
    if (((boards.waits | boards.waits_partly | just_before) & board) != 0)
      find_producers(function, before, at, board, producers);
  }
  return producers;
}

Distances all_of_kind(std::span<const InstructionProfile> function, bool (*is_of_kind)(const Instruction&)) {
  Distances found;
  for (std::size_t at = 0; at < function.size(); ++at) {
    if (is_of_kind(function[at].code)) found[at] = 1;
  }
  return found;
}

struct Awaited {
  std::string reason;
  Distances causes;
};

// Asynchronous work sets no scoreboard of its own. A warp waits for it through an mbarrier (SYNCS), a group of copies
// (LDGDEPBAR) or a group of multiplies (WARPGROUP.DEPBAR), and the work itself is to blame.
std::optional<Awaited> asynchronous_cause(std::span<const InstructionProfile> function, std::size_t at,
                                          const std::string& reason, const Distances& producers) {
  const auto is_async_load = [](const Instruction& code) {
    return sass::is_bulk_load(code) || sass::opcode(code) == "LDGSTS";
  };
  const bool awaits_group = sass::mnemonic(function[at].code).starts_with("WARPGROUP.DEPBAR");
  if (reason == "warpgroup_arrive" || (reason == "barrier" && awaits_group))
    return Awaited{kWgmmaWait, all_of_kind(function, sass::is_mma)};
  const bool is_asynchronous =
      reason == "long_scoreboard" && std::ranges::any_of(producers, [&](const auto& producer) {
        const Instruction& code = function[producer.first].code;
        return sass::opcode(code) == "LDGDEPBAR" || sass::mnemonic(code).starts_with("SYNCS.PHASECHK");
      });
  if (!is_asynchronous) return std::nullopt;
  if (function[at].role == Role::kProducer) return Awaited{kFreeSlotWait, all_of_kind(function, sass::is_mma)};
  return Awaited{kAsyncCopyWait, all_of_kind(function, is_async_load)};
}

}  // namespace

std::uint64_t assign_blame(std::span<InstructionProfile> function, bool known_layout) {
  const Predecessors before = predecessors_in(function);
  assign_roles(function, before);
  const bool counted =
      std::ranges::any_of(function, [](const InstructionProfile& each) { return each.counts.executed > 0; });
  std::uint64_t unblamed = 0;
  for (std::size_t at = 0; at < function.size(); ++at) {
    const Stalls& stalls = function[at].stalls;
    const bool has_scoreboard_stalls = stalls.contains("long_scoreboard") || stalls.contains("short_scoreboard");
    const Distances producers =
        known_layout && has_scoreboard_stalls ? scoreboard_producers(function, before, at) : Distances{};
    for (const auto& [reason, samples] : stalls) {
      const std::optional<Awaited> awaited = asynchronous_cause(function, at, reason, producers);
      if (awaited && apportion(function, awaited->causes, awaited->reason, samples, counted)) {
        function[at].waits[awaited->reason] += samples;
        continue;
      }
      function[at].waits[reason] += samples;
      if (!reason.ends_with("_scoreboard")) {
        charge(function[cause_in_place(function, at, reason)], reason, samples);
      } else if (!apportion(function, producers, reason, samples, counted)) {
        unblamed += samples;
      }
    }
  }
  return unblamed;
}

}  // namespace warpscope
