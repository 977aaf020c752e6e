// The programs of harm.cu, each of which must end as it does alone.
#include <algorithm>

#include "report/report.h"
#include "support.h"

namespace warpscope::test {
namespace {

class Harm : public GpuTest, public testing::WithParamInterface<const char*> {};

TEST_P(Harm, EndsRightAndEachLaunchHasCountersOrAReason) {
  for (const std::string mode : {"--all-launches", "", "advise"}) {
    const Result result =
        shell("timeout 30 warpscope " + mode + " -f -o run --log-file log " + program("harm") + " " + GetParam());
    EXPECT_EQ(result.status, 0) << mode << shell("cat log");
    EXPECT_THAT(result.out, HasSubstr(std::string(GetParam()) + ": right")) << mode;
    if (mode == "advise") continue;
    for (const Launch& launch : report::read(path("run.wsrep")).launches)
      EXPECT_NE(launch.values.empty(), launch.not_measured.text.empty());
  }
}

INSTANTIATE_TEST_SUITE_P(All, Harm,
                         testing::Values("offset-table", "packed-table", "late-pin", "split-pointer",
                                         "masked-managed-pointer", "full-local-memory", "full-graph-alloc",
                                         "full-child", "host-func-lock", "signal-exit", "signal-checkpoint"),
                         [](const auto& each) {
                           std::string name = each.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

using BesidePinnedMemory = GpuTest;

TEST_F(BesidePinnedMemory, AUsersKernelFindsItsCacheWarmOrColdAsAsked) {
  constexpr double kArrayBytes = 8 << 20;
  const auto reads = [&](const std::string& control) {
    const std::string name = "dram__bytes_read.sum";
    return metric(launches({"--cache-control", control, "--metrics", name, program("harm"), "beside-pinned"}).at(5),
                  name);
  };
  EXPECT_LT(reads("none"), 0.05 * kArrayBytes);
  EXPECT_GT(reads("all"), 0.95 * kArrayBytes);
}

TEST_F(BesidePinnedMemory, AUsersKernelHasItsLines) {
  const Json launch = launches({"--set", "detailed", "-c", "1", program("harm"), "beside-pinned"}).at(0);
  EXPECT_EQ(launch["hotspots"].at(0)["file"], "scaffold.cuh");
}

TEST_F(BesidePinnedMemory, TexturesAndSurfacesGiveTheCountsThatTheyGiveInPlace) {
  const std::string name = "smsp__inst_executed.sum";
  const Json in_place = launches({"--metrics", name + ",dram__bytes_read.sum", program("harm"), "textures", "0"});
  const Json in_runner = launches({"--metrics", name + ",dram__bytes_read.sum", program("harm"), "textures", "1"});
  ASSERT_THAT(in_runner, SizeIs(4));
  EXPECT_LT(metric(in_place[0], name), metric(in_place[3], name));
  for (std::size_t index = 0; index < in_runner.size(); ++index)
    EXPECT_EQ(metric(in_runner[index], name), metric(in_place[index], name)) << index;
}

TEST_F(BesidePinnedMemory, AGpuThatIsNineTenthsFullGivesCounters) {
  const Json all = launches({"--profile-from-start", "off", program("harm"), "full-beside-pinned"});
  EXPECT_THAT(all, SizeIs(3));
  EXPECT_EQ(count_unmeasured(all), 0) << all[0]["not_measured"];
}

}  // namespace
}  // namespace warpscope::test
