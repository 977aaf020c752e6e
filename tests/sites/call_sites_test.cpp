// The real launcher and collector around real interpreters and a native program, on the fake driver.

#include "base/files.h"
#include "rerun/capture_file.h"
#include "sites/native_stack.h"
#include "support.h"

namespace warpscope::test {
namespace {

using OnFakeDriver = CommandTest;

class PythonSites : public OnFakeDriver, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "an interpreter cannot load a library that was built with AddressSanitizer";
  }
  static std::string script() { return in_source("tests/programs/python_frames.py"); }
  static std::string python(const std::string& what) {
    return GetParam() + " " + script() + " " + in_build("tests/fakes/libcalls_for_python.so") + " " + what;
  }
};

TEST_P(PythonSites, EachLaunchHasTheStackThatPythonItselfSees) {
  const Result profiled = shell_on_fakes("warpscope survey -o run --log-file log " + python("frames"));
  ASSERT_EQ(profiled.status, 0) << profiled;
  const Json expected = Json::parse(profiled.out.substr(profiled.out.find('[')));
  const Json launches = warpscope({"-i", "run", "--json"}).json()["launches"];
  ASSERT_EQ(launches.size(), expected.size());
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const Json& stack = launches[index]["stack"];
    ASSERT_FALSE(stack.empty());
    EXPECT_EQ(stack[0]["function"], "launch");
    Json callers = Json::array();
    for (std::size_t depth = 1; depth < stack.size(); ++depth)
      callers.push_back(Json::array({stack[depth]["path"], stack[depth]["line"]}));
    EXPECT_EQ(callers, expected[index]) << "launch " << index;
  }
  EXPECT_THAT(launches[0]["stack"][1]["function"], testing::AnyOf("Modèle.前向", "前向"));

  EXPECT_THAT(warpscope({"-i", "run", "--group-by", "function"}).out, HasSubstr(" 17   frames (python_frames.py)\n"));
  EXPECT_EQ(warpscope({"-i", "run", "--group-by", "line", "--json"}).json()["tree"]["launches"], expected.size());
  EXPECT_THAT(shell("warpscope -i run --group-by line --folded stacks >/dev/null; cat stacks").out,
              testing::ContainsRegex("frames;generated.py:5001 <module>;python_frames.py:[0-9]+ launch;mix [0-9]+\n"));
}

TEST_P(PythonSites, AdviseFindsTheStepAndItsSlowLineWhileTheProgramRuns) {
  const Result advised = shell_on_fakes("warpscope advise --kill yes --json " + python("loop"));
  ASSERT_EQ(advised.status, 0) << advised;
  EXPECT_THAT(advised.err, Not(HasSubstr("ran to its end")));
  const Json answer = advised.json();
  EXPECT_EQ(answer["step"]["launches"], 4);
  EXPECT_EQ(answer["step"]["attributed_share"], 1);
  const Json& body = answer["step"]["body"];
  EXPECT_EQ(body["function"], "loop");
  EXPECT_EQ(body["last_line"], body["line"].get<int>() + 1);
  EXPECT_EQ(answer["changes"][0]["rule"], "host-bound");
  EXPECT_EQ(answer["changes"][0]["line"], std::stoi(shell("grep -n SLOW " + script()).out));
}

TEST_P(PythonSites, ASurveysGapAfterAWaitHasTheLineThatWaited) {
  const Json survey = shell_on_fakes("warpscope survey --json " + python("waits")).json();
  std::size_t after_waits = 0;
  for (const Json& gap : survey.at("timelines").at(0).at("longest_gaps")) {
    if (gap["cause"] != "wait") continue;
    ++after_waits;
    EXPECT_EQ(gap["stack"].at(0)["line"], std::stoi(shell("grep -n WAITS " + script()).out));
  }
  EXPECT_GT(after_waits, 0U) << survey["timelines"];
}

TEST_P(PythonSites, ATritonLaunchHasItsConfigurationAndAnAutotunersTimingRunsAreLeftOut) {
  const Result profiled = shell_on_fakes("warpscope --metrics smsp__inst_executed.sum -o run " + python("triton"));
  ASSERT_EQ(profiled.status, 0) << profiled;
  const Json launches = warpscope({"-i", "run", "--json"}).json()["launches"];
  ASSERT_THAT(launches, SizeIs(3));
  EXPECT_EQ(launches[0]["autotuning"], true);
  EXPECT_EQ(launches[2]["configuration"], Json::parse(R"({"BLOCK": 128, "EVEN": 1, "num_warps": 8, "num_stages": 3})"));
  EXPECT_THAT(warpscope({"-i", "run"}).out, testing::ContainsRegex("yes +mix BLOCK=64, EVEN=1, num_warps=2"));
}

