// Kinds of launch, and the comparisons that rest on them.
#include "view/comparisons.h"

#include <cmath>

#include "analysis/totals/top_kernels.h"
#include "api/reports.h"
#include "model/command_names.h"
#include "model/usage_meter.h"
#include "report/report.h"
#include "select/selector.h"
#include "support.h"

namespace warpscope::test {
namespace {
using testing::AllOf;
using testing::UnorderedElementsAre;

struct Launches {
  std::string kernel;
  int count = 1;
  double microseconds = 1;
  Variant variant;
  std::uint32_t blocks = 132;
};

// The kinds take turns, and their times vary a little.
Profile profile_of(const std::vector<Launches>& kinds) {
  Profile profile;
  profile.processes.emplace_back();
  profile.gpus.emplace_back();
  for (int round = 0; round < std::ranges::max(kinds, {}, &Launches::count).count; ++round) {
    for (const Launches& kind : kinds) {
      if (round >= kind.count) continue;
      const auto time_ns = static_cast<std::uint64_t>(kind.microseconds * (995 + 5 * (round % 3)));
      profile.launches.push_back({.id = profile.launches.size(),
                                  .kernel = profile.add_kernel(kind.kernel),
                                  .shape = {{kind.blocks}, {128}},
                                  .variant = kind.variant,
                                  .timing = Timing{0, time_ns}});
    }
  }
  return profile;
}

std::vector<std::uint64_t> counts_of_kinds(const Profile& profile) {
  std::vector<std::uint64_t> counts;
  for (const Group& kind : group_launches(profile, GroupBy::kKind)) counts.push_back(kind.count);
  return counts;
}

Diff diff_of(const Profile& before, const Profile& after) {
  return compare(Analyzer(before, {}), Analyzer(after, {}), {});
}

Profile as_top_measures(const Profile& survey) {
  const TopKernels top(survey, 100);
  LaunchFilters filters;
  top.narrow(filters);
  Selector selector(filters);
  Profile measured = survey;
  measured.launches.clear();
  for (const Launch& launch : survey.launches) {
    if (selector.select(survey.names_of(launch).mangled, launch.shape, launch.site))
      measured.launches.push_back(launch);
  }
  top.weigh(measured);
  return measured;
}

TEST(Kinds, AreToldApartByCodeByArgumentsAndByTime) {
  EXPECT_THAT(counts_of_kinds(profile_of({{"matmul", 5, 100, {1}}, {"matmul", 4, 100, {2}}})), ElementsAre(5, 4));
  EXPECT_THAT(counts_of_kinds(profile_of({{"scale", 5, 100, {1, 7}}, {"scale", 4, 105, {1, 8}}})), ElementsAre(5, 4));
  EXPECT_THAT(counts_of_kinds(profile_of({{"nvjet", 12, 17}, {"nvjet", 24, 52}})), ElementsAre(24, 12));
}

TEST(Kinds, AreNotMadeByACounterOrByStrays) {
  Profile counting = profile_of({{"update", 30, 50}});
  for (Launch& launch : counting.launches) launch.variant.scalars = launch.id;
  EXPECT_THAT(counts_of_kinds(counting), ElementsAre(30));
  EXPECT_THAT(counts_of_kinds(profile_of({{"add", 20, 10}, {"add", 1, 40}})), ElementsAre(21));
  const Profile bridged =
      profile_of({{"k", 500, 20}, {"k", 1, 24}, {"k", 1, 29}, {"k", 1, 35}, {"k", 1, 42}, {"k", 500, 50}});
  EXPECT_THAT(counts_of_kinds(bridged), SizeIs(2));
}

TEST(Kinds, EachGetOneLaunchUnderTop) {
  const Profile top = as_top_measures(profile_of({{"nvjet", 12, 17}, {"nvjet", 24, 52}}));
  ASSERT_THAT(top.launches, SizeIs(2));
  EXPECT_EQ(top.launches[0].stands_for, 12U);
  EXPECT_NEAR(top.launches[0].mean_time_ns(), 17'000, 100);
  EXPECT_NEAR(static_cast<double>(top.launches[1].duration_ns().value_or(0)), 52'000, 500);
}

TEST(Diffs, FindNoChangeBetweenAllLaunchesAndOneOfEachKind) {
  const Profile all = profile_of({{"nvjet", 12, 17}, {"nvjet", 24, 52}});
  const Diff diff = diff_of(all, as_top_measures(all));
  EXPECT_THAT(diff.kernels, SizeIs(2));
  EXPECT_THAT(view::answer_of(diff), ElementsAre(HasSubstr("within the spread"), "No kind of launch really changed."));
}

TEST(Diffs, FindATenthMoreInOneKindAmongItsNamesakes) {
  const Diff diff = diff_of(profile_of({{"nvjet", 12, 170}, {"nvjet", 24, 520}}),
                            profile_of({{"nvjet", 12, 187}, {"nvjet", 24, 520}}));
  EXPECT_EQ(diff.kernels.at(0).outcome, Outcome::kSlower);
  EXPECT_NEAR(diff.kernels.at(0).change.value_or(0), 0.1, 0.001);
  EXPECT_FALSE(diff.kernels.at(1).is_real());
}

TEST(Diffs, BeginWithTheTotalAndThenTheLargestPart) {
  const Diff diff =
      diff_of(profile_of({{"gemm", 10, 1000}, {"tanh", 10, 500}}), profile_of({{"gemm", 10, 800}, {"gelu", 10, 100}}));
  EXPECT_THAT(
      view::answer_of(diff),
      ElementsAre("Total GPU time: 15.0 ms -> 9.00 ms (-40.0%, faster)", "Removed: -5.00 ms in 1 kind of launch",
                  "Faster: -2.00 ms in 1 kind of launch", "Added: +1000 us in 1 kind of launch"));
}

TEST(Diffs, CountTwiceTheLaunchesAsTwiceTheTimeAndGateTheTotal) {
  api::Observer silent;
  const Diff doubled = diff_of(profile_of({{"add", 6, 100}}), profile_of({{"add", 12, 100}}));
  EXPECT_NEAR(doubled.kernels.at(0).change.value_or(0), 1, 0.001);
  EXPECT_FALSE(api::passes_gate(doubled, 0.5, silent));
  const Diff added = diff_of(profile_of({{"add", 6, 100}}), profile_of({{"add", 6, 100}, {"copy", 6, 30}}));
  EXPECT_FALSE(api::passes_gate(added, 0.2, silent));
  EXPECT_TRUE(api::passes_gate(added, 0.4, silent));
}

TEST(Diffs, MatchByNameOnlyWhatIsAlike) {
  const Profile before = profile_of({{"fill", 1, 716, {}, 400'000}});
  EXPECT_THAT(diff_of(before, profile_of({{"fill", 1, 0.96, {}, 1}})).kernels, IsEmpty());
  EXPECT_THAT(diff_of(before, profile_of({{"fill", 1, 400, {}, 132}})).kernels, SizeIs(1));
}

using DiffByLine = CommandTest;

TEST_F(DiffByLine, AddsUpToTheKernelAndBeginsWithTheLargestChange) {
  const std::string report = in_source("examples/transpose.wsrep");
  const Json kernel = warpscope({"diff", report, "--pair", "naive=padded", "--json"}).json()["kernels"][0];
  double old_ns = 0;
  for (const Json& line : kernel["lines"]) old_ns += line["old"].is_null() ? 0 : line["old"]["time_ns"].get<double>();
  EXPECT_NEAR(old_ns / kernel["old"]["time_ns"].get<double>(), 1, 0.01);
  EXPECT_EQ(kernel["lines"][0]["old"]["line"], 13);
  EXPECT_THAT(warpscope({"diff", report, "--pair", "tiled=padded", "--page", "source"}).out,
              testing::ContainsRegex("\n +-[0-9.]+ us [^\n]* transpose.cu:25 "));
  EXPECT_THAT(warpscope({"diff", fixture("zoo-basic"), fixture("zoo-basic"), "--page", "source"}).out,
              HasSubstr("No kernel has source lines"));
  EXPECT_EQ(warpscope({"diff", report, report, "--page", "raw"}).status, 2);
}

TEST_F(DiffByLine, FollowsLinesThatAnEditHasMoved) {
  const Profile before = report::read(in_source("examples/transpose.wsrep"));
  Profile after = before;
  for (auto& [file, text] : after.sources) text.insert(0, "// A new first line.\n");
  for (auto& [id, module] : after.modules) {
    for (auto& [name, instructions] : module.functions) {
      for (Instruction& instruction : instructions) {
        for (SourceLine& line : instruction.lines) ++line.line;
      }
    }
  }
  const std::vector<LineDiff> lines = api::diff(before, after, {}, {}).kernels.at(0).lines;
  EXPECT_THAT(lines, Not(IsEmpty()));
  for (const LineDiff& line : lines)
    EXPECT_EQ(line.after.value_or(LineDiff::Side{}).line.line, line.before.value_or(LineDiff::Side{}).line.line + 1);
}

TEST(Diffs, OfTwoSurveysShowTheirCounters) {
  const Profile before = report::read(fixture("zoo-survey"));
  Profile after = before;
  after.launches[1].values.at(after.find_metric("dram__bytes_read.sum").value_or(0)) *= 8;
  const Diff diff = api::diff(before, after, {}, {});
  const auto copy =
      std::ranges::find(diff.kernels, "streamCopy", [](const KernelDiff& each) { return each.after.name; });
  EXPECT_EQ(copy->metrics.at(0).name, "dram__bytes_read.sum");
}

Words conclusions_for(const std::vector<std::vector<Launches>>& ranks) {
  Profile job;
  for (const std::vector<Launches>& kinds : ranks) {
    Profile rank = profile_of(kinds);
    rank.processes[0].rank = job.processes.size();
    job.append(std::move(rank));
  }
  return view::conclusions_of(job, compare_ranks(job));
}

TEST(Stragglers, AreExplainedByWhatIsTrue) {
  const std::vector<Launches> usual = {{"a", 3, 100}, {"b", 3, 90}, {"c", 3, 80}};
  const std::vector<Launches> all_slow = {{"a", 3, 130}, {"b", 3, 117}, {"c", 3, 104}};
  const std::vector<Launches> one_slow = {{"a", 3, 100}, {"b", 3, 150}, {"c", 3, 80}};
  const std::vector<Launches> extra = {{"a", 3, 100}, {"b", 3, 90}, {"c", 3, 80}, {"evaluate", 3, 200}};
  EXPECT_THAT(conclusions_for({usual, usual}), ElementsAre("No rank stands out."));
  EXPECT_THAT(conclusions_for({usual, all_slow, usual}),
              ElementsAre(AllOf(HasSubstr("rank 1"), HasSubstr("(30%)"), HasSubstr("All its kernels are slower"))));
  EXPECT_THAT(conclusions_for({extra, usual}),
              ElementsAre(AllOf(HasSubstr("rank 0"), HasSubstr("does not: 600 us in evaluate"))));
  EXPECT_THAT(conclusions_for({one_slow, usual, all_slow}),
              UnorderedElementsAre(HasSubstr("with 180 us in b."), HasSubstr("rank 2")));
  // A small kernel that is a little slower by chance does not make it all of them.
  EXPECT_THAT(conclusions_for({{{"large", 1, 3050}, {"small", 1, 58}}, {{"large", 1, 7030}, {"small", 1, 65}}}),
              ElementsAre(testing::EndsWith(" ms in large.")));
}

TEST(Usage, HoldsForAnyLengthAndCountsUnselectedWorkAsBusy) {
  constexpr std::uint64_t kLaunches = 10 * UsageMeter::kMostWaiting + 1;
  UsageMeter meter;
  for (std::uint64_t index = 0; index < kLaunches + 7; ++index)
    meter.add(EventKind::kKernel, 100 * index, 100 * index + 90, "k", index % 1000 == 0);
  const GpuUsage usage = meter.total().value_or(GpuUsage{});
  EXPECT_EQ(usage.kernel_ns, 90 * kLaunches);
  EXPECT_EQ(usage.idle_ns, 10 * (kLaunches - 1));
}

TEST(Usage, LeavesOutTheCollectorsOwnPause) {
  UsageMeter meter;
  meter.add(EventKind::kFill, 0, 10, "", true);
  meter.add_own_pause(15, 1015);
  meter.add(EventKind::kKernel, 1020, 1100, "k", true);
  const GpuUsage usage = meter.total().value_or(GpuUsage{});
  EXPECT_THAT((std::vector{usage.span_ns, usage.idle_ns, usage.longest_gaps.at(0).length_ns}),
              ElementsAre(100, 10, 10));
}

TEST(Usage, LeavesOutTheDelayOfALaunchOnlyIfTheGpuWaitedForIt) {
  UsageMeter meter;
  meter.add(EventKind::kKernel, 100'000, 200'000, "k", true);
  meter.add(EventKind::kKernel, 202'000, 300'000, "queued", true, {1500, 50'000});
  meter.add(EventKind::kKernel, 340'000, 350'000, "late", true, {30'000, 335'000});
  EXPECT_EQ(meter.total().value_or(GpuUsage{}).idle_ns, 2000 + 10'000);
}

TEST(Tracks, AreThinnedToMeansOverTimeAndKeepTheirGaps) {
  const std::vector<TimedValue> means = thinned({{0, 100}, {10, 0}, {50, 0}, {100, NAN}, {190, 7}, {200, NAN}}, 3);
  ASSERT_THAT(means, SizeIs(3));
  EXPECT_EQ(means[0].value, 10);
  EXPECT_TRUE(std::isnan(means[1].value));
}

TEST(Names, AreThoseThatTheirAuthorsWrote) {
  EXPECT_EQ(KernelNames("_ZN8__main__3addB2v1B8cw51cXTLE5ArrayIfLi1EE").templated, "add");
  EXPECT_EQ(KernelNames("__nv_static_25__5529fff0_4_b_cu_bbad23cd__Z3addPf").demangled, "add(float *)");
  EXPECT_EQ(KernelNames("_ZN12_GLOBAL__N_16hiddenEPf").demangled, "<unnamed>::hidden(float *)");
}

TEST(Names, AreShortenedToWhatTellsThemApart) {
  const auto apply = [](const std::string& functor) {
    return "multi_tensor_apply_kernel<at::native::<unnamed>::TensorListMetadata<2>, "
           "at::native::<unnamed>::BinaryOpScalarFunctor<float, 2, 1, 1>, std::" +
           functor + "<float>, float>";
  };
  const std::string tail = "_tilesize128x128x64_warpgroupsize1x1x1_execute_segment_k_off_kernel";
  const Words names =
      view::short_names({apply("plus"), apply("divides"), "add", "sm90_xmma_gemm_bf16bf16_bf16f32_f32_tn_n" + tail,
                         "sm90_xmma_gemm_bf16bf16_bf16f32_f32_nt_n" + tail},
                        48);
  EXPECT_THAT(names, ElementsAre(HasSubstr("plus"), HasSubstr("divides"), "add", HasSubstr("_tn_"), HasSubstr("_nt_")));
  for (const std::string& name : names) EXPECT_LE(name.size(), 48U) << name;
  EXPECT_THAT(view::row_labels({{"k", "(4, 1, 1)"}, {"k", "(8, 1, 1)"}, {"k", "(8, 1, 1)"}}, 48),
              ElementsAre("k (4)", "k (8) #1", "k (8) #2"));
}

TEST(Commands, KeepOnlyTheNamesOfWhatRuns) {
  EXPECT_THAT(names_in_command({"torchrun", "--nproc", "2", "train.py", "--key", "a.py"}, is_script_name),
              ElementsAre("torchrun", "...", "train.py", "..."));
  EXPECT_THAT(names_in_command({"python3", "-m", "serve", "-m", "secret"}, is_script_name),
              ElementsAre("python3", "-m", "serve", "..."));
}
}  // namespace
}  // namespace warpscope::test
