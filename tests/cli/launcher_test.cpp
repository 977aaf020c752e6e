#include <boost/algorithm/string/replace.hpp>

#include "base/files.h"
#include "support.h"

namespace warpscope::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::StartsWith;

class Launcher : public CommandTest {
 protected:
  // PROGRAM spools zoo's recorded launches.
  [[nodiscard]] Result run(const std::string& line) const {
    return shell(
        boost::replace_all_copy(line, "PROGRAM", in_build("tests/recorded_program") + " " + fixture("zoo-full")));
  }
  [[nodiscard]] Json launches(const std::string& line) const {
    return run("warpscope --json " + line).json()["launches"];
  }
  [[nodiscard]] Words kernels(const std::string& flags) const {
    Words names;
    for (const Json& launch : launches(flags + " PROGRAM")) names.push_back(launch["kernel"]);
    return names;
  }
};

TEST_F(Launcher, PrintsStatusLinesThenTheTable) {
  const Result result = run("warpscope --set basic --kernel-name vectorAdd PROGRAM");
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::ContainsRegex(R"(==PROF== Connected to process [0-9]+ \(/.*recorded_program\))"));
  EXPECT_THAT(result.out, testing::ContainsRegex(R"(==PROF== Profiling "vectorAdd" - 0: [0-9]+ passes)"));
  EXPECT_THAT(result.out.substr(result.out.find("Disconnected")),
              AllOf(HasSubstr("] recorded_program@host\n  vectorAdd(const float *, const float *, float *, int) (196, "
                              "1, 1)x(256, 1, 1), Context 1, Stream 7, Device 0, CC 9.0\n"),
                    HasSubstr("    Section: GPU Speed Of Light Throughput\n    ---"),
                    testing::ContainsRegex("\n    Duration +us +[0-9.]+\n"), HasSubstr("    OPT   Est. Speedup: ")));
  EXPECT_EQ(shell("find . $TMPDIR -mindepth 1").out, "");
}

TEST_F(Launcher, PassesOnEverySignalThatAProgramHandles) {
  write("server",
        R"(trap 'echo handled >>log' HUP TERM; : >log; until [ -e stop ]; do sleep 0.02; done; echo ended >>log)");
  const Result result = shell(R"(warpscope --quiet bash server >/dev/null & pid=$!
      until [ -e log ]; do sleep 0.02; done
      for signal in HUP HUP TERM TERM; do kill -$signal $pid; sleep 0.8; done
      touch stop; wait $pid; cat log)");
  EXPECT_EQ(result.out, "handled\nhandled\nhandled\nhandled\nended\n");
}

TEST_F(Launcher, RemovesTheFolderOfAKilledRunAndNotThatOfALiveOne) {
  const Result result =
      run(R"(start() { warpscope PROGRAM wait >$1 & until grep -q 'own output' $1; do sleep 0.02; done; }
      start killed; program=$(pgrep -P $!); kill -KILL $! $program; wait
      ls $TMPDIR >before; start alive; warpscope PROGRAM >/dev/null
      ls $TMPDIR | grep -cvf before; ls $TMPDIR | grep -cf before; kill $!; wait)");
  EXPECT_EQ(result.out, "1\n0\n");
}

TEST_F(Launcher, ExportsThenImportsUnderNvidiasName) {
  const Result exported = run(
      R"(warpscope -o test -f --section "regex:MemoryWorkloadAnalysis(_Chart|_Tables)?" --target-processes all --replay-mode kernel PROGRAM)");
  EXPECT_THAT(exported.out, Not(HasSubstr("Section:")));
  const std::vector<Words> rows =
      run("warpscope -i test.ncu-rep --page details --csv --log-file test.csv && cat test.csv").csv();
  ASSERT_GT(rows.size(), 100U);
  EXPECT_THAT(rows[0], ElementsAre("ID", "Process ID", "Process Name", "Host Name", "Kernel Name", "Context", "Stream",
                                   "Block Size", "Grid Size", "Device", "CC", "Section Name", "Metric Name",
                                   "Metric Unit", "Metric Value", "Rule Name", "Rule Type", "Rule Description",
                                   "Estimated Speedup Type", "Estimated Speedup"));
  EXPECT_THAT(Words(rows[1].begin() + 7, rows[1].begin() + 13),
              ElementsAre("(256, 1, 1)", "(196, 1, 1)", "0", "9.0", "Memory Workload Analysis", "Memory Throughput"));
  for (const Words& row : rows) ASSERT_THAT(row, SizeIs(20));
}

