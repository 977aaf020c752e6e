#include <algorithm>
#include <sstream>

#include "analysis/source/sass.h"
#include "base/cuda_tools.h"
#include "engine/survey/sample_cutter.h"
#include "report/database.h"
#include "report/report.h"
#include "run/symbolize.h"
#include "select/selector.h"
#include "support.h"
#include "symbols/listing.h"

namespace warpscope::test {
namespace {

class Reports : public CommandTest {};

TEST_F(Reports, FormatVersionOneOpensWhole) {
  const Profile profile = report::read(fixture("format-1"));
  ASSERT_THAT(profile.launches, SizeIs(12));
  const Launch& launch = profile.launches[3];
  EXPECT_EQ(profile.names_of(launch).templated, "transposeTiled<0>");
  EXPECT_EQ(launch.shape.grid, (Dim3{256, 256, 1}));
  EXPECT_EQ(launch.values.at(profile.find_metric("smsp__inst_executed.sum").value_or(0)), 21'495'808);
  EXPECT_THAT(launch.repeats_ns, SizeIs(3));
  EXPECT_THAT(launch.series, SizeIs(5));
  EXPECT_EQ(profile.gpus.at(0).info.chip, "GH100");
  const Json shown = warpscope({"-i", fixture("format-1"), "--json"}).json()["launches"][3];
  EXPECT_EQ(shown["findings"][0]["line"], 61);
  EXPECT_THAT(shown["hot_instructions"][0]["sass"], testing::StartsWith("LDS"));
  EXPECT_THAT(warpscope({"-i", fixture("format-1"), "--page", "source"}).out,
              HasSubstr("tile[threadIdx.x][threadIdx.y + j]"));
}

TEST_F(Reports, ReasonsOfFormatOneGetTheirCodesAndKeepTheirWords) {
  write("old.wsrep", read_file(fixture("format-1")));
  report::Database(path("old.wsrep"), report::Database::Access::kWrite).execute(R"(
      UPDATE launches SET not_measured = 'ERR_NVGPUCTRPERM: this user may not read the counters' WHERE id = 0;
      UPDATE launches SET no_source = 'cannot count instructions' WHERE id = 0)");
  ASSERT_EQ(warpscope({"-i", "old", "-o", "new"}).status, 0);
  for (const char* name : {"old.wsrep", "new.wsrep"}) {
    const Profile profile = report::read(path(name));
    EXPECT_EQ(profile.launches[0].not_measured,
              (Reason{ReasonCode::kCountersDenied, "ERR_NVGPUCTRPERM: this user may not read the counters"}));
    EXPECT_EQ(profile.launches[0].no_source, (Reason{ReasonCode::kFailure, "cannot count instructions"}));
    EXPECT_FALSE(profile.launches[1].not_measured);
  }
  EXPECT_EQ(shell("sqlite3 new.wsrep 'SELECT not_measured_code FROM launches WHERE id = 0; PRAGMA user_version'").out,
            "10\n3\n");
}

TEST_F(Reports, ColumnsAreFoundByName) {
  write("moved.wsrep", read_file(fixture("zoo-basic")));
  report::Database(path("moved.wsrep"), report::Database::Access::kWrite).execute(R"(
      DROP VIEW launch_metrics;
      ALTER TABLE launches ADD COLUMN last; UPDATE launches SET last = grid_x;
      ALTER TABLE launches DROP COLUMN grid_x; ALTER TABLE launches RENAME COLUMN last TO grid_x)");
  EXPECT_TRUE(warpscope({"-i", "moved", "--json"}).out == warpscope({"-i", fixture("zoo-basic"), "--json"}).out);
}

TEST_F(Reports, ACopyShowsTheSameAndIsQueriedWithSql) {
  for (const char* name : {"zoo-survey", "zoo-full"}) {
    ASSERT_EQ(warpscope({"-i", fixture(name), "-f", "-o", "copy"}).status, 0);
    EXPECT_TRUE(warpscope({"-i", "copy", "--json"}).out == warpscope({"-i", fixture(name), "--json"}).out);
  }
  EXPECT_EQ(
      shell(
          R"(sqlite3 copy.wsrep "SELECT value FROM launch_metrics WHERE launch = 0 AND metric = 'smsp__inst_executed.sum'")")
          .out,
      "31300\n");
}

TEST_F(Reports, DamageAndNewerFormatsAreNamed) {
  for (const auto& [change, words] :
       std::map<std::string, std::string>{{"PRAGMA user_version = 4", "format version 4"},
                                          {"PRAGMA application_id = 1", "not a warpscope report"},
                                          {"DELETE FROM kernels WHERE id = 3", "a kernel is missing"},
                                          {"UPDATE launches SET metric_values = '[1,x]'", "not a list of numbers"},
                                          {"UPDATE launches SET nvtx = printf('%.100000c', '[')", "nested too deeply"},
                                          {"DROP TABLE events; CREATE VIEW events AS WITH RECURSIVE r AS (SELECT 1 "
                                           "UNION ALL SELECT 1 FROM r) SELECT * FROM r",
                                           "damaged"}}) {
    write("r.wsrep", read_file(fixture("zoo-basic")));
    report::Database(path("r.wsrep"), report::Database::Access::kWrite).execute(change);
    EXPECT_THAT(warpscope({"-i", "r"}).err, HasSubstr(words));
  }
}

TEST_F(Reports, AFlippedBitIsRefusedOrChangesNothing) {
  ASSERT_EQ(warpscope({"-i", fixture("zoo-basic"), "-o", "whole"}).status, 0);
  const std::string whole = read_file(path("whole.wsrep"));
  const auto figures = [&](const std::string& content) {
    write("r.wsrep", content);
    std::ostringstream text;
    for (const Launch& launch : report::read(path("r.wsrep")).launches)
      text << launch.kernel << launch.duration_ns().value_or(0) << launch.shape.grid.volume()
           << testing::PrintToString(launch.values);
    return text.str();
  };
  const std::string expected = figures(whole);
  constexpr std::size_t kFlips = 300;
  std::size_t refusals = 0;
  for (std::size_t flip = 0; flip < kFlips; ++flip) {
    std::string damaged = whole;
    const std::size_t bit = flip * (8 * whole.size() / kFlips) + flip % 8;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    try {
      ASSERT_EQ(figures(damaged), expected) << "bit " << bit;
    } catch (const Error&) {
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 0U);
}

TEST_F(Reports, AMetricThatWasNotCollectedIsMissingAndNamed) {
  const Result result = warpscope({"-i", fixture("zoo-full"), "-c", "1", "--metrics", "dram__bytes.sum"});
  EXPECT_THAT(result.out, testing::ContainsRegex("dram__bytes.sum +n/a"));
  EXPECT_THAT(result.out + result.err, testing::ContainsRegex("WARNING.*dram__bytes.sum"));
  EXPECT_THAT(result.out, Not(HasSubstr("\n    dram__bytes.sum.")));
}

TEST_F(Reports, AnImpossibleHitRateIsMissingWithItsReason) {
  const std::string rate = "lts__t_sector_op_write_hit_rate.pct";
  Profile profile = report::read(fixture("zoo-basic"));
  const std::uint32_t index = profile.add_metric({rate, "%"});
  for (Launch& launch : profile.launches) launch.values.resize(index + 1, 100);
  profile.launches[0].values[index] = 104;
  write("r.wsrep", "");
  report::write(profile, path("r.wsrep"));
  const Result result = warpscope({"-i", "r", "--metrics", rate});
  EXPECT_THAT(result.out + result.err, testing::ContainsRegex("n/a for 1 of .*different passes, and gave 104.0%"));
}

class Cubins : public CommandTest {
 protected:
  // CUDA 12 lays a cubin out in another way, so CI runs these tests with its compiler too.
  static std::string nvcc() { return "${WARPSCOPE_TEST_NVCC:-" WARPSCOPE_NVCC "}"; }

  const Cubin& compile(const std::string& flags) {
    write("k.cu", R"(#include <cstdio>
__device__ int counter;
__device__ float fetch(const float* in) { return in[threadIdx.x]; }
extern "C" __global__ void plain(const float* in, float* out) {
  const float loaded = fetch(in);
  out[threadIdx.x] = loaded + counter;
}
extern "C" __global__ void talks() { printf("%p", malloc(4)); }
extern "C" __global__ void meets() { asm volatile("bar.sync 15;"); }
)");
    const Result result = shell(nvcc() + " -cubin k.cu " + flags);
    EXPECT_EQ(result.status, 0) << result;
    const std::string image = read_file(path("k.cubin"));
    image_.assign(image.begin(), image.end());
    return cubin_.emplace(image_);
  }

  Bytes image_;
  std::optional<Cubin> cubin_;
};

TEST_F(Cubins, GiveVariablesImportsAndTheKindOfBuild) {
  const Cubin& cubin = compile("-arch=sm_90");
  EXPECT_THAT(cubin.variables(), Contains("counter"));
  EXPECT_TRUE(cubin.imports().at("talks").prints && cubin.imports().at("talks").uses_heap);
  EXPECT_FALSE(cubin.imports().at("plain").prints || cubin.imports().at("plain").uses_heap);
  EXPECT_THAT(read_functions(cubin, {"plain"}, {}).at("plain").at(0).lines, IsEmpty());
  EXPECT_FALSE(compile("-arch=sm_90 -lineinfo").is_debug_build());
  EXPECT_TRUE(compile("-arch=sm_90 -G").is_debug_build());
}

TEST_F(Cubins, OnEveryFamilyAKernelHasItsNamedBarriers) {
  for (const std::string family : {"75", "90", "120"}) {
    const std::map<std::string, Cubin::Code> code = compile("-arch=sm_" + family).code();
    EXPECT_EQ(code.at("meets").barriers, 16U) << family;
    EXPECT_EQ(code.at("plain").barriers, 0U) << family;
  }
}

TEST_F(Cubins, OnEveryFamilyALoadHasItsInlineChainAndItsUseWaitsForIt) {
  for (const std::string family : {"75", "80", "89", "90", "100", "120"}) {
    const std::vector<Instruction> code =
        read_functions(compile("-lineinfo -arch=sm_" + family), {"plain"}, {}).at("plain");
    unsigned set_by_load = 0;
    unsigned awaited_by_use = 0;
    for (const Instruction& instruction : code) {
      if (instruction.lines.size() == 2 && instruction.lines[0].line == 3 && instruction.lines[1].line == 5)
        set_by_load = std::max(sass::scoreboards(instruction).sets, set_by_load);
      if (!instruction.lines.empty() && instruction.lines[0].line == 6)
        awaited_by_use |= sass::scoreboards(instruction).waits;
    }
    EXPECT_NE(set_by_load & awaited_by_use, 0U) << family;
  }
}

TEST_F(Cubins, OnEveryFamilyTheCodeShowsDivisionsSpillsArraysAndWideLoads) {
  const std::filesystem::path nvdisasm = find_cuda_tool("nvdisasm").value_or("");
  if (nvdisasm.empty()) GTEST_SKIP() << "nvdisasm is not installed";
  write("signs.cu", R"(
    extern "C" __global__ void divides(unsigned* v) { v[threadIdx.x] %= v[threadIdx.x + 32]; }
    extern "C" __global__ void indexes(float4* v, int n) {
      float4 kept[64];
      for (int i = 0; i < n; ++i) kept[i] = v[i];
      v[threadIdx.x] = kept[threadIdx.x % 64];
    }
    extern "C" __global__ void __maxnreg__(24) spills(volatile float* v) {
      float kept[64];
      for (int i = 0; i < 64; ++i) kept[i] = v[i];
      for (int i = 0; i < 64; ++i) v[i] = kept[63 - i];
    })");
  const auto is_computed = [](const Instruction& code) {
    return sass::opcode(code) == "LDL" && !sass::has_fixed_place_in_frame(code);
  };
  for (const std::string family : {"75", "80", "89", "90", "100", "120"}) {
    const Result listed =
        shell(nvcc() + " -cubin signs.cu -arch=sm_" + family + " && " + nvdisasm.string() + " -c signs.cubin");
    ASSERT_EQ(listed.status, 0) << listed;
    const std::string image = read_file(path("signs.cubin"));
    image_.assign(image.begin(), image.end());
    const auto code = read_functions(Cubin(image_), {"divides", "indexes", "spills"}, parse_listing(listed.out));
    EXPECT_EQ(std::ranges::count_if(code.at("divides"), sass::begins_division), 1) << family;
    EXPECT_TRUE(std::ranges::any_of(code.at("indexes"), is_computed)) << family;
    EXPECT_GT(std::ranges::count(code.at("indexes"), 16U, sass::width_of), 0) << family;
    EXPECT_TRUE(std::ranges::any_of(code.at("spills"), sass::has_fixed_place_in_frame)) << family;
    EXPECT_TRUE(std::ranges::none_of(code.at("spills"), is_computed)) << family;
  }
}

TEST_F(Cubins, AKernelThatSpillsHasItsLiveRegistersByLine) {
  if (!find_cuda_tool("nvdisasm")) GTEST_SKIP() << "nvdisasm is not installed";
  write("spills.cu", R"(extern "C" __global__ void __maxnreg__(32) spills(volatile float* v) {
      float kept[40], sum = v[99];
      for (int i = 0; i < 40; ++i) kept[i] = v[i];
      _Pragma("unroll") for (int i = 0; i < 200; ++i) sum = sum * sum + v[100];
      for (int i = 0; i < 40; ++i) v[i] = kept[39 - i];
      v[99] = sum;
    })");
  // The nvdisasm of CUDA 13 does not follow the flow of data in a cubin of CUDA 12, so this needs the build's compiler.
  ASSERT_EQ(shell(WARPSCOPE_NVCC " -cubin -lineinfo -arch=sm_90 spills.cu").status, 0);
  // A recorded launch gets this code, with each instruction run once and each local access counted.
  Profile profile = report::read(fixture("zoo-full"));
  std::erase_if(profile.launches, [&](const Launch& each) { return profile.names_of(each).function != "localArray"; });
  const std::string image = read_file(path("spills.cubin"));
  profile.modules = {{1, {.image = {image.begin(), image.end()}}}};
  SourceData& source = profile.launches.at(0).source.emplace(SourceData{.module = 1, .counts = {{{"spills", 0}, {}}}});
  run::symbolize(profile, path(""));
  for (const Instruction& code : profile.modules.at(1).functions.at("spills"))
    source.counts[{"spills", code.offset}] = {
        .executed = 1, .local_sectors = sass::is_one_of(code, {"LDL", "STL"}) ? 100'000'000U : 0};
  report::write(profile, path("spills.wsrep"));

  EXPECT_THAT(finding(warpscope({"-i", "spills", "--json"}).json()["launches"][0], "local-memory")["message"],
              HasSubstr("The registers are full most often at line 4 of spills.cu."));
  const std::string page = warpscope({"-i", "spills", "--page", "source", "--print-source", "cuda"}).out;
  EXPECT_THAT(page, testing::ContainsRegex("spills.cu:4 +[0-9. ]* (2[89]|3[0-2]) *\n"));
  EXPECT_THAT(page, testing::ContainsRegex("spills.cu:2 +[0-9. ]* [0-9] *\n"));
}

TEST(Listing, GivesBranchesTheirOffsets) {
  const Listing listing = parse_listing(".text.k:\n  /*0000*/  NOP ;\n.L_x_0:\n  /*0010*/  @P0 BRA `(.L_x_0) ;\n");
  EXPECT_EQ(listing.at("k").at(16).sass, "@P0 BRA 0x10");
}

TEST(KernelNames, ComeInEachBase) {
  const KernelNames names("_ZN2at6native6kernelILi4EEEvPKfPf");
  EXPECT_THAT((Words{names.function, names.templated, names.demangled}),
              ElementsAre("kernel", "kernel<4>", "void at::native::kernel<4>(const float *, float *)"));
  EXPECT_EQ(KernelNames("f").demangled, "f");
}

TEST(KernelNames, TellPointersFromOtherParameters) {
  // scale(long, std::pair<int*, int*>, const float*)
  EXPECT_THAT(possible_pointers("_Z5scalelSt4pairIPiS0_EPKf", 3), ElementsAre(false, false, true));
  EXPECT_THAT(possible_pointers("triton_kernel", 2), ElementsAre(true, true));
}

TEST(NvtxFilters, TellTheKindsOfRangeApart) {
  const NvtxStack stack = {{"", "span", false}, {"", "outer"}, {"lib", "inner"}};
  for (const char* text : {"span", "outer/", "inner]", "outer/inner/", "regex:in.*/", "lib@inner/"})
    EXPECT_TRUE(NvtxFilter(text, "-").matches(stack)) << text;
  for (const char* text : {"span/", "outer", "outer]", "inner/outer/", "regex:nner/", "other@inner/"})
    EXPECT_FALSE(NvtxFilter(text, "-").matches(stack)) << text;
}

TEST(Selector, KernelIdCountsAKernelsOwnLaunchesOnAStream) {
  Selector selector({.kernel_id = ":7:regex:^a:2"});
  std::string chosen;
  for (const char* kernel : {"ab", "b", "ab", "b", "ab"})
    chosen += selector.select(kernel, {}, {.stream = 7}) ? "y" : "n";
  EXPECT_EQ(chosen, "nnynn");
}

TEST(Selector, RulesOutOnlyWhatNoShapeOrPlaceCouldSave) {
  Selector selector({.kernel_names = {"wanted"}, .count = 1});
  EXPECT_TRUE(selector.rules_out("other"));
  EXPECT_FALSE(selector.rules_out("wanted"));
  EXPECT_TRUE(selector.select("wanted", {}, {}));
  EXPECT_TRUE(selector.rules_out("wanted"));
  EXPECT_EQ(selector.take_tally().value_or(record::Tally{}).seen, 3U);
  EXPECT_FALSE(selector.goes_by_name_alone());
  EXPECT_TRUE(Selector({.kernel_names = {"wanted"}}).goes_by_name_alone());
}

TEST(SampleCutter, SharesASampleAmongTheWorkInItAndMarksShortKernels) {
  SampleCutter cutter(std::vector<MetricInfo>{{"dram__bytes_read.sum", "byte"}});
  for (std::uint64_t start = 0; start < 2000; start += 100) cutter.add_sample({start, start + 100, {10}});
  cutter.add_work({0, 1550}, 0);
  cutter.add_work({1550, 1600}, 1);
  cutter.add_work({1950, 2500}, 2);
  cutter.add_work({1720, 1750}, 3);
  const std::vector<Record> records = cutter.cut(UINT64_MAX);
  ASSERT_THAT(records, SizeIs(4));
  EXPECT_THAT(std::get<record::Values>(records[0]).values, ElementsAre(155));
  EXPECT_EQ(std::get<record::Values>(records[0]).precision, Precision::kFirm);
  EXPECT_EQ(std::get<record::Values>(records[1]).precision, Precision::kRough);
  EXPECT_TRUE(std::holds_alternative<record::Missed>(records[2]));
  EXPECT_EQ(std::get<record::Values>(records[3]).precision, Precision::kEstimate);
}

}  // namespace
}  // namespace warpscope::test
