// The API as another program calls it: in this process, with typed options and no command line.
#include <csignal>
#include <utility>

#include "api/reports.h"
#include "api/run.h"
#include "support.h"  // Fixtures.
#include "view/findings.h"

namespace warpscope::test {
namespace {
constexpr const char* kInstructions = "smsp__inst_executed.sum";

class Listener : public api::Observer {
 public:
  void warning(std::string_view text) override { warnings.emplace_back(text); }
  void error(std::string_view text) override { errors.emplace_back(text); }
  void launch_measured(std::string_view kernel, std::uint64_t /*index*/, std::uint32_t /*passes*/) override {
    measured.emplace_back(kernel);
  }
  bool interrupts() override {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    if (sigismember(&blocked, SIGINT) == 1) found_signals_blocked = true;
    return measured.size() >= interrupts_after && !std::exchange(has_interrupted_, true);
  }

  Words warnings;
  Words errors;
  Words measured;
  std::size_t interrupts_after = SIZE_MAX;
  bool found_signals_blocked = false;

 private:
  bool has_interrupted_ = false;
};

class Api : public testing::Test {
 protected:
  // The scripted program on the fake driver, followed by a shell command.
  static api::RunOptions on_fakes(const std::string& afterwards = "true") {
    return {.command = {"env", "WARPSCOPE_CUPTI=libcuda.so.1", "LD_LIBRARY_PATH=" + in_build("tests/fakes"), "sh", "-c",
                        "\"$0\" plain >/dev/null; " + afterwards, in_build("tests/fakes/scripted_program")},
            .collect = {.sections = {"LaunchStats"}, .metrics = {kInstructions}},
            .installation = api::Installation(in_build(""))};
  }

  int run(const api::RunOptions& options) {
    return api::run_program(options, listener,
                            [&](Profile each, const Variables&) { profiles.push_back(std::move(each)); });
  }

  Listener listener;
  std::vector<Profile> profiles;
};

TEST_F(Api, RunsAProgramAndLeavesTheCallersSignalsAlone) {
  ASSERT_EQ(run(on_fakes()), 0);
  EXPECT_THAT(listener.measured, ElementsAre("mix", "mix"));
  EXPECT_FALSE(listener.found_signals_blocked);
  ASSERT_THAT(profiles, SizeIs(1));

  const TemporaryFolder folder;
  const std::filesystem::path saved = api::save_report(profiles[0], folder.path() / "run.wsrep", IfTaken::kNumber);
  const Profile opened = api::open_report(saved, {.skip = 1}, listener);
  ASSERT_THAT(opened.launches, SizeIs(1));
  const std::optional<double> instructions = row_of(LaunchView(opened, opened.launches[0]), kInstructions).value;
  EXPECT_GT(instructions, 0.0);
  EXPECT_EQ(instructions, row_of(LaunchView(profiles[0], profiles[0].launches[1]), kInstructions).value);
}

TEST_F(Api, AnObserverCanEndTheProgramAndKeepsWhatWasMeasured) {
  listener.interrupts_after = 2;
  EXPECT_EQ(run(on_fakes("exec sleep 100")), 128 + SIGTERM);
  ASSERT_THAT(profiles, SizeIs(1));
  EXPECT_THAT(profiles[0].launches, SizeIs(2));
}

TEST_F(Api, RecordsTheFlagsThatChooseTheSameLaunchesAgain) {
  api::RunOptions options = on_fakes();
  options.filters = {.kernel_names = {"mix"}, .devices = {0}, .skip = 1};
  ASSERT_EQ(run(options), 0);
  EXPECT_THAT(profiles.at(0).settings.selecting_flags,
              ElementsAre("--devices", "0", "--kernel-name", "mix", "--launch-skip", "1"));
}

TEST_F(Api, RefusesOptionsThatCannotWorkBeforeTheProgramStarts) {
  const TemporaryFolder folder;
  api::RunOptions options = on_fakes("touch " + (folder.path() / "ran").string());
  options.mode = Mode::kApplication;
  options.schedule.delay = std::chrono::seconds(1);
  EXPECT_THROW(run(options), UsageError);
  EXPECT_FALSE(exists(folder.path() / "ran"));
}

TEST_F(Api, AnalysesAndComparesAReport) {
  const Profile zoo = api::open_report(fixture("zoo-full"), {.kernel_names = {"transposeTiled"}}, listener);
  const Analyzer analyzer = api::analyse(zoo, {}, listener);
  EXPECT_EQ(view::findings_of(analyzer.analyse(zoo.launches.at(0))).at(0).rule, "bank-conflicts");

  const Diff fixed = api::diff(zoo, zoo, {}, {{"transposeTiled<0>", "transposeTiled<1>"}});
  EXPECT_EQ(fixed.kernels.at(0).outcome, Outcome::kFaster);
  EXPECT_TRUE(api::passes_gate(fixed, 0, listener));
  EXPECT_FALSE(api::passes_gate(api::diff(zoo, zoo, {}, {{"transposeTiled<1>", "transposeTiled<0>"}}), 0.05, listener));
  EXPECT_THAT(listener.errors, ElementsAre(HasSubstr("slower")));
}
}  // namespace
}  // namespace warpscope::test
