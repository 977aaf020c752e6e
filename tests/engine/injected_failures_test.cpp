// Each of the profiler's calls of the driver and CUPTI is made to fail in turn, in every mode.
#include <fmt/format.h>

#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

using fake::Failure;

constexpr Failure kFailures[] = {Failure::kErrorCode, Failure::kOutOfMemory, Failure::kSystemError,
                                 Failure::kForeignException};

class InjectedFailures : public testing::TestWithParam<Mode> {
 protected:
  // With no type given, the types take turns.
  static void fail_each_call(const std::string& program, Experiment experiment,
                             std::optional<Failure> type = std::nullopt) {
    std::set<std::string> failed;
    for (std::size_t turn = 0; !HasFailure(); ++turn) {
      experiment.failing_call = turn * failure_stride();
      experiment.failure = type.value_or(kFailures[turn % std::size(kFailures)]);
      SCOPED_TRACE(fmt::format("{}, call {}, failure {}", program, turn * failure_stride(),
                               static_cast<int>(experiment.failure)));
      const std::string function = check_property(fake::programs().at(program), experiment).failed_function;
      if (function.empty()) break;
      failed.insert(function);
    }
    EXPECT_GT(failed.size(), 3U) << program;
  }
};

TEST_P(InjectedFailures, OfEveryTypeLeaveAnOrdinaryProgramAlone) {
  for (const Failure type : kFailures) fail_each_call("transfers", experiment_in(GetParam()), type);
}

TEST_P(InjectedFailures, LeaveHostMemoryAndStreamCapturesAlone) {
  fail_each_call("pinned", experiment_in(GetParam()));
  fail_each_call("stream_capture", experiment_in(GetParam()));
}

TEST_P(InjectedFailures, LeaveThreadsAndContextTeardownAlone) {
  fail_each_call("threads", experiment_in(GetParam()));
  fail_each_call("device_reset", experiment_in(GetParam()));
}

TEST_P(InjectedFailures, DoNotHangKernelsThatWait) {
  Experiment experiment = experiment_in(GetParam());
  experiment.patience = std::chrono::milliseconds(12);
  fail_each_call("waits_for_kernel", experiment);
  fail_each_call("waits_for_host", experiment);
}

TEST_P(InjectedFailures, LeaveFeedbackAndCollectivesAlone) {
  fail_each_call("feedback", experiment_in(GetParam()));
  fail_each_call("collective", experiment_in(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(All, InjectedFailures, testing::ValuesIn(kAllModes), [](const auto& each) {
  std::string name(name_of(each.param));
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST_F(InjectedFailures, InThePassesForSourceDataLeaveTheProgramAlone) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.metrics.pc_samples = true;
  experiment.plan.metrics.instruction_counts = true;
  experiment.plan.metrics.timed = {"dram__bytes_read.sum"};
  fail_each_call("plain", experiment);
}

}  // namespace
}  // namespace warpscope::test
