#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "analysis/compare/diff.h"
#include "model/usage_meter.h"
#include "nvidia/cupti/compact_layout.h"
#include "nvidia/cupti/metric_selection.h"
#include "report/report.h"
#include "run/assembler.h"
#include "support.h"
#include "view/commands.h"
#include "view/findings.h"
#include "view/quantity.h"

namespace warpscope::test {
namespace {

// One launch on an A100, built up metric by metric.
class OnA100 : public testing::Test {
 protected:
  OnA100() {
    profile_.processes.emplace_back();
    profile_.gpus.emplace_back().info.attributes = {{"compute_capability_major", 8},
                                                    {"compute_capability_minor", 0},
                                                    {"multiprocessor_count", 108},
                                                    {"max_threads_per_block", 1024},
                                                    {"max_threads_per_multiprocessor", 2048},
                                                    {"max_registers_per_block", 65536},
                                                    {"max_registers_per_multiprocessor", 65536},
                                                    {"max_shared_memory_per_block", 49152},
                                                    {"max_shared_memory_per_block_optin", 166912},
                                                    {"max_shared_memory_per_multiprocessor", 167936},
                                                    {"reserved_shared_memory_per_block", 1024}};
    profile_.launches.push_back({.kernel = profile_.add_kernel("vectorAdd"),
                                 .shape = {{196}, {256}, {}, 16},
                                 .timing = Timing{0, 3850, 7, 32768}});
  }
  Launch& launch() { return profile_.launches[0]; }
  void set(const std::string& name, double value) {
    const std::uint32_t index = profile_.add_metric({name, ""});
    launch().values.resize(profile_.metrics().size(), NAN);
    launch().values[index] = value;
  }
  void set_busy(const std::string& name, double percent) { set(name + ".avg.pct_of_peak_sustained_elapsed", percent); }
  std::optional<double> value(const std::string& name) { return LaunchView(profile_, launch())[name]; }
  std::vector<view::FindingText> findings() {
    return view::findings_of(Analyzer(profile_, {known_sections()}).analyse(launch()));
  }
  Words rules() {
    Words names;
    for (const view::FindingText& each : findings()) names.push_back(each.rule);
    return names;
  }
  view::FindingText of_rule(const std::string& rule) {
    for (const view::FindingText& each : findings()) {
      if (each.rule == rule) return each;
    }
    throw Error("no finding " + rule);
  }

