#pragma once

#include <ostream>

#include "view/pages.h"

namespace warpscope::render {

void print_launches(std::ostream& out, const Analyzer& analyzer, std::span<const Launch* const> launches,
                    view::Page page, const view::Style& style);
// --print-summary per-kernel
void print_statistics(std::ostream& out, const Analyzer& analyzer, const view::Style& style);

void print_session(std::ostream& out, const Profile& profile);

}  // namespace warpscope::render