TEST_F(Launcher, ApplicationModesRunTheProgramOncePerPassAfterALook) {
  const Result result = run(
      R"(warpscope -o test1 -f --replay-mode application --target-processes all --kernel-name "regex:^[^n][^c].*" --device 0 --target-processes-filter python PROGRAM)");
  EXPECT_THAT(result.out, HasSubstr("again for pass 2 of 2"));
  EXPECT_THAT(launches("-i test1"), SizeIs(11));  // All but accidentalDouble.
  EXPECT_THAT(run("warpscope --replay-mode app-range PROGRAM").out,
              AllOf(HasSubstr("again for pass 2 of 2"), HasSubstr("Section: Occupancy")));
}

TEST_F(Launcher, MetricsAloneReplaceTheDefaultSet) {
  const std::string metrics =
      "sm__throughput.avg.pct_of_peak_sustained_elapsed,dram__throughput.avg.pct_of_peak_sustained_elapsed";
  EXPECT_THAT(run("warpscope --metrics " + metrics + " PROGRAM").out,
              AllOf(HasSubstr("Section: Command line profiler metrics"), Not(HasSubstr("Speed Of Light")),
                    Not(HasSubstr("OPT"))));
  const std::vector<Words> rows = run("warpscope --csv --metrics smsp__inst_executed.sum PROGRAM").csv();
  EXPECT_EQ(rows.at(0).back(), "Metric Value");
  EXPECT_EQ(rows.at(1).back(), "31300");
}

TEST_F(Launcher, RawCsvHasSortedColumnsWithOneUnitEach) {
  const std::vector<Words> rows = run("warpscope --csv --page=raw --kernel-name-base=demangled --target-processes=all "
                                      "--replay-mode=kernel --profile-from-start=on "
                                      "--log-file=F --metrics=smsp__inst_executed.sum,gpu__time_duration.sum "
                                      "--launch-skip=0 --launch-count=20 PROGRAM; cat F")
                                      .csv();
  ASSERT_THAT(rows, SizeIs(14));
  EXPECT_THAT(Words(rows[0].begin() + 11, rows[0].end()),
              ElementsAre("gpu__time_duration.sum", "smsp__inst_executed.sum"));
  EXPECT_THAT(Words(rows[1].begin() + 10, rows[1].end()), ElementsAre("", "ns", "inst"));
  EXPECT_NEAR(std::stod(rows[2][11]), 3000, 1000);
  EXPECT_THAT(shell("cat F").out, Not(HasSubstr("Profiling")));
}

TEST_F(Launcher, ANameEndingInNcuRepIsUsedAsGiven) {
  const Result result =
      run("warpscope --target-processes all --replay-mode kernel --kernel-name-base function --print-units base "
          "--import-source yes "
          "--force-overwrite --export profile.ncu-rep --set full PROGRAM");
  EXPECT_THAT(result.out, HasSubstr("==WARNING== profile.ncu-rep will hold warpscope's own format"));
  const std::vector<Words> rows =
      run("warpscope -i profile.ncu-rep --csv --page raw --metrics gpu__time_duration.sum,dram__bytes_read.sum").csv();
  EXPECT_EQ(rows.at(0).at(11), "dram__bytes_read.sum");
  EXPECT_EQ(rows.at(1).at(11), "Mbyte");
  EXPECT_NEAR(std::stod(rows.at(3).at(11)), 268.4, 2);
}

