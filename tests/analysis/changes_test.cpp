// The rules about a step, on steps of tests/programs/model_faults.py that were recorded on an H200.
#include "support.h"

namespace warpscope::test {
namespace {

class RecordedStep : public CommandTest {
 protected:
  [[nodiscard]] Json answer_for(const std::string& name) const {
    return warpscope({"-i", fixture("steps/" + name), "--json"}).json();
  }
};

TEST_F(RecordedStep, EachFaultGetsItsChangeFirstOnItsMarkedLine) {
  for (const auto& [name, rule] : std::map<std::string, std::string>{{"odd-vocabulary", "misaligned-matmul"},
                                                                     {"single-precision", "fp32-matmul"},
                                                                     {"handmade-gelu", "unfused-chain"},
                                                                     {"handmade-attention", "unfused-chain"},
                                                                     {"item-in-loop", "host-sync"},
                                                                     {"tiny-kernels", "launch-bound"},
                                                                     {"channels-first", "layout-conversion"},
                                                                     {"pageable-batch", "pageable-copy"},
                                                                     {"slow-loader", "host-bound"}}) {
    SCOPED_TRACE(name);
    const Json first = answer_for(name).at("changes").at(0);
    EXPECT_EQ(first["rule"], rule);
    EXPECT_THAT(shell("sed -n " + first["line"].dump() + "p " + in_source("tests/programs/model_faults.py")).out,
                HasSubstr("FAULT " + rule));
  }
}

TEST_F(RecordedStep, ASavingIsNearWhatItsTwinSavedAndTheTwinHasNoChange) {
  EXPECT_THAT(answer_for("clean")["changes"], IsEmpty());
  for (const std::string name : {"odd-vocabulary", "single-precision", "channels-first", "pageable-batch"}) {
    SCOPED_TRACE(name);
    const Json slow = answer_for(name);
    const Json fixed = answer_for(name + "-fixed");
    const double saved_ns = slow["step"]["wall_ns"].get<double>() - fixed["step"]["wall_ns"].get<double>();
    EXPECT_THAT(slow["changes"][0]["saves_ns"].get<double>() / saved_ns,
                testing::AllOf(testing::Gt(1 / 1.5), testing::Lt(1.5)));
    EXPECT_THAT(fixed["changes"], IsEmpty());
  }
}

TEST_F(RecordedStep, TheStepsPartsAddUp) {
  const Json step = answer_for("item-in-loop")["step"];
  double parts_ns = 0;
  for (const char* part : {"kernel_ns", "copy_ns", "communication_ns", "idle_ns"}) parts_ns += step[part].get<double>();
  EXPECT_NEAR(parts_ns, step["wall_ns"].get<double>(), 4);
  EXPECT_EQ(step["idle"][0]["cause"], "wait");
}

TEST_F(RecordedStep, BackwardKernelsAreChargedToTheirForwardLine) {
  const Json answer = answer_for("odd-vocabulary");
  EXPECT_EQ(answer["lines"][0]["line"], answer["changes"][0]["line"]);
  EXPECT_GT(answer["lines"][0]["backward_ns"].get<double>(), answer["lines"][0]["total_ns"].get<double>() / 2);
  EXPECT_EQ(answer["launches"][0]["operator"], "aten::mm");
  EXPECT_EQ(answer["launches"][0]["operator_shapes"].dump(), "[[4096,768],[768,50257]]");
  EXPECT_THAT(answer["changes"][0]["message"], HasSubstr("Pad it to 50304"));
  EXPECT_THAT(answer["changes"][0]["message"], HasSubstr("mask them, before a softmax"));
}

TEST_F(RecordedStep, AFilterShowsLaunchesAndNoPartialStep) {
  for (const Words& filter : {Words{"-k", "regex:nvjet"}, Words{"--top", "1"}}) {
    const Json shown = warpscope({"-i", fixture("steps/odd-vocabulary"), "--json", filter[0], filter[1]}).json();
    EXPECT_THAT(shown["launches"], Not(IsEmpty()));
    EXPECT_FALSE(shown.contains("step"));
  }
}

TEST_F(RecordedStep, BriefFitsInFourKilobytes) {
  for (const char* name : {"steps/tiny-kernels", "steps/handmade-attention", "zoo-full", "zoo-survey"}) {
    const Result brief = warpscope({"-i", fixture(name), "--brief"});
    EXPECT_THAT(brief.out, Not(IsEmpty())) << name;
    EXPECT_LE(brief.out.size() + brief.err.size(), 4000U) << name;
  }
}

}  // namespace
}  // namespace warpscope::test
