#pragma once

#include <optional>

#include "model/samples.h"
#include "symbols/cubin.h"

namespace warpscope {

// A cubin's DWARF line table, with NVIDIA's extension for inlined calls. Empty without line information.
class LineTable {
 public:
  static constexpr std::size_t kDeepestInlining = 256;

  explicit LineTable(const Cubin& cubin);

  // The inline chain at an offset in a code section, innermost first.
  [[nodiscard]] std::vector<SourceLine> lines_at(std::uint32_t section, std::uint64_t offset) const;

 private:
  struct Row {
    std::optional<std::size_t> file;  // In files_.
    std::uint32_t line = 0;
    std::optional<std::size_t> called_from;  // In rows_, always an earlier row.
  };
  class Program;

  std::vector<std::string> files_;
  std::vector<Row> rows_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::size_t> row_at_;  // By section and offset.
};

}  // namespace warpscope
