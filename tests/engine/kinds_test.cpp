// A run that measures one launch of each kind.

#include "engine/core/kind_sampler.h"
#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

using testing::Each;
using testing::ElementsAre;

Experiment by_kind(std::uint64_t first_launches) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.kind_sampling = KindSampling{first_launches, true};
  return experiment;
}

std::vector<LaunchId> measured_in(const Profile& profile) {
  std::vector<LaunchId> ids;
  for (LaunchId id = 0; id < profile.launches.size(); ++id) {
    if (!profile.launches[id].not_measured) ids.push_back(id);
  }
  return ids;
}

// The fake GPU's times follow the machine's load. So these programs end before two misfits could be followed by a
// launch.

TEST(Kinds, TheFirstLaunchesAndOneOfEachLaterKindAreMeasuredAndAllAreTimed) {
  const auto program = [](fake::Script& script) {
    const CUdeviceptr to = script.buffer(1);
    const CUdeviceptr from = script.buffer(2);
    for (int launch = 0; launch < 8; ++launch)
      script.launch(launch < 5 ? "mix" : "other", to, from, nullptr, launch == 7 ? 64 : 0);
    script.read("result", to);
  };
  const Profile profile = check_property(program, by_kind(3)).profile;
  EXPECT_THAT(measured_in(profile), ElementsAre(0, 1, 2, 5, 7));
  for (const Launch& launch : profile.launches) EXPECT_TRUE(launch.timing) << launch.id;
}

TEST(Kinds, ALaunchThatIsPassedOverWithNoWindowOpenIsTimedToo) {
  const auto program = [](fake::Script& script) {
    const CUdeviceptr to = script.buffer(1);
    for (int launch = 0; launch < 3; ++launch) {
      script.launch("count", to, to);
      script.read("result", to);
    }
  };
  const Observation seen = check_property(program, by_kind(0));
  EXPECT_EQ(seen.sets_of_passes, 1U);
  ASSERT_THAT(reasons_in(seen.profile),
              ElementsAre(ReasonCode::kNone, ReasonCode::kPassedOver, ReasonCode::kPassedOver));
  for (const Launch& launch : seen.profile.launches) EXPECT_TRUE(launch.timing) << launch.id;
}

TEST(Kinds, AProgramThatMarksItsWorkHasEachLaunchMeasured) {
  Experiment experiment = by_kind(0);
  experiment.steps = 1;
  EXPECT_THAT(reasons_in(check_property(fake::programs().at("many_launches"), experiment).profile),
              Each(ReasonCode::kNone));
}

TEST(Kinds, EachProgramIsLeftAloneAndEachLaunchIsReportedOnce) {
  for (const auto& [name, program] : fake::programs()) {
    if (name == "thread_limit") continue;  // It would starve this whole process.
    SCOPED_TRACE(name);
    Experiment experiment = by_kind(1);
    if (name.starts_with("waits_for")) experiment.patience = std::chrono::milliseconds(100);
    check_property(program, experiment);
  }
}

class Sampler : public testing::Test {
 protected:
  Sampler() { function_->parameters = {{0, sizeof(std::uint64_t)}}; }

  // Returns whether the launch is measured. Its time is known at once.
  bool launch(std::uint32_t blocks, std::uint64_t argument = 0, std::uint64_t duration_ns = 100'000) {
    KernelWork kernel{function_, {.grid = {blocks}}, Bytes(sizeof argument)};
    std::memcpy(kernel.arguments.data(), &argument, sizeof argument);
    last_ = sampler_.choose(kernel, {});
    sampler_.note_time(last_, duration_ns);
    return last_.is_measured;
  }

  std::shared_ptr<KernelFunction> function_ = std::make_shared<KernelFunction>();
  KindSampler sampler_{KindSampling{}};
  KindSampler::Choice last_;
};

TEST_F(Sampler, ShapesThatNeverRepeatLeaveRoomForOneThatDoes) {
  int measured = 0;
  for (std::uint32_t blocks = 2; blocks < 10'000; ++blocks) measured += launch(blocks) ? 1 : 0;
  EXPECT_EQ(measured, 16);
  EXPECT_FALSE(launch(1));
  EXPECT_TRUE(launch(1));
  EXPECT_FALSE(launch(1));
}

TEST_F(Sampler, ThousandsOfShapesThatDoRepeatCostNoMoreThanTheAllowance) {
  int measured = 0;
  for (std::uint32_t index = 0; index < 30'000; ++index) measured += launch(1 + index % 3000) ? 1 : 0;
  EXPECT_EQ(measured, 48);
}

TEST_F(Sampler, ACounterAmongTheArgumentsIsSoonLeftAloneAndANewShapeIsNot) {
  int measured = 0;
  for (std::uint64_t step = 0; step < 10'000; ++step) measured += launch(1, step) ? 1 : 0;
  EXPECT_EQ(measured, 5);
  EXPECT_TRUE(launch(2, 10'000));
}

TEST_F(Sampler, ASizeThatOnlyTheTimeShowsIsMeasuredOnceItRecurs) {
  int small = 0;
  int large = 0;
  for (int index = 1; index <= 10'000; ++index) {
    const bool is_large = index % 7 == 0;
    (is_large ? large : small) += launch(1, 0, is_large ? 900'000 : 100'000) ? 1 : 0;
  }
  EXPECT_EQ(large, 1);
  EXPECT_LE(small, 7);
}

TEST_F(Sampler, TimesThatNeverSettleAreNotChasedWithoutEnd) {
  int measured = 0;
  for (std::uint64_t index = 1; index <= 10'000; ++index) measured += launch(1, 0, index * index * 1000) ? 1 : 0;
  EXPECT_EQ(measured, 4);
}

TEST_F(Sampler, AKindThatCouldNotBeMeasuredIsTriedAgainAFewTimes) {
  int tries = 0;
  for (int index = 0; index < 100; ++index) {
    if (!launch(1)) continue;
    ++tries;
    sampler_.note_miss(last_);
  }
  EXPECT_EQ(tries, 4);
}

}  // namespace
}  // namespace warpscope::test