TEST_P(PythonSites, ACaptureKeepsWhatTritonCompiledFor) {
  const Result result = shell_on_fakes("warpscope capture -o launch " + python("triton"));
  ASSERT_EQ(result.status, 0) << result;
  Words arguments;
  for (const TritonArgument& each : rerun::read_capture(path("launch.wscap"), 64 * kMiB).launch.triton_arguments)
    arguments.push_back(each.name + " " + each.type + " " + each.value);
  EXPECT_THAT(arguments,
              ElementsAre("x *fp32 D", "size i32 D", "stride constexpr 1", "BLOCK constexpr 64", "EVEN constexpr true",
                          "HUGE constexpr ", "num_warps option 2", "debug option false"));
}

TEST_P(PythonSites, ACollectorThatIsStartedAgainConnectsOnce) {
  const Result result = shell_on_fakes("warpscope --metrics smsp__inst_executed.sum " + python("started_again") +
                                       " >log; echo $?; grep -Ec '^==.*(Connected|CUPTI)' log");
  EXPECT_EQ(result.out, "0\n1\n");
}

TEST_P(PythonSites, APageHasTheLinesAroundALaunchOnlyIfSourcesAreImported) {
  write("train.py", "import ctypes, sys\ntoken = 'hf_secret'\nctypes.CDLL(sys.argv[1]).launch_kernel()  # launching\n");
  const auto page = [&](const std::string& flags) {
    return shell_on_fakes("warpscope advise -f --html page.html " + flags + GetParam() + " train.py " +
                          in_build("tests/fakes/libcalls_for_python.so") + " >log; cat page.html")
        .out;
  };
  const std::string plain = page("");
  EXPECT_NE(plain.find("# launching"), std::string::npos);
  EXPECT_EQ(plain.find("hf_secret"), std::string::npos);
  EXPECT_NE(page("--import-source yes ").find("hf_secret"), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(All, PythonSites, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_PYTHONS", "python3")));

TEST_F(OnFakeDriver, ANativeProgramWithNoLoopIsOneStepWithItsOwnFunctions) {
  const std::string scripted = in_build("tests/fakes/scripted_program") + " transfers";
  const Result advised = shell_on_fakes("warpscope advise -o run --log-file log " + scripted);
  EXPECT_EQ(advised.out, shell_on_fakes(scripted).out);
  const Json answer = warpscope({"-i", "run", "--json"}).json();
  EXPECT_EQ(answer["step"]["repeats"], false);
  ASSERT_THAT(answer["launches"], SizeIs(6));
  EXPECT_THAT(answer["launches"][0]["stack"].dump(), HasSubstr("run_program"));
  EXPECT_THAT(warpscope({"-i", "run", "--group-by", "operator"}).out, HasSubstr("No launch has an operator"));
}

[[gnu::noinline]] std::vector<Address> stack_at_depth(NativeStacks& stacks, int depth) {
  std::vector<Address> addresses = depth == 0 ? stacks.current() : stack_at_depth(stacks, depth - 1);
  asm volatile("" ::: "memory");  // Keeps this frame.
  return addresses;
}

TEST(NativeStacks, AStackThatIsKnownAgainIsTheOneThatUnwindingGives) {
  NativeStacks remembering;
  for (int round = 0; round < 2; ++round) {
    std::vector<std::vector<Address>> first_calls;
    std::vector<std::vector<Address>> second_calls;
    NativeStacks fresh;
    for (NativeStacks* stacks : {&remembering, &fresh}) {
      // These two have the same depth, and differ in one return address.
      first_calls.push_back(stack_at_depth(*stacks, 3));
      second_calls.push_back(stack_at_depth(*stacks, 3));
    }
    EXPECT_GT(first_calls[0].size(), 4U);
    EXPECT_NE(first_calls[0], second_calls[0]);
    EXPECT_EQ(first_calls[0].size(), first_calls[1].size());
    EXPECT_EQ(second_calls[0].back(), second_calls[1].back());
  }
}

}  // namespace
}  // namespace warpscope::test
