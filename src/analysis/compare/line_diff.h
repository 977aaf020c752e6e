#pragma once

#include "analysis/analyzer.h"

namespace warpscope {

// One source line in two versions of a kernel. A side is missing if that version has no such line.
struct LineDiff {
  struct Side {
    SourceLine line;
    double time_ns = 0;  // The line's share of the samples, after blame, of one launch's time.
    std::uint64_t executed = 0;
  };

  std::optional<Side> before;
  std::optional<Side> after;
  std::string text;  // Empty if the reports have no source text.

  [[nodiscard]] double difference_ns() const {
    return after.value_or(Side{}).time_ns - before.value_or(Side{}).time_ns;
  }
};

// The largest difference first. An edit moves lines, so they are matched by their text if both reports have it, and
// otherwise by their file's name and their number. Empty unless both launches have samples and lines.
std::vector<LineDiff> compare_lines(const Analysis& before, double before_ns, const Analysis& after, double after_ns);

}  // namespace warpscope
