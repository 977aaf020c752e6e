#pragma once

#include "analysis/source/source_text.h"
#include "view/values.h"

// What the source and hotspots pages say.
namespace warpscope::view {

// So many lines are shown before and after each that has figures.
constexpr std::uint32_t kContextLines = 2;
// The same for a file that is passed around. A neighbouring line may hold a secret.
inline std::uint32_t context_lines_to_share(const Profile& profile) {
  return profile.may_share_sources ? kContextLines : 0;
}

// One line of the source page: a source line, or an instruction.
struct SourceRow {
  std::optional<SourceLine> line;
  const InstructionProfile* instruction = nullptr;
  std::string text;
  const Heat* heat = nullptr;  // Null for a line that is there for context.
};

std::vector<SourceRow> source_rows(const Profile& profile, const SourceProfile& source, const Style& style,
                                   std::uint32_t context_lines = kContextLines);

std::vector<std::string> heat_heads();

std::vector<std::string> heat_cells(const SourceProfile& source, const Heat* heat);

// What is missing from a launch's source data and how to get it. Empty if nothing is.
std::vector<std::string> source_caveats(const Analysis& analysis);

}  // namespace warpscope::view
