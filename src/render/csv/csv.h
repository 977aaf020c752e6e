#pragma once

#include "render/text/text_pages.h"

namespace warpscope::render {

void write_csv(std::ostream& out, const Analyzer& analyzer, Page page, const Style& style);
void write_statistics_csv(std::ostream& out, const Analyzer& analyzer, const Style& style);
// The table of a survey or of `sample`.
void write_groups_csv(std::ostream& out, const Profile& profile, const std::vector<Group>& groups);

}  // namespace warpscope::render
