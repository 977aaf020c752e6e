#include "analysis/compare/line_diff.h"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cmath>

#include "analysis/source/source_text.h"

namespace warpscope {
namespace {

struct LineOfVersion {
  LineDiff::Side side;
  std::string text;
};

// In the order of the source, so that lines with the same text are matched in their order.
std::vector<LineOfVersion> lines_of(const Analysis& analysis, double time_ns) {
  std::vector<LineOfVersion> lines;
  if (!analysis.source || analysis.source->sum.samples == 0) return lines;
  SourceText text(analysis.view.profile);
  for (const LineProfile& each : analysis.source->lines) {
    lines.push_back({{each.line, time_ns * ratio(each.blamed, analysis.source->sum.blamed), each.counts.executed},
                     boost::trim_copy(text.at(each.line).value_or(""))});
  }
  std::ranges::sort(lines, {}, [](const LineOfVersion& each) { return each.side.line; });
  return lines;
}

bool is_same_line(const LineOfVersion& one, const LineOfVersion& other) {
  if (!one.text.empty() && !other.text.empty()) return one.text == other.text;
  return one.side.line.line == other.side.line.line && file_name_of(one.side.line) == file_name_of(other.side.line);
}

}  // namespace

std::vector<LineDiff> compare_lines(const Analysis& before, double before_ns, const Analysis& after, double after_ns) {
  const std::vector<LineOfVersion> old_lines = lines_of(before, before_ns);
  std::vector<LineOfVersion> new_lines = lines_of(after, after_ns);
  std::vector<LineDiff> diffs;
  if (old_lines.empty() || new_lines.empty()) return diffs;
  for (const LineOfVersion& old_line : old_lines) {
    LineDiff& diff = diffs.emplace_back(LineDiff{.before = old_line.side, .text = old_line.text});
    const auto twin =
        std::ranges::find_if(new_lines, [&](const LineOfVersion& each) { return is_same_line(old_line, each); });
    if (twin == new_lines.end()) continue;
    diff.after = twin->side;
    if (diff.text.empty()) diff.text = twin->text;
    new_lines.erase(twin);
  }
  for (const LineOfVersion& new_line : new_lines) diffs.push_back({.after = new_line.side, .text = new_line.text});
  std::ranges::stable_sort(diffs, std::greater{}, [](const LineDiff& each) { return std::abs(each.difference_ns()); });
  return diffs;
}

}  // namespace warpscope
