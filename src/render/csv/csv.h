#pragma once

#include <ostream>

#include "view/pages.h"

namespace warpscope::render {

void write_csv(std::ostream& out, const Analyzer& analyzer, view::Page page, const view::Style& style);
void write_statistics_csv(std::ostream& out, const Analyzer& analyzer, const view::Style& style);
// The table of a survey or of `sample`.
void write_groups_csv(std::ostream& out, const Profile& profile, const std::vector<Group>& groups);

}  // namespace warpscope::render
