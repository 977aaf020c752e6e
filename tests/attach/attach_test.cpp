// Loading a library into a running program, and recording one on the fake driver.
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <random>
#include <thread>

#include "attach/library_loader.h"
#include "report/report.h"
#include "support.h"

namespace warpscope::test {
namespace {

using namespace std::chrono_literals;

class Attaching : public CommandTest {
 protected:
  void SetUp() override {
#ifdef WARPSCOPE_SANITIZED
    GTEST_SKIP() << "a sanitizer's own locks are held in calls that libc makes without any";
#endif
    write("own.so", read_file(in_build("tests/fakes/libempty_library.so")));
    write("foreign.so", read_file(path("own.so")));
  }
  void TearDown() override {
    if (job_ == nullptr) return;
    kill(pid_, SIGKILL);
    pclose(job_);
  }

  // `before` is a part of a shell command.
  void start(const std::string& what, const std::string& before = "exec") {
    const std::string command = fmt::format(
        "export FAKE_GPU=$$ WARPSCOPE_CUPTI=libcuda.so.1 LD_LIBRARY_PATH={}; {} {} {} {} {}", in_build("tests/fakes"),
        before, in_build("tests/fakes/running_job"), what, path("own.so"), path("foreign.so"));
    job_ = popen(command.c_str(), "r");  // NOLINT(cert-env33-c)
    pid_ = std::stoi(next_line());
  }
  std::string next_line() {
    std::array<char, 256> line{};
    return std::fgets(line.data(), line.size(), job_) != nullptr ? line.data() : "";
  }
  std::string verdict() {
    kill(pid_, SIGTERM);
    std::string line = next_line();
    while (line == "unloaded\n") line = next_line();
    return line;
  }
  [[nodiscard]] Result attach(const std::string& words) const {
    return shell_on_fakes(fmt::format("warpscope {} --pid {}", words, pid_));
  }
  void load_foreign_library() const { attach::load_library(attach::OtherProcess(pid_), path("foreign.so")); }

  pid_t pid_ = 0;

