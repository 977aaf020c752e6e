#include <fmt/format.h>

#include <algorithm>

#include "report/report.h"
#include "support.h"

namespace warpscope::test {
namespace {

struct Hazard {
  const char* program;
  const char* name;
  // The reason of each launch in turn. If there are none, every launch must have counters.
  std::vector<ReasonCode> reasons;
  int status = 0;
  // A kernel that waits for a peer can be replayed on copies if the peer happened to arrive first.
  bool may_have_more_counters = false;
};

std::ostream& operator<<(std::ostream& out, const Hazard& hazard) { return out << hazard.name; }

class Hazards : public GpuTest, public testing::WithParamInterface<Hazard> {};

TEST_P(Hazards, EndsRightWithEveryLaunchListed) {
  const Hazard& hazard = GetParam();
  const bool is_long = hazard.name == std::string("many-launches");
  const Result result = warpscope({"--json", "--all-launches", "-o", "run",
                                   is_long ? "--metrics=gpu__time_duration.sum,dram__bytes_read.sum" : "--set=basic",
                                   program(hazard.program), hazard.name});
  const Json launches = result.json()["launches"];
  EXPECT_EQ(result.status, hazard.status) << result;
  EXPECT_THAT(result.err, Not(HasSubstr("watchdog")));
  EXPECT_EQ(launches.size(), number_after(result.err, ": right (")) << result;
  for (const Json& launch : launches) {
    if (launch["not_measured"].is_null()) {
      EXPECT_GT(metric(launch, "gpu__time_duration.sum"), 0);
    }
  }
  const Profile profile = report::read(path("run.wsrep"));
  std::vector<ReasonCode> expected = hazard.reasons;
  if (expected.empty()) expected.resize(launches.size());
  ASSERT_EQ(profile.launches.size(), expected.size());
  for (std::size_t index = 0; index < expected.size(); ++index) {
    const Reason& reason = profile.launches[index].not_measured;
    if (!reason && hazard.may_have_more_counters) continue;
    ASSERT_EQ(reason.code, expected[index]) << "launch " << index << ": " << reason.text;
  }
}

std::vector<Hazard> all_hazards() {
  using enum ReasonCode;
  std::vector<Hazard> all = {{"hazards", "host-flag", {kWaitsForHost, kWaitsForHost}},
                             {"hazards", "mutual-wait", {kNone, kWaitsForPeer, kWaitsForPeer, kNone}},
                             {"hazards", "mutual-wait-nccl", {kNone, kCollective, kMayWait, kNone}},
                             {"hazards", "segfault", {}, 139},
                             {"hazards", "illegal-address", {kNone, kContextLost, kContextLost}},
                             {"more_hazards",
                              "ipc-wait",
                              {kNone, kSharedMemory, kNone, kSharedMemory, kNone, kSharedMemory, kNone, kSharedMemory},
                              0,
                              true},
                             {"more_hazards", "device-heap", {kDeviceHeap, kDeviceHeap, kDeviceHeap}},
                             {"more_hazards", "system-memory"}};
  for (const char* name :
       {"device-memory",   "managed-memory",   "mapped-memory",      "pool-memory",    "virtual-memory",
        "device-variable", "host-branches",    "pageable-source",    "pinned-source",  "free-and-reallocate",
        "two-streams",     "four-threads",     "cooperative-launch", "cluster-launch", "captured-graph",
        "device-printf",   "fork-before-init", "full-memory",        "many-launches",  "nvtx-ranges"}) {
    all.push_back({"hazards", name});
  }
  for (const char* name :
       {"pitched", "surface", "constant-variable", "graph-update", "host-function", "module-unload", "device-reset",
        "two-contexts", "dependent-launch", "stored-pointer", "loader-thread", "abrupt-exit", "host-barrier"}) {
    all.push_back({"more_hazards", name});
  }
  return all;
}

INSTANTIATE_TEST_SUITE_P(All, Hazards, testing::ValuesIn(all_hazards()), [](const auto& each) {
  std::string name = each.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
});

class Safety : public GpuTest {};

TEST_F(Safety, DevicePrintfAppearsOnce) {
  const std::string alone = shell(program("hazards") + " device-printf").out;
  EXPECT_EQ(warpscope({"--set", "detailed", "--log-file", "log", program("hazards"), "device-printf"}).out, alone);
}

TEST_F(Safety, KernelsThatWaitForEachOtherGetCountersAsARange) {
  for (const char* mode : {"range", "app-range"}) {
    const Json ranges = launches({"--replay-mode", mode, "--set", "quick", program("hazards"), "mutual-wait"});
    ASSERT_THAT(ranges, SizeIs(1));
    EXPECT_GT(metric(ranges[0], kQuickInstructions), 0) << mode;
  }
}

TEST_F(Safety, ARangeHoldsTheInstructionsOfItsKernels) {
  const Words flags = {"--metrics", "smsp__inst_executed.sum", "--profile-from-start", "off", program("zoo")};
  double sum = 0;
  for (const Json& launch : launches(flags)) sum += metric(launch, flags[1]);
  for (const char* mode : {"range", "app-range"}) {
    Words with_mode = {"--replay-mode", mode};
    with_mode.insert(with_mode.end(), flags.begin(), flags.end());
    EXPECT_NEAR(metric(launches(with_mode).at(0), flags[1]), sum, sum / 1000) << mode;
  }
}

TEST_F(Safety, PeersThatWaitThroughIpcGetCountersByStep) {
  const Json all = launches({"--replay-mode", "step", "--set", "quick", program("more_hazards"), "ipc-wait", "4"});
  ASSERT_THAT(all, SizeIs(2));
  EXPECT_GT(metric(named(all, "meet"), kQuickInstructions), 0);
  EXPECT_EQ(count_unmeasured(all), 0);
}

TEST_F(Safety, PeersThatWaitThroughIpcFinishInTheApplicationModes) {
  const Json filtered = launches({"--replay-mode", "application", "--set", "quick", "--exclude-kernel", "meet",
                                  program("more_hazards"), "ipc-wait"});
  EXPECT_THAT(filtered, SizeIs(4));
  EXPECT_EQ(count_unmeasured(filtered), 0) << filtered[0]["not_measured"];
  const Json ranges = launches({"--replay-mode", "app-range", "--set", "quick", program("more_hazards"), "ipc-wait"});
  EXPECT_THAT(ranges, SizeIs(2));
  EXPECT_EQ(count_unmeasured(ranges), 0);
}

TEST_F(Safety, TheDeviceHeapGetsCountersByRunningAgain) {
  const Json all = launches({"--replay-mode", "application", "--set", "quick", program("more_hazards"), "device-heap"});
  EXPECT_THAT(all, SizeIs(3));
  EXPECT_EQ(count_unmeasured(all), 0);
}

TEST_F(Safety, OnlyTargetedProcessesAreProfiled) {
  const std::string script = program("more_hazards") + " pitched; " + program("hazards") + " device-memory; true";
  EXPECT_THAT(launches({"--section", "LaunchStats", "--target-processes-filter", "regex:^more", "sh", "-c", script}),
              SizeIs(3));
  EXPECT_THAT(launches({"--section", "LaunchStats", "--target-processes", "application-only", "sh", "-c", script}),
              IsEmpty());
}

TEST_F(Safety, ADelayedSurveyEndsAfterItsDuration) {
  const Result result = warpscope({"survey", "--json", "--delay", "1", "--duration", "3", "--kill", "yes",
                                   program("more_hazards"), "server", "100"});
  const Json all = result.json()["launches"];
  EXPECT_THAT(all, Not(IsEmpty())) << result;
  EXPECT_LT(count_unmeasured(all), std::ssize(all) / 3) << result;
}

// Long enough for the sampler's buffer to wrap round twice.
TEST_F(Safety, ALongSurveyHasCountersToItsEnd) {
  const Json all = warpscope({"survey", "--json", program("more_hazards"), "server", "4"}).json()["launches"];
  ASSERT_GT(all.size(), 100U);
  EXPECT_EQ(count_unmeasured(Json(all.begin() + 50, all.end())), 0);
}

TEST_F(Safety, CountersThatAnotherToolHoldsAreNamedAndTimesAreKept) {
  const Result result = shell("warpscope survey " + program("more_hazards") +
                              " server 100 >log & holder=$!; until grep -q Connected log; do sleep 0.1; done; sleep 2;"
                              "warpscope --json -c 1 " +
                              program("zoo") + "; status=$?; kill $holder; wait; exit $status");
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("results right"));
  const Json launch = result.json()["launches"].at(0);
  EXPECT_THAT(launch["not_measured"], HasSubstr("another tool holds"));
  EXPECT_GT(launch["duration_in_program_ns"], 0);
}

TEST_F(Safety, AProgramEndsRightIfAnotherToolHoldsTheSampler) {
  const Result result = shell("warpscope sample " + program("more_hazards") +
                              " server 100 >log & holder=$!; until grep -q Connected log; do sleep 0.1; done; sleep 2;"
                              "warpscope sample " +
                              program("zoo") + "; kill $holder; wait");
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("results right"), HasSubstr("another tool holds"),
                                         Not(HasSubstr("ended by signal"))))
      << result;
}

