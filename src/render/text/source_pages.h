#pragma once

#include "render/text/plain_text.h"

namespace warpscope::render {

void print_hotspots(std::ostream& out, const Analysis& analysis);
void print_source(std::ostream& out, const Analysis& analysis, const Style& style);

// One line of the source page: a source line, or an instruction.
struct SourceRow {
  std::optional<SourceLine> line;
  const InstructionProfile* instruction = nullptr;
  std::string text;
  const Heat* heat = nullptr;  // Null for a line that is there for context.
};
std::vector<SourceRow> source_rows(const Profile& profile, const SourceProfile& source, const Style& style);
std::vector<std::string> heat_heads();
std::vector<std::string> heat_cells(const SourceProfile& source, const Heat* heat);

// "waiting at a barrier 61%, issuing 12%"
std::string stalls_in_words(const Stalls& stalls, std::size_t most);
// What is missing from a launch's source data and how to get it. Empty if nothing is.
std::vector<std::string> source_caveats(const Analysis& analysis);

}  // namespace warpscope::render
