#include "run/graph_order.h"

#include "support.h"

namespace warpscope::test {
namespace {

TEST(GraphNodes, AreListedAsTheyRanAndOtherCallsAsTheyWereMade) {
  record::StepFound found{.kernels = {{.call = 1, .name = "late"}, {.call = 2, .name = "early"}}};
  found.step.calls = {{.host_start_ns = 1, .start_ns = 90},
                      {.host_work = 7, .host_start_ns = 2, .start_ns = 50, .reads_from = {0}},
                      {.host_start_ns = 2, .start_ns = 10, .reads_from = {1}},
                      {.host_start_ns = 3, .start_ns = 60, .reads_from = {1}}};
  run::sort_graph_nodes(found);
  const std::vector<StepCall>& calls = found.step.calls;
  EXPECT_EQ(calls[0].start_ns, 90U);
  EXPECT_EQ(calls[found.kernels[0].call].start_ns, 50U);
  EXPECT_EQ(found.kernels[1].call, 1U);
  EXPECT_EQ(calls[1].host_work, 7U);
  EXPECT_THAT(calls[1].reads_from, IsEmpty());
  EXPECT_THAT(calls[3].reads_from, ElementsAre(2U));
}

}  // namespace
}  // namespace warpscope::test
