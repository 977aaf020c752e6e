#include "render/text/source_pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "analysis/metrics/stalls.h"
#include "analysis/quantity.h"

namespace warpscope::render {
namespace {

constexpr std::uint64_t kManySamples = 2000;

// The report's source files, split into lines when first asked for.
class SourceText {
 public:
  explicit SourceText(const Profile& profile) : profile_(profile) {}

  std::optional<std::string> at(const SourceLine& line) {
    const auto [entry, is_new] = files_.try_emplace(line.file);
    if (is_new && profile_.sources.contains(line.file))
      boost::split(entry->second, profile_.sources.at(line.file), [](char each) { return each == '\n'; });
    if (line.line == 0 || line.line > entry->second.size()) return std::nullopt;
    return boost::trim_right_copy(boost::replace_all_copy(entry->second[line.line - 1], "\t", "    "));
  }

 private:
  const Profile& profile_;
  std::map<std::string, std::vector<std::string>> files_;
};

std::string place_of(const std::optional<SourceLine>& line) {
  return line ? fmt::format("{}:{}", file_name_of(*line), line->line) : "";
}

std::string share_of(const SourceProfile& source, std::uint64_t samples) {
  const std::string share = fmt::format("{:.1f}%", 100 * source.share(samples));
  return source.sum.samples >= kManySamples ? share
                                            : fmt::format("{} +-{:.1f}", share, 100 * source.uncertainty(samples));
}

std::string stall_counts(const Stalls& stalls) {
  std::string text;
  for (const auto& [reason, share] : shares_of(stalls)) {
    if (share >= 0.02) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", reason, stalls.at(reason));
  }
  return text;
}

void print_totals(std::ostream& out, const Analysis& analysis) {
  if (analysis.source && analysis.source->period_cycles > 0) {
    const SourceProfile& source = *analysis.source;
    out << fmt::format(
        "    Total samples: {} at {} distinct PCs, one every {} cycles on each SM; {} dropped, {} unattributed\n",
        source.taken, source.distinct_pcs, source.period_cycles, source.dropped, source.unattributed());
    out << fmt::format("    Blame: {} samples charged to their cause, {} with no cause found\n", source.sum.blamed,
                       source.unblamed);
    if (source.sum.samples < kManySamples)
      out << "    Samples are few, so shares come with their 95% confidence interval.\n";
  }
  for (const std::string& caveat : source_caveats(analysis)) print_wrapped(out, caveat, 4);
}

}  // namespace

std::string stalls_in_words(const Stalls& stalls, std::size_t most) {
  std::string text;
  for (const auto& [reason, share] : shares_of(stalls)) {
    if (most-- == 0 || share < 0.1) break;
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", meaning_of(reason).words, say_percent(share));
  }
  return text;
}

std::vector<std::string> source_caveats(const Analysis& analysis) {
  const Launch& launch = analysis.view.launch;
  std::vector<std::string> caveats;
  if (launch.no_source) caveats.push_back("Source data is missing: " + launch.no_source.text + ".");
  if (!analysis.source) {
    if (caveats.empty() && !launch.not_measured) {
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

void print_hotspots(std::ostream& out, const Analysis& analysis) {
  constexpr std::size_t kLinesShown = 10;
  constexpr std::size_t kInstructionsShown = 5;
  print_totals(out, analysis);
  if (!analysis.source || analysis.source->sum.samples == 0) return;
  const SourceProfile& source = *analysis.source;
  SourceText text(analysis.view.profile);

  TextTable lines({"Line", "Samples", "Share", "Blamed", "Source", "Warps were"}, "lrrrll");
  for (std::size_t rank = 0; const LineProfile& each : source.lines) {
    if ((rank++ >= kLinesShown || each.samples == 0) && source.share(each.blamed) < 0.05) continue;
    lines.add({place_of(each.line), std::to_string(each.samples), share_of(source, each.samples),
               share_of(source, each.blamed), shortened(boost::trim_copy(text.at(each.line).value_or("")), 100),
               stalls_in_words(each.stalls, 2)});
  }
  if (!source.lines.empty()) lines.print(out, 4);

  TextTable instructions({"Address", "Function", "Line", "Samples", "Share", "Instruction", "Stalls"}, "lllrrll");
  for (const InstructionProfile* each : source.hottest(kInstructionsShown)) {
    instructions.add({fmt::format("0x{:04x}", each->code.offset), shortened(KernelNames(each->function).templated, 32),
                      place_of(each->line), std::to_string(each->samples), share_of(source, each->samples),
                      each->code.sass, stall_counts(each->stalls)});
  }
  instructions.print(out, 4);
}

std::vector<SourceRow> source_rows(const Profile& profile, const SourceProfile& source, const Style& style) {
  constexpr std::uint32_t kContextLines = 2;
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
    for (std::uint32_t step = 0; step <= 2 * kContextLines; ++step) {
      const SourceLine near{each.line.file, each.line.line - kContextLines + step};
      if (text.at(near)) lines.try_emplace(near, nullptr);
    }
  }
  std::vector<SourceRow> rows;
  for (const auto& [line, heat] : lines) {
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

void print_source(std::ostream& out, const Analysis& analysis, const Style& style) {
  print_totals(out, analysis);
  if (!analysis.source) return;
  const std::vector<SourceRow> rows = source_rows(analysis.view.profile, *analysis.source, style);
  // Columns with nothing in them would push the source off the screen.
  const std::vector<std::string> totals = heat_cells(*analysis.source, &analysis.source->sum);
  const auto with_used = [&](std::string first, const std::vector<std::string>& cells, std::string last) {
    std::vector<std::string> row = {std::move(first)};
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (totals[column] != "0" && totals[column] != "n/a")
        row.push_back(cells[column] == "0" || cells[column] == "n/a" ? "" : cells[column]);
    }
    row.push_back(std::move(last));
    return row;
  };
  const std::vector<std::string> heads = with_used("Line", heat_heads(), "Source");
  TextTable table(heads, "l" + std::string(heads.size() - 2, 'r') + "l");
  for (const SourceRow& row : rows) {
    const bool under_line = row.instruction != nullptr && style.cuda_source && row.line;
    const std::string text =
        row.instruction == nullptr
            ? row.text
            : fmt::format("{}0x{:04x}  {}{}", under_line ? "        " : "", row.instruction->code.offset, row.text,
                          row.instruction->blame_inferred ? "  (blame inferred)" : "");
    table.add(
        with_used(under_line ? "" : place_of(row.line), heat_cells(*analysis.source, row.heat), shortened(text, 140)));
  }
  table.print(out, 4);
}

}  // namespace warpscope::render
