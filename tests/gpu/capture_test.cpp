// Captures of real kernels.
#include <iostream>

#include "support.h"  // GpuTest

namespace warpscope::test {
namespace {

class Capturing : public GpuTest {
 protected:
  static constexpr const char* kDramReads = "dram__bytes_read.sum";
  // The GPU reads a little from DRAM for itself: code, constants and page tables. That differs from run to run.
  static constexpr double kSlackOfDramReads = 100'000;
  static constexpr std::size_t kRunsForAMean = 5;

  // Each list has the same launch from several runs.
  static void expect_like_counters(const std::vector<Json>& in_program, const std::vector<Json>& alone) {
    const auto mean = [](const std::vector<Json>& runs, const char* name) {
      double sum = 0;
      for (const Json& launch : runs) sum += metric(launch, name);
      return sum / static_cast<double>(runs.size());
    };
    for (const char* name : {"sm__inst_executed.sum", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
                             "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", kDramReads}) {
      const double slack = name == std::string(kDramReads) ? kSlackOfDramReads : 0;
      EXPECT_NEAR(mean(alone, name), mean(in_program, name), 0.02 * mean(in_program, name) + slack)
          << name << " of " << alone[0]["kernel"];
    }
    std::cout << alone[0]["kernel"] << " took " << mean(alone, "gpu__time_duration.sum") << " ns alone, and "
              << mean(in_program, "gpu__time_duration.sum") << " ns in its program\n";
  }

  // Captures need no counters, so they are all made at once.
  void expect_to_rerun(const std::string& command, std::size_t count) const {
    std::vector<std::vector<Json>> in_program(count);
    for (std::size_t run = 0; run < kRunsForAMean; ++run) {
      const Json all = shell("warpscope --json " + metrics_ + command).json()["launches"];
      for (std::size_t index = 0; index < count; ++index) in_program[index].push_back(all.at(index));
    }
    const Result captured = shell("seq 0 " + std::to_string(count - 1) +
                                  " | xargs -P 12 -I N warpscope capture -s N -f -o saved.N " + command);
    ASSERT_EQ(captured.status, 0) << captured;
    EXPECT_THAT(captured.out, Not(HasSubstr("WRONG")));
    for (std::size_t index = 0; index < count; ++index) {
      std::vector<Json> alone;
      // Noise is far below the bound for a kernel that reads much.
      const bool is_noisy = 0.02 * metric(in_program[index][0], kDramReads) < kSlackOfDramReads;
      while (alone.size() < (is_noisy ? kRunsForAMean : 1)) {
        const Result result = shell("warpscope rerun --json " + metrics_ + "saved." + std::to_string(index));
        ASSERT_EQ(result.status, 0) << result;
        EXPECT_EQ(result.json()["outputs_match"], true) << result.json()["outputs"];
        alone.push_back(result.json()["launches"][0]);
      }
      expect_like_counters(in_program[index], alone);
    }
  }

 private:
  std::string metrics_ =
      "--metrics "
      "gpu__time_duration.sum,sm__inst_executed.sum,dram__bytes_read.sum,l1tex__t_sectors_pipe_lsu_mem_global_op_ld."
      "sum,l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum ";
};

TEST_F(Capturing, EveryZooKernelRerunsAlike) { expect_to_rerun("--profile-from-start off " + program("zoo"), 12); }

TEST_F(Capturing, ATensorMapAConstantAListAndAGraphsNodeRerunAlike) {
  expect_to_rerun("-k tmaAdd " + program("stress") + " tensor-map", 1);
  expect_to_rerun("-k addStep " + program("more_hazards") + " constant-variable", 1);
  expect_to_rerun(program("to_capture") + " list", 1);
  expect_to_rerun(program("to_capture") + " graph", 2);
}

TEST_F(Capturing, FloatAtomicsVaryAndAreNotWrong) {
  ASSERT_EQ(shell("warpscope capture -o sum " + program("to_capture") + " float-atomics").status, 0);
  const Result result = warpscope({"rerun", "--json", "--set", "quick", "sum"});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.json()["outputs"]["agreement"], "varies");
  EXPECT_EQ(warpscope({"rerun", "--json", "--set", "quick", "--tolerance", "f32:1e-3", "sum"}).json()["outputs_match"],
            true);
}

TEST_F(Capturing, AnEditIsJudgedAndOneThatFaultsOrHangsCostsOnlyItsTry) {
  ASSERT_EQ(shell("warpscope capture -k naive -o naive " + program("transpose")).status, 0);
  const Result better =
      warpscope({"rerun", "naive", "--json", "--with", in_source("examples/transpose.cu"), "-k", "padded"});
  ASSERT_EQ(better.status, 0) << better;
  EXPECT_EQ(better.json()["diff"]["kernels"][0]["real"], true);
  EXPECT_LT(better.json()["diff"]["kernels"][0]["change"], -0.5);
  EXPECT_NE(better.json()["launches"][0]["verdict"], nullptr);

  write("session.sh", R"(
    save() { echo "__global__ void naive(const float* in, float* out) { $1 }" >edit.cu; }
    await() { until [ $(grep -c Waiting log) = $1 ]; do kill -0 $watcher || exit; sleep 0.05; done; }
    save 'out[0] = in[1l << 40];'
    touch log
    warpscope rerun naive --with edit.cu --watch --log-file log & watcher=$!
    await 1; save 'while (*(volatile const float*)in == 0) {}'
    await 2; save 'out[1] = in[1];'
    await 3; kill $watcher; wait $watcher)");
  EXPECT_EQ(shell("bash session.sh").status, 1);
  EXPECT_EQ(shell("grep -oE 'faulted|had not ended|DIFFER' log").out, "faulted\nhad not ended\nDIFFER\n")
      << shell("cat log");
}

TEST_F(Capturing, ASweepFindsATritonKernelsConstantAndItsGrid) {
  if (shell("python3 -c 'import triton'").status != 0) GTEST_SKIP() << "Triton is not installed";
  const std::string script = in_source("tests/programs/misses.py");
  ASSERT_EQ(shell("warpscope capture -k k_rows -o rows python3 " + script).status, 0);
  const Result result = warpscope({"rerun", "rows", "--with", script, "--sweep", "auto", "--tolerance", "bf16:1e-2"});
  EXPECT_THAT(result.out, HasSubstr("whose outputs match: ROWS=16 grid=16384x1x1")) << result;
}

}  // namespace
}  // namespace warpscope::test
