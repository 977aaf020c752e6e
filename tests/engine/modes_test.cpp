// Every scripted program in every mode, with no failure.
#include <fcntl.h>
#include <sys/file.h>

#include "base/process.h"
#include "engine/app_range/app_range_mode.h"
#include "engine/kernel/kernel_mode.h"
#include "engine/live/live_mode.h"
#include "engine/profiled_run.h"
#include "engine/sample/sample_mode.h"

namespace warpscope::test {
namespace {

using enum ReasonCode;
using testing::Each;
using testing::ElementsAre;
using testing::SizeIs;

Observation observe(const std::string& program, const Experiment& experiment) {
  return check_property(fake::programs().at(program), experiment);
}

std::vector<ReasonCode> reasons(const std::string& program, Mode mode) {
  return reasons_in(observe(program, experiment_in(mode)).profile);
}

double sum_of_inputs(const Observation& seen) {
  double sum = 0;
  for (const auto& [kernel, input] : seen.true_inputs) sum += input;
  return sum;
}

class EveryMode : public testing::TestWithParam<Mode> {};

TEST_P(EveryMode, LeavesEachProgramAloneAndReportsEachLaunchOnce) {
  for (const auto& [name, program] : fake::programs()) {
    if (name == "thread_limit") continue;  // It would starve this whole process. See failure_paths_test.cpp.
    SCOPED_TRACE(name);
    Experiment experiment = experiment_in(GetParam());
    if (name.starts_with("waits_for")) experiment.patience = std::chrono::milliseconds(100);
    // A GPU can sample only one context at a time.
    experiment.expects_failure = GetParam() == Mode::kSample && name == "contexts_end_together";
    check_property(program, experiment);
  }
}

TEST_P(EveryMode, ReportsOnlyWhatTheFiltersChoose) {
  Experiment experiment = experiment_in(GetParam());
  experiment.plan.filters.kernel_names = {"mix"};
  for (const char* program : {"transfers", "many_launches", "opaque_graphs"}) observe(program, experiment);
}

TEST_P(EveryMode, MeasuresAllOfAnOrdinaryProgram) {
  for (const char* program : {"plain", "transfers", "busy_kernels"}) {
    const std::vector<ReasonCode> codes = reasons(program, GetParam());
    EXPECT_THAT(codes, testing::AllOf(testing::Not(testing::IsEmpty()), Each(kNone))) << program;
  }
}

TEST_P(EveryMode, StandsDownWhenCuptiFails) {
  Experiment experiment = experiment_in(GetParam());
  experiment.expects_failure = true;
  const auto program = [](fake::Script& script) {
    const CUdeviceptr data = script.buffer(1);
    script.launch("mix", data, data);
    fake::raise_fatal_error();
    script.launch("mix", data, data);
    script.read("data", data);
  };
  const Profile profile = check_property(program, experiment).profile;
  ASSERT_THAT(profile.notices, SizeIs(1));
  EXPECT_EQ(profile.notices[0].text, "profiling stopped: CUPTI met a fatal error");
  EXPECT_THAT(reasons_in(profile), Each(testing::AnyOf(kNone, kProfilingStopped)));
}

INSTANTIATE_TEST_SUITE_P(All, EveryMode, testing::ValuesIn(kAllModes), [](const auto& each) {
  std::string name(name_of(each.param));
  std::ranges::replace(name, '-', '_');
  return name;
});

TEST(KernelMode, MeasuresEveryKindOfLaunchAndMemory) {
  for (const char* program :
       {"pinned", "memory_kinds", "launch_kinds", "many_launches", "threads", "graph_edits", "device_reset",
        "borrowed_context", "contexts_end_together", "fills_the_gpu", "feedback"}) {
    EXPECT_THAT(reasons(program, Mode::kKernel), Each(kNone)) << program;
  }
}

TEST(KernelMode, SaysWhyItLeavesALaunchOut) {
  EXPECT_THAT(reasons("collective", Mode::kKernel), ElementsAre(kCollective, kNone));
  EXPECT_THAT(reasons("waits_for_kernel", Mode::kKernel), ElementsAre(kWaitsForPeer, kWaitsForPeer, kNone));
  EXPECT_THAT(reasons("waits_for_host", Mode::kKernel), ElementsAre(kWaitsForHost, kNone, kNone));
  EXPECT_THAT(reasons("stream_capture", Mode::kKernel), ElementsAre(kNone, kStreamCapture, kNone, kNone, kNone));
  EXPECT_THAT(reasons("opaque_graphs", Mode::kKernel),
              testing::UnorderedElementsAre(kGraphNotReplayable, kOpaqueGraph, kOpaqueGraph, kNone));
}

TEST(KernelMode, CollectsSamplesCountsAndSeriesBesideTheCounters) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.metrics.pc_samples = true;
  experiment.plan.metrics.instruction_counts = true;
  experiment.plan.metrics.timed = {"dram__bytes_read.sum"};
  const Profile profile = observe("transfers", experiment).profile;
  EXPECT_THAT(profile.modules, SizeIs(1));
  for (const Launch& row : profile.launches) {
    const SourceData source = row.source.value_or(SourceData{});
    EXPECT_EQ(source.samples.value_or(PcSamples{}).total, 5000U);
    EXPECT_THAT(source.counts, SizeIs(1));
    EXPECT_THAT(row.repeats_ns, SizeIs(3));
    EXPECT_NE(row.series.empty(), !row.no_series);
  }
  EXPECT_FALSE(observe("busy_kernels", experiment).profile.launches.at(0).series.empty());
}

TEST(PcSampling, IsNotStartedWhileAnotherToolHasTheCounters) {
  const auto program = [](fake::Script& script) {
    fake::hold_counters_elsewhere();
    fake::programs().at("plain")(script);
  };
  for (const Mode mode : {Mode::kSample, Mode::kKernel}) {
    Experiment experiment = experiment_in(mode);
    experiment.plan.metrics.pc_samples = true;
    experiment.expects_failure = true;
    const Profile profile = check_property(program, experiment).profile;
    EXPECT_THAT(profile.notices,
                testing::Contains(testing::Field(&record::Notice::text, testing::HasSubstr("another tool holds"))));
  }
}

TEST(KernelMode, SpillsItsSnapshotToTheHostWhenTheGpuIsFull) {
  const auto program = [](fake::Script& script) {
    fake::set_device_capacity(kMiB);
    fake::programs().at("plain")(script);
  };
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.evict_cache = false;
  EXPECT_THAT(reasons_in(check_property(program, experiment).profile), ElementsAre(kNone, kNone));
}

TEST(LiveMode, LeavesOutWhatWaitsAndWhatItCannotSeeInto) {
  for (const Mode mode : {Mode::kApplication, Mode::kStep}) {
    EXPECT_THAT(reasons("waits_for_kernel", mode), ElementsAre(kMayWait, kGpuBusy, kNone));
    EXPECT_THAT(reasons("stream_capture", mode), ElementsAre(kNone, kStreamCapture, kInGraph, kInGraph, kNone));
  }
}

TEST(LiveMode, MeasuresACollectiveWithoutHoldingItsLaunch) {
  for (const Mode mode : {Mode::kApplication, Mode::kStep}) {
    const Profile profile = observe("collective", experiment_in(mode)).profile;
    EXPECT_THAT(reasons_in(profile), ElementsAre(kNone, kNone));
    EXPECT_EQ(profile.launches.at(0).precision, Precision::kEstimate);
  }
}

TEST(LiveMode, SaysWhenThereAreTooFewSteps) {
  Experiment experiment = experiment_in(Mode::kStep);
  experiment.steps = 1;
  EXPECT_THAT(reasons_in(observe("plain", experiment).profile), ElementsAre(kTooFewSteps, kTooFewSteps));
}

TEST(Ranges, HoldAllTheirKernelsWithStreamsConcurrent) {
  for (const Mode mode : {Mode::kRange, Mode::kAppRange}) {
    for (const int steps : {0, 1}) {
      for (const char* program : {"transfers", "waits_for_kernel"}) {
        Experiment experiment = experiment_in(mode);
        experiment.steps = steps;
        const Observation seen = observe(program, experiment);
        ASSERT_THAT(seen.profile.launches, SizeIs(1));
        EXPECT_THAT(seen.profile.launches[0].values, ElementsAre(sum_of_inputs(seen), sum_of_inputs(seen))) << program;
      }
    }
  }
}

TEST(Ranges, AreMeasuredWholeOrNotAtAll) {
  EXPECT_THAT(reasons("pinned", Mode::kRange), ElementsAre(kHostMemoryInRange));
  EXPECT_THAT(reasons("feedback", Mode::kRange), ElementsAre(kDependsOnOrder));
  EXPECT_THAT(reasons("borrowed_context", Mode::kRange), ElementsAre(kRangeNotRecordable));
  EXPECT_THAT(reasons("device_reset", Mode::kAppRange), ElementsAre(kRangeOutlivedContext));
}

TEST(AppRangeMode, DoesNotHoldTheThreadThatARangesKernelWaitsFor) {
  const auto program = [](fake::Script& script) {
    const CUdeviceptr result = script.buffer(1);
    const CUdeviceptr flag = script.buffer(0);
    CUstream releasing = script.stream();
    script.launch("wait_for", result, flag);
    script.expect(cuProfilerStop());
    script.launch("release", flag, flag, releasing);
    script.read("result", result);
  };
  Experiment experiment = experiment_in(Mode::kAppRange);
  experiment.patience = std::chrono::milliseconds(100);
  EXPECT_THAT(reasons_in(check_property(program, experiment).profile), ElementsAre(kGpuBusy));
}

TEST(SampleMode, StopsSamplingAtTheCount) {
  const TemporaryFolder folder;
  RecordList records;
  TestCollector collector;
  Plan plan = plan_for(Mode::kSample);
  plan.filters.count = 1;
  ASSERT_TRUE(collector.subscribe());
  collector.begin_collection(plan, records, folder.path());
  fake::run_program(fake::programs().at("plain"), 0);
  collector.end_collection();
  ASSERT_THAT(records.all<record::FunctionSampled>(), SizeIs(1));
  EXPECT_EQ(records.all<record::FunctionSampled>()[0].samples.total, 5000U);
}

TEST(SampleMode, LeavesTheSamplerAloneWhileAnotherRankHasTheTurn) {
  const std::string uuid = observe("plain", experiment_in(Mode::kSample)).profile.gpus.at(0).info.uuid;
  const TemporaryFolder folder;
  const FileDescriptor turn(open((folder.path() / ("turn-" + uuid)).c_str(), O_RDWR | O_CREAT, 0600));
  ASSERT_EQ(flock(turn.get(), LOCK_EX), 0);
  RecordList records;
  TestCollector collector;
  ASSERT_TRUE(collector.subscribe());
  fake::fail_next("cuptiPCSamplingEnable", fake::Failure::kErrorCode);
  collector.begin_collection(plan_for(Mode::kSample), records, folder.path());
  fake::run_program(fake::programs().at("plain"), 0);
  collector.end_collection();
  EXPECT_EQ(fake::failed_function(), "");
  ASSERT_THAT(records.all<record::Notice>(), SizeIs(1));
  EXPECT_FALSE(records.all<record::Notice>()[0].is_failure);
  EXPECT_THAT(records.all<record::Notice>()[0].text, testing::HasSubstr("a process has no samples"));
}

TEST(Survey, SaysWhyItHasNoBytesOfDram) {
  Experiment experiment = experiment_in(Mode::kSurvey);
  EXPECT_THAT(observe("plain", experiment).profile.notices, SizeIs(0));
  experiment.plan.metrics.timed = {"dram__bytes_op_read.sum", "smsp__inst_executed.sum"};
  EXPECT_THAT(observe("plain", experiment).profile.notices.at(0).text, testing::HasSubstr("no bytes of DRAM"));
}

TEST(Nvtx, MarksRangesAndAppearsOnASurveysTimeline) {
  const auto program = [](fake::Script& script) {
    for (const char* name : {"wanted", "unwanted", "wanted"}) {
      NvtxTracker::instance().push("", name);
      const std::uint64_t span = NvtxTracker::instance().start("", "span");
      fake::programs().at("plain")(script);
      NvtxTracker::instance().end(span);
      NvtxTracker::instance().pop("");
    }
  };
  Experiment by_range{plan_for(Mode::kRange)};
  by_range.plan.filters.nvtx_include = {"wanted/"};
  by_range.plan.nvtx_marks_regions = true;
  EXPECT_THAT(reasons_in(check_property(program, by_range).profile), ElementsAre(kNone, kNone));

  const Profile survey = check_property(program, experiment_in(Mode::kSurvey)).profile;
  EXPECT_EQ(std::ranges::count(survey.gpus.at(0).events, EventKind::kNvtx, &TimelineEvent::kind), 6);
  EXPECT_THAT(survey.launches.at(2).site.nvtx, ElementsAre(NvtxRange{"", "span", false}, NvtxRange{"", "unwanted"}));
}

TEST(Captures, EndAndStartAgainOverMemoryThatCameBetweenThem) {
  const TemporaryFolder folder;
  std::array<RecordList, 2> records;
  const auto program = [&](TestCollector* collector) {
    return [&, collector](fake::Script& script) {
      const CUdeviceptr first = script.buffer(1);
      for (const Mode mode : {Mode::kKernel, Mode::kRange}) {
        const CUdeviceptr between = script.buffer(2);
        script.launch("other", between, first);
        // The collector's own calls must not count as the program's.
        if (collector != nullptr)
          std::jthread([&] {
            collector->begin_collection(plan_for(mode), records.at(mode == Mode::kKernel ? 0 : 1), folder.path());
          }).join();
        script.launch("mix", first, between);
        script.launch("mix", between, first);
        if (collector != nullptr) std::jthread([&] { collector->end_collection(); }).join();
        EXPECT_FALSE(fake::counters_are_held());
        EXPECT_EQ(fake::device_bytes_held_by_profiler(), 0U);
        script.read("between", between);
      }
    };
  };
  fake::reset();
  const fake::Outcome alone = fake::run_program(program(nullptr), 0);
  TestCollector collector;
  ASSERT_TRUE(collector.subscribe());
  EXPECT_EQ(fake::run_program(program(&collector), 0), alone);
  EXPECT_THAT(reasons_in(records[0].assemble(plan_for(Mode::kKernel))), ElementsAre(kNone, kNone));
  EXPECT_THAT(reasons_in(records[1].assemble(plan_for(Mode::kRange))), ElementsAre(kNone));
}

TEST(WarmCache, LeavesEachProgramAloneThoughItRecordsUnselectedLaunchesToo) {
  for (const auto& [name, program] : fake::programs()) {
    if (name == "thread_limit") continue;
    SCOPED_TRACE(name);
    Experiment experiment = experiment_in(Mode::kKernel);
    experiment.plan.evict_cache = false;
    experiment.plan.filters.kernel_names = {"mix"};
    if (name.starts_with("waits_for")) experiment.patience = std::chrono::milliseconds(100);
    check_property(program, experiment);
  }
}

TEST(WarmCache, GivesEveryLaunchButTheFirstItsPredecessorsAcrossWindows) {
  constexpr int kLaunches = 1000;
  const auto program = [](fake::Script& script) {
    const CUdeviceptr one = script.buffer(1);
    const CUdeviceptr other = script.buffer(2);
    for (int index = 0; index < kLaunches; ++index) {
      script.launch("mix", index % 2 == 0 ? one : other, index % 2 == 0 ? other : one);
      if (index % 300 == 0) script.expect(cuCtxSynchronize());
    }
    script.read("one", one);
  };
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.evict_cache = false;
  const Profile profile = check_property(program, experiment).profile;
  ASSERT_THAT(profile.launches, SizeIs(kLaunches));
  for (const Launch& launch : profile.launches)
    EXPECT_FALSE(launch.has(Remarks::kColdCache) || launch.not_measured) << launch.id;
}

TEST(Captures, EachCountTheirOwnLaunches) {
  fake::reset();
  TestCollector collector;
  ASSERT_TRUE(collector.subscribe());
  const TemporaryFolder folder;
  RecordList records;
  Plan plan = plan_for(Mode::kKernel);
  plan.filters = {.skip = 1, .count = 1};
  collector.begin_collection(plan, records, folder.path());
  const auto program = [&](fake::Script& script) {
    const CUdeviceptr buffer = script.buffer(1);
    for (int capture = 0; capture < 3; ++capture) {
      for (int launch = 0; launch < 3; ++launch) script.launch("mix", buffer, buffer);
      std::jthread([&] { EXPECT_TRUE(collector.dispatcher().flush()); }).join();
    }
  };
  fake::run_program(program, 0);
  collector.end_collection();
  EXPECT_THAT(reasons_in(records.assemble(plan)), ElementsAre(kNone, kNone, kNone));
}

}  // namespace
}  // namespace warpscope::test
