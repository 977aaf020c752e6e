// The hook in PyTorch's own CPU builds, whose operators here launch on the fake driver.
#include "model/frameworks/pytorch.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/report.h"
#include "support.h"

namespace warpscope::test {
namespace {

class PyTorchHook : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "an interpreter cannot load a library that was built with AddressSanitizer";
  }
  static std::string script() { return in_source("tests/programs/pytorch_hook.py"); }
  static std::string python(const std::string& cases) {
    return GetParam() + " " + script() + " " + in_build("tests/fakes/libcalls_for_python.so") + " " + cases;
  }

  [[nodiscard]] Json profile(const std::string& flags, const std::string& cases) const {
    const Result result = shell_on_fakes("warpscope survey -f -o run " + flags + " " + python(cases));
    EXPECT_EQ(result.status, 0) << result;
    return warpscope({"-i", "run", "--json"}).json()["launches"];
  }

  // Whether the launch's stack has the script's line with this mark.
  [[nodiscard]] bool comes_from(const Json& launch, const std::string& mark) const {
    const int line = std::stoi(shell("grep -n '# " + mark + "$' " + script()).out);
    return std::ranges::any_of(launch["stack"],
                               [&](const Json& frame) { return frame["path"] == script() && frame["line"] == line; });
  }
};

TEST_P(PyTorchHook, ChangesNeitherResultsNorGraphsNorOutput) {
  const std::string command =
      python("dynamic_shapes forked_scripts nested_tensors forked_workers threads checkpointing");
  const Result alone = shell_on_fakes(command);
  ASSERT_EQ(alone.status, 0) << alone;
  for (const std::string mode : {"--metrics smsp__inst_executed.sum", "advise"}) {
    const Result profiled = shell_on_fakes(fmt::format("warpscope {} --log-file log {}", mode, command));
    EXPECT_EQ(profiled.out, alone.out) << mode;
    EXPECT_EQ(profiled.err, alone.err) << mode;
    EXPECT_THAT(shell("cat log").out, Not(HasSubstr("no operators"))) << mode;
  }
}

TEST_P(PyTorchHook, GivesEachThreadsLaunchesTheirOperatorsShapesAndForwardLines) {
  const Json launches = profile("--group-by operator", "threads");
  std::multiset<std::string> seen;
  for (const Json& launch : launches) {
    if (launch["operator"].is_null()) continue;
    const bool is_wide = launch["operator_shapes"][0][1] == 48;
    EXPECT_TRUE(comes_from(launch, is_wide ? "WIDE" : "NARROW")) << launch["stack"];
    seen.insert(launch["operator"].get<std::string>() + launch["operator_shapes"].dump() + launch["backward"].dump());
  }
  for (const char* kind : {"demo::double[[2,48]]false", "demo::double[[2,48]]true", "demo::double[[2,3,1,1,1,1]]false",
                           "demo::double[[2,3,1,1,1,1]]true"})
    EXPECT_EQ(seen.count(kind), 20U) << kind << testing::PrintToString(seen);
}

TEST_P(PyTorchHook, ChargesRecomputationAndItsBackwardPassToTheCheckpointedLine) {
  const Json launches = profile("--group-by operator", "checkpointing");
  // After the launch that starts CUDA, each kind of checkpoint has a forward, a recomputed and a backward launch.
  ASSERT_THAT(launches, SizeIs(7));
  for (std::size_t index = 1; index < launches.size(); ++index) {
    EXPECT_EQ(launches[index]["operator"], "demo::double") << index;
    EXPECT_TRUE(comes_from(launches[index], "CHECKPOINTED")) << index;
  }
}

TEST_P(PyTorchHook, TellsRecomputationFromForwardAndBackward) {
  ASSERT_THAT(profile("", "checkpointing"), SizeIs(7));
  const Profile recorded = report::read(path("run.wsrep"));
  std::vector<Phase> phases;
  for (const Launch& launch : std::span(recorded.launches).subspan(1))
    phases.push_back(phase_of(recorded.site_of(launch)));
  using enum Phase;
  EXPECT_THAT(phases, ElementsAre(kForward, kRecomputation, kBackward, kForward, kRecomputation, kBackward));
}

TEST_P(PyTorchHook, ShowsWhetherAnOptimizerIsFused) {
  const Json launches = profile("", "optimizers");
  const Profile recorded = report::read(path("run.wsrep"));
  std::size_t to_fuse = 0;
  for (std::size_t index = 1; index < launches.size(); ++index) {
    const CallSite& site = recorded.site_of(recorded.launches[index]);
    EXPECT_EQ(phase_of(site), Phase::kOptimizer);
    if (fused_optimizer_for(site).remedy.empty()) continue;
    ++to_fuse;
    EXPECT_TRUE(comes_from(launches[index], "UNFUSED"));
  }
  EXPECT_GE(to_fuse, 7U);
}

TEST_P(PyTorchHook, ASlowLoaderIsToldWhatToSet) {
  for (const auto& [name, remedy] :
       {std::pair{"loader_alone", "Pass num_workers="}, {"loader_with_a_worker", "Raise num_workers"}}) {
    const Json change = shell_on_fakes("warpscope advise --kill yes --json " + python(name)).json().at("changes").at(0);
    EXPECT_EQ(change["rule"], "data-loader");
    EXPECT_THAT(change["message"], HasSubstr(remedy));
    EXPECT_TRUE(comes_from(change, "LOADER")) << change;
  }
}

TEST_P(PyTorchHook, TakesLabelsForRanges) {
  const Json launches = profile("--nvtx --nvtx-include wanted/", "labels");
  ASSERT_THAT(launches, SizeIs(1));
  EXPECT_TRUE(comes_from(launches[0], "LABELLED"));
}

TEST_P(PyTorchHook, AdviseTakesATrainingStepAndNotItsShortEpoch) {
  const Json answer = shell_on_fakes("warpscope advise --kill yes --json " + python("short_epochs")).json();
  EXPECT_EQ(answer["step"]["body"]["line"], std::stoi(shell("grep -n 'FIRST OF STEP' " + script()).out));
  EXPECT_LT(answer["step"]["launches"], 10);
}

TEST_P(PyTorchHook, AdviseWaitsForAProgramWithAnOptimizerToTrain) {
  const Json step = shell_on_fakes("warpscope advise --kill yes --json " + python("evaluation_first")).json()["step"];
  EXPECT_EQ(step["body"]["line"], std::stoi(shell("grep -n '# TRAINING' " + script()).out));
  ASSERT_THAT(step["earlier_loops"], SizeIs(1));
  EXPECT_EQ(step["earlier_loops"][0]["body"]["line"], std::stoi(shell("grep -n '# EVALUATION' " + script()).out));
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(PyTorchHook);
INSTANTIATE_TEST_SUITE_P(All, PyTorchHook, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_PYTORCHES")));

using UnknownPyTorch = CommandTest;

TEST_F(UnknownPyTorch, RunsUnharmedAndIsToldWhyItHasNoOperators) {
  if (!kCanLoadCupti) GTEST_SKIP() << "AddressSanitizer must be the first library that is loaded";
  const std::string scripted = "env LD_PRELOAD=" + in_build("tests/fakes/unknown_pytorch/libtorch_cpu.so") + " " +
                               in_build("tests/fakes/scripted_program") + " plain";
  const Result result = shell_on_fakes("warpscope --metrics smsp__inst_executed.sum " + scripted);
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, HasSubstr(shell_on_fakes(scripted).out));
  EXPECT_THAT(result.out, testing::ContainsRegex("no operators.*its RecordFunction has another layout"));
}

}  // namespace
}  // namespace warpscope::test