TEST_F(Safety, KillEndsTheProgramOnceTheCountIsReached) {
  const Result result = warpscope({"--json", "--kill", "yes", "-c", "2", program("more_hazards"), "server", "100"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.json()["launches"], SizeIs(2));
  EXPECT_THAT(result.err, Not(HasSubstr("right")));
}

TEST_F(Safety, EachCaptureLeavesAReportWhileTheServerRuns) {
  const Result result = shell("warpscope --set quick --toggle-signal USR1 --duration 1.5 -o c " +
                              program("more_hazards") + R"( server 100 >log & pid=$!
      for report in c.wsrep c.2.wsrep; do
        until grep -q Connected log; do sleep 0.1; done; sleep 0.5
        kill -USR1 $pid
        until grep -q "Report: .*$report" log; do sleep 0.1; done
      done
      kill -TERM $pid; wait $pid; cat log)");
  for (const char* report : {"c", "c.2"}) {
    const Json all = launches({"-i", report});
    EXPECT_THAT(all, Not(IsEmpty())) << result;
    EXPECT_EQ(count_unmeasured(all), 0);
  }
}

TEST_F(Safety, AnInterruptKeepsWhatWasMeasured) {
  const Result result =
      shell("set -m; warpscope --set quick -o r " + program("more_hazards") +
            " server 100 >log & pid=$!; until grep -q Profiling log; do sleep 0.1; done; kill -INT $pid; wait $pid");
  EXPECT_EQ(result.status, 130);
  EXPECT_GT(metric(launches({"-i", "r"}).at(0), "gpu__time_duration.sum"), 0);
}

TEST_F(Safety, TheProgramOutlivesAKilledLauncherAndNoFileIsLeft) {
  const Result result = shell("warpscope --set quick " + program("more_hazards") +
                              " server 4 >log 2>&1 & until grep -q Profiling log; do sleep 0.1; done; kill -KILL $!;"
                              "until grep -q 'hazards server' log; do sleep 0.1; done; cat log; ls $TMPDIR");
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("warpscope was killed"), HasSubstr("server: right"),
                                         Not(HasSubstr("warpscope-"))));
}

