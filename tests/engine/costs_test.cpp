// What kernel mode does to keep its passes few. The passes are counted, not timed.
#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

std::size_t sets_of_passes(const fake::Program& program, const Experiment& experiment) {
  const Observation seen = check_property(program, experiment);
  EXPECT_THAT(reasons_in(seen.profile),
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(ReasonCode::kNone)));
  return seen.sets_of_passes;
}

void sparse_launches(fake::Script& script) {
  const CUdeviceptr to = script.buffer(1);
  const CUdeviceptr from = script.buffer(2);
  for (int layer = 0; layer < 4; ++layer) {
    script.launch("mix", to, from);
    for (int other = 0; other < 50; ++other) script.launch("count", to, to);
  }
  script.read("result", to);
}

TEST(Costs, LaunchesThatAreFarApartShareTheirPassesWhereKernelsCanBeSkipped) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.filters.kernel_names = {"mix"};
  EXPECT_EQ(sets_of_passes(sparse_launches, experiment), 1U);
  setenv(fake::kChipVariable, "NEWER", 1);
  EXPECT_EQ(sets_of_passes(sparse_launches, experiment), 4U);
  unsetenv(fake::kChipVariable);
}

TEST(Costs, LaunchesThatAreFarApartShareTheirPassesWithSourceDataToo) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.filters.kernel_names = {"mix"};
  experiment.plan.metrics.pc_samples = true;
  experiment.plan.metrics.instruction_counts = true;
  experiment.plan.metrics.timed = {"dram__bytes_read.sum"};
  const Observation seen = check_property(sparse_launches, experiment);
  EXPECT_EQ(seen.sets_of_passes, 1U);
  ASSERT_THAT(seen.profile.launches, testing::SizeIs(4));
  for (const Launch& row : seen.profile.launches) {
    const SourceData source = row.source.value_or(SourceData{});
    EXPECT_EQ(source.samples.value_or(PcSamples{}).total, 5000U);
    EXPECT_THAT(source.counts, testing::SizeIs(1));
    EXPECT_NE(row.series.empty(), !row.no_series);
  }
}

TEST(Costs, ALoopThatFreesAfterEachLaunchDoesNotTakeAWindowForEach) {
  constexpr std::size_t kLaunches = 40;
  const auto program = [](fake::Script& script) {
    fake::set_device_capacity(16 * kGiB);
    const CUdeviceptr total = script.buffer(1);
    for (std::size_t launch = 0; launch < kLaunches; ++launch) {
      const CUdeviceptr scratch = script.buffer(launch);
      script.launch("mix", total, scratch);
      script.expect(cuMemFree(scratch));
    }
    script.read("total", total);
  };
  EXPECT_LT(sets_of_passes(program, experiment_in(Mode::kKernel)), kLaunches / 4);
}

}  // namespace
}  // namespace warpscope::test
