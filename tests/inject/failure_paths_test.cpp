// The real launcher and the real injected library, around a scripted program on the fake driver.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "base/build_id.h"
#include "base/files.h"
#include "support.h"

namespace warpscope::test {
namespace {

constexpr const char* kOneCounter = R"(identifier = "One"
title = "One"
rows = [{ label = "Instructions", value = "smsp__inst_executed.sum" }])";

class FailurePaths : public CommandTest {
 protected:
  // In the command, PROGRAM is the scripted program, and METRICS asks for two passes.
  [[nodiscard]] Result on_fakes(std::string command) const {
    boost::replace_all(command, "PROGRAM", in_build("tests/fakes/scripted_program"));
    boost::replace_all(command, "METRICS", "--metrics smsp__inst_executed.sum,dram__bytes_write.sum");
    return shell_on_fakes(command);
  }

  // What the program prints must not depend on the profiler, however often it is run.
  void expect_same_output(const std::string& flags, const std::string& arguments, int runs = 1) const {
    const std::string alone = on_fakes("PROGRAM " + arguments).out;
    ASSERT_THAT(alone, Not(IsEmpty()));
    std::string expected;
    for (int run = 0; run < runs; ++run) expected += alone;
    const Result profiled = on_fakes("warpscope " + flags + " --log-file log PROGRAM " + arguments);
    EXPECT_EQ(profiled.out, expected) << flags;
    EXPECT_LE(profiled.status, 1) << profiled;
  }
};

TEST_F(FailurePaths, ARunMeasuresOneOfEachKindOnlyIfNoLaunchesAreChosen) {
  const auto unmeasured = [&](const std::string& flags, const std::string& marked_steps = "") {
    const Json launches =
        on_fakes("warpscope --json " + flags + " PROGRAM many_launches " + marked_steps).json()["launches"];
    EXPECT_THAT(launches, SizeIs(450)) << flags;
    return count_unmeasured(launches);
  };
  write("sections/One.toml", kOneCounter);
  const std::string section = "--section-folder sections --section One ";
  // The fake GPU's times follow the machine's load, so up to three misfits may bring retries of 32 launches.
  EXPECT_THAT(unmeasured(section), testing::AllOf(testing::Le(450 - 256), testing::Ge(450 - 256 - 3 * 32)));
  for (const char* flags : {"--all-launches", "-c 450", "-k regex:.", "METRICS"})
    EXPECT_EQ(unmeasured(section + flags), 0) << flags;
  EXPECT_EQ(unmeasured(section, "1"), 0);
  EXPECT_THAT(on_fakes("warpscope --csv " + section + "PROGRAM many_launches").out, Not(HasSubstr("n/a")));
}

TEST_F(FailurePaths, TopRunsTheProgramOnce) {
  const Result result =
      on_fakes("warpscope --json --top 2 METRICS sh -c 'echo run >>runs; exec PROGRAM many_launches'");
  EXPECT_EQ(shell("cat runs").out, "run\n");
  int launches = 0;
  const Json kinds = result.json()["launches"];
  for (const Json& kind : kinds) launches += kind["stands_for"].get<int>();
  EXPECT_EQ(launches, 450);
  EXPECT_EQ(kinds.at(0)["not_measured"], nullptr);
}

TEST_F(FailurePaths, AThreadLimitDuringAReplayLeavesMemoryAlone) {
  expect_same_output("METRICS -k mix", "thread_limit");
}

TEST_F(FailurePaths, AFailureAtACallsExitGivesTheCountersBack) { expect_same_output("METRICS", "thread_limit 0 none"); }

TEST_F(FailurePaths, AFailureOnTheCollectorsOwnThreadGivesTheCountersBack) {
  expect_same_output("sample", "plain 0 cuptiPCSamplingGetData");
  EXPECT_THAT(shell("cat log").out, HasSubstr("profiling stopped: cannot read PC samples"));
}

TEST_F(FailurePaths, ThreadsMayDestroyTheirContextsTogether) {
  expect_same_output("METRICS --replay-mode application -k none", "contexts_end_together");
  expect_same_output("METRICS --replay-mode application", "contexts_end_together", 3);
  expect_same_output("METRICS --replay-mode step", "contexts_end_together 3");
}

TEST_F(FailurePaths, ReleasingAContextThatLivesOnDoesNotEndARange) {
  const auto launches = [&](const std::string& mode) {
    return on_fakes("warpscope --json METRICS --replay-mode " + mode + " PROGRAM borrowed_context").json()["launches"];
  };
  double whole = 0;
  for (const Json& launch : launches("kernel")) whole += metric(launch, "smsp__inst_executed.sum");
  const Json ranges = launches("app-range");
  ASSERT_THAT(ranges, SizeIs(1));
  EXPECT_EQ(metric(ranges[0], "smsp__inst_executed.sum"), whole);
}

TEST_F(FailurePaths, ARangeThatOutlivesItsContextIsNotReportedAsWhole) {
  const Json ranges =
      on_fakes("warpscope --json METRICS --replay-mode app-range PROGRAM device_reset").json()["launches"];
  ASSERT_THAT(ranges, SizeIs(1));
  EXPECT_EQ(ranges[0]["metrics"]["smsp__inst_executed.sum"], nullptr);
  EXPECT_NE(ranges[0]["not_measured"], nullptr);
}

// The whole test has a PID namespace of its own, so a stray signal can reach only the bystander. Both it and the
// program are process 2 of their namespaces.
TEST_F(FailurePaths, SignalsReachAProgramInAnotherPidNamespaceAndNobodyElse) {
  const std::string isolated = "unshare --user --map-root-user --pid --fork --mount-proc ";
  if (shell(isolated + "true").status != 0) GTEST_SKIP() << "this user may not make PID namespaces";
  write("inner",
        in_build("tests/recorded_program") + " " + fixture("zoo-basic") + " wait; echo program ended by $? >ending");
  write("outer", R"(sleep 100 & bystander=$!
      warpscope --quiet -o report -c 1 --kill yes unshare --pid --fork sh inner >/dev/null
      kill -USR1 $bystander; wait $bystander; echo bystander ended by $(kill -l $?); cat ending)");
  EXPECT_EQ(shell(isolated + "bash outer").out, "bystander ended by USR1\nprogram ended by 143\n");
}

// Either CUPTI has no name for the function, or it refuses its callback.
TEST_F(FailurePaths, ACallWithNoCallbackMovesLaterReplaysToTheRunner) {
  const std::string command = " warpscope --json METRICS PROGRAM transfers";
  const Json seen = on_fakes(command).json()["launches"];
  ASSERT_THAT(seen, SizeIs(6));
  for (const std::string variable : {"FAKE_UNNAMED_CALL", "FAKE_REFUSED_CALL"}) {
    const Result unseen = on_fakes(fmt::format("{}=cuMemcpyDtoH_v2 {} 2", variable, command));
    EXPECT_THAT(unseen.err,
                testing::AllOf(HasSubstr("calls cuMemcpyDtoH"), HasSubstr(on_fakes("PROGRAM transfers 2").out)));
    const Json launches = unseen.json()["launches"];
    ASSERT_THAT(launches, SizeIs(12));
    EXPECT_EQ(count_unmeasured(launches), 0);
    for (std::size_t index = 0; index < seen.size(); ++index)
      EXPECT_EQ(launches[index]["metrics"], seen[index]["metrics"]);
  }
}

// The program's binary names this function, as Python's cuda.bindings names them all.
TEST_F(FailurePaths, AFunctionWithNoCallbackCostsNothingUntilItIsCalled) {
  for (const std::string variable : {"FAKE_UNNAMED_CALL", "FAKE_REFUSED_CALL"}) {
    const Result result =
        on_fakes(variable + "=cuMemAllocManaged FAKE_RUNNER_DIES_AT=0 warpscope --json METRICS PROGRAM transfers");
    EXPECT_THAT(result.err, Not(HasSubstr("WARNING")));
    EXPECT_EQ(count_unmeasured(result.json()["launches"]), 0);
  }
}

// Starting the PC sampler while another process has it crashes the program.
TEST_F(FailurePaths, OfTwoRunsOnOneGpuOnlyTheFirstStartsTheSampler) {
  const Result result = on_fakes(R"(warpscope sample PROGRAM busy_kernels 100000 >log & holder=$!
      until grep -q "OFDLCK.*WRITE" /proc/$(pgrep -P $holder)/fdinfo/* 2>/dev/null; do sleep 0.01; done
      warpscope sample PROGRAM plain; kill $holder; wait)");
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("another tool holds"), HasSubstr(on_fakes("PROGRAM plain").out)));
}

TEST_F(FailurePaths, ASpawnedProcessHasItsOwnRankAndNotItsSlurmTasks) {
  const Result result = on_fakes("SLURM_PROCID=0 LOCAL_RANK=3 warpscope --json METRICS PROGRAM plain");
  EXPECT_EQ(result.json()["launches"][0]["rank"], 3);
}

TEST_F(FailurePaths, TheRunnerEndsWithAProgramThatIsKilled) {
  const Result result = on_fakes(R"(warpscope --quiet METRICS PROGRAM pinned 100000 >log &
      until pgrep -f "^[^ ]*warpscope-runner $TMPDIR" >/dev/null; do sleep 0.01; done
      pkill -KILL -P $!; wait
      while pgrep -f "^[^ ]*warpscope-runner $TMPDIR" >/dev/null; do sleep 0.01; done; echo gone)");
  EXPECT_EQ(result.out, "gone\n");
}

TEST_F(FailurePaths, ProcessesThatShareAGpuTakeTurnsAtTheirCollectives) {
  const Json launches = on_fakes(
                            "warpscope --json METRICS --replay-mode application sh -c 'RANK=0 PROGRAM collective 2 & "
                            "RANK=1 PROGRAM collective 2; wait'")
                            .json()["launches"];
  ASSERT_THAT(launches, SizeIs(8));
  for (const Json& launch : launches) EXPECT_EQ(launch["not_measured"], nullptr);
}

TEST_F(FailurePaths, ACollectorFromAnotherBuildIsRefused) {
  std::string library = read_file(in_build("lib/warpscope/libwarpscope_inject.so"));
  const std::string ours(build_id());
  boost::replace_all(library, ours, ours.substr(0, ours.size() - 1) + "x");
  write("lib/warpscope/libwarpscope_inject.so", library);
  const Result mixed = on_fakes("mkdir bin; cp $(which warpscope) bin; bin/warpscope METRICS PROGRAM plain");
  EXPECT_EQ(mixed.status, 1);
  EXPECT_THAT(mixed.err, HasSubstr("is from another build"));
  EXPECT_EQ(mixed.out, "");

  // A wrapper can put another collector in the program's way.
  const Result wrapped =
      on_fakes("warpscope METRICS env CUDA_INJECTION64_PATH=$PWD/lib/warpscope/libwarpscope_inject.so PROGRAM plain");
  EXPECT_THAT(wrapped.err, HasSubstr("from another build"));
  EXPECT_THAT(wrapped.out, HasSubstr(on_fakes("PROGRAM plain").out));
}

}  // namespace
}  // namespace warpscope::test
