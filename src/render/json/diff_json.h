#pragma once

#include "analysis/compare/sweep_row.h"
#include "render/json/json.h"

namespace warpscope::render {

Json diff_json(const Diff& diff);
void write_diff_json(std::ostream& out, const Diff& diff);

Json sweep_json(std::span<const SweepRow> rows);

}  // namespace warpscope::render
