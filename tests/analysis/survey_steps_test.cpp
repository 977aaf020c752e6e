// The steps of a survey, what `top` makes of the latest launches, and what the launcher keeps for it.
#include "view/survey_steps.h"

#include "analysis/timeline/live_figures.h"
#include "render/text/live_page.h"
#include "report/report.h"
#include "run/assembler.h"
#include "support.h"

namespace warpscope::test {
namespace {

constexpr std::uint64_t kMs = 1'000'000;

// Each step launches from two lines, for 2 and 1 ms, and then the host works for the rest of the step.
Profile live_steps(const std::vector<std::uint64_t>& steps_ms) {
  Profile profile;
  profile.processes.emplace_back();
  profile.gpus.emplace_back();
  for (const std::uint32_t line : {10U, 20U}) profile.call_sites.push_back({{{"/work/train.py", line, "step"}}});
  std::uint64_t now_ns = 1000 * kMs;
  for (const std::uint64_t step_ms : steps_ms) {
    for (const CallSiteId site : {1U, 2U}) {
      const std::uint64_t start_ns = now_ns + std::uint64_t{site - 1} * 2 * kMs;
      profile.launches.push_back({.id = profile.launches.size(),
                                  .kernel = profile.add_kernel(site == 1 ? "first" : "second"),
                                  .site = {.call_site = site, .called_ns = now_ns + site},
                                  .timing = Timing{start_ns, start_ns + (3 - site) * kMs}});
    }
    now_ns += step_ms * kMs;
  }
  return profile;
}

std::optional<SurveySteps> survey_steps_of(const Profile& profile) {
  return steps_in_survey(profile, 0, gaps_of(profile, timeline_of_survey(profile, 0)));
}

TEST(SurveySteps, ShowAPauseThatComesOnceInFiftyStepsEvenAtTheEnd) {
  std::vector<std::uint64_t> steps_ms(201, 4);
  for (std::size_t step = 49; step < 200; step += 50) steps_ms[step] = 204;
  const Profile profile = live_steps(steps_ms);
  const SurveySteps steps = survey_steps_of(profile).value_or(SurveySteps{});
  EXPECT_THAT(
      view::sentences_on(profile, steps),
      ElementsAre("200 steps as recorded, from train.py:10 step: median 4.00 ms, mean 8.00 ms. 4 are slow, and 50% of "
                  "the time is lost there",
                  "Step 50 takes 204 ms, with 200 ms more idle time: the host's own work, before train.py:10 step",
                  HasSubstr("Step 100")));
}

TEST(SurveySteps, NameALineWhoseKernelsTookLongerAndLeaveOutOurOwnPause) {
  std::vector<std::uint64_t> steps_ms(21, 4);
  steps_ms[3] = 500;
  steps_ms[10] = 24;
  Profile profile = live_steps(steps_ms);
  profile.gpus[0].events = {{.kind = EventKind::kOwnPause, .start_ns = 1020 * kMs, .end_ns = 1500 * kMs}};
  profile.launches[21].timing.value().end_ns += 20 * kMs;
  const SurveySteps steps = survey_steps_of(profile).value_or(SurveySteps{});
  EXPECT_THAT(steps.rounds, SizeIs(19));
  ASSERT_THAT(steps.slowest, SizeIs(1));
  EXPECT_EQ(view::difference_of(profile, steps.slowest[0]), "20.0 ms more in kernels of train.py:20 step");
}

TEST(SurveySteps, AreThoseOfARecordedModelAndNotItsLayers) {
  const SurveySteps steps = survey_steps_of(report::read(fixture("gpt2/survey"))).value_or(SurveySteps{});
  // The program ran 20 steps. The last has no end, and the collector paused the program in another.
  EXPECT_THAT(steps.rounds, SizeIs(18));
  EXPECT_FALSE(survey_steps_of(report::read(fixture("zoo-survey"))));
}

TEST(LiveFigures, AreThoseOfTheLastSecond) {
  std::vector<std::uint64_t> steps_ms(300, 12);
  steps_ms.resize(450, 10);
  const LiveFigures figures = live_figures_of(live_steps(steps_ms));
  const LiveFigures::OfGpu& gpu = figures.gpus.at(0);
  EXPECT_EQ(gpu.steps, 100U);
  EXPECT_EQ(gpu.span_ns, 1000 * kMs);
  EXPECT_EQ(gpu.launches, 200U);
  EXPECT_DOUBLE_EQ(gpu.busy_share.value_or(0), 0.3);
  EXPECT_EQ(gpu.idle.at(0).cause, IdleCause::kHostWork);
  const std::vector<render::LiveSection> sections = render::live_sections_of(figures);
  EXPECT_THAT(sections.at(1).rows.at(0), testing::ContainsRegex("70.*before train.py:10"));
  EXPECT_THAT(sections.at(2).rows.at(0), testing::ContainsRegex("6[67].*train.py:10"));
}

TEST(LiveFigures, CoverAWholeStepThatIsLongerThanASecond) {
  const LiveFigures::OfGpu gpu = live_figures_of(live_steps(std::vector<std::uint64_t>(6, 3000))).gpus.at(0);
  EXPECT_EQ(gpu.steps, 1U);
  EXPECT_EQ(gpu.span_ns, 3000 * kMs);
  EXPECT_NEAR(gpu.busy_share.value_or(0), 0.001, 1e-9);
}

TEST(LiveFigures, HaveNoBusyShareIfWorkWasMissed) {
  Profile profile = live_steps({10, 10});
  profile.gpus[0].usage = GpuUsage{.misses_work = true};
  const LiveFigures::OfGpu gpu = live_figures_of(profile).gpus.at(0);
  EXPECT_EQ(gpu.steps, 0U);
  EXPECT_FALSE(gpu.busy_share);
}

TEST(LiveFigures, ComeFromABoundedNumberOfTheLatestLaunches) {
  constexpr LaunchId kLaunches = 4 * run::Assembler::kMostSurveyRows;
  run::Assembler assembler({.mode = Mode::kSurvey, .is_live = true});
  for (LaunchId id = 0; id < kLaunches; ++id) {
    assembler.add(record::Launched{.id = id, .kernel = "kernel"});
    assembler.add(record::Timed{id, {10 * id, 10 * id + 5}});
  }
  const std::vector<Launch> kept = assembler.recent().launches;
  EXPECT_LE(kept.size(), run::Assembler::kMostSurveyRows);
  EXPECT_GE(kept.size(), run::Assembler::kMostSurveyRows / 2);
  EXPECT_EQ(kept.front().timing.value_or(Timing{}).start_ns, 10 * (kLaunches - kept.size()));
}

}  // namespace
}  // namespace warpscope::test
