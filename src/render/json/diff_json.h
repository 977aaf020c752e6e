#pragma once

#include "render/json/json.h"

namespace warpscope::render {

Json diff_json(const Diff& diff);
void write_diff_json(std::ostream& out, const Diff& diff);

}  // namespace warpscope::render
