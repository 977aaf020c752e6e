// The causes of idle time, and the simulator, on steps whose answers follow from their few calls.

#include <filesystem>
#include <numeric>

#include "analysis/compare/diff.h"
#include "analysis/traced_loop.h"
#include "report/report.h"
#include "support.h"
#include "view/changes.h"

namespace warpscope::test {
namespace {

using testing::AllOf;
using Action = CallEdit::Action;
// What the simulator allows between two kernels, in a step that never shows it.
constexpr double kTurnoverUs = 1.6;

TEST(Simulator, ReplaysEachRecordedStepWithinFivePercent) {
  Words reports = {fixture("gpt2/advise")};
  for (const auto& entry : std::filesystem::directory_iterator(in_source("tests/fixtures/steps")))
    reports.push_back(entry.path());
  for (const std::string& name : reports) {
    const Profile profile = report::read(name);
    const Step& step = profile.steps.at(0);
    const double share = StepSimulator(profile, step).replay_as_traced_ns() / static_cast<double>(step.traced_wall_ns);

    EXPECT_NEAR(share, 1, 0.05) << name;
  }
}

TEST(Simulator, SavesGpuTimeOnlyAsFarAsTheHostKeepsUp) {
  const TracedLoop loop([](TracedLoop& program) {
    program.work_on_host(1, 2990);
    program.launch(2, {5000});
  });
  EXPECT_NEAR(loop.saving_us({{0, Action::kShortenWork, 0.8}}), 1000, 1);
  EXPECT_NEAR(loop.saving_us({{0, Action::kShortenWork, 0.1}}), 2000, 1);
  EXPECT_NEAR(loop.saving_us({{0, Action::kRemoveHostWork}}), 0, 1);
  EXPECT_NEAR(loop.saving_us({{0, Action::kShortenWork, 0.1}, {0, Action::kRemoveHostWork}}), 4500, 1);
}

TEST(Simulator, PassesASavingOnTheGpuThroughAWait) {
  const TracedLoop loop([](TracedLoop& program) {
    program.work_on_host(1, 2990);
    program.launch(2, {5000});
    program.wait(3);
  });
  EXPECT_NEAR(loop.saving_us({{0, Action::kShortenWork, 0.1}}), 4500, 1);
  EXPECT_NEAR(loop.saving_us({{1, Action::kRemoveWait}}), 3000 - kTurnoverUs, 0.1);
  EXPECT_NEAR(loop.advice().floor_without_host_ns, (5000 + kTurnoverUs) * kMicrosecond, 100);
}

TEST(Simulator, SavesNothingOnWorkThatAnotherStreamHides) {
  const TracedLoop loop([](TracedLoop& program) {
    program.launch(1, {5000, 1});
    program.launch(2, {2000, 2});
    program.wait(3);
  });
  EXPECT_NEAR(loop.saving_us({{1, Action::kRemoveWork}}), 0, 1);
  EXPECT_NEAR(loop.saving_us({{0, Action::kShortenWork, 0.2}}), 2990, 1);
}

TEST(Waits, InARowAreOneChangeAtTheFirst) {
  const TracedLoop loop([](TracedLoop& program) {
    program.work_on_host(1, 1990);
    program.launch(2, {5000});
    program.wait(3);
    program.wait(4);
  });
  EXPECT_NEAR(loop.saving_us({{2, Action::kRemoveWait}}), 0, 1);
  const StepAdvice advice = loop.advice();
  ASSERT_EQ(std::ranges::count(advice.changes, "host-sync", &Change::rule), 1);
  const Change& change = *std::ranges::find(advice.changes, "host-sync", &Change::rule);
  EXPECT_EQ(change.stack.at(0).line, 3U);
  EXPECT_THAT(view::message_of(change), HasSubstr("waits again at train.py:4"));
  // Taking away the host's work saves the same 2 ms, and the two do not add up.
  EXPECT_NEAR(change.saves_ns, (2000 - kTurnoverUs) * kMicrosecond, 100);
  EXPECT_NEAR(advice.saved_together_ns, (2000 - kTurnoverUs) * kMicrosecond, 100);
}

TEST(Gaps, LieWhereTheirCauseDoesAndTheOneBetweenStepsComesFirst) {
  const TracedLoop loop([](TracedLoop& program) {
    program.work_on_host(1, 3000);
    program.launch(2, {100});
    program.wait(3);
    program.launch(4, {1});
  });
  const std::vector<Gap> gaps = gaps_of(loop.profile, loop.step());
  ASSERT_THAT(gaps, SizeIs(2));
  EXPECT_EQ(gaps[0].cause, IdleCause::kHostWork);
  EXPECT_EQ(gaps[0].start_ns + gaps[0].length_ns, loop.step().calls[0].start_ns);
  EXPECT_EQ(gaps[0].length_ns, 3009 * kMicrosecond);
  EXPECT_EQ(gaps[1].cause, IdleCause::kWait);
  EXPECT_EQ(loop.profile.call_sites[gaps[1].site].frames.at(0).line, 3U);
}

constexpr const char* kTorch = "/venv/lib/python3.12/site-packages/torch/";

std::string advice_on_short_launches(const CallSite& site) {
  const TracedLoop loop([&](TracedLoop& program) {
    for (int launch = 0; launch < 200; ++launch) program.launch(7, {.gpu_us = 2, .site = site});
  });
  const Change change = loop.advice().changes.at(0);
  EXPECT_EQ(change.rule, "launch-bound");
  return view::message_of(change);
}

TEST(ShortLaunches, AreToBeJoinedOnlyIfALoopOfTheUsersMakesThem) {
  EXPECT_THAT(advice_on_short_launches({.operators = {"aten::add_"}}), HasSubstr("stack the tensors"));
  const CallSite of_backward{.operators = {"aten::mul"}, .is_backward = true};
  const CallSite of_module{.frames = {{std::string(kTorch) + "nn/modules/rnn.py", 1, "LSTM.forward"}},
                           .operators = {"aten::lstm"}};
  for (const CallSite& site : {of_backward, of_module})
    EXPECT_THAT(advice_on_short_launches(site), AllOf(Not(HasSubstr("stack the tensors")), HasSubstr("CUDA graph")));
}

TEST(Optimizers, AreToldToFuseOnlyIfTheyAreNotYet) {
  const auto changes_of = [](const std::string& function) {
    const CallSite site{.frames = {{std::string(kTorch) + "optim/adam.py", 1, function}},
                        .operators = {"aten::_foreach_mul_"}};
    return TracedLoop([&](TracedLoop& program) {
             for (int launch = 0; launch < 9; ++launch) program.launch(7, {.gpu_us = 200, .site = site});
           })
        .advice()
        .changes;
  };
  const std::vector<Change> changes = changes_of("_multi_tensor_adam");
  ASSERT_THAT(changes, SizeIs(1));
  EXPECT_THAT(view::message_of(changes[0]), HasSubstr("fused=True"));
  EXPECT_NEAR(changes[0].saves_ns, 1100 * kMicrosecond, kMicrosecond);
  EXPECT_THAT(changes_of("_fused_adam"), IsEmpty());
  EXPECT_THAT(changes_of("_multi_tensor_adamax"), IsEmpty());
}

TEST(Recomputation, IsToBeTurnedOffOnlyIfTheActivationsAreSureToFit) {
  const std::string checkpoint = std::string(kTorch) + "utils/checkpoint.py";
  const CallSite site{.frames = {{"/work/model.py", 3, "Block.forward"}, {checkpoint, 1, "recompute_fn"}},
                      .is_backward = true};
  TracedLoop loop([&](TracedLoop& program) {
    program.launch(7, {.gpu_us = 2000, .site = site});
    program.launch(8, {6000});
  });
  // DRAM moves 1 TB/s, and so at most 2 GB in those 2 ms.
  loop.profile.gpus[0].info.attributes = {{"memory_clock_rate", 1'000'000}, {"global_memory_bus_width", 4000}};
  EXPECT_THAT(loop.advice().changes, IsEmpty());
  Step& step = loop.profile.steps[0];
  step.capacity_bytes = 80 * kGiB;
  step.used_bytes = 79 * kGiB;
  EXPECT_THAT(loop.advice().changes, IsEmpty());
  step.used_bytes = 77 * kGiB;
  const Change change = loop.advice().changes.at(0);
  EXPECT_EQ(change.rule, "needless-recomputation");
  EXPECT_EQ(change.stack.at(0).line, 7U);
  EXPECT_NEAR(change.saves_ns, 2000 * kMicrosecond, 10 * kMicrosecond);
}

TEST(HostWork, InACompilerIsToldHowToStopRecompiling) {
  for (const auto& [frame, remedy] : std::vector<std::pair<Frame, std::string>>{
           {{"/site-packages/triton/compiler/compiler.py", 1, "compile"}, "tl.constexpr"},
           {{"/site-packages/torch/_dynamo/convert_frame.py", 1, "_compile"}, "TORCH_LOGS=recompiles"},
           {{"/site-packages/jax/_src/compiler.py", 1, "backend_compile"}, "JAX_EXPLAIN_CACHE_MISSES"}}) {
    const CallSite site{.frames = {frame}};
    const Change change = TracedLoop([&](TracedLoop& program) {
                            program.work_on_host(5, 48'000, site);
                            program.launch(5, {1500});
                          })
                              .advice()
                              .changes.at(0);
    EXPECT_EQ(change.rule, "recompiling");
    EXPECT_THAT(view::message_of(change), AllOf(HasSubstr(remedy), Not(HasSubstr("DataLoader"))));
    EXPECT_EQ(change.stack.at(0).file, "/work/train.py");
  }
}

TEST(HostWork, InTritonsCompilerNamesTheConstantThatChanges) {
  std::int64_t count = 1000;
  const TracedLoop loop([&](TracedLoop& program) {
    program.work_on_host(5, 48'000, {.frames = {{"/site-packages/triton/compiler/compiler.py", 1, "compile"}}});
    program.launch(5, {.gpu_us = 1500, .site = {.configuration = {{"count", ++count}, {"BLOCK", 1024}}}});
  });
  EXPECT_THAT(view::message_of(loop.advice().changes.at(0)), HasSubstr("differ in count."));
}

TracedLoop busy_loop() {
  return TracedLoop([](TracedLoop& program) { program.launch(2, {3000}); });
}

TEST(RareStalls, AreInTheMeanStepAndSaveWhatTheGpuLost) {
  TracedLoop loop = busy_loop();
  // The GPU had 3 ms of work left at each.
  loop.watch(6000, {10, 40, 70}, 103'000, HostActivity::kGarbageCollection);
  const StepAdvice advice = loop.advice();
  EXPECT_NEAR(advice.time.wall_ns, 6000 * kMicrosecond, 1);
  EXPECT_NEAR(advice.time.kernel_ns, 3000 * kMicrosecond, 1);
  EXPECT_NEAR(advice.time.idle_ns, 3000 * kMicrosecond, 1);
  ASSERT_THAT(advice.changes, SizeIs(1));
  EXPECT_EQ(advice.changes[0].rule, "garbage-collection");
  EXPECT_NEAR(advice.changes[0].saves_ns, 3000 * kMicrosecond, 1);
  EXPECT_THAT(
      view::message_of(advice.changes[0]),
      AllOf(HasSubstr("Once in 33 steps, the GPU idles for 100 ms while Python collects"), HasSubstr("gc.freeze()")));
}

TEST(RareStalls, CostNothingWhileTheGpuHasWorkQueued) {
  TracedLoop loop = busy_loop();
  loop.watch(3050, {10, 40, 70}, 50'000, HostActivity::kSleep);
  EXPECT_NEAR(loop.advice().time.wall_ns, 3000 * kMicrosecond, 1);
  EXPECT_THAT(loop.advice().changes, IsEmpty());
}

TEST(RareStalls, AreNotCountedTwiceIfTheTimedStepsHadSome) {
  TracedLoop loop = busy_loop();
  loop.watch(6000, {10, 40, 70}, 103'000, HostActivity::kCheckpoint);
  loop.profile.steps[0].wall_ns = 8000 * kMicrosecond;
  const StepAdvice advice = loop.advice();
  EXPECT_NEAR(advice.time.wall_ns, 6000 * kMicrosecond, 1);
  EXPECT_NEAR(advice.time.kernel_ns, 3000 * kMicrosecond, 1);
  EXPECT_NEAR(advice.changes.at(0).saves_ns, 3000 * kMicrosecond, 1);
}

TEST(RareStalls, LeaveOutWorkThatTheTracedStepHasToo) {
  TracedLoop loop([](TracedLoop& program) {
    program.work_on_host(9, 2990);
    program.launch(2, {3000});
    program.wait(3);
  });
  std::vector<std::uint64_t> every_step(100);
  std::iota(every_step.begin(), every_step.end(), 0);
  loop.watch(7000, every_step, 3990, HostActivity::kOwnWork);
  EXPECT_THAT(loop.advice().time.rare.idle, IsEmpty());
  EXPECT_NEAR(loop.advice().time.wall_ns, 6000 * kMicrosecond, 1);
}

TEST(RareStalls, AreNotFoundInWorkThatEveryWatchedStepHas) {
  std::vector<std::uint64_t> every_step(100);
  std::iota(every_step.begin(), every_step.end(), 0);
  for (const HostActivity activity : {HostActivity::kOwnWork, HostActivity::kSleep}) {
    TracedLoop loop = busy_loop();
    loop.watch(6000, every_step, 5990, activity);
    EXPECT_THAT(loop.advice().time.rare.idle, IsEmpty());
  }
}

TEST(RareStalls, ThatCameOnceAreToldOfButNotCounted) {
  TracedLoop loop = busy_loop();
  loop.watch(13'000, {50}, 1'000'000, HostActivity::kCheckpoint);
  const StepAdvice advice = loop.advice();
  EXPECT_NEAR(advice.time.wall_ns, 3000 * kMicrosecond, 1);
  EXPECT_THAT(advice.changes, IsEmpty());
  EXPECT_THAT(view::shortfalls_of(loop.profile, advice),
              Contains(HasSubstr("stalled for 1.00 s: saving a checkpoint, at train.py:9 step")));
}

Diff diff_of(const TracedLoop& before, const TracedLoop& after) {
  return compare(Analyzer(before.profile, {}), Analyzer(after.profile, {}), {});
}

TEST(StepDiffs, DoNotHoldOneRoundAgainstAHundred) {
  const TracedLoop slow([](TracedLoop& program) {
    for (const char* kernel : {"roll", "add", "multiply"}) program.launch(1, {300, 0, kernel});
  });
  const TracedLoop outer([](TracedLoop& program) {
    for (int round = 0; round < 100; ++round) program.launch(1, {50, 0, "fused"});
    program.launch(2, {20, 0, "mean"});
  });
  const Diff diff = diff_of(slow, outer);
  EXPECT_EQ(diff.step.value_or(StepDiff{}).obstacle, StepDiff::Obstacle::kOtherLoop);
  EXPECT_FALSE(diff.total);

  const TracedLoop fused([](TracedLoop& program) { program.launch(1, {50, 0, "fused"}); });
  EXPECT_EQ(diff_of(slow, fused).step.value_or(StepDiff{}).outcome, Outcome::kFaster);
}

TEST(StepDiffs, CompareALoopWithTheOneCallThatReplacedIt) {
  const auto step_with = [](int launches, const std::string& kernel) {
    return TracedLoop([&](TracedLoop& program) {
      program.launch(1, {20, 0, "rest"});
      for (int launch = 0; launch < launches; ++launch) program.launch(2, {20, 0, kernel});
    });
  };
  EXPECT_EQ(diff_of(step_with(100, "add"), step_with(1, "foreach")).step.value_or(StepDiff{}).outcome,
            Outcome::kFaster);
}

}  // namespace
}  // namespace warpscope::test
