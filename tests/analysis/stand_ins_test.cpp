#include "analysis/totals/stand_ins.h"

#include "analysis/totals/top_kernels.h"
#include "report/report.h"
#include "support.h"

namespace warpscope::test {
namespace {

class StandIns : public CommandTest {
 protected:
  // Adds a launch like a recorded one, as a run would that passed it over.
  Launch& pass_over(std::size_t like, double times_as_long = 1) {
    Launch launch = profile_.launches.at(like);
    launch.id = profile_.launches.size();
    launch.values.clear();
    launch.not_measured = because(ReasonCode::kPassedOver);
    const auto duration_ns = static_cast<std::uint64_t>(times_as_long * launch.mean_time_ns());
    launch.timing = Timing{0, duration_ns};
    return profile_.launches.emplace_back(std::move(launch));
  }
  std::string saved() {
    assign_stand_ins(profile_);
    write("run.wsrep", "");  // It makes the folder.
    return report::write(profile_, path("run.wsrep"), IfTaken::kReplace);
  }

  Profile profile_ = report::read(fixture("zoo-basic"));
  const std::size_t measured_ = profile_.launches.size();
};

TEST_F(StandIns, ALaunchKeepsItsOwnTimeAndShowsNoValueOfItsStandIn) {
  const std::uint64_t own_ns = pass_over(2, 1.1).gpu_time_ns();
  const Json launches = warpscope({"-i", saved(), "--json"}).json()["launches"];
  EXPECT_EQ(launches.back()["stand_in"], 2);
  EXPECT_EQ(launches.back()["duration_in_program_ns"], own_ns);
  EXPECT_THAT(launches.back()["not_measured"].get<std::string>(), HasSubstr("in its place"));
  EXPECT_TRUE(launches.back()["metrics"]["gpu__time_duration.sum"].is_null());
  EXPECT_TRUE(launches[2]["stand_in"].is_null());
}

TEST_F(StandIns, AnotherTimeOrShapeHasNone) {
  pass_over(2, 3);
  ++pass_over(2).shape.grid.x;
  profile_.call_sites.push_back({.shapes = {{8, 8}}});
  pass_over(2).site.call_site = static_cast<CallSiteId>(profile_.call_sites.size() - 1);
  assign_stand_ins(profile_);
  for (const Launch& launch : std::span(profile_.launches).subspan(measured_)) {
    EXPECT_FALSE(launch.stand_in);
    EXPECT_EQ(launch.not_measured.code, ReasonCode::kPassedOver);
  }
}

TEST_F(StandIns, AKindThatCannotBeMeasuredSaysWhyForEachLaunch) {
  pass_over(2);
  profile_.launches[2].not_measured = because(ReasonCode::kCollective);
  assign_stand_ins(profile_);
  EXPECT_EQ(profile_.launches.back().not_measured.code, ReasonCode::kCollective);
}

TEST_F(StandIns, EachProcessOfAMergeKeepsItsOwn) {
  pass_over(2);
  assign_stand_ins(profile_);
  Profile merged = profile_;
  merged.append(profile_);
  EXPECT_EQ(merged.launches.back().stand_in, profile_.launches.size() + 2);
}

TEST_F(StandIns, ManyKindsPrintOneScreenAndAPageHasOneBlockForEach) {
  for (std::size_t index = 0; index < 100 * measured_; ++index) pass_over(index % measured_);
  const std::string screen = warpscope({"-i", saved()}).out;
  EXPECT_LE(std::ranges::count(screen, '\n'), 40) << screen;
  EXPECT_THAT(screen, testing::AllOf(HasSubstr("Summary: "), HasSubstr("    1. ["), HasSubstr("--page details")));

  const Json kinds = warpscope({"-i", path("run.wsrep"), "--json"}).json()["kinds"];
  EXPECT_EQ(shell("warpscope -i run.wsrep --page details | grep -c ', Context '").out,
            std::to_string(kinds.size()) + "\n");
  EXPECT_THAT(shell("warpscope -i run.wsrep --page details | grep -m 1 ', Context '").out,
              HasSubstr(kinds[0]["demangled"].get<std::string>()));
  EXPECT_THAT(warpscope({"-i", path("run.wsrep"), "--page", "details"}).out, Not(HasSubstr("Counters are missing")));
}

TEST_F(StandIns, TopKeepsTheMeasuredLaunchWithTheWeightOfItsKind) {
  const std::uint64_t each_ns = profile_.launches[2].gpu_time_ns();
  std::uint64_t others_ns = 0;
  for (const Launch& launch : profile_.launches) others_ns += launch.id == 2 ? 0 : launch.gpu_time_ns();
  for (int index = 0; index < 9999; ++index) pass_over(2);
  assign_stand_ins(profile_);
  reduce_to_top(profile_, 1);
  ASSERT_THAT(profile_.launches, SizeIs(1));
  EXPECT_FALSE(profile_.launches[0].not_measured);
  EXPECT_EQ(profile_.launches[0].stands_for, 10'000U);
  EXPECT_EQ(profile_.launches[0].total_ns, 10'000 * each_ns);
  EXPECT_EQ(profile_.settings.unlisted_ns, others_ns);
}

}  // namespace
}  // namespace warpscope::test