TEST_F(Launcher, NvtxRangesAndCountsChooseLaunches) {
  ASSERT_EQ(
      run("warpscope --set full --nvtx --nvtx-include custom_kernel/ --import-source 1 -c 10 -o R -- PROGRAM").status,
      0);
  EXPECT_THAT(launches("-i R"), SizeIs(6));
  EXPECT_THAT(run("warpscope --import R --print-details body").out,
              AllOf(HasSubstr("Section: Compute Throughput Breakdown"), HasSubstr("NVTX: custom_kernel")));
}

TEST_F(Launcher, SummaryCsvHasMinimumMaximumAndAverage) {
  const std::vector<Words> rows = run("warpscope --csv --profile-from-start off --print-summary per-kernel --metrics "
                                      "smsp__inst_executed.sum --log-file F PROGRAM; cat F")
                                      .csv();
  ASSERT_THAT(rows, SizeIs(13));
  EXPECT_THAT(rows[0], ElementsAre("Process ID", "Process Name", "Host Name", "Kernel Name", "Block Size", "Grid Size",
                                   "Device", "CC", "Invocations", "Section Name", "Metric Name", "Metric Unit",
                                   "Minimum", "Maximum", "Average"));
  EXPECT_THAT(
      Words(rows[1].begin() + 8, rows[1].end()),
      ElementsAre("1", "Command line profiler metrics", "smsp__inst_executed.sum", "inst", "31300", "31300", "31300"));
}

TEST_F(Launcher, ShortenedFlagsAndABaseNameWork) {
  const std::string metric_name = "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld";
  const Json all =
      launches("--metric " + metric_name + R"( --target-process all --kernel-id "::transposeTiled:" PROGRAM)");
  ASSERT_THAT(all, SizeIs(2));
  EXPECT_GT(metric(all[0], metric_name + ".sum"), 6e7);
}

TEST_F(Launcher, SkipAndCountApplyAfterTheFilters) {
  EXPECT_THAT(kernels("-k regex:transpose -s 1 -c 1"), ElementsAre("transposeTiled<0>"));
  EXPECT_THAT(kernels("--exclude-kernel regex:^[a-t] -c=5"), ElementsAre("vectorAdd"));
  EXPECT_THAT(kernels("-k regex:transpose -c 1 --filter-mode per-launch-config"), SizeIs(3));
}

TEST_F(Launcher, SaysWhyNothingWasProfiled) {
  EXPECT_THAT(
      run("warpscope -k streemCopy PROGRAM").out,
      HasSubstr("12 launches were seen; 12 removed by --kernel-name. The nearest kernel names are: streamCopy"));
}

TEST_F(Launcher, JsonIsAloneOnStandardOutput) {
  const Result result = run("warpscope --json PROGRAM");
  EXPECT_EQ(result.json()["version"], 1);
  EXPECT_THAT(result.err, AllOf(HasSubstr("the program's own output"), HasSubstr("==PROF== Disconnected")));
}

TEST_F(Launcher, LiveOutputIsWhatImportShows) {
  const std::string live = run("warpscope --set full --import-source yes -o r --page details PROGRAM").out;
  EXPECT_THAT(live, EndsWith(run("warpscope -i r").out));
}

TEST_F(Launcher, PassesOnTheProgramsFailureAndKeepsItsResults) {
  EXPECT_EQ(run("warpscope -o a PROGRAM exit 7").status, 7);
  const Result killed = run("warpscope -o b PROGRAM signal 9");
  EXPECT_EQ(killed.status, 137);
  EXPECT_THAT(killed.out, HasSubstr("SIGKILL"));
  EXPECT_EQ(run("warpscope -o c PROGRAM torn").status, 0);
  for (const char* report : {"a", "b", "c"}) EXPECT_THAT(launches(std::string("-i ") + report), SizeIs(12));
}

