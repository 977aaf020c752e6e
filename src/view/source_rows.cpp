#include "view/source_rows.h"

#include <fmt/format.h>

namespace warpscope::view {

std::vector<std::string> source_caveats(const Analysis& analysis) {
  const Launch& launch = analysis.view.launch;
  std::vector<std::string> caveats;
  if (launch.no_source) caveats.push_back("Source data is missing: " + launch.no_source.text + ".");
  if (!analysis.source) {
    if (caveats.empty() && analysis.view.profile.settings.mode == Mode::kAdvise) {
      caveats.emplace_back("There is no source data. advise collects it only for your own kernels.");
    } else if (caveats.empty() && !launch.not_measured) {
      caveats.emplace_back(
          "There is no source data. Collect it with --set detailed or --section SourceCounters, under --replay-mode "
          "kernel.");
    }
    return caveats;
  }
  const std::vector<LineProfile>& lines = analysis.source->lines;
  if (lines.empty()) {
    caveats.emplace_back(
        "This code has no line information. Build with nvcc -lineinfo; give NVRTC and CuPy the option "
        "--generate-line-info; for Triton, unset TRITON_DISABLE_LINE_INFO. Libraries such as cuBLAS have none.");
  } else if (!analysis.view.profile.sources.contains(lines.front().line.file)) {
    caveats.push_back("The text of " + lines.front().line.file +
                      " is not here. Profile where that file is, with --import-source yes to keep it in the report.");
  }
  if (!analysis.source->has_sass)
    caveats.emplace_back(
        "There is no SASS, because nvdisasm was not found or failed. Put it on PATH and profile again.");
  return caveats;
}

std::vector<SourceRow> source_rows(const Profile& profile, const SourceProfile& source, const Style& style,
                                   std::uint32_t context_lines) {
  const bool by_line = style.cuda_source && !source.lines.empty();
  std::map<std::optional<SourceLine>, std::vector<SourceRow>> instructions;
  for (const InstructionProfile& each : source.instructions) {
    if (by_line && !style.sass_source) break;
    instructions[by_line ? each.line : std::nullopt].push_back({each.line, &each, each.code.sass, &each});
  }

  SourceText text(profile);
  std::map<SourceLine, const Heat*> lines;
  for (const LineProfile& each : by_line ? source.lines : std::span<const LineProfile>{}) {
    lines[each.line] = &each;
    for (std::uint32_t step = 0; step <= 2 * context_lines; ++step) {
      const SourceLine near{each.line.file, each.line.line - context_lines + step};
      if (text.at(near)) lines.try_emplace(near, nullptr);
    }
  }
  // Triton's line tables do not say where a function of its library was inlined, so those lines have figures of their
  // own.
  std::vector<std::pair<SourceLine, const Heat*>> in_order(lines.begin(), lines.end());
  std::stable_partition(in_order.begin(), in_order.end(),
                        [](const auto& entry) { return !is_library_header(entry.first.file); });
  std::vector<SourceRow> rows;
  for (const auto& [line, heat] : in_order) {
    rows.push_back({line, nullptr, text.at(line).value_or(""), heat});
    std::ranges::move(instructions[line], std::back_inserter(rows));
  }
  std::ranges::move(instructions[std::nullopt], std::back_inserter(rows));
  return rows;
}

std::vector<std::string> heat_heads() {
  return {"Samples",       "Blamed",        "Executed",          "Threads",         "Global Sectors",
          "Ideal Sectors", "Local Sectors", "Shared Wavefronts", "Ideal Wavefronts"};
}

std::vector<std::string> heat_cells(const SourceProfile& source, const Heat* heat) {
  std::vector<std::string> cells(heat_heads().size());
  if (heat == nullptr) return cells;
  const InstructionCounts& counts = heat->counts;
  const auto counted = [&](std::uint64_t count) { return source.has_counts() ? std::to_string(count) : "n/a"; };
  const auto sampled = [&](std::uint64_t count) { return source.period_cycles > 0 ? std::to_string(count) : "n/a"; };
  return {sampled(heat->samples),
          sampled(heat->blamed),
          counted(counts.executed),
          counts.executed == 0 ? "n/a"
                               : fmt::format("{:.1f}", static_cast<double>(counts.active_threads) /
                                                           static_cast<double>(counts.executed)),
          counted(counts.global_sectors),
          counted(counts.ideal_global_sectors),
          counted(counts.local_sectors),
          counted(counts.shared_wavefronts),
          counted(counts.ideal_shared_wavefronts)};
}

}  // namespace warpscope::view
