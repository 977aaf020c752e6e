// The whole verb, on programs whose steps are sleeps.
#include <fmt/format.h>

#include "support.h"

namespace warpscope::test {
namespace {

class Try : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "an interpreter cannot load a library that was built with AddressSanitizer";
  }
  static std::string to_try(const std::string& name) {
    return fmt::format("{} {} {}", GetParam(), in_source("tests/programs/to_try.py"), name);
  }
  // Its `gpu` launches on the fake driver. Returns the command that runs it.
  [[nodiscard]] std::string write_gpu_program(const std::string& modules, const std::string& body) const {
    write("gpu.py", fmt::format("import ctypes, {}\ngpu = ctypes.CDLL('{}')\n{}", modules,
                                in_build("tests/fakes/libcalls_for_python.so"), body));
    return GetParam() + " gpu.py";
  }
};

TEST_P(Try, KeepsTheWinnerAndLeavesEveryFileAsItWas) {
  const std::string program =
      write_gpu_program("functools, gc, os, shutil, sys, torch", R"(model = torch.nn.Linear(2, 2)
optimizer = torch.optim.SGD(model.parameters(), 0.01)
with open("log", "a") as log:
    print(os.environ["WANDB_MODE"] == "disabled" or sys.exit(3), file=log)
shutil.rmtree("runs")
torch.jit.script(torch.nn.Linear(2, 2)).save("checkpoint")  # PyTorch writes this from C++.
is_frozen = functools.cache(lambda: gc.get_freeze_count() > 1000)
while True:
    model(torch.ones(2)).sum().backward()
    optimizer.step()
    gpu.launch_busy_kernel(5 if is_frozen() else 50)
    gpu.wait_for_gpu()
)");
  const std::string list_files = "tail -n 99 gpu.py checkpoint log runs/*; ls -A . ../tmp";
  const Result before = shell("echo weights >checkpoint; echo one >log; mkdir runs; echo x >runs/1; " + list_files);
  const Result result = shell_on_fakes("warpscope try --json -o ../report --changes gc-freeze " + program);
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_EQ(shell(list_files).out, before.out);

  const Json answer = result.json();
  EXPECT_GT(answer["baseline_ns"].get<double>() / answer["best"]["step_ns"].get<double>(), 2);
  EXPECT_EQ(answer["best"]["code"], "# Before the statement at gpu.py:10:\ngc.freeze()\n");
  EXPECT_EQ(answer["trials"][0]["kept"], true);
  EXPECT_EQ(answer["trials"][0]["drift"], 0);
  EXPECT_EQ(answer["step"]["launches"], 1);
  for (const char* flag : {"--quiet", "--brief"})
    EXPECT_THAT(warpscope({"-i", "../report", flag}).out, HasSubstr("gpu.py:10:\ngc.freeze()\n"));
}

TEST_P(Try, ACrashAHangAndANaNEachCostOneTrial) {
  const Result result = shell(
      " warpscope try --json -o report --changes "
      "cudnn-benchmark,fused-optimizer,no-cudnn-attention,half " +
      to_try("delicate"));
  const Json trials = result.json()["trials"];
  ASSERT_THAT(trials, SizeIs(3)) << result;
  EXPECT_EQ(trials[0]["not_measured"], "it ended with status 1");
  EXPECT_THAT(trials[1]["not_measured"], HasSubstr("no steady steps came within"));
  EXPECT_EQ(trials[2]["outcome"], "not-finite");
  EXPECT_THAT(result.err, HasSubstr("half is left out"));
  EXPECT_THAT(result.err, HasSubstr("a secret in a message"));
  EXPECT_THAT(read_file(path("report.wsrep")), Not(HasSubstr("a secret")));
}

TEST_P(Try, AnInterruptGivesTheResultsSoFarAndLeavesNothingRunning) {
  const Result result = shell("set -m; warpscope try " + to_try("train 99999999") +
                              " >out & until grep -q 'Running with' out; do sleep 0.1; done; kill -INT $!; wait $!;"
                              "echo status $?; cat out; pgrep -f 'train 9999999[9]$'; ls -A ../tmp");
  EXPECT_THAT(result.out, HasSubstr("status 0"));
  EXPECT_THAT(result.out, HasSubstr("not tried: it was interrupted"));
  EXPECT_THAT(result.out, testing::EndsWith("No change was kept.\n"));
}

TEST_P(Try, ComparesTwoCommandsOfAnyFrameworkByTurns) {
  const std::string program =
      write_gpu_program("sys", "while True:\n    gpu.launch_busy_kernel(int(sys.argv[1]))\n    gpu.wait_for_gpu()\n");
  const Result result = shell_on_fakes(fmt::format("warpscope try --json --against '{0} 40' {0} 10", program));
  const Json answer = result.json();
  EXPECT_EQ(answer["step_unit"], "loop");
  EXPECT_EQ(answer["trials"][0]["real"], true) << result;
  EXPECT_GT(answer["trials"][0]["speedup"], 2);
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Try);
INSTANTIATE_TEST_SUITE_P(All, Try, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_FRAMEWORKS")));

using AdviseNamesTry = CommandTest;

TEST_F(AdviseNamesTry, OnlyIfAChangeIsASetting) {
  EXPECT_THAT(warpscope({"-i", fixture("steps/single-precision")}).out, HasSubstr("'warpscope try'"));
  EXPECT_THAT(warpscope({"-i", fixture("steps/odd-vocabulary"), "--rule", "misaligned-matmul"}).out,
              Not(HasSubstr("warpscope try")));
}

using TryRefuses = CommandTest;

TEST_F(TryRefuses, WrongOptionsAndAProgramThatFailsByItself) {
  EXPECT_THAT(warpscope({"try", "--changes", "tf23", "true"}).err, HasSubstr("'tf23' is not known. Choose from"));
  EXPECT_EQ(warpscope({"try", "--budget", "0", "true"}).status, 2);
  const Result result = warpscope({"try", "sh", "-c", "echo no such dataset; exit 4"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("> no such dataset"));
  EXPECT_THAT(result.err, HasSubstr("it ended with status 4"));
}

}  // namespace
}  // namespace warpscope::test