TEST_F(Launcher, ASignalToTheLauncherEndsTheProgramAndKeepsItsResults) {
  EXPECT_EQ(run("warpscope -o r PROGRAM wait >log & until grep -q 'own output' log; do sleep 0.05; done; kill -TERM "
                "$!; wait $!")
                .status,
            143);
  EXPECT_THAT(launches("-i r"), SizeIs(12));
  EXPECT_THAT(launches("--kill yes -c 3 PROGRAM wait"), SizeIs(3));
}

// The pipe ends only once no process holds it open.
TEST_F(Launcher, KillEndsTheProcessesThatTheProgramStartedButNoDaemon) {
  write("job", R"((setsid sleep 100 >/dev/null 2>&1 & echo $! >daemon)
      sleep 100 &
      (trap '' TERM; sleep 100; :) &
      "$@")");
  EXPECT_EQ(run("warpscope --kill yes -c 3 sh job PROGRAM wait | timeout 30 cat").status, 0);
  EXPECT_THAT(shell("ps -o stat= -p $(cat daemon); kill $(cat daemon)").out, testing::StartsWith("S"));
}

TEST_F(Launcher, TheProgramOutlivesTheLossOfTheRunFolder) {
  const Result result = shell(
      "warpscope sh -c 'rm -r $WARPSCOPE_RUN_FOLDER; until grep -q runs.on log; do sleep 0.05; done; echo survived' "
      ">log; cat log");
  EXPECT_THAT(result.out, AllOf(HasSubstr("profiling stopped"), HasSubstr("survived")));
}

TEST_F(Launcher, UnderNohupAHangupIsNoInterrupt) {
  EXPECT_THAT(run("nohup warpscope sh -c 'kill -HUP $PPID; PROGRAM'").out,
              AllOf(HasSubstr("Section: Occupancy"), Not(HasSubstr("Interrupted"))));
}

TEST_F(Launcher, WithoutCountersItStillGivesTimesAndLaunchFindings) {
  const Result result = run("warpscope PROGRAM denied");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("==ERROR== ERR_NVGPUCTRPERM"), HasSubstr("Theoretical Occupancy"),
                    HasSubstr("[small-grid]"), HasSubstr("[low-occupancy]"),
                    testing::ContainsRegex("Duration In Program +us +[0-9]"), Not(HasSubstr("[latency-bound]"))));
}

