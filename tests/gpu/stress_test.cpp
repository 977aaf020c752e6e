// Ordinary programs that a replay could change, and real NCCL.
#include <algorithm>

#include "support.h"  // Fixtures.

namespace warpscope::test {
namespace {
class Stress : public GpuTest, public testing::WithParamInterface<const char*> {};

TEST_P(Stress, EndsRightWithCountersForEveryLaunch) {
  const Result result = shell("warpscope --all-launches --json " + program("stress") + " " + GetParam());
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, HasSubstr(": right"));
  if (result.err.find("skipped: no HMM") != std::string::npos) GTEST_SKIP() << "this GPU has no HMM";
  const Json all = result.json()["launches"];
  EXPECT_THAT(all, Not(IsEmpty()));
  for (const Json& launch : all) ASSERT_EQ(launch["not_measured"], nullptr);
}

INSTANTIATE_TEST_SUITE_P(All, Stress,
                         testing::Values("read-staging", "read-mapped-idle", "read-managed-idle", "write-managed-idle",
                                         "read-double-buffer", "fread-double-buffer", "recv-double-buffer",
                                         "blocked-signals", "crash-handler", "recovering-handler", "interval-timer",
                                         "float-traps", "mid-page", "offset-pointer 1", "offset-pointer 1000000",
                                         "offset-pointer 3000000000", "end-pointer", "hmm-lambda", "atomic-directory",
                                         "printf-logger", "printf-logger 1", "german-locale", "small-stack 64",
                                         "small-stack 128", "change-folder", "tensor-map", "many-threads",
                                         "many-allocations", "fork-workers", "many-launches 500", "managed-loop 200",
                                         "managed-ballast 8", "pool-loop 5", "paced-loop 20", "busy-loop 100",
                                         "long-kernel 50"),
                         [](const auto& each) {
                           std::string name = each.param;
                           std::ranges::replace_if(
                               name, [](char letter) { return letter == '-' || letter == ' '; }, '_');
                           return name;
                         });

class Delicate : public GpuTest {};

TEST_F(Delicate, ProgramsWhoseLaunchesCannotAllBeMeasuredEndRight) {
  for (const char* name :
       {"green-context", "green-context 1", "conditional-graph", "conditional-graph 1", "device-assert"}) {
    EXPECT_THAT(shell("warpscope --all-launches --set quick " + program("stress") + " " + name).out,
                HasSubstr(": right"))
        << name;
  }
}

TEST_F(Delicate, TrapsAndSmallStacksSurviveEveryMode) {
  for (const char* mode : {"survey", "sample", "--set quick --replay-mode application",
                           "--set quick --replay-mode range", "--set quick --replay-mode app-range"}) {
    for (const char* name : {"float-traps", "small-stack 64"}) {
      const Result result = shell(std::string("warpscope ") + mode + " " + program("stress") + " " + name);
      EXPECT_EQ(result.status, 0) << mode << " " << name << result;
    }
  }
}

TEST_F(Delicate, ManagedMemoryThatNoKernelUsesStaysAway) {
  constexpr double kBallastMebibytes = 8192;
  const Result result = warpscope({program("stress"), "managed-ballast", "8"});
  EXPECT_LT(number_after(result.out, "free memory fell by "), kBallastMebibytes / 16) << result;
}

TEST_F(Delicate, TheRunnerCountsWhatAReplayInPlaceCounts) {
  const auto first = [&](const char* name) {
    return launches({"--set", "detailed", "-c", "1", program("stress"), name, "1"}).at(0);
  };
  const Json in_place = first("many-launches");
  const Json on_copies = first("managed-loop");
  EXPECT_EQ(metric(on_copies, "smsp__inst_executed.sum"), metric(in_place, "smsp__inst_executed.sum"));
  EXPECT_EQ(on_copies["instruction_counts"], in_place["instruction_counts"]);
  EXPECT_THAT(on_copies["hotspots"], Not(IsEmpty()));
}

// Two ranks share the GPU, and NCCL joins them over loopback.
class Nccl : public GpuTest, public testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    GpuTest::SetUp();
    if (!IsSkipped() && shell("command -v torchrun").status != 0) GTEST_SKIP() << "PyTorch is not installed";
  }

  // Each rank runs the shell command `first` before it starts Python.
  [[nodiscard]] Result job(const std::string& around, const std::string& first = "") const {
    write("rank", first + "\nexec python3 \"$@\"\n");
    return shell(around + " torchrun --standalone --local-addr 127.0.0.1 --nproc-per-node 2 --no-python sh rank " +
                 in_source("tests/programs/ddp_nccl.py") + " " + std::to_string(kSteps));
  }

  void expect_own_checksum(const Result& profiled) const {
    static const double kAlone = number_after(job("").out, "rank 0 checksum ");
    EXPECT_EQ(profiled.status, 0) << profiled;
    EXPECT_EQ(number_after(profiled.out, "rank 0 checksum "), kAlone);
    EXPECT_EQ(number_after(profiled.out, "rank 1 checksum "), kAlone);
  }

  // The default mode measures all but NCCL's own kernels, and the two that use the program's own runs measure all.
  void expect_counters() const {
    const std::string flags = GetParam();
    const bool measures_all = flags.ends_with("step") || flags.ends_with("application");
    if (!measures_all && !flags.ends_with("kernel")) return;
    std::size_t collectives = 0;
    for (const Json& launch : launches({"-i", "run"})) {
      const bool is_collective = launch["kernel"].get<std::string>().starts_with("nccl");
      if (is_collective) ++collectives;
      EXPECT_EQ(launch["not_measured"].is_null(), measures_all || !is_collective)
          << launch["kernel"] << launch["not_measured"];
    }
    EXPECT_GT(collectives, 0U);
  }

  static std::string command() {
    return std::string("warpscope ") + GetParam() + " --profile-from-start off --log-file log -o run";
  }

 private:
  static constexpr int kSteps = 4;
};

TEST_P(Nccl, BothRanksKeepTheirChecksum) {
  expect_own_checksum(job(command()));
  expect_counters();
}

TEST_P(Nccl, OneRankAloneKeepsItsChecksum) {
  expect_own_checksum(job(command(), "[ $RANK = 0 ] || unset CUDA_INJECTION64_PATH NVTX_INJECTION64_PATH"));
  expect_counters();
}

INSTANTIATE_TEST_SUITE_P(All, Nccl,
                         testing::Values("--replay-mode kernel", "--set quick --replay-mode step",
                                         "--set quick --replay-mode application", "--set quick --replay-mode range",
                                         "--set quick --replay-mode app-range", "survey", "sample", "advise"),
                         [](const auto& each) {
                           std::string name = each.param;
                           name.erase(0, name.rfind(' ') + 1);
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });
}  // namespace
}  // namespace warpscope::test