TEST_F(Safety, RandomDataThatFillsTheGpuStillGetsCounters) {
  const Json all = launches({"--profile-from-start", "off", program("more_hazards"), "weights", "60"});
  EXPECT_THAT(all, SizeIs(3));
  EXPECT_EQ(count_unmeasured(all), 0) << all[0]["not_measured"];
}

class Frameworks : public GpuTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (IsSkipped()) return;
    if (shell("python3 -c 'import importlib.util as u; assert all(map(u.find_spec, [\"torch\", \"triton\", \"jax\", "
              "\"cupy\", \"transformers\"]))'")
            .status != 0) {
      GTEST_SKIP() << "PyTorch, Triton, JAX, CuPy or Transformers is not installed";
    }
  }
  // A replay has a cold cache, and counting adds a few microseconds.
  static void expect_fitting_durations(const Json& launch) {
    constexpr double kCountingNs = 4000;
    const double measured = metric(launch, "gpu__time_duration.sum");
    EXPECT_THAT(launch["duration_in_program_ns"].get<double>(),
                testing::AllOf(testing::Gt((measured - kCountingNs) / 3), testing::Lt(1.5 * measured)))
        << launch["kernel"];
  }
  static std::string script() { return in_source("tests/programs/frameworks.py"); }
};

TEST_P(Frameworks, ResultsAreBitIdenticalAndEveryKernelHasCounters) {
  const Result alone = shell("python3 " + script() + " " + GetParam());
  ASSERT_THAT(alone.out, HasSubstr("digest")) << alone;
  const Result profiled = warpscope({"--json", "--all-launches", "python3", script(), GetParam()});
  EXPECT_THAT(profiled.err, HasSubstr(alone.out));
  const Json all = profiled.json()["launches"];
  EXPECT_THAT(all, Not(IsEmpty()));
  for (const Json& launch : all) ASSERT_EQ(launch["not_measured"], nullptr) << launch["kernel"];
}

