// The rules about a step, on steps of tests/programs/model_faults.py and stalls.py that were recorded on an H200.
#include "base/files.h"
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

// The savings are those of `stalls.py gains` on an H100.
TEST_F(RecordedStep, EachStallGetsItsChangeOnItsLineAndNearItsSaving) {
  for (const auto& [name, rule, saved_ms] :
       std::vector<std::tuple<std::string, std::string, double>>{{"gc-pauses", "garbage-collection", 3.06},
                                                                 {"triton-recompiles", "recompiling", 48.2},
                                                                 {"attention-plans", "host-bound", 47.6},
                                                                 {"repeated-indices", "repeated-indices", 21.0},
                                                                 {"patch-convolution", "patch-convolution", 1.43}}) {
    SCOPED_TRACE(name);
    const Json first = warpscope({"-i", fixture("stalls/" + name), "--json"}).json().at("changes").at(0);
    EXPECT_EQ(first["rule"], rule);
    EXPECT_THAT(shell("sed -n " + first["line"].dump() + "p " + in_source("tests/programs/stalls.py")).out,
                HasSubstr("FAULT"));
    EXPECT_THAT(first["saves_ns"].get<double>() / 1e6 / saved_ms,
                testing::AllOf(testing::Gt(1 / 1.5), testing::Lt(1.5)));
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

// These twins have no recording of their own. Each is a clean step with next to nothing added.
TEST_F(RecordedStep, ASavingOnTheHostIsNearWhatItsTwinSaves) {
  const double clean_ns = answer_for("clean")["step"]["wall_ns"];
  for (const std::string name : {"tiny-kernels", "slow-loader"}) {
    const Json slow = answer_for(name);
    EXPECT_NEAR(slow["changes"][0]["saves_ns"].get<double>() / (slow["step"]["wall_ns"].get<double>() - clean_ns), 1,
                0.1)
        << name;
  }
}

TEST_F(RecordedStep, AWaitThatFollowsAnotherIsNotBlamed) {
  const Json answer = warpscope({"-i", fixture("gpt2/advise"), "--json"}).json();
  for (const Json& change : answer["changes"]) EXPECT_NE(change["line"], 39) << change;
  EXPECT_THAT(answer["changes"][0]["message"], HasSubstr("which you call at gpt2_step.py:24"));
}

TEST_F(RecordedStep, LinesAndPhasesTakeNoMoreThanTheStep) {
  for (const char* name : {"clean", "channels-first-fixed", "odd-vocabulary-fixed"}) {
    const Json answer = answer_for(name);
    double lines_ns = 0;
    for (const Json& line : answer["lines"]) lines_ns += line["total_ns"].get<double>();
    EXPECT_NEAR(lines_ns, answer["step"]["gpu_busy_ns"].get<double>(), 10) << name;
  }
  const Json step = warpscope({"-i", fixture("gpt2/advise"), "--json"}).json()["step"];
  const Json& phases = step["phases_ns"];
  EXPECT_NEAR(phases["forward"].get<double>() + phases["backward"].get<double>() + phases["optimizer"].get<double>(),
              step["kernel_ns"].get<double>(), 10);
}

TEST_F(RecordedStep, ADiffLeadsWithTheStepAndGatesOnIt) {
  const std::string slow = fixture("steps/pageable-batch");
  const std::string fixed = fixture("steps/pageable-batch-fixed");
  const Result better = warpscope({"diff", slow, fixed, "--fail-above", "5%"});
  EXPECT_EQ(better.status, 0);
  EXPECT_THAT(better.out, testing::StartsWith("Step: 16.6 ms -> 3.24 ms (-80.5%, faster)"));
  EXPECT_THAT(better.out, HasSubstr("No longer advised: [pageable-copy] model_faults.py:132"));
  const Result worse = warpscope({"diff", fixed, slow, "--fail-above", "5%"});
  EXPECT_EQ(worse.status, 1);
  EXPECT_THAT(worse.out + worse.err,
              testing::AllOf(HasSubstr("the step is 413% slower"), HasSubstr("Newly advised: [pageable-copy]")));
  EXPECT_EQ(warpscope({"diff", slow, slow, "--fail-above", "0%"}).status, 0);
}

TEST_F(RecordedStep, TheRowsOfADiffAddUpToItsTotalAndNameWhatReplacedAKernel) {
  const Json diff =
      warpscope({"diff", fixture("steps/odd-vocabulary"), fixture("steps/odd-vocabulary-fixed"), "--json"}).json();
  double new_ns = 0;
  for (const Json& kind : diff["added"]) new_ns += kind["total_ns"].get<double>();
  for (const Json& kind : diff["kernels"])
    new_ns += kind["new"]["time_ns"].get<double>() * kind["new"]["launches"].get<double>();
  EXPECT_NEAR(new_ns, diff["total"]["new_ns"].get<double>(), 1);
  EXPECT_EQ(diff["removed"][0]["line"], 46);
  EXPECT_THAT(diff["removed"][0]["counterparts"], Contains(diff["added"][0]["kernel"]));
}

TEST_F(RecordedStep, IsNotHeldAgainstAWholeRun) {
  const Result result =
      warpscope({"diff", fixture("gpt2/survey"), fixture("gpt2/advise"), "--json", "--fail-above", "5%"});
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.json()["total"], nullptr);
  EXPECT_THAT(result.json()["notes"].dump(), HasSubstr("different amounts"));
  EXPECT_THAT(warpscope({"diff", fixture("steps/clean"), fixture("steps/tiny-kernels"), "-k", "regex:nvjet"}).out,
              testing::AllOf(HasSubstr("and not the step"), HasSubstr("within the spread)")));
}

TEST_F(RecordedStep, ItsFiguresAreThoseOfAllTheLaunchesThatTheyName) {
  const Json answer = warpscope({"-i", fixture("gpt2/advise"), "--json"}).json();
  int launches = 0;
  for (const Json& line : answer["lines"]) launches += line["launches"].get<int>();
  EXPECT_LE(launches, answer["step"]["launches"].get<int>());
  // Three products of 8192 x 768 x 50257 take 15.5 ms.
  EXPECT_NEAR(number_after(answer["changes"][0]["message"], "The rate is "), 3 * 2 * 8192 * 768 * 50257.0 / 15.5e9, 2);
}

TEST_F(RecordedStep, ACastThatFillsDramIsNotCalledUncoalesced) {
  const Json answer = warpscope({"-i", fixture("gpt2/advise"), "--json"}).json();
  for (const Json& kind : answer["kinds"]) {
    if (kind["kernel"].get<std::string>().starts_with("vectorized_") && kind["share"] > 0.005) {
      EXPECT_NE(first_rule(kind), "uncoalesced-global") << kind["kernel"] << kind["findings"];
    }
  }
}

TEST_F(RecordedStep, ASlowKernelThatHasNoChangeIsStillNamed) {
  EXPECT_THAT(answer_for("odd-vocabulary")["step"]["outlook"].dump(), Not(HasSubstr("far from")));
  const Json answer = warpscope({"-i", fixture("steps/odd-vocabulary"), "--json", "--rule", "host-sync"}).json();
  EXPECT_THAT(answer["step"]["outlook"][0],
              testing::ContainsRegex("128x128_tn.* at model_faults.py:46 .* far from the GPU's peaks"));
}

TEST_F(RecordedStep, IsGroupedWhenThatIsAskedFor) {
  const std::string text = warpscope({"-i", fixture("gpt2/advise"), "--group-by", "kernel"}).out;
  EXPECT_THAT(text, testing::StartsWith("Summary: 1106 launches, 69 kernels"));
}

TEST_F(RecordedStep, AModulesTimeIsThatOfItsForwardAndBackwardKernels) {
  const Json answer = warpscope({"-i", fixture("gpt2/advise"), "--group-by", "module", "--json"}).json();
  const Json* node = &answer["tree"];
  for (const char* name : {"GPT2LMHeadModel", "GPT2Model", "GPT2Block", "GPT2MLP", "NewGELUActivation"}) {
    node = &node->at("children").at(0);
    ASSERT_EQ(node->at("name"), name);
  }
  EXPECT_EQ(node->at("launches"), 276);
}

TEST_F(RecordedStep, ItsTraceHasTheHostsSide) {
  ASSERT_EQ(warpscope({"-i", fixture("steps/slow-loader"), "--trace", "t.json"}).status, 0);
  const Json trace = Json::parse(read_file(path("t.json")));
  std::multimap<std::string, Json> slices;
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] == "X")
      slices.emplace(event["cat"].get<std::string>() + ": " + event["name"].get<std::string>(), event);
  }
  EXPECT_EQ(slices.count("host: launch"), 4U);
  EXPECT_EQ(slices.count("copy to device: copy to device"), 1U);
  for (const char* name : {"host: the host's own work", "idle: the host's own work"}) {
    ASSERT_EQ(slices.count(name), 1U) << name;
    EXPECT_THAT(slices.find(name)->second["args"]["line"], HasSubstr("model_faults.py:144"));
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

TEST_F(RecordedStep, ABriefSurveySaysWhyTheGpuIdles) {
  EXPECT_THAT(warpscope({"-i", fixture("gpt2/survey"), "--brief"}).out, HasSubstr("of the idle time: launching"));
}

TEST_F(RecordedStep, FoldedStacksThatAreEmptySayWhy) {
  const char* const why = "no launch has PC samples";
  EXPECT_THAT(warpscope({"-i", fixture("zoo-basic"), "--folded", "none"}).out, HasSubstr(why));
  EXPECT_THAT(warpscope({"-i", fixture("zoo-full"), "--folded", "some"}).out, Not(HasSubstr(why)));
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