TEST_F(Launcher, AFullDiskKeepsTheOldReportAndSaysSo) {
  ASSERT_EQ(run("warpscope -o r -c 1 PROGRAM").status, 0);
  const Result result = run(
      "trap '' XFSZ; (ulimit -f 70; warpscope --json -f -o r -c 2 --set quick PROGRAM) | cat; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("cannot write r.wsrep"));
  EXPECT_THAT(result.json()["launches"], Not(IsEmpty()));
  EXPECT_THAT(launches("-i r"), SizeIs(1));
  EXPECT_EQ(shell("ls -A").out, "r.wsrep\n");
  EXPECT_THAT(run("trap '' XFSZ; (ulimit -f 30; warpscope PROGRAM) | cat").out,
              AllOf(HasSubstr("==ERROR== profiling stopped early"), HasSubstr("Section: Occupancy")));
}

TEST_F(Launcher, EachRankGetsAReportAndTheyMerge) {
  const std::string job = "warpscope -o 'run.%q{RANK}' sh -c 'RANK=0 PROGRAM & RANK=1 PROGRAM; wait'";
  ASSERT_EQ(run(job).status, 0);
  EXPECT_THAT(run(job).err, HasSubstr("run.0.wsrep exists"));
  EXPECT_THAT(run("warpscope merge -o all run.*.wsrep").out, HasSubstr("No rank stands out"));
  const Json all = launches("-i all");
  ASSERT_THAT(all, SizeIs(24));
  EXPECT_EQ(all[23]["rank"], 1);
  EXPECT_THAT(run("warpscope merge all.wsrep run.0.wsrep").err, HasSubstr("Give each rank's report once"));
}

TEST_F(Launcher, RanksThatShareANameLoseNothing) {
  EXPECT_EQ(run("for n in 1 2; do warpscope -o same sh -c 'touch $$.up; until [ $(ls *.up | wc -l) = 2 ]; do sleep "
                "0.05; done; PROGRAM' & done >/dev/null; wait; ls *.wsrep")
                .out,
            "same.2.wsrep\nsame.wsrep\n");
  EXPECT_EQ(run("for n in 1 2; do warpscope -o 'n%i%%' PROGRAM; done >/dev/null; ls n*").out, "n1%.wsrep\nn2%.wsrep\n");
}

TEST_F(Launcher, AReportHoldsNoSecretsAndNoSourceUnlessAsked) {
  ASSERT_EQ(run("HIDDEN=hunter1 warpscope --set full -o r env HF_TOKEN=hunter2 PROGRAM x --api-key hunter3 "
                "--password=hunter4 https://me:hunter5@host/x --steps 5")
                .status,
            0);
  EXPECT_THAT(read_file(path("r.wsrep")), AllOf(Not(HasSubstr("hunter")), Not(HasSubstr("__shared__ float tile")),
                                                HasSubstr(R"(recorded_program","..."])")));
}

TEST_F(Launcher, OverridesAnotherToolsInjectionPath) {
  EXPECT_THAT(shell("CUDA_INJECTION64_PATH=none warpscope --quiet --log-file log sh -c 'echo $CUDA_INJECTION64_PATH; "
                    "stat -c %a $WARPSCOPE_RUN_FOLDER'")
                  .out,
              EndsWith("libwarpscope_inject.so\n700\n"));
}

TEST_F(Launcher, ConfigFilesReadTheSameHoweverTheyAreSaved) {
  const std::string clean = "[Launch-and-attach]\n-c=2\n--csv\n--section=Occupancy, LaunchStats\n";
  std::string wide = "\xFF\xFE";
  for (const char each : clean) wide += {each, '\0'};
  for (const std::string& text : {clean, wide,
                                  std::string("\xEF\xBB\xBF; mine\r\n\r\n [Launch-and-attach] \r\n\t-c = 2  # two"
                                              "\r\n--csv\r\n--section=\"Occupancy ,LaunchStats\"")}) {
    write("c.ini", text);
    const std::vector<Words> rows = run("warpscope --config-file-path c.ini PROGRAM").csv();
    EXPECT_EQ(rows.at(1).at(11), "Launch Statistics");
    EXPECT_EQ(rows.back().at(0), "1");
  }
  EXPECT_EQ(run("warpscope --config-file-path c.ini -c 1 PROGRAM").csv().back().at(0), "0");
  EXPECT_THAT(run("warpscope --config-file off --config-file-path c.ini PROGRAM").csv(), IsEmpty());
}

TEST_F(Launcher, OwnSectionsAreCollectedAndTravelWithTheReport) {
  write("mine/a.toml",
        "\xEF\xBB\xBFidentifier = \"Mine\" \r\n\r\nrows = [{ label = \"Thread Instructions\", value = \"32 * "
        "smsp__inst_executed.sum\", unit = \"inst\" }]\r\n");
  ASSERT_EQ(run("warpscope --section-folder mine --section Mine -c 1 -o r PROGRAM; rm -r mine").status, 0);
  EXPECT_THAT(run("warpscope -i r").out, testing::ContainsRegex("Thread Instructions +inst +1001600"));
}

TEST_F(Launcher, AMetricThatNoChipHasIsRefusedBeforeTheProgramStarts) {
  WARPSCOPE_NEEDS_CUPTI();
  const Result result = run("warpscope --metrics dram__bytes_raed.sum PROGRAM");
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, HasSubstr("Did you mean dram__bytes_read.sum"));
}

TEST_F(Launcher, ArgumentsReachATerminalAndNothingElse) {
  write("train.sh", "exec " + in_build("tests/recorded_program") + " " + fixture("zoo-basic"));
  const std::string command = R"(sh train.sh --hfToken hunter1 --env=HF_TOKEN=hunter2 "x?token=hunter3" hunter4.py)";
  ASSERT_EQ(shell("warpscope -o r --html r.html --trace r.json --page details --log-file log " + command).status, 0);
  for (const char* name : {"r.wsrep", "r.html", "r.json", "log"})
    EXPECT_THAT(read_file(path(name)), Not(HasSubstr("hunter"))) << name;
  EXPECT_THAT(read_file(path("log")), HasSubstr("-c 1 sh train.sh ...\n"));
  EXPECT_THAT(shell("warpscope --json " + command).out, Not(HasSubstr("hunter")));
  EXPECT_THAT(shell("script -qec 'warpscope " + command + "' /dev/null").out,
              HasSubstr("sh train.sh --hfToken hunter1"));
}

TEST_F(Launcher, OlderAndAcceptedFlagsOfPublicScriptsWork) {
  const Words row = run("warpscope --csv --units auto --kernel-base function --print-metric-instances values "
                        "--app-replay-buffer memory --metrics gpu__time_duration.sum PROGRAM")
                        .csv()
                        .at(1);
  EXPECT_EQ(row.at(4), "vectorAdd");
  EXPECT_EQ(row.at(13), "us");
}

TEST_F(Launcher, InstructionCountsAreMetricsToo) {
  const Json launch = launches(
                          "--section SourceCounters --metrics "
                          "memory_l1_wavefronts_shared,memory_l1_wavefronts_shared_ideal,launch__shared_mem_per_block_"
                          "allocated -k 'transposeTiled<0>' PROGRAM")
                          .at(0);
  EXPECT_EQ(metric(launch, "memory_l1_wavefronts_shared"), launch["instruction_counts"]["shared_wavefronts"]);
  EXPECT_GT(metric(launch, "memory_l1_wavefronts_shared"), 10 * metric(launch, "memory_l1_wavefronts_shared_ideal"));
  EXPECT_EQ(metric(launch, "launch__shared_mem_per_block_allocated"), 32 * 32 * 4 + 1024);
}

TEST_F(Launcher, NothingInAConfigFileOrASectionFolderIsIgnoredInSilence) {
  write("c.ini", "[Launch]\n-c=1\n");
  EXPECT_THAT(run("warpscope --config-file-path c.ini PROGRAM").out,
              HasSubstr("==WARNING== c.ini:2: this line is ignored"));
  write("mine/my.TOML", "identifier = \"Mine\"\n");
  EXPECT_THAT(shell("warpscope --section-folder mine --list-sections").out, HasSubstr("Mine"));
}

TEST_F(Launcher, AFailingDisassemblerIsNamedAndTheLinesStay) {
  write("bin/nvdisasm", "#!/bin/sh\nexit 3\n");
  EXPECT_THAT(run("chmod +x bin/nvdisasm; PATH=$PWD/bin:$PATH warpscope --set full -k hotSpots PROGRAM").out,
              AllOf(HasSubstr("nvdisasm failed with status 3"), HasSubstr("zoo.cu:86")));
}

TEST_F(Launcher, AFileSizeLimitLeavesNoDraftBehind) {
  EXPECT_THAT(shell("(ulimit -f 20; warpscope -i " + fixture("zoo-full") + " --html page.html) | cat").out,
              HasSubstr("cannot write page.html"));
  EXPECT_EQ(shell("ls -A").out, "");
}

TEST_F(Launcher, TwoReportsOfTheTopKernelsMergeWithTheirSharesUnchanged) {
  ASSERT_EQ(run("for n in 0 1; do RANK=$n warpscope --top 2 -o r$n PROGRAM; done; warpscope merge -o all r0 r1").status,
            0);
  const auto share = [&](const char* report) {
    return warpscope({"-i", report, "--json"}).json()["kernels"][0]["share"].get<double>();
  };
  EXPECT_LT(share("r0"), 0.5);
  EXPECT_DOUBLE_EQ(share("all"), share("r0"));
}

struct Refusal {
  const char* line;
  const char* says;
};
std::ostream& operator<<(std::ostream& out, const Refusal& refusal) { return out << refusal.says; }

class BadInput : public Launcher, public testing::WithParamInterface<Refusal> {};

TEST_P(BadInput, GetsOneLineBeforeTheProgramStarts) {
  write("taken.wsrep", "precious");
  write("nvidia.ncu-rep", std::string("NVR\0data", 8));
  write("wrong.ini", "[Launch-and-attach]\n\n--set=fulll\n");
  write("worse.ini", "[Launch-and-attach]\n-c=many\n");
  write("sections/s.toml", "identifier = \"S\"\nrows = [\n  { label = \"L\", value = \"a +\" },\n]\n");
  write("cut.wsrep", read_file(fixture("zoo-basic")).substr(0, 20000));
  const Result result = run(std::string("warpscope ") + GetParam().line);
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(result.err, AllOf(StartsWith("==ERROR== "), HasSubstr(GetParam().says)));
  EXPECT_EQ(result.err.find('\n'), result.err.size() - 1);
  EXPECT_EQ(read_file(path("taken.wsrep")), "precious");
}

constexpr Refusal kRefusals[] = {
    {"", "no program was given"},
    {"--kernel-nmae x PROGRAM", "Did you mean --kernel-name"},
    {"--print auto PROGRAM", "could mean"},
    {"\u2013kernel-name x PROGRAM", "long dash"},
    {"\u2014-page raw PROGRAM", "Type it as --page"},
    {"--set fulll PROGRAM", "no set 'fulll'"},
    {"--section Ocupancy PROGRAM", "Did you mean Occupancy"},
    {"--section Tile PROGRAM", "newer CUDA toolkit"},
    {"--rule smallgrid PROGRAM", "Did you mean small-grid"},
    {"-k 'regex:(' PROGRAM", "--kernel-name"},
    {"--nvtx-include 'regex:[' PROGRAM", "--nvtx-include"},
    {"--kernel-id x PROGRAM", "four fields"},
    {"-c -1 PROGRAM", "not a whole number"},
    {"--kill maybe PROGRAM", "not yes or no"},
    {"--period 1000 PROGRAM", "power of two"},
    {"--toggle-signal KILL PROGRAM", "cannot be used"},
    {"--mode attach", "advise --pid"},
    {"sample --pid 1", "only with advise, survey"},
    {"survey --pid 1 true", "takes the place of a program"},
    {"survey --pid 2000000000", "there is no process"},
    {"survey --pid $$", "does not use CUDA"},
    {"--all-launches --top 2 PROGRAM", "Choose one"},
    {"--communicator tcp PROGRAM", "--replay-mode step"},
    {"taken.wsrep", "Show it with 'warpscope -i taken.wsrep'"},
    {"./absent", "cannot find the program"},
    {"./wrong.ini", "not an executable"},
    {"-o taken PROGRAM", "exists. Add -f"},
    {"--html taken.wsrep -f PROGRAM", "is a report"},
    {"--log-file taken.wsrep PROGRAM", "is a report"},
    {"-i taken -o taken -f", "also an input"},
    {"-o absent/r PROGRAM", "cannot write"},
    {"-o 'r%z' PROGRAM", "has a %"},
    {"-i absent", "cannot read absent"},
    {"-i taken", "not a warpscope report"},
    {"-i nvidia.ncu-rep", "own report format"},
    {"-i cut", "cut.wsrep is damaged"},
    {"merge -o all cut.wsrep taken.wsrep", "cut.wsrep is damaged"},
    {"diff cut", "needs two reports"},
    {"--config-file-path wrong.ini PROGRAM", "wrong.ini:3: --set"},
    {"--config-file-path worse.ini PROGRAM", "worse.ini:2: --launch-count"},
    {"--section-folder sections PROGRAM", "s.toml:3: the formula needs"},
    {"survey --set full PROGRAM", "does not apply"},
};
INSTANTIATE_TEST_SUITE_P(All, BadInput, testing::ValuesIn(kRefusals));

}  // namespace
}  // namespace warpscope::test
