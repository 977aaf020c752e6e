// What the host is found doing in its rare stalls, in real interpreters on the fake driver.
#include "support.h"

namespace warpscope::test {
namespace {

class HostStalls : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "an interpreter cannot load a library that was built with AddressSanitizer";
  }

  [[nodiscard]] Json run(const std::string& verb, const std::string& arguments) const {
    const Result result = shell_on_fakes("warpscope " + verb + " -f -o run " + GetParam() + " " + script() + " " +
                                         in_build("tests/fakes/libcalls_for_python.so") + " " + arguments);
    EXPECT_EQ(result.status, 0) << result;
    return warpscope({"-i", "run", "--json"}).json();
  }

  void expect_in_survey(const std::string& activity) const {
    const Json gap = run("survey", activity + " 45").at("timelines").at(0).at("longest_gaps").at(0);
    EXPECT_EQ(gap["activity"], activity) << gap;
    EXPECT_EQ(gap["stack"].at(0)["line"], line_of(activity)) << gap;
  }

  void expect_in_advice(const std::string& activity, const std::string& rule) const {
    const Json answer = run("advise --kill yes", activity);
    const Json& change = answer.at("changes").at(0);
    EXPECT_EQ(change["rule"], rule) << answer["step"];
    EXPECT_EQ(change["line"], line_of(activity));
    const Json& idle = answer["step"]["idle"].at(0);
    EXPECT_EQ(idle["activity"], activity);
    EXPECT_EQ(change["saves_ns"], idle["idle_ns"]);
    EXPECT_GT(idle["once_in_steps"], 10);
  }

 private:
  static std::string script() { return in_source("tests/programs/host_stalls.py"); }
  [[nodiscard]] int line_of(const std::string& mark) const {
    return std::stoi(shell("grep -n '# " + mark + "$' " + script()).out);
  }
};

TEST_P(HostStalls, HaveTheirActivityAndLineInASurvey) {
  for (const char* activity :
       {"garbage-collection", "sleep", "other-thread", "other-process", "files", "allocator", "other"})
    expect_in_survey(activity);
}

INSTANTIATE_TEST_SUITE_P(All, HostStalls, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_PYTHONS", "python3")));

using PyTorchStalls = HostStalls;

TEST_P(PyTorchStalls, AreTheFirstChangeOfAdvise) {
  expect_in_advice("garbage-collection", "garbage-collection");
  expect_in_advice("checkpoint", "checkpoint");
  expect_in_advice("data-loader", "data-loader");
}

INSTANTIATE_TEST_SUITE_P(All, PyTorchStalls, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_PYTORCHES")));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(PyTorchStalls);

}  // namespace
}  // namespace warpscope::test
