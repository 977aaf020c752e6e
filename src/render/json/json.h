#pragma once

#include <nlohmann/json.hpp>
#include <ostream>

#include "analysis/compare/diff.h"
#include "analysis/compare/sweep_row.h"

// docs/output.md lists the keys.
namespace warpscope::render {

using Json = nlohmann::ordered_json;

void write_json(std::ostream& out, const Analyzer& analyzer, GroupBy by);
// The same with the outcome of a rerun, and with its difference from the captured kernel if another ran.
void write_rerun_json(std::ostream& out, const Analyzer& analyzer, const OutputCheck& outputs,
                      const std::optional<Diff>& diff, std::span<const SweepRow> sweep);

// Plain ASCII, so that no text in it can steer a terminal.
std::string text_of(const Json& value);

// Counts come out with no decimal point.
Json number(std::optional<double> value);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace warpscope::render
