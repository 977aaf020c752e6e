#pragma once

#include "api/options.h"

namespace warpscope::api {

// A run's options, worked out.
struct Request {
  Plan plan;          // For the collector.
  Settings settings;  // For the report.
};

// These two refuse all that can be refused before the program starts.
Request request_of(const RunOptions& options);
void check_program(const RunOptions& options);

}  // namespace warpscope::api
