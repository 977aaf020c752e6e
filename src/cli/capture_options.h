#pragma once

#include "api/sweep.h"
#include "cli/arguments.h"

// The options of `capture` and `rerun` as typed values. These throw UsageError.
namespace warpscope::cli {

// A number of bytes, with K, M or G after it for powers of 1024.
std::optional<std::uint64_t> size_of(const Arguments& arguments, const std::string& option);
api::Swap swap_of(const Arguments& arguments);
std::vector<api::SweepAxis> sweep_of(const Arguments& arguments);
std::optional<Tolerance> tolerance_of(const Arguments& arguments);

}  // namespace warpscope::cli
