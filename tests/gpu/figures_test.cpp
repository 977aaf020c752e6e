// Programs that draw wrong figures from a profiler.
#include "support.h"

namespace warpscope::test {
namespace {
constexpr const char* kDramReads = "dram__bytes_read.sum";

class Figures : public GpuTest {
 protected:
  [[nodiscard]] Json trap(Words flags, const std::string& name) const {
    flags.insert(flags.end(), {program("advice_traps"), name});
    return launches(flags);
  }
};

TEST_F(Figures, TheFirstSelectedLaunchHasTheCacheThatItsPredecessorsLeft) {
  const Json launch = trap({"--cache-control", "none", "-s", "5", "-c", "1", "--metrics", kDramReads}, "warm").at(0);
  EXPECT_LT(metric(launch, kDramReads), 1e6);
  const Json undisturbed = trap({"survey"}, "warm").at(5);
  EXPECT_LT(launch["duration_in_program_ns"], 1.2 * undisturbed["duration_in_program_ns"].get<double>());
}

TEST_F(Figures, AStreamsAccessPolicyIsKeptInTheReplay) {
  EXPECT_LT(metric(trap({"--cache-control", "none", "--metrics", kDramReads}, "policy").at(5), kDramReads),
            0.75 * (16 << 20));
}

TEST_F(Figures, AKernelThatIsLaunchedEarlyIsNotChargedForItsWait) {
  for (const Words& mode : {Words{"survey"}, Words{"--set", "quick"}}) {
    Words words = mode;
    words.insert(words.end(), {program("early_launch"), "20"});
    const Json all = launches(words);
    ASSERT_THAT(all, SizeIs(40));
    double finish_ns = 0;
    double stream_ns = 0;
    for (const Json& launch : all)
      (launch["kernel"] == "finish" ? finish_ns : stream_ns) += launch["duration_in_program_ns"].get<double>();
    EXPECT_LT(finish_ns, 0.03 * stream_ns) << mode[0];
  }
}

TEST_F(Figures, AParentSaysThatItIncludesItsChildren) {
  const Json parent = named(trap({"--set", "quick"}, "child"), "parent");
  EXPECT_THAT(parent["remarks"].dump(), HasSubstr("child kernels"));
  EXPECT_EQ(finding(parent, "small-grid"), nullptr);
}

TEST_F(Figures, ShapesAndNamesAreTheRealOnes) {
  EXPECT_THAT(trap({"survey"}, "fixed-block").at(0)["block"], ElementsAre(256, 1, 1));
  EXPECT_EQ(metric(trap({"survey"}, "barriers").at(0), "launch__occupancy_limit_barriers"), 4);
  EXPECT_THAT(trap({"survey", "-k", "add"}, "static"), SizeIs(1));
}

TEST_F(Figures, WhatCannotBeMeasuredSaysWhy) {
  const Json graph =
      named(launches({"--set", "quick", program("stress"), "conditional-graph"}), "graph with conditional nodes");
  EXPECT_THAT(graph["remarks"].dump(), HasSubstr("conditional nodes"));
  for (const char* own_context : {"0", "1"}) {
    EXPECT_THAT(
        launches({"--set", "quick", program("stress"), "green-context", own_context}).at(0)["not_measured"].dump(),
        HasSubstr("green context"));
  }
}

TEST_F(Figures, EachLaunchOfALongWindowGetsItsOwnSeries) {
  const Json alike = launches({"--set", "pmsampling", program("stress"), "busy-loop", "100"});
  ASSERT_THAT(alike, SizeIs(100));
  for (const Json& launch : alike) EXPECT_TRUE(launch.contains("series")) << launch["no_series"];
}

TEST_F(Figures, ALongSurveyGivesTheProgramsOwnIdleTime) {
  const double alone_ns = 1e9 * number_after(shell(program("stress") + " busy-loop 180000").out, " in ");
  const Result result = shell("warpscope survey -o r " + program("stress") + " busy-loop 180000");
  EXPECT_THAT(result.out, Not(HasSubstr("counter samples")));
  const Json usage = warpscope({"-i", "r", "-c", "1", "--json"}).json()["timelines"].at(0);
  EXPECT_NEAR(usage["idle_ns"].get<double>() / usage["span_ns"].get<double>(),
              1 - usage["kernel_ns"].get<double>() / alone_ns, 0.02);
}
}  // namespace
}  // namespace warpscope::test
