#include "analysis/source/blame.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/source/sass.h"

namespace warpscope {
namespace {

constexpr std::size_t kMostSteps = 4096;

using Predecessors = std::vector<std::vector<std::size_t>>;
using Distances = std::map<std::size_t, std::size_t>;  // By the index of a producer.

Predecessors predecessors_in(std::span<const InstructionProfile> function) {
  Predecessors before(function.size());
  for (std::size_t at = 0; at < function.size(); ++at) {
    const Instruction& code = function[at].code;
    if (at + 1 < function.size() && sass::falls_through(code)) before[at + 1].push_back(at);
    const std::optional<std::uint32_t> target = sass::branch_target(code);
    if (target && *target / Instruction::kBytes < function.size()) before[*target / Instruction::kBytes].push_back(at);
  }
  return before;
}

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
  std::map<std::size_t, double> weights;
  double left_weight = 0;
  for (const auto& [at, distance] : producers) {
    const bool class_known = counted || !function[at].code.sass.empty();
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

}  // namespace

std::uint64_t assign_blame(std::span<InstructionProfile> function, bool known_layout) {
  const Predecessors before = predecessors_in(function);
  const bool counted =
      std::ranges::any_of(function, [](const InstructionProfile& each) { return each.counts.executed > 0; });
  std::uint64_t unblamed = 0;
  for (std::size_t at = 0; at < function.size(); ++at) {
    std::optional<Distances> producers;
    for (const auto& [reason, samples] : function[at].stalls) {
      if (!reason.ends_with("_scoreboard")) {
        charge(function[cause_in_place(function, at, reason)], reason, samples);
        continue;
      }
      if (!producers) {
        producers.emplace();
        const sass::Scoreboards boards = known_layout ? sass::scoreboards(function[at].code) : sass::Scoreboards{};
        for (unsigned board = 1; board < 64; board <<= 1U) {
          if (((boards.waits | boards.waits_partly) & board) != 0)
            find_producers(function, before, at, board, *producers);
        }
      }
      if (!apportion(function, *producers, reason, samples, counted)) unblamed += samples;
    }
  }
  return unblamed;
}

}  // namespace warpscope
