// `advise` on real programs. Each answer is held against a twin that has the change.
#include <algorithm>
#include <iostream>

#include "support.h"

namespace warpscope::test {
namespace {

struct Case {
  const char* name;
  const char* rule;
  int runs = 1;  // A saving of the host's time differs between processes, so means of several are compared.
};

std::string name_of(const testing::TestParamInfo<Case>& each) {
  std::string name = each.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

class Advice : public GpuTest {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && shell("command -v torchrun").status != 0) GTEST_SKIP() << "PyTorch is not installed";
  }

  static std::string python(const std::string& words) { return "python3 " + in_source("tests/programs/" + words); }

  // The answer, with what the program printed under "printed".
  [[nodiscard]] Json advise(const std::string& command) const {
    const Result run = shell("warpscope advise -f -o run --log-file log " + command);
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_THAT(run.err, Not(HasSubstr("observer.cpp"))) << "PyTorch warns of a profiler that is left on";
    Json answer = warpscope({"-i", "run", "--json"}).json();
    answer["printed"] = run.out;
    return answer;
  }

  [[nodiscard]] std::string text_at(const Json& place) const {
    return shell("sed -n " + place.at("line").dump() + "p " + place.at("path").get<std::string>()).out;
  }

  static double step_ns(const Json& answer) { return answer.at("step").at("wall_ns"); }
};

class ModelFault : public Advice, public testing::WithParamInterface<Case> {};

TEST_P(ModelFault, GetsItsChangeOnItsLineAndItsTwinDoesNot) {
  const std::string command = python("model_faults.py ") + GetParam().name;
  const Json slow = advise(command + " 100");
  const Json fixed = advise(command + " fixed 200");
  const Json& first = slow.at("changes").at(0);
  EXPECT_EQ(first["rule"], GetParam().rule);
  EXPECT_THAT(text_at(first), HasSubstr(std::string("FAULT ") + GetParam().rule));
  EXPECT_GT(slow["step"]["measured_share"], 0.95);
  const auto alone_ns = [&](const std::string& words) {
    return 1e6 * number_after(shell(command + words).out, "step ");
  };
  const int runs = GetParam().runs;
  double estimated_ns = 0;
  double saved_ns = 0;
  for (int run = 0; run < runs; ++run) {
    const double estimate_ns = (run == 0 ? slow : advise(command + " 100")).at("changes").at(0).at("saves_ns");
    const double saving_ns = alone_ns(" 50") - alone_ns(" fixed 50");
    std::cout << "estimated " << estimate_ns << " ns, and saved " << saving_ns << " ns\n";
    estimated_ns += estimate_ns;
    saved_ns += saving_ns;
  }
  EXPECT_THAT(estimated_ns / saved_ns, testing::AllOf(testing::Gt(1 / 1.5), testing::Lt(1.5)));
  for (const Json& change : fixed["changes"]) EXPECT_NE(change["rule"], GetParam().rule) << change["message"];
}

INSTANTIATE_TEST_SUITE_P(All, ModelFault,
                         testing::Values(Case{"odd-vocabulary", "misaligned-matmul"},
                                         Case{"single-precision", "fp32-matmul"},
                                         Case{"handmade-gelu", "unfused-chain"},
                                         Case{"handmade-attention", "unfused-chain"},
                                         Case{"item-in-loop", "host-sync", 4}, Case{"tiny-kernels", "launch-bound", 4},
                                         Case{"channels-first", "layout-conversion"},
                                         Case{"pageable-batch", "pageable-copy"}, Case{"slow-loader", "host-bound"}),
                         name_of);

TEST_F(Advice, ACleanLoopGetsNothingWorthFivePercent) {
  const Json answer = advise(python("model_faults.py clean"));
  EXPECT_EQ(answer["step"]["launches"], 4);
  for (const Json& change : answer["changes"]) EXPECT_LT(change["saves_ns"], 0.05 * step_ns(answer));
}

TEST_F(Advice, WaitsForTrainingAndTakesItsWholeStep) {
  const Json step = advise("--kill yes " + python("stalls.py evaluation-first"))["step"];
  EXPECT_TRUE(step["phases_ns"].contains("optimizer")) << step;
  EXPECT_THAT(step["earlier_loops"], SizeIs(1));
}

TEST_F(Advice, FindsALoopThatWasFirstRunFromAnotherLine) {
  const Json first = advise("--kill yes " + python("stalls.py tensor-from-list")).at("changes").at(0);
  EXPECT_EQ(first["rule"], "host-sync");
  EXPECT_THAT(text_at(first), HasSubstr("FAULT"));
}

TEST_F(Advice, Gpt2GetsBothRealAnswers) {
  const Json answer = advise("--kill yes " + python("gpt2_step.py 200"));
  EXPECT_GT(answer["step"]["attributed_share"], 0.98);
  Words first_three;
  for (const Json& change : answer["changes"]) {
    if (first_three.size() < 3) first_three.push_back(change["rule"].dump() + change["function"].dump());
  }
  EXPECT_THAT(first_three, Contains(testing::ContainsRegex("misaligned-matmul.*GPT2LMHeadModel")));
  EXPECT_THAT(first_three, Contains(testing::ContainsRegex("unfused-chain.*GELU")));
}

class OtherLoop : public Advice, public testing::WithParamInterface<Case> {};

TEST_P(OtherLoop, GetsItsChangeOnItsLineAndKeepsItsBits) {
  const std::string command = python("loops.py ") + GetParam().name;
  const Json answer = advise(command + " 2");
  const Json& first = answer.at("changes").at(0);
  EXPECT_EQ(first["rule"], GetParam().rule);
  EXPECT_THAT(text_at(first), HasSubstr("CHANGE"));
  const std::string digest = shell(command + " 0 | grep digest").out;
  ASSERT_THAT(digest, Not(IsEmpty()));
  EXPECT_THAT(answer["printed"], HasSubstr(digest));
  // CUPTI allows one client, so the program's own profiler lacks CUDA's calls. It must keep its operators.
  if (command.ends_with("own_profiler")) {
    EXPECT_THAT(answer["printed"], HasSubstr("'aten::matmul', 'aten::mm'"));
    EXPECT_THAT(shell("cat log").out, HasSubstr("its own profiler gets no GPU data"));
  }
}

INSTANTIATE_TEST_SUITE_P(All, OtherLoop,
                         testing::Values(Case{"generate", "launch-bound"}, Case{"compiled", "fp32-matmul"},
                                         Case{"graphed", "fp32-matmul"}, Case{"jax_loop", "launch-bound"},
                                         Case{"cupy_chain", "unfused-chain"},
                                         Case{"triton_stride", "uncoalesced-global"},
                                         Case{"own_profiler", "fp32-matmul"}),
                         name_of);

using NativeAdvice = GpuTest;

TEST_F(NativeAdvice, ASolverIsToldOfItsWaitByItsHostLine) {
  const Result run = shell("warpscope advise --brief " + program("solver_loop"));
  EXPECT_THAT(run.out, HasSubstr("1. [host-sync] solver_loop.cu:40 main"));
  EXPECT_THAT(run.out, Not(HasSubstr("no counters")));
  EXPECT_THAT(run.out, HasSubstr(shell(program("solver_loop") + " | grep digest").out));
}

}  // namespace
}  // namespace warpscope::test