  Profile profile_;
};

TEST_F(OnA100, AKernelWithNoSharedMemoryIsNotLimitedByIt) {
  launch().shape = {{100'000}, {32}, {}, 16};
  launch().timing = Timing{0, 100'000, 7, 8192};
  set_busy("gpu__compute_memory_throughput", 10);
  set_busy("sm__throughput", 10);
  EXPECT_THAT(of_rule("low-occupancy").message,
              testing::AllOf(Not(HasSubstr("shared memory")), HasSubstr("use 128 or 256")));
}

// The launch is that of a kernel which took 161 us on Hopper, and 65 us with blocks eight times as large.
TEST_F(OnA100, TinyBlocksLeadOnlyOnHopperAndOnlyIfStartingThemTakesTheTime) {
  launch().shape = {{1 << 18}, {32}, {}, 16};
  launch().timing = Timing{0, 161'000, 7, 32768};
  set("gpu__time_duration.sum", 161'000);
  for (const char* unit : {"gpu__compute_memory_throughput", "gpu__dram_throughput"}) set_busy(unit, 35);
  set_busy("sm__throughput", 5);
  EXPECT_THAT(rules(), Not(Contains("tiny-blocks")));
  profile_.gpus[0].info.attributes["compute_capability_major"] = 9;
  EXPECT_EQ(rules().at(0), "tiny-blocks");
  EXPECT_NEAR(of_rule("tiny-blocks").gain.value_or(0), 1 - 65.0 / 161, 0.05);
  set("gpu__time_duration.sum", 400'000);
  EXPECT_THAT(rules(), Not(Contains("tiny-blocks")));
}

TEST_F(OnA100, ReproducesThePublishedVectorAdd) {
  set("sm__cycles_active.avg", 1783.23);
  set("sm__cycles_active.max", 1783.23 * 1.1529);
  set("sm__cycles_active.min", 1783.23 * (1 - 0.2155));
  set("sm__cycles_elapsed.sum", 451'786);
  set("sm__warps_active.avg.pct_of_peak_sustained_active", 20.84);
  set_busy("gpu__compute_memory_throughput", 5.21);
  set_busy("sm__throughput", 1.81);

  EXPECT_EQ(value("launch__occupancy_limit_blocks"), 32);
  EXPECT_EQ(value("launch__occupancy_limit_registers"), 16);
  EXPECT_EQ(value("launch__occupancy_limit_shared_mem"), 32);
  EXPECT_EQ(value("launch__occupancy_limit_warps"), 8);
  EXPECT_EQ(value("sm__maximum_warps_avg_per_active_cycle"), 64);
  EXPECT_EQ(value("sm__maximum_warps_per_active_cycle_pct"), 100);
  EXPECT_NEAR(value("launch__waves_per_multiprocessor").value_or(0), 0.23, 0.005);
  EXPECT_EQ(LaunchView(profile_, launch()).occupancy.value_or(Occupancy{1}).limiter(), Occupancy::Limiter::kWarps);
  EXPECT_EQ(rules().at(0), "small-grid");
  EXPECT_THAT(of_rule("small-grid").message, HasSubstr("108 SMs x 8 blocks"));
  EXPECT_NEAR(of_rule("imbalance").gain.value_or(0), 0.0652, 0.00005);
  EXPECT_THAT(of_rule("imbalance").message, testing::AllOf(HasSubstr("15.29%"), HasSubstr("21.55%")));
  EXPECT_NEAR(of_rule("low-occupancy").gain.value_or(0), 0.7916, 0.00005);
  EXPECT_TRUE(of_rule("low-occupancy").gain_is_local);
}

TEST_F(OnA100, OneBlockPastAWaveIsATailButManyWavesAreNot) {
  launch().shape.grid.x = 108 * 8 + 1;
  EXPECT_NEAR(of_rule("tail-wave").gain.value_or(0), 0.5, 0.001);
  launch().shape.grid.x = 50 * 108 * 8 + 1;
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(OnA100, LowOccupancyNamesItsLimiter) {
  launch().shape = {{100'000}, {256}, {}, 128};
  EXPECT_THAT(of_rule("low-occupancy").message, HasSubstr("25%: 2 blocks per SM, limited by registers"));
  launch().shape = {{100'000}, {8}, {}, 16};
  EXPECT_THAT(of_rule("low-occupancy").message, HasSubstr("A block has 8 threads"));
  EXPECT_THAT(rules(), Contains("partial-warps"));
}

TEST_F(OnA100, ABusyCacheIsNoRoofUntilItsWorkIsShownToBeNeeded) {
  launch().shape.grid.x = 100'000;
  set_busy("sm__throughput", 20);
  set_busy("gpu__compute_memory_throughput", 95);
  set_busy("l1tex__throughput", 95);
  EXPECT_THAT(rules(), ElementsAre("busy-unit"));
  set_busy("gpu__dram_throughput", 96);
  EXPECT_THAT(rules(), ElementsAre("at-memory-roof"));
}

TEST_F(OnA100, FewBlocksExposeABarrier) {
  launch().shape = {{100'000}, {1024}, {}, 16};
  launch().source = SourceData{0, PcSamples{{{{"vectorAdd", 16}, {{"barrier", 600}, {"selected", 400}}}}, 1000}};
  EXPECT_THAT(rules(), ElementsAre("exposed-barrier", "dominant-stall"));
}

TEST_F(OnA100, NamedBarriersLimitBlocksFromHopperOn) {
  launch().shape = {.grid = {100'000}, .block = {32}, .registers = 16, .barriers = 16};
  EXPECT_EQ(value("launch__occupancy_limit_barriers"), 32);
  profile_.gpus[0].info.attributes["compute_capability_major"] = 9;
  EXPECT_EQ(value("launch__occupancy_limit_barriers"), 4);
  EXPECT_THAT(of_rule("low-occupancy").message, HasSubstr("4 blocks per SM, limited by named barriers"));
}

TEST_F(OnA100, AParentOfChildKernelsGetsNoAdviceFromItsShape) {
  launch().shape = {{1}, {1}, {}, 16};
  launch().remarks = Remarks::kIncludesChildren;
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(OnA100, ATensorKernelIsNotGivenTheRateOfItsOtherArithmetic) {
  set("gpu__time_duration.sum", 1000);
  for (const char* operation : {"fadd", "fmul", "ffma"})
    set(fmt::format("smsp__sass_thread_inst_executed_op_{}_pred_on.sum", operation), 1e6);
  set("smsp__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained_elapsed.per_second", 1e13);
  const auto verdict = [&] {
    return view::words_of(Analyzer(profile_, {known_sections()}).analyse(launch()).diagnosis.verdict);
  };
  EXPECT_THAT(verdict(), HasSubstr("FP32 peak"));
  set_busy("sm__pipe_tensor_cycles_active", 50);
  EXPECT_THAT(verdict(), Not(HasSubstr("FP32 peak")));
}

TEST_F(OnA100, AnOccupancyThatAnotherLimitWouldKeepIsNotPromised) {
  launch().shape = {{100'000}, {256}, {}, 128, 0, 70'000};
  launch().timing->shared_config_bytes.reset();
  EXPECT_EQ(of_rule("low-occupancy").gain, std::nullopt);
  EXPECT_THAT(of_rule("low-occupancy").message, HasSubstr("easing one alone gains nothing"));
}

TEST_F(OnA100, AFullFp64PipeIsNoRoofWhereDoublesAreScarce) {
  launch().shape.grid.x = 100'000;
  set_busy("sm__throughput", 90);
  set_busy("gpu__compute_memory_throughput", 5);
  set_busy("sm__pipe_fp64_cycles_active", 90);
  EXPECT_THAT(rules(), ElementsAre("at-compute-roof"));
  profile_.gpus[0].info.attributes["single_to_double_precision_perf_ratio"] = 64;
  EXPECT_THAT(rules(), ElementsAre("fp64-in-fp32"));
}

TEST_F(OnA100, TheRoofOfDramIsWhatCalibrateReached) {
  launch().shape.grid.x = 100'000;
  set_busy("sm__throughput", 5);
  set_busy("gpu__compute_memory_throughput", 72);
  set_busy("gpu__dram_throughput", 72);
  set("dram__bytes.sum.per_second", 72e10);
  set("dram__bytes.sum.peak_sustained_elapsed.per_second", 100e10);
  EXPECT_THAT(rules(), ElementsAre("busy-unit"));
  profile_.gpus[0].ceilings["DRAM"] = 78e10;
  EXPECT_THAT(rules(), ElementsAre("at-memory-roof"));
}

TEST_F(OnA100, AClockThatFellIsNamed) {
  launch().shape.grid.x = 100'000;
  profile_.gpus[0].info.attributes["clock_rate"] = 1'410'000;
  set("gpu__time_duration.sum", 1e6);
  set("sm__cycles_elapsed.avg.per_second", 1.4e9);
  EXPECT_THAT(rules(), IsEmpty());
  set("sm__cycles_elapsed.avg.per_second", 1.1e9);
  EXPECT_THAT(of_rule("clock-fell").message, HasSubstr("1.10 GHz"));
}

TEST_F(OnA100, APersistentKernelIsJudgedByItsTiles) {
  launch().shape = {{108}, {384}, {}, 168};
  set("gpu__time_duration.sum", 100'000);
  set("sm__cycles_active.avg", 70'000);
  set("sm__cycles_active.max", 100'000);
  set("sm__cycles_active.min", 50'000);
  set("sm__cycles_elapsed.sum", 108 * 100'000);
  EXPECT_THAT(rules(), ElementsAre("imbalance"));
  EXPECT_THAT(of_rule("imbalance").message, HasSubstr("multiple of the 108 SMs"));
}

TEST_F(OnA100, ADebugBuildComesFirst) {
  launch().shape.debug_build = true;
  EXPECT_THAT(rules(), ElementsAre("debug-build", "small-grid"));
}

TEST_F(OnA100, ATimelineCountsIdleTimeAndOverlap) {
  UsageMeter meter;
  meter.add(EventKind::kDownload, 9000, 10'000, "", true);
  meter.add(EventKind::kKernel, 0, 3850, "vectorAdd", true);
  meter.add(EventKind::kUpload, 3000, 5000, "", true);
  const GpuUsage timeline = meter.total().value_or(GpuUsage{});
  EXPECT_THAT((std::vector{timeline.span_ns, timeline.idle_ns, timeline.copy_ns, timeline.overlap_ns}),
              ElementsAre(10'000, 4000, 3000, 850));
  EXPECT_EQ(timeline.longest_gaps.at(0).before, "copy to host");
}

TEST_F(OnA100, ATotalUsesRoughValuesOnlyForAShapeThatHasNoOthers) {
  set("dram__bytes_read.sum", 100);
  Launch rough = launch();
  rough.precision = Precision::kRough;
  rough.values = {900};
  profile_.launches.push_back(rough);
  rough.shape.grid = {1};
  profile_.launches.push_back(rough);
  const Total total =
      total_of(profile_, group_launches(profile_, GroupBy::kKernel).at(0), "dram__bytes_read.sum").value_or(Total{});
  EXPECT_DOUBLE_EQ(total.value, 100 + 100 + 900);
  EXPECT_TRUE(total.estimated);
}

TEST_F(OnA100, ADiffUsesRepeatsOnlyIfEveryLaunchHasThem) {
  set("gpu__time_duration.sum", 4000);
  launch().repeats_ns = {9000};
  const auto compared_time = [&] {
    return compare(Analyzer(profile_, {}), Analyzer(profile_, {}), {}).kernels.at(0).before.time_ns;
  };
  EXPECT_EQ(compared_time(), 9000);
  profile_.launches.push_back(launch());
  launch().repeats_ns.clear();
  EXPECT_EQ(compared_time(), 4000);
}

// Taking any one value away may lose a finding. It must never make one that says a unit is idle or wasteful.
TEST(Rules, NoneFiresOnAMissingValue) {
  Profile profile = report::read(fixture("zoo-basic"));
  const Analyzer analyzer(profile, {known_sections()});
  for (Launch& launch : profile.launches) {
    const std::vector<Finding> whole = analyzer.analyse(launch).diagnosis.findings;
    for (std::size_t index = 0; index < launch.values.size(); ++index) {
      const double kept = std::exchange(launch.values[index], NAN);
      for (const Finding& each : analyzer.analyse(launch).diagnosis.findings) {
        const bool says_fault = each.rank == Rank::kCause || each.rule == "latency-bound";
        EXPECT_TRUE(!says_fault || std::ranges::count(whole, each.rule, &Finding::rule) > 0)
            << each.rule << " in " << profile.names_of(launch).templated << " without "
            << profile.metrics()[index].name;
      }
      launch.values[index] = kept;
    }
  }
}

// A misspelt name would turn a rule off without a word.
TEST(Metrics, ThatTheCodeReadsAreCollectedOnEveryChip) {
  WARPSCOPE_NEEDS_CUPTI();
  const MetricRequest everything = request_for(known_sections(), {});
  for (const std::string& chip : nvidia::MetricCatalog::chips()) {
    const nvidia::MetricCatalog catalog(chip);
    std::vector<std::string> known = nvidia::select_metrics(catalog, everything).metrics;
    std::ranges::copy(computed_metrics({.attributes = {{"clock_rate", 1}, {"memory_clock_rate", 1}}}),
                      std::back_inserter(known));
    for (const Rule& rule : all_rules()) {
      for (const Metric input : rule.inputs) {
        EXPECT_THAT(names_of(input), Contains(testing::AnyOfArray(known))) << rule.name << " on " << chip;
      }
    }
    for (const StallReason& reason : stall_reasons()) {
      EXPECT_TRUE(!reason.is_on_every_chip || catalog.has(counter_of(reason))) << reason.name << " on " << chip;
    }
    if (chip != "GH100") continue;
    std::ranges::copy(everything.timed, std::back_inserter(known));
    for (std::size_t index = 0; index < kMetricCount; ++index) {
      EXPECT_THAT(names_of(static_cast<Metric>(index)), Contains(testing::AnyOfArray(known)));
    }
  }
}

TEST(Sections, ResolveOnEveryChipOrDeclareWhatIsAbsent) {
  WARPSCOPE_NEEDS_CUPTI();
  const std::vector<std::string> chips = nvidia::MetricCatalog::chips();
  EXPECT_THAT(chips, testing::IsSupersetOf({"TU102", "GA100", "AD102", "GH100", "GB100", "GB202"}));
  for (const std::string& chip : chips) {
    const nvidia::MetricCatalog catalog(chip);
    const nvidia::MetricCatalog timer(chip, MetricSource::kTimer);
    for (const Section& section : known_sections()) {
      for (const Formula::Alternatives& names : section.counted_metrics()) {
        EXPECT_NE(std::ranges::any_of(names, [&](const std::string& name) { return catalog.has(name); }),
                  section.declares_absent(names[0], chip))
            << names[0] << " of " << section.identifier << " on " << chip;
      }
      for (const RowSpec& row : section.timed) {
        EXPECT_NE(timer.has(row.value.plain_metric()[0]), section.declares_absent(row.value.plain_metric()[0], chip))
            << row.label << " on " << chip;
      }
    }
  }
}

CounterConfig config_of(const std::string& set, const std::string& chip) {
  std::vector<Section> sections = known_sections();
  std::erase_if(sections, [&](const Section& each) { return std::ranges::count(each.sets, set) == 0; });
  const nvidia::MetricCatalog catalog(chip);
  return catalog.configure(select_metrics(catalog, request_for(sections, {})).metrics);
}

TEST(Sections, QuickTakesOnePassFromAmpereOnAndBasicNineOnHopper) {
  WARPSCOPE_NEEDS_CUPTI();
  for (const std::string& chip : nvidia::MetricCatalog::chips())
    EXPECT_EQ(config_of("quick", chip).passes, chip.starts_with("TU") ? 2U : 1U) << chip;
  EXPECT_EQ(config_of("basic", "GH100").passes, 9U);
}

TEST(Sections, QuickIsPutOnCheapCountersAndBasicIsLeftAsCuptiSchedulesIt) {
  WARPSCOPE_NEEDS_CUPTI();
  const nvidia::MetricCatalog catalog("GH100");
  const auto changes = [&](const CounterConfig& config) {
    return nvidia::configure_groups(catalog, config.metrics).at(0).image != config.image;
  };
  EXPECT_TRUE(changes(config_of("quick", "GH100")));
  EXPECT_FALSE(changes(config_of("basic", "GH100")));
  // On cheap counters these two would take a pass each.
  EXPECT_FALSE(changes(catalog.configure({"sm__issue_active.sum", "sm__inst_executed.sum"})));
}

TEST(Chips, EachSamplesOnATimerAndHasAUnitForEveryPipeAndCache) {
  WARPSCOPE_NEEDS_CUPTI();
  for (const std::string& chip : nvidia::MetricCatalog::chips()) {
    const nvidia::MetricCatalog timer(chip, MetricSource::kTimer);
    EXPECT_EQ(nvidia::configure_one_pass(timer, request_for(known_sections(), {}).timed).passes, 1U) << chip;
    std::set<Unit> units;
    for (const std::string& metric : config_of("basic", chip).metrics) {
      if (const std::optional<Unit> unit = unit_counted_by(metric)) units.insert(*unit);
      const bool is_of_a_unit = metric.starts_with("syslts__d_") || metric.starts_with("sm__pipe_xu");
      EXPECT_TRUE(!is_of_a_unit || unit_counted_by(metric)) << metric << " on " << chip;
    }
    EXPECT_THAT(units, testing::IsSupersetOf({Unit::kL2, Unit::kL1, Unit::kFma, Unit::kSpecial, Unit::kIssue})) << chip;
  }
  EXPECT_THAT(config_of("quick", "AD102").metrics, Contains(testing::StartsWith("sm__pipe_tensor_cycles_active_v2")));
  EXPECT_THAT(config_of("detailed", "GB100").metrics, Contains(HasSubstr("op_ffma2_pred_on")));
}

TEST(CompactLayout, KeepsInstancesOnlyForMetricsThatNeedThem) {
  WARPSCOPE_NEEDS_CUPTI();
  const auto bytes_per_range = [](const CounterConfig& config) {
    const nvidia::CompactLayout layout(config);
    EXPECT_TRUE(layout.is_usable()) << config.chip;
    return layout.bytes(2) - layout.bytes(1);
  };
  const nvidia::MetricCatalog catalog("GH100");
  const std::size_t one_for_each_sm = 132 * sizeof(double);
  EXPECT_LT(bytes_per_range(catalog.configure({"sm__cycles_active.sum", "sm__cycles_active.avg"})), one_for_each_sm);
  for (const char* metric : {"sm__cycles_active.min", "sm__cycles_active.max", "sm__mio2rf_writeback_active.sum",
                             "sm__throughput.avg.pct_of_peak_sustained_elapsed"}) {
    EXPECT_GT(bytes_per_range(catalog.configure({metric})), one_for_each_sm) << metric;
  }
  for (const char* chip : {"TU102", "GA100", "AD102", "GH100", "GB100", "GB202"})
    EXPECT_LT(bytes_per_range(config_of("basic", chip)), 150'000U) << chip;
}

TEST(Sections, ABrokenHeaderIsAnErrorAndNoCrash) { EXPECT_THROW(parse_section("[=", "file"), UsageError); }

TEST(Formula, FollowsPrecedenceAndHasNoValueWithoutItsMetrics) {
  const auto value = [](const char* text) {
    return Formula(text).evaluate(
        [](const std::string& name) { return name == "a.sum" ? std::optional(6.0) : std::nullopt; });
  };
  EXPECT_EQ(value("1 + 2 * (b|a.sum - 1) / 4 - 1"), 2.5);
  EXPECT_EQ(value("0 * b"), std::nullopt);
  EXPECT_EQ(value("a.sum|0 + 2 * b|0"), 6);
  EXPECT_EQ(value("1 / (a.sum - 6)"), std::nullopt);
  EXPECT_THROW(Formula(std::string(100, '(') + "1" + std::string(100, ')')), Error);
  EXPECT_THROW(Formula("a b"), Error);
}

TEST(UsersLine, SkipsHeadersOfCudaAndTriton) {
  EXPECT_EQ(users_line({{"/opt/cuda/targets/x86_64-linux/include/cuda_fp16.hpp", 9},
                        {"/src/include/helper.cuh", 4},
                        {"/src/a.cu", 20}}),
            (SourceLine{"/src/include/helper.cuh", 4}));
  EXPECT_EQ(users_line({{"/env/site-packages/triton/language/standard.py", 9}, {"/src/k.py", 7}}),
            (SourceLine{"/src/k.py", 7}));
}

TEST(Quantities, ScaleByThousands) {
  EXPECT_EQ(view::scale_for(3850, "ns").unit, "us");
  EXPECT_EQ(view::scale_for(4e9, "byte/s").unit, "Gbyte/s");
  EXPECT_EQ(view::scale_for(4e9, "inst").divisor, 1);
  EXPECT_THAT((Words{view::say_time(2.5e9), view::say_amount(4.12e12, "B/s"), view::say_percent(0.125),
                     view::say_percent(0.861), view::say_count(1'106'000)}),
              ElementsAre("2.50 s", "4.12 TB/s", "12.5%", "86%", "1,106,000"));
}

TEST(Commands, AreQuotedForTheShell) {
  EXPECT_EQ(view::shell_line({"run", "a b", "it's", "$(x)", ""}), R"(run 'a b' 'it'\''s' '$(x)' '')");
}

TEST(LongSurvey, KeepsItsTotalsInBoundedRows) {
  constexpr std::uint64_t kLaunches = run::Assembler::kMostSurveyRows + 5000;
  run::Assembler assembler(Plan{.mode = Mode::kSurvey, .metrics = {.timed = {"bytes.sum"}}});
  assembler.add(record::MetricTable{0, {{"bytes.sum", "byte"}}, 1});
  for (LaunchId id = 0; id < kLaunches; ++id) {
    assembler.add(record::Launched{id, "kernel"});
    assembler.add(record::Timed{id, {100 * id, 100 * id + 10}});
    assembler.add(record::Values{id, {id % 2 == 0 ? 2.0 : 4.0}});
  }
  const Profile profile = assembler.take(true);
  const Group group = group_launches(profile, GroupBy::kKernel).at(0);
  EXPECT_THAT(profile.launches, SizeIs(run::Assembler::kMostSurveyRows + 1));
  EXPECT_EQ(group.count, kLaunches);
  EXPECT_EQ(group.total_ns, 10 * kLaunches);
  EXPECT_NEAR(total_of(profile, group, "bytes.sum").value_or(Total{}).value, 3 * kLaunches, 0.01);
}

TEST(Survey, KeepsItsFirstLaunchesOnTheTimelineThoughTheirTimesComeLate) {
  constexpr std::uint64_t kLaunches = run::Assembler::kMostSurveyRows + 5000;
  run::Assembler assembler(Plan{.mode = Mode::kSurvey});
  for (LaunchId id = 0; id < kLaunches; ++id) assembler.add(record::Launched{id, "kernel"});
  for (LaunchId id = 0; id < kLaunches; ++id) assembler.add(record::Timed{id, {id + 1, id + 2}});
  const Profile profile = assembler.take(true);
  EXPECT_EQ(profile.launches.at(0).timing.value_or(Timing{}).start_ns, 1U);
  EXPECT_EQ(profile.launches.back().stands_for, 5000U);
}

}  // namespace
}  // namespace warpscope::test
