// The Python package, installed from its wheel.
#include <iostream>

#include "support.h"  // GpuTest

namespace warpscope::test {
namespace {

class PythonPackage : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    const std::string wheel = in_source("build/packages") + "/*.whl";
    if (shell("ls " + wheel).status != 0) GTEST_SKIP() << "there is no wheel. Run make wheel";
    ASSERT_EQ(shell("python3 -m pip install -q --no-index --target site " + wheel).status, 0);
  }

  // The scripts make their own assertions.
  void expect_success(const std::string& script) const {
    const Result result = shell("PYTHONPATH=$PWD/site:$PYTHONPATH python3 " + in_source("tests/programs/" + script));
    EXPECT_EQ(result.status, 0) << result;
    std::cout << result.out;
  }
};

TEST_F(PythonPackage, ProfilesAdvisesAndCapturesInsideALoadedModel) { expect_success("in_process.py"); }
TEST_F(PythonPackage, WorksAfterCudaHasOnlyBeenStarted) { expect_success("interpreter_cases.py started_first"); }
TEST_F(PythonPackage, RefusesMemoryThatItHasNotSeen) { expect_success("interpreter_cases.py used_first"); }
TEST_F(PythonPackage, OutlivesAReplayThatNeverEnds) { expect_success("interpreter_cases.py stuck_replay"); }
TEST_F(PythonPackage, RunsTheNotebooksLiveCells) { expect_success("interpreter_cases.py notebook"); }

}  // namespace
}  // namespace warpscope::test
