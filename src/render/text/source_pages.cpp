#include "render/text/source_pages.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "render/text/plain_text.h"
#include "view/source_rows.h"
#include "view/stall_words.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

constexpr std::uint64_t kManySamples = 2000;

std::string share_of_samples(const SourceProfile& source, std::uint64_t samples) {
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
    print_line(
        out,
        fmt::format("Total samples: {} at {} distinct PCs, one every {} cycles on each SM; {} dropped, {} unattributed",
                    source.taken, source.distinct_pcs, source.period_cycles, source.dropped, source.unattributed()),
        4);
    out << fmt::format("    Blame: {} samples charged to their cause, {} with no cause found\n", source.sum.blamed,
                       source.unblamed);
    if (source.sum.samples < kManySamples)
      out << "    Samples are few, so shares come with their 95% confidence interval.\n";
  }
  for (const std::string& caveat : source_caveats(analysis)) print_wrapped(out, caveat, 4);
}

}  // namespace

void print_hotspots(std::ostream& out, const Analysis& analysis) {
  constexpr std::size_t kLinesShown = 10;
  constexpr std::size_t kInstructionsShown = 5;
  print_totals(out, analysis);
  if (!analysis.source || analysis.source->sum.samples == 0) return;
  const SourceProfile& source = *analysis.source;
  for (const auto& [role, heat] : source.roles) {
    if (role == Role::kAny) continue;
    print_wrapped(out,
                  fmt::format("{} warps: {} of the samples; {}", role == Role::kProducer ? "Producer" : "Consumer",
                              share_of_samples(source, heat.samples), stalls_in_words(heat.waits, 3)),
                  4);
  }
  SourceText text(analysis.view.profile);
  TextTable lines({"Line", "Samples", "Share", "Blamed", "Source", "Warps were"}, "lrrrll");
  for (std::size_t rank = 0; const LineProfile& each : source.lines) {
    if ((rank++ >= kLinesShown || each.samples == 0) && source.share(each.blamed) < 0.05) continue;
    lines.add({place_of(each.line), std::to_string(each.samples), share_of_samples(source, each.samples),
               share_of_samples(source, each.blamed), shortened(boost::trim_copy(text.at(each.line).value_or("")), 100),
               stalls_in_words(each.waits, 2)});
  }
  if (!source.lines.empty()) lines.print(out, 4);

  TextTable instructions({"Address", "Function", "Line", "Samples", "Share", "Instruction", "Stalls"}, "lllrrll");
  for (const InstructionProfile* each : source.hottest(kInstructionsShown)) {
    instructions.add({fmt::format("0x{:04x}", each->code.offset), shortened(KernelNames(each->function).templated, 32),
                      place_of(each->line), std::to_string(each->samples), share_of_samples(source, each->samples),
                      each->code.sass, stall_counts(each->stalls)});
  }
  instructions.print(out, 4);
}

void print_source(std::ostream& out, const Analysis& analysis, const Style& style) {
  print_totals(out, analysis);
  if (!analysis.source) return;
  const std::vector<SourceRow> rows = source_rows(analysis.view.profile, *analysis.source, style);
  // Columns with nothing in them would push the source off the screen.
  const auto cells_of = [&](const Heat* heat) {
    std::vector<std::string> cells = heat_cells(*analysis.source, heat);
    cells.push_back(std::to_string(heat != nullptr ? heat->live_registers : 0));
    return cells;
  };
  const std::vector<std::string> totals = cells_of(&analysis.source->sum);
  const auto with_used = [&](std::string first, const std::vector<std::string>& cells, std::string last) {
    std::vector<std::string> row = {std::move(first)};
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (totals[column] != "0" && totals[column] != "n/a")
        row.push_back(cells[column] == "0" || cells[column] == "n/a" ? "" : cells[column]);
    }
    row.push_back(std::move(last));
    return row;
  };
  std::vector<std::string> heads = heat_heads();
  heads.emplace_back("Live Registers");
  heads = with_used("Line", heads, "Source");
  TextTable table(heads, "l" + std::string(heads.size() - 2, 'r') + "l");
  for (const SourceRow& row : rows) {
    const bool under_line = row.instruction != nullptr && style.cuda_source && row.line;
    const std::string text =
        row.instruction == nullptr
            ? row.text
            : fmt::format("{}0x{:04x}  {}{}", under_line ? "        " : "", row.instruction->code.offset, row.text,
                          row.instruction->blame_inferred ? "  (blame inferred)" : "");
    table.add(with_used(under_line ? "" : place_of(row.line), cells_of(row.heat), shortened(text, 140)));
  }
  table.print(out, 4);
}

}  // namespace warpscope::render
