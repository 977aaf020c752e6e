#pragma once

#include <ostream>

#include "analysis/totals/groups.h"

namespace warpscope::render {

// How busy each GPU was and why it idled, and then the costliest groups. With `lists_all` it has every group and GPU,
// and otherwise it fits one screen.
void print_survey(std::ostream& out, const Analyzer& analyzer, const std::vector<Group>& groups, GroupBy by,
                  bool lists_all);

}  // namespace warpscope::render
