#include "analysis/compare/suggested_variants.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpscope {
namespace {

using SweepSetting = std::pair<std::string, std::string>;

// A block with rows keeps their length, since that decides whether its accesses coalesce.
void add_scaled_blocks(std::vector<SweepSetting>& settings, const Dim3& block, std::initializer_list<double> factors) {
  constexpr std::uint64_t kLeastThreads = 32;
  constexpr std::uint64_t kMostThreads = 1024;
  for (const double factor : factors) {
    Dim3 scaled = block;
    std::uint32_t& size = block.y > 1 ? scaled.y : scaled.x;
    size = static_cast<std::uint32_t>(size * factor);
    const std::uint64_t threads = std::uint64_t{scaled.x} * scaled.y * scaled.z;
    if (threads >= kLeastThreads && threads <= kMostThreads)
      settings.emplace_back("block", fmt::format("{}x{}x{}", scaled.x, scaled.y, scaled.z));
  }
}

std::vector<SweepSetting> settings_that_follow(const Finding& finding, const LaunchShape& shape, bool can_compile) {
  constexpr std::uint32_t kLeastRegisters = 24;
  constexpr std::uint32_t kMostRegisters = 255;
  std::vector<SweepSetting> settings;
  if (finding.rule == "tiny-blocks") add_scaled_blocks(settings, shape.block, {2, 4, 8, 16});
  if (finding.rule == "small-grid") add_scaled_blocks(settings, shape.block, {0.5, 0.25, 0.125});
  if (finding.rule == "low-occupancy") {
    add_scaled_blocks(settings, shape.block, {0.5, 2, 4});
    for (const std::uint32_t registers : {shape.registers * 3 / 4, shape.registers / 2}) {
      if (can_compile && registers >= kLeastRegisters) settings.emplace_back("maxrregcount", std::to_string(registers));
    }
  }
  const auto* local = std::get_if<LocalMemory>(&finding.facts);
  if (can_compile && local != nullptr && local->cause == LocalMemory::Cause::kSpills &&
      shape.registers < kMostRegisters)
    settings.emplace_back("maxrregcount", std::to_string(kMostRegisters));
  return settings;
}

std::vector<SweepSetting> triton_settings_that_follow(const Finding& finding, const LaunchShape& shape,
                                                      const Configuration& constants) {
  constexpr std::int64_t kThreadsInWarp = 32;
  constexpr double kMostWarps = 32;
  std::vector<SweepSetting> settings;
  const auto scale = [&](const Constant& constant, std::initializer_list<double> factors, double most = INT32_MAX) {
    for (const double factor : factors) {
      const double value = static_cast<double>(constant.value) * factor;
      if (value >= 1 && value <= most) settings.emplace_back(constant.name, fmt::format("{:.0f}", value));
    }
  };
  for (const Constant& constant : constants) {
    if (finding.rule == "tiny-blocks" || finding.rule == "many-atomics") scale(constant, {4, 16});
    if (finding.rule == "masked-lanes") scale(constant, {1.0 / 2, 1.0 / 4, 1.0 / 8, 1.0 / 16, 1.0 / 32});
    if (finding.rule == "small-grid") scale(constant, {1.0 / 2, 1.0 / 4});
  }
  const Constant warps{"num_warps", shape.block.x / kThreadsInWarp};
  if (finding.rule == "low-occupancy" || finding.is<LocalMemory>()) scale(warps, {0.5, 2, 4}, kMostWarps);
  if (finding.is<ShallowPipeline>()) scale({"num_stages", 1}, {2, 3, 4, 5});
  return settings;
}

std::vector<SweepRow> rows_for(std::span<const Finding> findings, const auto& settings_for) {
  std::vector<SweepRow> rows;
  for (const Finding& finding : findings) {
    for (const SweepSetting& setting : settings_for(finding)) {
      const auto is_same = [&](const SweepRow& row) { return row.settings.front() == setting; };
      if (std::ranges::none_of(rows, is_same)) rows.push_back({.settings = {setting}, .rule = finding.rule});
    }
  }
  return rows;
}

}  // namespace

std::vector<SweepRow> variants_suggested_by(std::span<const Finding> findings, const LaunchShape& shape,
                                            bool can_compile) {
  return rows_for(findings, [&](const Finding& finding) { return settings_that_follow(finding, shape, can_compile); });
}

std::vector<SweepRow> triton_variants_suggested_by(std::span<const Finding> findings, const LaunchShape& shape,
                                                   const Configuration& constants) {
  return rows_for(findings,
                  [&](const Finding& finding) { return triton_settings_that_follow(finding, shape, constants); });
}

std::vector<std::string> withdrawn_rules(std::span<const SweepRow> rows) {
  std::map<std::string, bool> has_won;
  for (const SweepRow& row : rows) {
    if (!row.rule.empty() && row.is_right() && row.time.change)
      has_won[row.rule] |= row.time.outcome == Outcome::kFaster;
  }
  std::vector<std::string> rules;
  for (const auto& [rule, won] : has_won) {
    if (!won) rules.push_back(rule);
  }
  return rules;
}

}  // namespace warpscope
