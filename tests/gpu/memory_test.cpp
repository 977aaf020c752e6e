// `memory` and `--pid` on real programs.
#include <fmt/format.h>

#include "support.h"

namespace warpscope::test {
namespace {

class OnPyTorch : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && shell("python3 -c 'import torch'").status != 0) GTEST_SKIP() << "PyTorch is not installed";
  }
};

TEST_F(OnPyTorch, MemoryHasThePeakOfEachAllocator) {
  for (const char* setting : {"expandable_segments:False", "expandable_segments:True", "backend:cudaMallocAsync"}) {
    const Result result = shell(fmt::format("PYTORCH_CUDA_ALLOC_CONF={} warpscope memory --json python3 {} none",
                                            setting, in_source("tests/programs/memory_faults.py")));
    const double peak = number_after(result.err, "peak ");
    EXPECT_NEAR(result.json()["memory"]["peak_bytes"].get<double>(), peak, 0.01 * peak) << setting;
  }
}

TEST_F(OnPyTorch, AttachingFindsTheStepOfGpt2) {
  const Result result =
      shell(fmt::format("python3 {} 100000 12 unmarked >/dev/null & trap 'kill $!' EXIT; until grep -qs ^cuda "
                        "/proc/$!/task/*/comm; do sleep 1; done; sleep 15; warpscope advise --json --pid $!",
                        in_source("tests/programs/gpt2_step.py")));
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_NEAR(result.json()["step"]["launches"].get<double>(), 1106, 50);
  EXPECT_GT(result.json()["step"]["attributed_share"], 0.95);
}

using OnAGraph = GpuTest;

TEST_F(OnAGraph, ALeakIsNamedByItsLineAndThePartsAreWhatTheDriverReports) {
  const Result result = warpscope({"memory", "--json", program("graph_loop"), "0.5", "leak"});
  const Json memory = result.json()["memory"];
  const double used = number_after(result.err, "used ");
  EXPECT_NEAR(memory["used_bytes"].get<double>(), used, 0.02 * used);
  EXPECT_EQ(memory["changes"].at(0)["rule"], "growing-memory");
  EXPECT_EQ(memory["changes"][0]["line"],
            std::stoi(shell("grep -n LEAK " + in_source("tests/programs/graph_loop.cu")).out));
}

TEST_F(OnAGraph, AttachingGivesItsKernelsCounters) {
  const Result result =
      shell(program("graph_loop") + " 30 & trap 'kill $!' EXIT; sleep 2; warpscope advise --json --pid $!");
  EXPECT_EQ(result.json()["step"]["launches"], 8) << result;
  EXPECT_GT(result.json()["step"]["measured_share"], 0.95);
  EXPECT_EQ(result.json()["changes"].at(0)["rule"], "host-sync");
}

}  // namespace
}  // namespace warpscope::test
