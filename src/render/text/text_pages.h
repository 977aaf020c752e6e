#pragma once

#include "analysis/step/groups.h"
#include "render/text/plain_text.h"

namespace warpscope::render {

enum class Page : std::uint8_t { kDetails, kRaw, kSource, kHotspots, kSession };

void print_launches(std::ostream& out, const Analyzer& analyzer, std::span<const Launch* const> launches, Page page,
                    const Style& style);
// --print-summary per-kernel
void print_statistics(std::ostream& out, const Analyzer& analyzer, const Style& style);

// The label, unit, minimum, maximum and average.
std::vector<std::string> statistics_cells(const RowStatistics& row, const Style& style);

// The session page: a heading, a name and a value in each row.
std::vector<std::array<std::string, 3>> session_rows(const Profile& profile);
void print_session(std::ostream& out, const Profile& profile);

}  // namespace warpscope::render
