#pragma once

#include "support.h"

// What holds for any --set full report of the test programs, be it recorded or fresh.
namespace warpscope::test {

void expect_zoo_counts(const Json& zoo);
void expect_zoo_findings(const Json& zoo);
void expect_zoo_source_data(const Json& zoo);
void expect_planted_findings(const Json& planted);
void expect_ladder_advice(const Json& matmul);
void expect_triton_advice(const Json& launches);
void expect_library_advice(const Json& launches);
void expect_advice_on_traps(const Json& launches);

}  // namespace warpscope::test