INSTANTIATE_TEST_SUITE_P(All, Frameworks,
                         testing::Values("eager", "expandable", "graph", "triton_kernel", "jax_steps", "cupy_kernels"),
                         [](const auto& each) { return each.param; });

TEST_F(Frameworks, TritonAndNvrtcKernelsHaveLines) {
  EXPECT_EQ(launches({"--section", "SourceCounters", "-k", "scale", "python3", script(), "triton_kernel"})
                .at(0)["hotspots"]
                .at(0)["file"],
            "triton_scale.py");
  EXPECT_EQ(launches({"--section", "SourceCounters", "-k", "twice", "python3", script(), "cupy_kernels"})
                .at(0)["hotspots"]
                .at(0)["line"],
            2);
}

TEST_F(Frameworks, ABf16MatmulShowsItsTensorFlops) {
  const Json rooflines = launches({"--set", "roofline", "python3", script(), "bf16_matmul"}).back()["rooflines"];
  const auto tensor =
      std::ranges::find(rooflines, "Tensor BF16", [](const Json& each) { return each["name"].get<std::string>(); });
  ASSERT_NE(tensor, rooflines.end()) << rooflines;
  EXPECT_NEAR(tensor->at("flops").get<double>() / (2.0 * 4096 * 4096 * 4096), 1, 0.01);
  EXPECT_NEAR(tensor->at("flops_per_second").get<double>() / tensor->at("peak").get<double>(), 0.8, 0.2);
}

TEST_F(Frameworks, AProgramThatUsesCuptiRunsOnAndTheClashIsNamed) {
  const Result result = warpscope({"--set", "quick", "python3", script(), "own_profiler"});
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("digest"), HasSubstr("torch.profiler"))) << result;
}

TEST_F(Frameworks, EveryLaunchOfTheGpt2StepHasCounters) {
  const Json all = launches({"--profile-from-start", "off", "python3", in_source("tests/programs/gpt2_step.py")});
  EXPECT_GT(all.size(), 1000U);
  ASSERT_EQ(count_unmeasured(all), 0);
  for (const Json& launch : all) expect_fitting_durations(launch);
}

TEST_F(Frameworks, PyTorchKeepsItsResultsGraphsAndOutput) {
  const std::string command = "python3 " + in_source("tests/programs/pytorch_hook.py") +
                              " cuda dynamic_shapes forked_scripts nested_tensors forked_workers threads checkpointing";
  const Result alone = shell(command);
  ASSERT_EQ(alone.status, 0) << alone;
  for (const std::string mode : {"--all-launches", "", "advise"}) {
    const Result profiled = shell(fmt::format("warpscope {} --log-file log {}", mode, command));
    EXPECT_EQ(profiled.out, alone.out) << mode;
    EXPECT_EQ(profiled.err, alone.err) << mode;
  }
}

TEST_F(Frameworks, EveryTritonLaunchHasItsOwnDurationInTheProgram) {
  const Json all = launches({"--set", "detailed", "-k", "regex:^k_", "python3", in_source("tests/programs/misses.py")});
  ASSERT_THAT(all, SizeIs(8));
  for (const Json& launch : all) expect_fitting_durations(launch);
}

TEST_F(Frameworks, RanksMergeAndThePlantedStragglerIsNamed) {
  const std::string job = " " + program("planted") + " 4000 && warpscope merge -o all run.*.wsrep && rm *.wsrep";
  for (const std::string launcher :
       {"mpirun --allow-run-as-root --oversubscribe -np 2 warpscope --set quick -o 'run.%q{OMPI_COMM_WORLD_RANK}'",
        "warpscope --set quick -o 'run.%q{RANK}' torchrun --nproc-per-node 2 --no-python"}) {
    const Result result = shell(launcher + job);
    EXPECT_THAT(result.out, testing::ContainsRegex("Straggler: rank 1 .*floatLiterals")) << result;
  }
}

}  // namespace
}  // namespace warpscope::test
