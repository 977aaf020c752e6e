// The search for a loop, and `advise` around every scripted program.
#include "base/process.h"
#include "engine/advise/timed_steps.h"
#include "engine/profiled_run.h"
#include "model/loop_finder.h"

namespace warpscope::test {
namespace {

// Each letter is one launch of a microsecond, from the place that the letter stands for. An O is an optimizer's, and a
// B is of a backward pass.
std::vector<Event> events_of(const std::string& letters) {
  std::vector<Event> events;
  for (const char letter : letters)
    events.push_back(
        {static_cast<std::uint64_t>(letter), 0, 0, 1000 * events.size(), true, true, letter == 'O', letter == 'B'});
  return events;
}

std::string repeated(const std::string& letters, int times) {
  std::string all;
  for (int time = 0; time < times; ++time) all += letters;
  return all;
}

std::size_t step_length_of(const std::string& letters) {
  const std::optional<Loop> loop = find_loop(events_of(letters), 3, true);
  return loop ? loop->length : 0;
}

TEST(LoopFinder, FindsTheStepPastTheLoopsOfLoading) {
  EXPECT_EQ(step_length_of(repeated("xy", 200) + repeated("abcdefg", 5)), 7U);
}

TEST(LoopFinder, PrefersTheStepToItsLayers) {
  EXPECT_EQ(step_length_of(repeated("a" + repeated("bcd", 12) + "ef" + repeated("ghi", 12) + "jklmn", 5)), 80U);
}

TEST(LoopFinder, IsNotMisledByLoggingInSomeSteps) {
  EXPECT_EQ(step_length_of(repeated(repeated("abcdefgh", 10) + "z", 6) + repeated("abcdefgh", 3)), 8U);
}

TEST(LoopFinder, FindsNothingInWorkThatDoesNotRepeatOrHasMovedOn) {
  EXPECT_EQ(step_length_of("abcdefghijklmnopqrstuvwxyz"), 0U);
  EXPECT_EQ(step_length_of(repeated("ab", 50) + "cdefghijk"), 0U);
}

TEST(LoopFinder, TellsStepsOfOnePlaceApartByTheirArguments) {
  std::vector<Event> events = events_of(repeated("a", 120));
  for (std::size_t index = 0; index < events.size(); ++index) events[index].arguments = index % 6;
  EXPECT_EQ(find_loop(events, 3, true).value().length, 6U);
}

TEST(LoopFinder, TakesTheKernelsOfOneLineForAStepThoughItsBuffersTakeTurns) {
  std::vector<Event> events = events_of(repeated("a", 120));
  for (std::size_t index = 0; index < events.size(); ++index) {
    events[index].kernel = index % 5;
    events[index].arguments = index % 10;
  }
  EXPECT_EQ(find_loop(events, 3, true).value().length, 5U);
}

TEST(LoopFinder, DoesNotTakeTheRestOfASmallStepForLogging) {
  EXPECT_EQ(step_length_of(repeated(repeated("ab", 8) + "c", 6)), 17U);
}

TEST(LoopFinder, IsNotMisledByMemsetsBetweenTheKernelsOfALine) {
  std::vector<Event> events = events_of(repeated("aaaaaaaabbbb", 6));
  for (std::size_t index = 0; index < events.size(); ++index) events[index].can_begin_step = index % 2 == 1;
  EXPECT_EQ(find_loop(events, 3, true).value().length, 12U);
}

TEST(LoopFinder, PrefersATrainingStepToItsEpochOnlyIfThatIsLittleElse) {
  const auto with_epochs_of = [](const std::string& step, int steps, int evaluations) {
    return step_length_of(repeated("q" + repeated(step, steps) + repeated("vwxyz", evaluations), 5) + "q" +
                          repeated(step, steps));
  };
  EXPECT_EQ(with_epochs_of("abcdO", 30, 4), 5U);
  EXPECT_EQ(with_epochs_of("abcdO", 30, 20), 251U);
  EXPECT_EQ(with_epochs_of("abcdO", 8, 1), 46U);
  EXPECT_EQ(with_epochs_of("abcde", 30, 4), 171U);
  EXPECT_EQ(with_epochs_of("abcBe", 30, 4), 5U);
}

TEST(LoopFinder, TakesManyBatchesThatOnlyAddUpGradientsForOneStep) {
  EXPECT_EQ(step_length_of(repeated("q" + repeated("abcBe", 30) + "vwxyO", 5) + "q" + repeated("abcBe", 30)), 156U);
}

TEST(LoopFinder, TakesTheOptimizersStepThoughTheOptimizerIsLittleOfIt) {
  EXPECT_EQ(step_length_of(repeated(repeated("abcdefghijklBmnopqrs", 4) + "O", 5)), 81U);
}

TEST(LoopFinder, IsNotMisledByAWarmUpOfTheSameCodeFromAnotherLine) {
  EXPECT_EQ(step_length_of(repeated("xyz", 48) + repeated("abc", 200)), 3U);
}

TEST(LoopFinder, DoesNotTakeThePartsBetweenAPlaceThatComesTwiceForSteps) {
  const std::string step = "abcdabcdefghijklmnop";
  for (std::size_t launches = 1; launches < 12 * step.size(); ++launches) {
    const std::size_t length = step_length_of(repeated(step, 12).substr(0, launches));
    EXPECT_TRUE(length == step.size() || (length == 0 && launches <= 5 * step.size())) << length << " of " << launches;
  }
}

TEST(LoopFinder, FindsStepsWhoseLengthsVaryOnceThereAreMany) {
  EXPECT_GT(step_length_of(repeated("abcccd"
                                    "abccccccccccccd"
                                    "abccccccd",
                                    8)),
            0U);
}

TEST(LoopFinder, KnowsAnOuterLoopByItsKernels) {
  const Loop token{.length = 3, .kernels = {1, 2, 3}};
  EXPECT_TRUE((Loop{.length = 40, .kernels = {1, 2, 3, 4}}.encloses(token)));
  EXPECT_FALSE((Loop{.length = 40, .kernels = {1, 2, 4}}.encloses(token)));
  EXPECT_FALSE(token.encloses(token));
}

struct Advised {
  Profile profile;
  std::size_t calls = 0;
};

// `advise` reports one step and not each launch, so only the rest of `check_property` holds for it.
Advised advise_safely(const fake::Program& program, int steps, std::optional<std::size_t> failing_call = {},
                      const Plan& plan = plan_for(Mode::kAdvise)) {
  fake::reset();
  const fake::Outcome alone = fake::run_program(program, steps);
  const TemporaryFolder folder;
  RecordList records;
  TestCollector collector(std::chrono::milliseconds(100));
  if (failing_call) fake::fail_call(*failing_call, fake::Failure::kErrorCode);
  if (collector.subscribe()) collector.begin_collection(plan, records, folder.path());
  const fake::Outcome profiled = fake::run_program(program, steps);
  collector.end_collection();

  SCOPED_TRACE("this failed: " + fake::failed_function());
  EXPECT_THAT(profiled.failed_calls, testing::IsEmpty());
  EXPECT_EQ(profiled.buffers, alone.buffers);
  EXPECT_THAT(fake::violations(), testing::IsEmpty());
  EXPECT_FALSE(fake::counters_are_held());
  EXPECT_EQ(fake::device_bytes_held_by_profiler(), 0U);
  return {records.assemble(plan), fake::calls_made()};
}

// Its steps take long enough for `advise` to go through all its phases. Its kernels are long too, so that a busy
// machine does not make one look like another kind.
void slow_loop(fake::Script& script) {
  constexpr int kSteps = 40;
  const CUdeviceptr first = script.buffer(10);
  const CUdeviceptr second = script.buffer(20);
  for (int step = 0; step < kSteps; ++step) {
    script.launch("busy", first, second, nullptr, 20);
    script.launch("busy", second, first, nullptr, 20);
    script.read("first", first);
  }
}

TEST(Advise, LeavesEachProgramAlone) {
  for (const auto& [name, program] : fake::programs()) {
    SCOPED_TRACE(name);
    if (name == "thread_limit") continue;  // It would starve this whole process.
    for (const int steps : {0, 2}) advise_safely(program, steps);
  }
}

TEST(Advise, ReportsOneStepOfALoopWithCountersForEachLaunch) {
  const Profile profile = advise_safely(slow_loop, 0).profile;
  ASSERT_THAT(profile.steps, testing::SizeIs(1));
  EXPECT_TRUE(profile.steps[0].repeats);
  EXPECT_GT(profile.steps[0].steps_timed, 0U);
  EXPECT_THAT(reasons_in(profile), testing::ElementsAre(ReasonCode::kNone, ReasonCode::kNone));
}

TEST(Advise, SamplesOnATimerWhatItDoesNotReplay) {
  const Plan plan{.mode = Mode::kAdvise, .step_metrics = {"dram__bytes_read.sum"}};
  const Profile profile = advise_safely(slow_loop, 0, {}, plan).profile;
  EXPECT_THAT(reasons_in(profile), testing::ElementsAre(ReasonCode::kNone, ReasonCode::kNone));
  for (const Launch& launch : profile.launches) {
    EXPECT_THAT(launch.values, testing::ElementsAre(testing::Gt(0)));
    EXPECT_FALSE(launch.has(Remarks::kMeasuredAsAnother));
  }
}

TEST(Advise, TakesTheUsersMarksForItsStep) {
  const Profile profile = advise_safely(fake::programs().at("plain"), 6).profile;
  ASSERT_THAT(profile.steps, testing::SizeIs(1));
  EXPECT_THAT(profile.launches, testing::SizeIs(2));
}

TEST(Advise, TakesAsFewAsTwoMarkedRegionsForSteps) {
  for (const int regions : {2, 3}) {
    const Profile profile = advise_safely(fake::programs().at("plain"), regions).profile;
    ASSERT_THAT(profile.steps, testing::SizeIs(1));
    EXPECT_TRUE(profile.steps[0].repeats);
    EXPECT_THAT(profile.launches, testing::SizeIs(2));
  }
}

// Each marked region launches the kernel that is listed for it twice, with the amount beside it.
Profile advise_on_regions(const std::vector<std::pair<std::string, std::uint64_t>>& regions) {
  const fake::Program program = [&](fake::Script& script) {
    const CUdeviceptr first = script.buffer(10);
    const CUdeviceptr second = script.buffer(20);
    for (const auto& [kernel, amount] : regions) {
      script.expect(cuProfilerStart());
      script.launch(kernel, first, second, nullptr, amount);
      script.launch(kernel, second, first, nullptr, amount);
      script.expect(cuProfilerStop());
    }
    script.read("first", first);
  };
  return advise_safely(program, 0).profile;
}

TEST(Advise, TakesATypicalRegionThoughALateOneIsSlow) {
  constexpr std::uint64_t kSlowMs = 300;
  const Profile profile = advise_on_regions({{"busy", 1}, {"busy", 1}, {"busy", kSlowMs}, {"busy", 1}});
  ASSERT_THAT(profile.steps, testing::SizeIs(1));
  EXPECT_TRUE(profile.steps[0].repeats);
  EXPECT_THAT(profile.launches, testing::SizeIs(2));
  EXPECT_LT(profile.steps[0].wall_ns, 2 * kSlowMs * 1'000'000);
}

TEST(Advise, KeepsAllOfAFewRegionsThatRunDifferentKernels) {
  const Profile profile = advise_on_regions({{"mix", 0}, {"busy", 1}});
  ASSERT_THAT(profile.steps, testing::SizeIs(1));
  EXPECT_FALSE(profile.steps[0].repeats);
  EXPECT_THAT(profile.launches, testing::SizeIs(4));
}

TEST(Advise, LeavesTheProgramAloneWhicheverCallFails) {
  const fake::Program& program = fake::programs().at("transfers");
  const std::size_t calls = advise_safely(program, 0).calls;
  for (std::size_t call = 0; call < calls; call += failure_stride()) advise_safely(program, 0, call);
}

TEST(TimedSteps, OfDifferentSizesAreAsBusyAsTheTracedOnesTogether) {
  const auto step_of = [](std::uint64_t busy_ns, std::uint64_t wall_ns) {
    return Step{.traced_wall_ns = wall_ns, .calls = {{.start_ns = 1, .end_ns = 1 + busy_ns}}};
  };
  EXPECT_EQ(mean_busy_ns(std::vector{step_of(1000, 2000), step_of(5000, 6000)}, 4000), 3000U);
  // A slower host makes no kernel longer.
  EXPECT_EQ(mean_busy_ns(std::vector{step_of(1000, 2000), step_of(1000, 2000)}, 4000), 1000U);
}

TEST(TimedSteps, LoseTheCostOfCountingOnlyWhereTheGpuWaitedForIt) {
  const auto timed = [](std::uint64_t host_gap_ns, std::uint64_t kernel_ns) {
    Step step;
    std::uint64_t free_ns = 0;
    for (std::uint64_t call = 1; call <= 100; ++call) {
      const std::uint64_t start_ns = std::max(free_ns, call * host_gap_ns + 2000);
      free_ns = start_ns + kernel_ns;
      step.calls.push_back({.host_start_ns = call * host_gap_ns,
                            .host_end_ns = call * host_gap_ns + 1000,
                            .start_ns = start_ns,
                            .end_ns = free_ns});
    }
    apply_timing({.steps = 3,
                  .wall_ns = 100 * std::max(host_gap_ns, kernel_ns),
                  .host_ns = 100 * host_gap_ns,
                  .callback_ns = 1000},
                 step);
    return std::pair(step.wall_ns, step.timed_host_ns);
  };
  EXPECT_THAT(timed(8000, 1000), testing::Pair(701'000, 700'000));
  EXPECT_THAT(timed(8000, 50'000), testing::Pair(5'000'000, 700'000));
}

}  // namespace
}  // namespace warpscope::test
