#include "analysis/source/source_profile.h"

#include <algorithm>
#include <cmath>

#include "analysis/source/blame.h"
#include "analysis/source/sass.h"

namespace warpscope {

std::string file_name_of(const SourceLine& line) { return line.file.substr(line.file.rfind('/') + 1); }

std::optional<SourceLine> users_line(const std::vector<SourceLine>& chain) {
  if (chain.empty()) return std::nullopt;
  const auto own = std::ranges::find_if_not(chain, is_library_header, &SourceLine::file);
  return own != chain.end() ? *own : chain.back();
}

Heat& Heat::operator+=(const Heat& other) {
  samples += other.samples;
  blamed += other.blamed;
  for (const auto& [reason, count] : other.stalls) stalls[reason] += count;
  for (const auto& [reason, count] : other.waits) waits[reason] += count;
  counts += other.counts;
  live_registers = std::max(live_registers, other.live_registers);
  return *this;
}

double SourceProfile::share(std::uint64_t samples) const {
  return sum.samples == 0 ? 0 : static_cast<double>(samples) / static_cast<double>(sum.samples);
}

// Wilson's interval, which stays honest near 0 and 1.
double SourceProfile::uncertainty(std::uint64_t samples) const {
  constexpr double kZ = 1.96;
  const double count = std::max(1.0, static_cast<double>(sum.samples));
  const double part = std::min(1.0, share(samples));
  return kZ * std::sqrt(part * (1 - part) / count + kZ * kZ / (4 * count * count)) / (1 + kZ * kZ / count);
}

std::vector<const InstructionProfile*> SourceProfile::hottest(std::size_t most) const {
  std::vector<const InstructionProfile*> hot;
  for (const InstructionProfile& each : instructions) {
    if (each.samples > 0) hot.push_back(&each);
  }
  std::ranges::stable_sort(hot, std::greater{}, &InstructionProfile::samples);
  hot.resize(std::min(most, hot.size()));
  return hot;
}

std::vector<std::pair<std::string, std::uint64_t>> SourceProfile::opcode_mix() const {
  std::map<std::string, std::uint64_t> counts;
  for (const InstructionProfile& each : instructions) {
    if (each.counts.executed > 0 && !each.code.sass.empty())
      counts[std::string(sass::opcode(each.code))] += each.counts.executed;
  }
  std::vector<std::pair<std::string, std::uint64_t>> mix(counts.begin(), counts.end());
  std::ranges::stable_sort(mix, std::greater{}, [](const auto& entry) { return entry.second; });
  return mix;
}

std::optional<SourceProfile> source_profile_of(const Profile& profile, const Launch& launch) {
  if (!launch.source) return std::nullopt;
  const SourceData& data = *launch.source;
  SourceProfile source;
  std::map<std::string, std::map<std::uint32_t, InstructionProfile>> functions;
  for (const auto& [at, counts] : data.counts) functions[at.function][at.offset].counts = counts;
  if (data.samples) {
    source.taken = data.samples->total;
    source.dropped = data.samples->dropped;
    source.period_cycles = data.samples->period_cycles;
    source.distinct_pcs = data.samples->stalls.size();
    for (const auto& [at, stalls] : data.samples->stalls) {
      InstructionProfile& each = functions[at.function][at.offset];
      each.stalls = stalls;
      for (const auto& [reason, count] : stalls) each.samples += count;
    }
  }

  const auto module = profile.modules.find(data.module);
  const bool known_layout = sass::has_known_layout(profile.gpus[launch.gpu].info.attribute("compute_capability_major"));
  for (auto& [name, by_offset] : functions) {
    if (module != profile.modules.end() && module->second.functions.contains(name)) {
      for (const Instruction& code : module->second.functions.at(name)) by_offset[code.offset].code = code;
    }
    const std::size_t first = source.instructions.size();
    for (auto& [offset, each] : by_offset) {
      each.function = name;
      each.code.offset = offset;
      each.line = users_line(each.code.lines);
      each.live_registers = each.code.live_registers;
      source.has_sass |= !each.code.sass.empty();
      source.instructions.push_back(std::move(each));
    }
    source.unblamed += assign_blame(std::span(source.instructions).subspan(first), known_layout);
  }

  std::map<SourceLine, Heat> lines;
  for (const InstructionProfile& each : source.instructions) {
    source.sum += each;
    source.roles[each.role] += each;
    if (each.line) lines[*each.line] += each;
  }
  for (auto& [line, heat] : lines) source.lines.push_back({std::move(heat), line});
  std::ranges::stable_sort(source.lines, std::greater{}, &LineProfile::samples);
  return source;
}

}  // namespace warpscope
