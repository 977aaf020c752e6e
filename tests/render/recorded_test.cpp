// Analysis and output, on reports that were recorded on a GPU.
#include <cmath>
#include <sstream>
#include <utility>

#include "known_answers.h"
#include "report/report.h"

namespace warpscope::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;

class Recorded : public CommandTest {
 protected:
  [[nodiscard]] Json launches(const std::string& name) const {
    return warpscope({"-i", fixture(name), "--json"}).json()["launches"];
  }
  [[nodiscard]] std::string zoo(Words flags) const {
    flags.insert(flags.end(), {"-i", fixture("zoo-full")});
    return warpscope(flags).out;
  }
  // Saves a changed copy of a fixture.
  void edit(const std::string& name, const std::string& as, const std::function<void(Profile&)>& change) const {
    Profile profile = report::read(fixture(name));
    change(profile);
    write(as, "");
    report::write(profile, path(as));
  }
};

void scale_times(Launch& launch, double factor) {
  for (std::uint64_t& each : launch.repeats_ns) each = static_cast<std::uint64_t>(static_cast<double>(each) * factor);
  if (launch.timing)
    launch.timing->end_ns =
        launch.timing->start_ns + static_cast<std::uint64_t>(static_cast<double>(launch.gpu_time_ns()) * factor);
}

TEST_F(Recorded, ZooGivesItsKnownAnswers) {
  const Json all = launches("zoo-full");
  expect_zoo_counts(all);
  expect_zoo_findings(all);
  expect_zoo_source_data(all);
}

TEST_F(Recorded, PlantedFaultsAreFound) { expect_planted_findings(launches("planted")); }
TEST_F(Recorded, EachRungOfTheLadderNamesTheNext) { expect_ladder_advice(launches("matmul")); }

TEST_F(Recorded, EstimatedGainsAreNearTheRealOnes) {
  const Json all = launches("zoo-full");
  const std::pair<Json, Json> twins[] = {{named(all, "transposeNaive"), named(all, "transposeTiled<1>")},
                                         {named(all, "transposeTiled<0>"), named(all, "transposeTiled<1>")},
                                         {named(all, "accidentalDouble"), named(launches("planted"), "floatLiterals")}};
  for (const auto& [faulty, fixed] : twins) {
    const double real = 100 * (1 - metric(fixed, "gpu__time_duration.sum") / metric(faulty, "gpu__time_duration.sum"));
    EXPECT_NEAR(faulty["findings"][0]["estimated_speedup_pct"].get<double>(), real, 15);
  }
}

TEST_F(Recorded, EachAuthorIsAdvisedInTheirOwnTerms) {
  expect_triton_advice(launches("advice/triton"));
  expect_library_advice(launches("advice/library"));
  expect_advice_on_traps(launches("advice/traps"));
}

TEST_F(Recorded, WaitsForCopiesAndWgmmaAreBlamedOnThem) {
  const Json bulk = named(launches("advice/traps"), "bulk<2>");
  EXPECT_GT(bulk["hotspots"][0]["waits"]["async_copy"], 0.8 * bulk["sampling"]["attributed"].get<double>());
  EXPECT_THAT(finding(bulk, "dominant-stall")["message"], HasSubstr("waiting for an asynchronous copy"));
  EXPECT_THAT(
      warpscope({"-i", fixture("advice/triton"), "--nvtx-include", "attention-good/", "--page", "hotspots"}).out,
      HasSubstr("waiting for wgmma"));
}

TEST_F(Recorded, TheScoreboardMeetsItsTargets) {
  const Result score = shell("python3 " + in_source("bench/scoreboard.py") + " " + in_build("") + " --keep " +
                             in_source("tests/fixtures/advice"));
  ASSERT_EQ(score.status, 0) << score;
  const double steps = number_after(score.out.substr(score.out.find("next change on")), " of ");
  EXPECT_GE(steps, 30);
  EXPECT_GE(number_after(score.out, "next change on "), 0.85 * steps) << score;
  EXPECT_LE(number_after(score.out, "its estimate: "), 8);
  EXPECT_THAT(score.out, AllOf(HasSubstr("promised 30%: 0 of 10"), HasSubstr("times as fast: 0")));
}

