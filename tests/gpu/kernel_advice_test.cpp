// The first finding on kernels whose right advice is known from making the change.
#include "known_answers.h"

namespace warpscope::test {
namespace {

class KernelAdvice : public GpuTest {
 protected:
  [[nodiscard]] bool lacks_triton() const { return shell("python3 -c 'import triton'").status != 0; }
  [[nodiscard]] Json marked(const std::string& set, const std::string& script) const {
    return launches({"--set", set, "--profile-from-start", "off", "python3", in_source("tests/programs/" + script)});
  }
};

TEST_F(KernelAdvice, TritonKernelsAreAdvisedInTritonsTerms) {
  if (lacks_triton()) GTEST_SKIP() << "Triton is not installed";
  expect_triton_advice(marked("detailed", "triton_ladder.py"));
}

TEST_F(KernelAdvice, LibrariesAreAdvisedInTheirCallersTerms) {
  if (lacks_triton()) GTEST_SKIP() << "PyTorch with Triton is not installed";
  expect_library_advice(marked("basic", "library_kernels.py"));
}

TEST_F(KernelAdvice, AnAutotunersCandidatesAreMeasuredOnceEach) {
  if (lacks_triton()) GTEST_SKIP() << "Triton is not installed";
  const Json all =
      launches({"-k", "matmul", "-c", "4", "python3", in_source("tests/programs/triton_ladder.py"), "autotune"});
  std::vector<std::pair<int, bool>> seen;
  for (const Json& launch : all) seen.emplace_back(launch["configuration"]["BM"], launch["autotuning"]);
  EXPECT_THAT(seen, ElementsAre(std::pair(32, true), std::pair(64, true), std::pair(128, true), std::pair(128, false)));
}

TEST_F(KernelAdvice, TrapsDrawNoWrongAdvice) {
  expect_advice_on_traps(
      launches({"--set", "detailed", "sh", "-c",
                "for trap in bulk host even modulo; do " + program("advice_traps") + " $trap; done"}));
}

}  // namespace
}  // namespace warpscope::test
