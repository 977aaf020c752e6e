#include "analysis/source/control_flow.h"

#include "analysis/source/sass.h"

namespace warpscope {
namespace {

std::vector<bool> reached_from(std::vector<std::size_t> starts, const Predecessors& edges) {
  std::vector<bool> reached(edges.size());
  while (!starts.empty()) {
    const std::size_t at = starts.back();
    starts.pop_back();
    if (reached[at]) continue;
    reached[at] = true;
    starts.insert(starts.end(), edges[at].begin(), edges[at].end());
  }
  return reached;
}

// The instructions that a warp can run before or after one of this kind.
std::vector<bool> on_a_path_with(std::span<const InstructionProfile> function, const Predecessors& before,
                                 bool (*is_of_kind)(const Instruction&)) {
  Predecessors after(function.size());
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < function.size(); ++at) {
    for (const std::size_t earlier : before[at]) after[earlier].push_back(at);
    if (is_of_kind(function[at].code)) starts.push_back(at);
  }
  std::vector<bool> on_path = reached_from(starts, before);
  const std::vector<bool> later = reached_from(starts, after);
  for (std::size_t at = 0; at < function.size(); ++at) on_path[at] = on_path[at] || later[at];
  return on_path;
}

}  // namespace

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

void assign_roles(std::span<InstructionProfile> function, const Predecessors& before) {
  if (std::ranges::none_of(function, sass::is_bulk_load, &InstructionProfile::code) ||
      std::ranges::none_of(function, sass::is_mma, &InstructionProfile::code))
    return;
  const std::vector<bool> consumes = on_a_path_with(function, before, sass::is_mma);
  const std::vector<bool> produces = on_a_path_with(function, before, sass::is_bulk_load);
  for (std::size_t at = 0; at < function.size(); ++at) {
    if (consumes[at] && sass::is_mma(function[at].code) && produces[at]) return;
  }
  for (std::size_t at = 0; at < function.size(); ++at) {
    if (produces[at] != consumes[at]) function[at].role = produces[at] ? Role::kProducer : Role::kConsumer;
  }
}

}  // namespace warpscope
