#include "trials/statistics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace warpscope::trials {
namespace {

// `milliseconds_of` gives the length of each step.
RunTiming timing_after(std::uint64_t steps, const std::function<double(std::uint64_t)>& milliseconds_of) {
  std::vector<Mark> marks;
  double time_ns = 0;
  for (std::uint64_t step = 1; step <= steps; ++step)
    marks.push_back({step, static_cast<std::uint64_t>(time_ns += 1e6 * milliseconds_of(step))});
  return timing_of(marks).value_or(RunTiming{});
}

TEST(RunTiming, LeavesOutTheWarmUp) {
  const RunTiming timing = timing_after(400, [](std::uint64_t step) { return step < 4 ? 30000 : 10; });
  EXPECT_DOUBLE_EQ(timing.step_ns, 10e6);
  EXPECT_TRUE(timing.is_settled);
}

TEST(RunTiming, GoesOnAfterALateCompilationUntilThatIsWarmUp) {
  const auto recompiles_once = [](std::uint64_t step) { return step == 130 ? 20000 : 3; };
  EXPECT_FALSE(timing_after(200, recompiles_once).is_settled);
  const RunTiming later = timing_after(1200, recompiles_once);
  EXPECT_TRUE(later.is_settled);
  EXPECT_DOUBLE_EQ(later.step_ns, 3e6);
}

TEST(RunTiming, CountsStallsThatRecur) {
  const RunTiming timing = timing_after(1500, [](std::uint64_t step) { return step % 50 == 0 ? 153 : 3; });
  EXPECT_TRUE(timing.is_settled);
  EXPECT_NEAR(timing.step_ns, 6e6, 0.1e6);
}

TEST(RunTiming, NeedsThreeSteps) {
  EXPECT_EQ(timing_after(3, [](std::uint64_t) { return 5000; }).step_ns, 0);
  EXPECT_EQ(timing_after(4, [](std::uint64_t) { return 5000; }).step_ns, 5e9);
}

TEST(Drift, IsOverTheFiniteValuesThatBothRunsHave) {
  const std::vector<double> reference = {3, NAN, 4};
  EXPECT_DOUBLE_EQ(drift_of(std::vector{3.5, 1.0, 4.0, 100.0}, reference).value_or(0), 0.1);
  EXPECT_FALSE(drift_of({}, reference));
}

}  // namespace
}  // namespace warpscope::trials
