#include <algorithm>

#include "known_answers.h"

namespace warpscope::test {
namespace {

class Measuring : public GpuTest {
 protected:
  [[nodiscard]] Json zoo(Words flags, const Words& arguments = {}) const {
    flags.insert(flags.end(), {"--profile-from-start", "off", program("zoo")});
    flags.insert(flags.end(), arguments.begin(), arguments.end());
    return launches(flags);
  }
};

TEST_F(Measuring, ZooGivesItsKnownAnswers) {
  const Json all = zoo({"--set", "full"});
  expect_zoo_counts(all);
  expect_zoo_findings(all);
  expect_zoo_source_data(all);
  EXPECT_GT(named(all, "fmaChain").at("series").size(), 0U);
}

TEST_F(Measuring, DetailedNamesTheLines) { expect_zoo_findings(zoo({"--set", "detailed"})); }

TEST_F(Measuring, BasicFindsWasteAndSaysHowToFindItsLine) {
  const Json all = zoo({});
  for (const auto& [kernel, rule] : std::map<std::string, std::string>{{"vectorAdd", "small-grid"},
                                                                       {"streamCopy", "at-memory-roof"},
                                                                       {"transposeNaive", "uncoalesced-global"},
                                                                       {"transposeTiled<0>", "bank-conflicts"},
                                                                       {"fmaChain", "at-compute-roof"},
                                                                       {"accidentalDouble", "fp64-in-fp32"},
                                                                       {"hotSpots", "divergence"},
                                                                       {"sharedHog", "low-occupancy"},
                                                                       {"localArray", "local-memory"},
                                                                       {"atomicPileUp", "atomic-contention"}}) {
    const Json launch = named(all, kernel);
    EXPECT_EQ(first_rule(launch), rule);
    EXPECT_GT(launch["duration_in_program_ns"], 0);
  }
  const std::string message = named(all, "transposeTiled<0>")["findings"][0]["message"];
  const Result deeper = shell(message.substr(message.find("warpscope --set")));
  EXPECT_THAT(deeper.out, HasSubstr("Line 61 of zoo.cu causes 32-way bank conflicts"));
  EXPECT_THAT(deeper.out, HasSubstr("results right"));
}

TEST_F(Measuring, PlantedFaultsAreFound) { expect_planted_findings(launches({"--set", "full", program("planted")})); }

TEST_F(Measuring, EachRungOfTheLadderNamesTheNext) {
  const Json all = launches({"--set", "detailed", program("matmul")});
  expect_ladder_advice(all);
  EXPECT_EQ(finding(all.back(), "tensor-cores-unused"), nullptr);
}

TEST_F(Measuring, SamplesStayAttributedOverThreeWindows) {
  const Json all = zoo({"--section", "SourceCounters"}, {"0", "3"});
  ASSERT_THAT(all, SizeIs(36));
  expect_zoo_source_data(all);
}

TEST_F(Measuring, ModesAgreeOnInstructionCounts) {
  const std::string name = "smsp__inst_executed.sum";
  const std::string metrics = name + ",smsp__sass_thread_inst_executed_op_ffma_pred_on.sum";
  const Json by_kernel = zoo({"--metrics", metrics});
  for (const Json& other : {zoo({"--metrics", metrics, "--replay-mode", "application"}),
                            zoo({"--metrics", metrics, "--replay-mode", "step"}, {"0", "3"})}) {
    ASSERT_THAT(other, SizeIs(12));
    for (std::size_t index = 0; index < other.size(); ++index)
      EXPECT_EQ(other[index]["metrics"], by_kernel[index]["metrics"]) << other[index]["not_measured"];
  }
}

// Windows keep totals, and application replay keeps CUPTI's own counter data with every instance.
TEST_F(Measuring, TotalsGiveWhatInstancesGive) {
  const std::string metrics =
      "smsp__inst_executed.avg,sm__mio2rf_writeback_active.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld.avg";
  const Json from_totals = zoo({"--metrics", metrics, "-k", "streamCopy"})[0];
  const Json from_instances = zoo({"--metrics", metrics, "-k", "streamCopy", "--replay-mode", "application"})[0];
  EXPECT_EQ(from_totals["metrics"], from_instances["metrics"]);
  EXPECT_GT(metric(from_totals, "sm__mio2rf_writeback_active.sum"), 0);
}

TEST_F(Measuring, AThroughputAloneIsTheGreatestOfItsParts) {
  const std::string name = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
  const Json alone = zoo({"--metrics", name});
  const Json parts = zoo({"--metrics", "breakdown:" + name});
  ASSERT_THAT(alone, SizeIs(12));
  for (std::size_t index = 1; index < alone.size(); ++index) {  // The first is too short to repeat well.
    double greatest = 0;
    for (const Json& part : parts[index]["metrics"]) greatest = std::max(greatest, part.get<double>());
    EXPECT_NEAR(metric(alone[index], name), greatest, 0.1 * greatest) << alone[index]["kernel"];
  }
}

TEST_F(Measuring, TooFewStepsKeepWhatIsComplete) {
  const Json all = zoo({"--replay-mode", "step"}, {"0", "2"});
  ASSERT_THAT(all, SizeIs(12));
  EXPECT_THAT(all[0]["not_measured"], HasSubstr("enough steps"));
  EXPECT_EQ(all[0]["metrics"]["sm__throughput.avg.pct_of_peak_sustained_elapsed"], nullptr);
  EXPECT_GT(metric(all[0], "gpu__time_duration.sum"), 0);
}

TEST_F(Measuring, AWarmCacheSparesDram) {
  const auto dram_reads = [&](const char* control) {
    return metric(launches({"--cache-control", control, "--metrics", "dram__bytes_read.sum", "-k", "increment",
                            program("zoo"), "0", "1"})[0],
                  "dram__bytes_read.sum");
  };
  EXPECT_NEAR(dram_reads("all"), 16'777'216, 167'772);
  EXPECT_LT(metric(named(zoo({"--cache-control", "none", "--metrics", "dram__bytes_read.sum"}), "sharedHog"),
                   "dram__bytes_read.sum"),
            16e6);
}

TEST_F(Measuring, AMetricThatTheChipLacksIsMissingAndTheRestAreCollected) {
  const Result result = warpscope({"--json", "--metrics",
                                   "dram__bytes_raed.sum,sm__cycles_active,launch__grid_size,breakdown:lts__throughput",
                                   "-c", "1", program("zoo")});
  const Json launch = result.json()["launches"][0];
  EXPECT_THAT(result.err, HasSubstr("The nearest is dram__bytes_read.sum"));
  EXPECT_EQ(launch["metrics"].at("dram__bytes_raed.sum"), nullptr);
  EXPECT_GE(metric(launch, "sm__cycles_active.max"), metric(launch, "sm__cycles_active.min"));
  EXPECT_GT(metric(launch, "lts__t_sectors.avg.pct_of_peak_sustained_elapsed"), 0);
  EXPECT_EQ(metric(launch, "launch__grid_size"), 262'144);
}

TEST_F(Measuring, LinkCountersComeBesideTheOthers) {
  const Json launch = zoo({"--set", "nvlink,quick", "-k", "streamCopy"})[0];
  EXPECT_GE(metric(launch, "pcie__read_bytes.sum"), 0);
  EXPECT_NE(launch["metrics"].at("nvlrx__bytes.sum").is_null(), finding(launch, "no-value").is_null());
  EXPECT_EQ(metric(launch, kQuickInstructions), 6'815'744);
}

TEST_F(Measuring, TopMeasuresOneLaunchOfTheHeaviestKernels) {
  const Json top = zoo({"--top", "2"}, {"0", "3"});
  ASSERT_THAT(top, SizeIs(2));
  EXPECT_EQ(named(top, "localArray")["stands_for"], 3);
  EXPECT_GT(metric(named(top, "localArray"), "gpu__time_duration.sum"), 0);
}

TEST_F(Measuring, ALongRunMeasuresOneLaunchOfEachKindAndTimesAll) {
  const Json all = launches({program("stress"), "many-launches", "20000"});
  ASSERT_GE(all.size(), 20'000U);
  EXPECT_LT(std::ssize(all) - count_unmeasured(all), 400);
  for (const Json& launch : all) ASSERT_GT(launch["duration_in_program_ns"], 0);
  EXPECT_GT(metric(all.at(all.at(10'000)["stand_in"].get<std::size_t>()), "gpu__time_duration.sum"), 0);
}

TEST_F(Measuring, NvtxFiltersChooseLaunches) {
  const Json all = launches({"--set", "quick", program("hazards"), "nvtx-ranges"});
  const auto inner = std::ranges::find_if(all, [](const Json& launch) { return launch["nvtx"].size() == 2; });
  ASSERT_NE(inner, all.end());
  const Json chosen = launches({"--set", "quick", "--nvtx-include", inner->at("nvtx")[1].get<std::string>() + "/",
                                program("hazards"), "nvtx-ranges"});
  EXPECT_EQ(chosen.size(),
            std::ranges::count_if(all, [&](const Json& launch) { return launch["nvtx"] == inner->at("nvtx"); }));
}

TEST_F(Measuring, SurveyGivesDramReadsWithoutReplay) {
  const Result result =
      warpscope({"survey", "--json", "--profile-from-start", "off", "--trace", "t.json", program("zoo")});
  const Json kernels = result.json()["kernels"];
  ASSERT_THAT(kernels, SizeIs(12)) << result;
  for (const char* kernel : {"streamCopy", "transposeTiled<0>", "transposeTiled<1>"}) {
    EXPECT_NEAR(metric(named(kernels, kernel), "dram__bytes_read.sum"), 268'435'456, 0.05 * 268'435'456) << kernel;
  }
  EXPECT_EQ(named(kernels, "vectorAdd")["estimated"], true);
  EXPECT_THAT(shell("cat t.json").out, HasSubstr(R"("ph":"C")"));
}

TEST_F(Measuring, SurveySeesIntoGraphs) {
  const Result result = warpscope({"survey", "--json", program("more_hazards"), "graph-update"});
  EXPECT_EQ(named(result.json()["kernels"], "add")["count"], 5) << result;
}

TEST_F(Measuring, SampleRanksKernelsAndLines) {
  const Result result =
      warpscope({"sample", "--json", "--folded", "stacks", "--profile-from-start", "off", program("zoo"), "0", "20"});
  const Json kernels = result.json()["kernels"];
  ASSERT_THAT(kernels, Not(IsEmpty())) << result;
  EXPECT_EQ(kernels[0]["kernel"], "localArray");
  EXPECT_EQ(named(kernels, "accidentalDouble")["hotspots"][0]["line"], 76);
  EXPECT_THAT(shell("cat stacks").out,
              testing::AllOf(HasSubstr("accidentalDouble;zoo.cu:76;"), Not(HasSubstr("fill;"))));
}

TEST_F(Measuring, SampleSeesKernelsThatRanBeforeItBegan) {
  const Result result = warpscope({"sample", "--json", "--launch-skip", "14", program("zoo"), "0", "20"});
  EXPECT_EQ(named(result.json()["kernels"], "accidentalDouble")["hotspots"][0]["line"], 76) << result;
}

TEST_F(Measuring, DiffPassesTwoLikeRunsAndFailsASlowerOne) {
  for (const char* name : {"a", "b"}) ASSERT_THAT(zoo({"-o", name}), SizeIs(12));
  const Result alike = warpscope({"diff", "a", "b", "--fail-above", "5%"});
  EXPECT_EQ(alike.status, 0) << alike;
  ASSERT_THAT(launches({"-o", "old", program("planted"), "1000"}), SizeIs(10));
  ASSERT_THAT(launches({"-o", "new", program("planted"), "1200"}), SizeIs(10));
  const Result slower = warpscope({"diff", "old", "new", "--fail-above", "5%"});
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, testing::AllOf(HasSubstr("==ERROR== floatLiterals is"), Not(HasSubstr("==ERROR== lateUse"))));
}

TEST_F(Measuring, CalibrationComesNearThePeaksAndReachesRooflines) {
  const Result result = warpscope({"calibrate", "--json"});
  const Json ceilings = result.json()["devices"][0]["ceilings"];
  ASSERT_GE(ceilings.size(), 8U);
  for (const Json& ceiling : ceilings) {
    if (ceiling["theoretical"].is_null()) continue;
    EXPECT_NEAR(ceiling["measured"].get<double>() / ceiling["theoretical"].get<double>(), 0.8, 0.22) << ceiling;
  }
  EXPECT_GT(zoo({"--set", "roofline", "-k", "fmaChain"})[0]["rooflines"][0]["calibrated_peak"], 1e12);
}

TEST_F(Measuring, DoctorFindsNothingWrong) {
  const Result result = warpscope({"doctor"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("ok   PM sampling"));
}

}  // namespace
}  // namespace warpscope::test
