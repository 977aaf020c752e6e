#pragma once

#include <ostream>

#include "view/pages.h"

namespace warpscope::render {

enum class Format : std::uint8_t { kText, kCsv, kJson };

// Lays out the page that the request asks for. JSON holds every page's data.
void print(std::ostream& out, const Analyzer& analyzer, const view::PageRequest& request, Format format,
           bool on_terminal);

}  // namespace warpscope::render