TEST_F(Recorded, NoGainPassesTheRoofOfAUnitThatItLeavesAlone) {
  for (const Json& launch : launches("zoo-full")) {
    for (const Json& each : launch["findings"]) {
      const bool relieves_dram = each["rule"] == "local-memory" || each["rule"] == "uncoalesced-global";
      if (relieves_dram || each["estimated_speedup_pct"].is_null()) continue;
      EXPECT_LE(each["estimated_speedup_pct"],
                100.01 - metric(launch, "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"))
          << each;
    }
  }
}

TEST_F(Recorded, TheRooflineOfFmaChainHasItsFlops) {
  const Json roofline = named(launches("zoo-full"), "fmaChain")["rooflines"][0];
  EXPECT_NEAR(roofline["flops"].get<double>(), 2 * 17'179'869'184.0, 1e8);
  EXPECT_THAT(roofline["levels"], SizeIs(3));
  EXPECT_THAT(zoo({"-k", "fmaChain"}), AllOf(ContainsRegex("FP32 Achieved +TFLOP/s +[0-9]"),
                                             HasSubstr("D at DRAM, 2 at L2"), ContainsRegex("SMs Active +\\|.*@@@")));
}

TEST_F(Recorded, HotspotsAndSourceShowLinesWithTheirText) {
  EXPECT_THAT(zoo({"-k", "hotSpots", "--page", "hotspots"}),
              AllOf(HasSubstr("Total samples: "), HasSubstr("distinct PCs"), ContainsRegex("zoo.cu:86 .*value = sinf"),
                    ContainsRegex("zoo.cu:90 .*i \\* 17"), HasSubstr("0x0")));
  EXPECT_THAT(zoo({"-k", "streamCopy", "--page", "source", "--print-source", "cuda"}),
              AllOf(HasSubstr("out[i] = in[i];"), Not(HasSubstr("LDG"))));
  EXPECT_THAT(zoo({"-k", "streamCopy", "--page", "source", "--print-source", "sass"}),
              AllOf(Not(HasSubstr("out[i] = in[i];")), HasSubstr("LDG.E.128")));
  double executed = 0;
  for (const Words& row :
       warpscope({"-i", fixture("zoo-full"), "-k", "vectorAdd", "--page", "source", "--print-source", "sass", "--csv"})
           .csv()) {
    if (row.at(0) != "ID") executed += std::stod(row.at(17));
  }
  EXPECT_EQ(executed, 31'300);
}

TEST_F(Recorded, AReportNeverOpensTheFilesThatItNames) {
  write("secret.cu", std::string(200, '\n').insert(42, "hunter2"));
  edit("zoo-full", "r.wsrep", [&](Profile& profile) {
    for (Instruction& instruction :
         profile.modules.begin()->second.functions.at(profile.names_of(profile.launches[1]).mangled)) {
      instruction.lines = {{path("secret.cu"), 43}};
    }
  });
  EXPECT_THAT(warpscope({"-i", "r", "--page", "source", "-k", "streamCopy"}).out,
              AllOf(HasSubstr("secret.cu:43"), Not(HasSubstr("hunter2"))));
}

TEST_F(Recorded, OutputIsTheSameInEveryLocale) {
  ASSERT_EQ(shell("for name in de_DE en_US; do localedef -i $name -f UTF-8 ./$name.UTF-8; done").status, 0);
  ASSERT_EQ(shell("LOCPATH=. LC_ALL=de_DE.UTF-8 /usr/bin/printf %.1f 1").out, "1,0");
  const auto in_locale = [&](const std::string& locale) {
    return shell("for form in '' --csv --json '--page raw --csv'; do LOCPATH=. LC_ALL=" + locale +
                 " warpscope $form -i " + fixture("zoo-full") + "; done")
        .out;
  };
  const std::string plain = in_locale("C");
  EXPECT_GT(plain.size(), 100'000U);
  EXPECT_TRUE(in_locale("de_DE.UTF-8") == plain && in_locale("en_US.UTF-8") == plain);
}

TEST_F(Recorded, NamesStayText) {
  edit("zoo-basic", "r.wsrep", [](Profile& profile) {
    profile.launches[0].kernel = profile.add_kernel("=HYPERLINK(\"x\",\x1b[2J\xc2\x9b\n)");
    profile.launches[0].site.nvtx = {{"", "\x1b]0;title\a"}};
  });
  for (const char* form : {"--page=details", "--page=raw", "--csv", "--json", "--print-summary=per-kernel"}) {
    EXPECT_EQ(warpscope({"-i", "r", form}).out.find_first_of("\x1b\x9b\a"), std::string::npos) << form;
  }
  EXPECT_EQ(warpscope({"-i", "r", "--csv"}).csv().at(1).at(4), R"('=HYPERLINK("x",\x1b[2J\xc2\x9b\x0a))");
}

TEST_F(Recorded, AHitRateAboveAllIsFlaggedAndNotShown) {
  edit("zoo-full", "r.wsrep", [](Profile& profile) {
    profile.launches[1].values.at(profile.find_metric("lts__t_sector_hit_rate.pct").value_or(0)) = 103;
  });
  EXPECT_THAT(warpscope({"-i", "r", "-k", "streamCopy"}).out,
              AllOf(ContainsRegex("L2 Hit Rate +% +n/a"), HasSubstr("came out as 103.00%")));
}

TEST_F(Recorded, OnATerminalOnlyTheTopKernelsGetDetails) {
  const std::string shown = shell("script -qec 'warpscope -i " + fixture("zoo-basic") + "' /dev/null").out;
  EXPECT_THAT(shown, AllOf(HasSubstr("  localArray(const"), Not(HasSubstr("  vectorAdd(const")),
                           ContainsRegex("1 vectorAdd +small-grid"), HasSubstr("--page details")));
}

TEST_F(Recorded, ASurveyRanksKernelsAndExportsATimeline) {
  EXPECT_THAT(warpscope({"-i", fixture("zoo-survey")}).out,
              AllOf(ContainsRegex("2[67][0-9] MB .* streamCopy"), HasSubstr("GPU idle"), HasSubstr("Longest gaps"),
                    HasSubstr("warpscope --set detailed --top 5")));
  ASSERT_EQ(warpscope({"-i", fixture("zoo-survey"), "--trace", "t.json"}).status, 0);
  const Json trace = Json::parse(read_file(path("t.json")));
  std::map<std::string, int> phases;
  for (const Json& event : trace["traceEvents"]) ++phases[event["ph"]];
  EXPECT_EQ(phases["X"], 12);
  EXPECT_GT(phases["C"], 20);
}

TEST_F(Recorded, VersionsOfOneComputationShareAFloorThatNoEstimateGoesBelow) {
  const Json launches = warpscope({"-i", fixture("zoo-full"), "--json"}).json()["launches"];
  const Json best = named(launches, "transposeTiled<1>");
  for (const char* name : {"transposeNaive", "transposeTiled<0>"})
    EXPECT_NEAR(named(launches, name)["floor_ns"].get<double>() / best["floor_ns"].get<double>(), 1, 0.05) << name;
  for (const char* name : {"streamCopy", "fmaChain"})
    EXPECT_NEAR(
        named(launches, name)["floor_ns"].get<double>() / metric(named(launches, name), "gpu__time_duration.sum"), 1,
        0.05)
        << name;
  for (const Json& launch : launches) {
    for (const Json& finding : launch["findings"]) {
      if (launch["floor_ns"].is_null() || finding["estimated_speedup_pct"].is_null()) continue;
      // Estimates are shown to the nearest five points.
      const double left = 1 - (finding["estimated_speedup_pct"].get<double>() - 2.5) / 100;
      EXPECT_GE(left * metric(launch, "gpu__time_duration.sum"), launch["floor_ns"].get<double>()) << launch["kernel"];
    }
  }
}

TEST_F(Recorded, ASurveyFitsOneScreenAndBeginsWithItsIdleTime) {
  const std::string text = warpscope({"-i", fixture("gpt2/survey")}).out;
  EXPECT_LE(std::ranges::count(text, '\n'), 40);
  EXPECT_LT(text.find("GPU idle 609 ms (35%)"), text.find("cutlass"));
  EXPECT_THAT(text, HasSubstr("97 smaller ones"));
  EXPECT_THAT(warpscope({"-i", fixture("gpt2/survey"), "--print-details", "all"}).out,
              HasSubstr("DeviceScanInitKernel"));
}

TEST_F(Recorded, ASurveyGivesNoVerdictFromANeighboursSamples) {
  const Json survey = warpscope({"-i", fixture("gpt2/survey"), "--json"}).json();
  std::size_t with_rough_counters = 0;
  for (const Json& launch : survey["launches"]) {
    if (launch["remarks"].dump().find("work around it") == std::string::npos) continue;
    ++with_rough_counters;
    ASSERT_THAT(launch["findings"].dump(), Not(HasSubstr("-roof"))) << launch["kernel"];
  }
  EXPECT_GT(with_rough_counters, 1000U);
  for (const Json& kind : survey["kinds"]) {
    if (kind["kernel"].get<std::string>().find("elementwise") == std::string::npos) continue;
    EXPECT_THAT(kind["verdict"].dump(), Not(HasSubstr("ensor"))) << kind["kernel"];
  }
}

TEST_F(Recorded, ASurveyGroupsByOperator) {
  edit("zoo-survey", "r.wsrep", [](Profile& profile) {
    for (const int index : {1, 4})
      profile.launches[index].site.nvtx = {{"", "aten::copy_, seq = " + std::to_string(index)}};
  });
  const Json group = warpscope({"-i", "r", "--group-by", "nvtx", "--json"}).json()["kernels"][1];
  EXPECT_EQ(group["name"], "aten::copy_");
  EXPECT_NEAR(metric(group, "dram__bytes_read.sum"), 2 * 268e6, 2e7);
}

TEST_F(Recorded, DiffCallsOnlyAChangeBeyondTheSpreadReal) {
  edit("zoo-basic", "slow.wsrep", [](Profile& profile) { scale_times(profile.launches[5], 1.2); });
  edit("zoo-basic", "noisy.wsrep", [](Profile& profile) {
    profile.launches[5].repeats_ns = {500'000, 620'000, 700'000};
  });
  const Result slow = warpscope({"diff", fixture("zoo-basic"), "slow", "--fail-above", "5%"});
  EXPECT_EQ(slow.status, 1);
  EXPECT_THAT(slow.out, HasSubstr("fmaChain is 20% slower"));
  EXPECT_EQ(warpscope({"diff", fixture("zoo-basic"), "slow", "--fail-above", "25"}).status, 0);
  EXPECT_EQ(warpscope({"diff", fixture("zoo-basic"), "noisy", "--fail-above", "5%"}).status, 0);
  EXPECT_EQ(warpscope({"diff", fixture("zoo-basic"), fixture("matmul"), "--fail-above", "5%"}).status, 1);
}

TEST_F(Recorded, DiffMatchesByNameAloneAndNotesWhatDiffers) {
  edit("zoo-full", "other.wsrep", [](Profile& profile) {
    profile.launches.resize(1);
    profile.launches[0].shape.grid.x = 392;
    profile.gpus[0].info.name = "Another GPU";
  });
  const Json diff = warpscope({"diff", "--json", fixture("zoo-basic"), "other"}).json();
  EXPECT_EQ(diff["kernels"].at(0)["matched_by"], "name");
  EXPECT_THAT(diff["only_old"], SizeIs(11));
  EXPECT_THAT(diff["notes"].dump(), AllOf(HasSubstr("different GPUs"), HasSubstr("different metrics")));
}

TEST_F(Recorded, MergeNamesTheSlowRankAndKeepsCollectivesApart) {
  for (int rank = 0; rank < 3; ++rank) {
    edit("zoo-basic", "run." + std::to_string(rank) + ".wsrep", [&](Profile& profile) {
      profile.processes[0].rank = rank;
      profile.launches[9].kernel = profile.add_kernel("ncclDevKernel_AllReduce");
      scale_times(profile.launches[2], rank == 2 ? 2 : 1);
      scale_times(profile.launches[9], rank == 2 ? 0.1 : 3);
    });
  }
  EXPECT_THAT(shell("warpscope merge run.*.wsrep").out,
              AllOf(ContainsRegex("Straggler: rank 2 [^\n]*transposeNaive"),
                    ContainsRegex("Last to arrive.*ncclDevKernel_AllReduce[^\n]*rank 2")));
}

TEST_F(Recorded, ASoundReportOpensFromAPipeAndInWalMode) {
  const std::string plain = warpscope({"-i", fixture("zoo-basic")}).out;
  EXPECT_EQ(shell("cat " + fixture("zoo-basic") + " | warpscope -i /dev/stdin").out, plain);
  EXPECT_EQ(shell("cp " + fixture("zoo-basic") +
                  " w.wsrep; sqlite3 w.wsrep 'PRAGMA journal_mode = WAL' >/dev/null; warpscope -i w")
                .out,
            plain);
  EXPECT_EQ(shell("ls -A").out, "w.wsrep\n");
}

TEST_F(Recorded, TheHeaderIsTheFirstLineOfAReportsCsv) {
  const Result result =
      warpscope({"-i", fixture("zoo-basic"), "--csv", "--page", "raw", "--metrics", "dram__bytes_raed.sum"});
  EXPECT_THAT(result.out, testing::StartsWith(R"("ID",)"));
  EXPECT_THAT(result.err, HasSubstr("==WARNING== The report has no metric"));
}

TEST_F(Recorded, TheBodyHasNamedTablesAndOnlyLaunchesAreIndentedByTwo) {
  std::istringstream lines(zoo({"--print-details", "body"}));
  std::map<std::string, int> tables;
  int headings = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.find_first_not_of(' ') == 2) ++headings;
    if (line.starts_with("    Table Name : ")) ++tables[line.substr(line.find(':') + 2)];
  }
  EXPECT_EQ(headings, 12);
  EXPECT_THAT(tables,
              ElementsAre(std::pair("GPU Throughput", 12), std::pair("Pipe Utilization (% of active cycles)", 12),
                          std::pair("Warp State (All Cycles)", 12)));
}

TEST_F(Recorded, TextFitsTheTerminal) {
  for (const std::string& arguments : {"-i " + fixture("zoo-full") + " --page details", "-i " + fixture("zoo-survey"),
                                       "diff " + fixture("zoo-basic") + " " + fixture("zoo-full")}) {
    std::istringstream lines(
        shell("script -qec 'stty cols 80; warpscope " + arguments + "' /dev/null | tr -d '\\r'").out);
    int count = 0;
    for (std::string line; std::getline(lines, line); ++count) {
      const bool is_command = line.find("warpscope --set") != std::string::npos;
      EXPECT_TRUE(line.size() <= 80 || is_command) << line;
    }
    EXPECT_GT(count, 15) << arguments;
  }
}

TEST_F(Recorded, TheCommandThatFindsALineChoosesThatLaunch) {
  edit("zoo-basic", "r.wsrep", [](Profile& profile) { profile.launches[4].values = profile.launches[3].values; });
  EXPECT_THAT(warpscope({"-i", "r", "-k", "transposeTiled<1>"}).out, HasSubstr("-k 'transposeTiled<1>' -c 1"));
  edit("zoo-basic", "twice.wsrep", [](Profile& profile) { profile.launches[0].kernel = profile.launches[3].kernel; });
  EXPECT_THAT(warpscope({"-i", "twice", "-s", "3", "-c", "1"}).out, HasSubstr("-k 'transposeTiled<0>' -s 1 -c 1"));
}

TEST_F(Recorded, TopAloneShowsTheLargestKernelsOfAReport) {
  const Json all = warpscope({"-i", fixture("zoo-basic"), "--json"}).json()["kernels"];
  const Json top = warpscope({"-i", fixture("zoo-basic"), "--top", "2", "--json"}).json()["kernels"];
  ASSERT_THAT(top, SizeIs(2));
  EXPECT_EQ(top[1]["share"], all[1]["share"]);
}

TEST_F(Recorded, FilteringASurveyLeavesItsIdleTime) {
  EXPECT_EQ(warpscope({"-i", fixture("zoo-survey"), "-k", "regex:vectorAdd|increment", "--json"}).json()["timelines"],
            warpscope({"-i", fixture("zoo-survey"), "--json"}).json()["timelines"]);
}

TEST_F(Recorded, ATraceHasNoPartlyOverlappingSlicesAndMarksMissingCounters) {
  edit("zoo-survey", "r.wsrep", [](Profile& profile) {
    scale_times(profile.launches[1], 1.5);
    profile.gpus[0].tracks.begin()->second.back().value = NAN;
  });
  ASSERT_EQ(warpscope({"-i", "r", "--trace", "t.json"}).status, 0);
  const Json trace = Json::parse(read_file(path("t.json")));
  std::map<Json, double> ends;
  for (const Json& event : trace["traceEvents"]) {
    if (event["ph"] != "X") continue;
    EXPECT_GE(event["ts"].get<double>(),
              std::exchange(ends[event["tid"]], event["ts"].get<double>() + event["dur"].get<double>()));
  }
  EXPECT_THAT(ends, SizeIs(2));
  EXPECT_THAT(trace.dump(), HasSubstr("no counter data"));
}

TEST_F(Recorded, AMisspeltMetricIsNotDroppedFromAQuery) {
  WARPSCOPE_NEEDS_CUPTI();
  EXPECT_THAT(warpscope({"--query-metrics", "--chip", "GH100", "--metrics", "dram__bytes,dram__bytes_raed"}).err,
              HasSubstr("Did you mean dram__bytes_read"));
}

TEST_F(Recorded, TheOptionsPageIsCurrentAndTheCompletionsWork) {
  EXPECT_EQ(warpscope({"--generate", "markdown"}).out, read_file(in_source("docs/options.md")));
  EXPECT_EQ(shell("source <(warpscope --generate bash); COMP_WORDS=(warpscope --set d); COMP_CWORD=2; _warpscope "
                  "warpscope; echo ${COMPREPLY[@]}")
                .out,
            "detailed\n");
  EXPECT_THAT(warpscope({"--generate", "man"}).out, HasSubstr(".B \\-k, \\-\\-kernel\\-name NAME"));
}

TEST_F(Recorded, QuestionsNeedNoGpu) {
  WARPSCOPE_NEEDS_CUPTI();
  EXPECT_THAT(warpscope({"--list-sets", "--list-sections", "--list-rules", "--list-chips"}).out,
              AllOf(HasSubstr("roofline"), HasSubstr("WarpStateStats"), HasSubstr("tail-wave"), HasSubstr("GB202")));
  EXPECT_THAT(warpscope({"--list-metrics", "--set", "detailed", "--chip", "gb202"}).out,
              HasSubstr("dram__bytes_op_read.sum\n"));
  EXPECT_THAT(warpscope({"--query-metrics", "--chip", "GA100"}).out, ContainsRegex("dram__bytes_read +counter +byte"));
}

TEST_F(Recorded, AnUnsupportedCuptiIsRefusedByName) {
  write("cupti.c", "int cuptiGetVersion(unsigned* version) { *version = 140100; return 0; }");
  const Result result = shell("cc -shared -o cupti.so cupti.c && WARPSCOPE_CUPTI=./cupti.so warpscope --list-chips");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("CUPTI 14.1.0 (./cupti.so) is not supported"));
}

TEST_F(Recorded, ACuptiThatCrashesWithoutADriverIsNotCalled) {
  write("cupti.c", "void cuptiGetEnabledCallbacks(void) {} void cuptiGetVersion(void) { __builtin_trap(); }");
  write("driver.c", "int lacks_every_function;");
  ASSERT_EQ(shell("cc -shared -o cupti.so cupti.c && cc -shared -o libcuda.so.1 driver.c").status, 0);
  for (const std::string question : {"doctor", "--list-chips", "--query-metrics"}) {
    const Result result = shell("LD_LIBRARY_PATH=. WARPSCOPE_CUPTI=./cupti.so warpscope " + question);
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.out + result.err, AllOf(HasSubstr("13.2 or later, which needs a driver"), HasSubstr("too old")));
  }
}

TEST_F(Recorded, AMissingCuptiIsNamed) {
  const Result result = shell("WARPSCOPE_CUPTI=/absent/libcupti.so.13 warpscope doctor");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, ContainsRegex("FAIL CUPTI +WARPSCOPE_CUPTI names /absent"));
}

}  // namespace
}  // namespace warpscope::test