 private:
  std::FILE* job_ = nullptr;
};

TEST_F(Attaching, AThousandLoadsLeaveABusyProgramAsItWas) {
  start("busy");
  for (int load = 0; load < 1000; ++load) {
    load_foreign_library();
    ASSERT_EQ(next_line(), "unloaded\n") << load;
  }
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(Attaching, TheLoaderMayBeKilledAtAnyMoment) {
  start("busy");
  std::minstd_rand random(1);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 200; ++round) {
    const pid_t loader = fork();
    if (loader == 0) {
      try {
        for (;;) load_foreign_library();
      } catch (const Error&) {
        _exit(1);
      }
    }
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 10'000));
    kill(loader, SIGKILL);
    waitpid(loader, nullptr, 0);
  }
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(Attaching, NothingIsLoadedWithinASignalHandler) {
  start("in-handler");
  EXPECT_THAT([&] { load_foreign_library(); }, testing::ThrowsMessage<Error>(HasSubstr("safely")));
  EXPECT_TRUE(attach::OtherProcess(pid_).is_running());
}

TEST_F(Attaching, NothingIsLoadedWithinTheLoader) {
  start("in-loader");
  EXPECT_THAT([&] { load_foreign_library(); }, testing::ThrowsMessage<Error>(HasSubstr("safely")));
}

TEST_F(Attaching, ASurveyHasTheKernelsAndTheirCountersAndGivesCuptiBack) {
  start("graph");
  const Result result = attach("survey --duration 0.3 --json");
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.json()["kernels"][0]["kernel"], "busy");
  EXPECT_GT(metric(result.json()["kernels"][0], "dram__bytes_read.sum"), 0);
  EXPECT_EQ(verdict(), "right\n");
}

class AttachingToSteps : public Attaching, public testing::WithParamInterface<const char*> {};

TEST_P(AttachingToSteps, AdviseFindsTheStepAndSamplesItsCounters) {
  start(GetParam());
  const Result result = attach("advise --json -o " + path("step"));
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.json()["step"]["launches"], 2);
  const Profile profile = report::read(path("step.wsrep"));
  EXPECT_GT(profile.steps.at(0).steps_timed, 0U);
  EXPECT_GT(profile.steps[0].used_bytes, 0U);
  for (const Launch& launch : profile.launches) EXPECT_FALSE(launch.values.empty()) << launch.not_measured.text;
  // Its memory was pinned before the collector came.
  for (const StepCall& call : profile.steps[0].calls) EXPECT_FALSE(call.is_pageable);
  EXPECT_EQ(verdict(), "right\n");
}

INSTANTIATE_TEST_SUITE_P(All, AttachingToSteps, testing::Values("kernels", "graph"),
                         [](const auto& each) { return std::string(each.param); });

TEST_F(Attaching, ItCanBeDoneAgainAndAgainThoughHalfTheLaunchersAreKilled) {
  start("kernels");
  std::minstd_rand random(1);  // NOLINT(cert-msc51-cpp)
  const int rounds = std::stoi(words_in_variable("WARPSCOPE_TEST_ATTACHES", "24").at(0)) / 2;
  for (int round = 0; round < rounds; ++round) {
    const char* verb = round % 2 == 0 ? "advise" : "survey";
    std::ignore =
        shell_on_fakes(fmt::format("timeout -s KILL 0.{:03} warpscope {} --pid {}", 1 + random() % 200, verb, pid_));
    const Result result = attach("survey --duration 0.05 --brief");
    ASSERT_EQ(result.status, 0) << result;
  }
  EXPECT_THAT(attach("survey --duration 0.3").out, HasSubstr("busy"));
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(Attaching, AProgramThatEndsMeanwhileLeavesItsReport) {
  start("kernels");
  const Result result =
      shell_on_fakes(fmt::format("warpscope survey --duration 100 --log-file log --pid {0} & until grep -qs Connected "
                                 "log || ! kill -0 $!; do sleep 0.05; done; sleep 0.3; kill {0}; wait $!",
                                 pid_));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(shell("cat log").out, HasSubstr("busy"));
}

TEST_F(Attaching, TheOtherRanksOfAJobComeToo) {
  const std::string job = in_build("tests/fakes/running_job") + " kernels " + path("own.so");
  start("kernels",
        fmt::format("LOCAL_RANK=1 {0} >{1} & until [ -s {1} ]; do sleep 0.01; done; trap 'kill $!' EXIT; LOCAL_RANK=0",
                    job, path("other")));
  const auto processes_in = [&](const std::string& flags) {
    return attach("survey --duration 0.3 --json " + flags).json()["timelines"].size();
  };
  EXPECT_EQ(processes_in(""), 2U);
  EXPECT_EQ(processes_in("--target-processes application-only"), 1U);
}

TEST_F(Attaching, MemoryNamesWhatItCannotSeeInto) {
  start("kernels");
  const Result result = attach("memory --duration 0.5 --json");
  ASSERT_EQ(result.status, 0) << result;
  const Json memory = result.json()["memory"];
  EXPECT_GT(memory["used_bytes"], 0);
  EXPECT_EQ(memory["parts"], Json({{"other", memory["used_bytes"]}}));
  EXPECT_THAT(memory["notes"].dump(), HasSubstr("before the attach"));
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(Attaching, ADormantAgentNeedsNoDebugging) {
  start("kernels", "CUDA_INJECTION64_PATH=" + in_build("lib/warpscope/libwarpscope_agent.so") + " exec");
  EXPECT_THAT(shell(fmt::format("cat /proc/{}/maps", pid_)).out,
              testing::AllOf(HasSubstr("warpscope_agent"), Not(HasSubstr("warpscope_inject"))));
  EXPECT_THAT(attach("survey --duration 0.3").out, HasSubstr("busy"));
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(Attaching, AProgramThatWarpscopeStartedIsRefused) {
  start("kernels", "exec " + in_build("bin/warpscope") + " survey --log-file /dev/null");
  const Result result = attach("survey");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("profiles it already"));
}

TEST_F(Attaching, TopPrintsABlockEachSecondIntoAPipe) {
  start("graph");
  const Result result = attach("top --duration 2.5");
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::ContainsRegex("Step.*Stalls.*Kernels.*busy.*Step.*Stalls.*Kernels.*busy"));
  EXPECT_EQ(verdict(), "right\n");
}

// Runs a command in tmux, with a server of its own.
class TopInATerminal : public Attaching {
 protected:
  void TearDown() override {
    std::ignore = tmux("kill-server");
    Attaching::TearDown();
  }
  void open(const std::string& command) {
    write("command", command + "; echo status $?; exec sleep 1000");
    ASSERT_EQ(tmux("new-session -d -x 100 -y 30 sh command").status, 0);
  }
  [[nodiscard]] Result tmux(const std::string& words) const {
    return shell_on_fakes("tmux -f /dev/null -S tmux.socket " + words + " </dev/null");
  }
  // The screen as soon as it matches, or as it is after a minute.
  [[nodiscard]] std::string screen_once(const testing::Matcher<std::string>& matcher) const {
    std::string screen;
    for (const auto deadline = Clock::now() + 60s; !matcher.Matches(screen) && Clock::now() < deadline;
         std::this_thread::sleep_for(50ms))
      screen = tmux("capture-pane -p").out;
    return screen;
  }
  void expect_screen(const std::string& expression) const {
    EXPECT_THAT(screen_once(testing::ContainsRegex(expression)), testing::ContainsRegex(expression));
  }
};

TEST_F(TopInATerminal, FitsAnySizeAndLeavesAtAKey) {
  start("kernels");
  open(fmt::format("warpscope top --pid {}", pid_));
  expect_screen("^ *Step[^\n]*\n +[0-9.]+ ms .*Stalls.*Lines.*Kernels.*busy.*q leaves");
  for (const char* size : {"-x 1 -y 1", "-x 300 -y 2", "-x 24 -y 5"})
    ASSERT_EQ(tmux(std::string("resize-window ") + size).status, 0);
  expect_screen("^ *Step[^\n]*\n +[0-9.]+ ms[^\n]*\n[^\n]*Stalls\n[^\n]*%[^\n]*\nq leaves[^\n]*\n$");
  ASSERT_EQ(tmux("resize-window -x 100 -y 30 \\; send-keys q").status, 0);
  expect_screen("Connected.*status 0");
  EXPECT_EQ(verdict(), "right\n");
}

TEST_F(TopInATerminal, SaysWhenTheWorkStopsAndKeepsTheProgramsOutput) {
  open(fmt::format("FAKE_GPU=$$ warpscope top {} kernels {}", in_build("tests/fakes/running_job"), path("own.so")));
  expect_screen("Kernels.*busy.*Output.*Connected.*Ctrl-C");
  const auto pid = static_cast<pid_t>(number_after(tmux("capture-pane -p").out, "Connected to process "));
  kill(pid, SIGSTOP);
  expect_screen("No new work has been reported for 2 s");
  kill(pid, SIGTERM);
  kill(pid, SIGCONT);
  expect_screen(fmt::format("{}\n.*Disconnected.*status 0", pid));
}

}  // namespace
}  // namespace warpscope::test
