// How a survey knows the call sites of repeated launches without PyTorch's operators.
#include "sites/site_cycle.h"

#include <gmock/gmock.h>

#include <cctype>

namespace warpscope::test {
namespace {

// A letter is a launch's signature, and its site. Capitals are of the forward pass, and digits of the backward one.
SiteCycle::Launch launch_of(char letter) {
  SiteCycle::Pass pass = SiteCycle::Pass::kNoGradients;
  if (std::isupper(letter) != 0) pass = SiteCycle::Pass::kForward;
  if (std::isdigit(letter) != 0) pass = SiteCycle::Pass::kBackward;
  return {static_cast<std::uint64_t>(letter), static_cast<CallSiteId>(letter), pass};
}

void note_rounds(SiteCycle& cycle, const std::string& letters, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    for (const char letter : letters) cycle.note(launch_of(letter));
  }
}

// The sites that it gives these launches, with a question mark for each that gets none.
std::string sites_given(SiteCycle& cycle, const std::string& letters) {
  std::string sites;
  for (const char letter : letters) sites += static_cast<char>(cycle.follow(launch_of(letter).signature).value_or('?'));
  return sites;
}

TEST(SiteCycles, GiveEachLaunchItsSiteOnceTheLoopHasGoneOnForAWhile) {
  SiteCycle cycle;
  note_rounds(cycle, "xyz", 7);
  note_rounds(cycle, "ABC321s", 20);
  EXPECT_FALSE(cycle.is_found());
  note_rounds(cycle, "ABC321s", 200);
  EXPECT_EQ(sites_given(cycle, "ABC321sABC321s"), "ABC321sABC321s");
}

TEST(SiteCycles, TellLikeLaunchesApartByTheirPlaceInTheStep) {
  SiteCycle cycle;
  for (int round = 0; round < 600; ++round) {
    cycle.note(launch_of('A'));
    cycle.note({0, '2', SiteCycle::Pass::kBackward});
    cycle.note({0, '1', SiteCycle::Pass::kBackward});
  }
  EXPECT_EQ(sites_given(cycle, {'A', 0, 0, 'A', 0}), "A21A2");
}

TEST(SiteCycles, AreNotTheLayersOfOnePass) {
  SiteCycle cycle;
  note_rounds(cycle, "ABC", 1000);
  EXPECT_FALSE(cycle.is_found());
  note_rounds(cycle, "321", 1000);
  EXPECT_FALSE(cycle.is_found());
}

TEST(SiteCycles, AreNotFoundWhileLikeLaunchesHaveNewSites) {
  SiteCycle cycle;
  for (CallSiteId site = 1; site < 5000; ++site) cycle.note({7, site});
  EXPECT_FALSE(cycle.is_found());
}

TEST(SiteCycles, GiveNoSiteFromTheFirstLaunchThatDiffers) {
  SiteCycle cycle;
  note_rounds(cycle, "abc", 400);
  EXPECT_EQ(sites_given(cycle, "abcaxcabc"), "abca?????");
}

TEST(SiteCycles, TakeInRarerWorkOnceItHasMadeThemMiss) {
  SiteCycle cycle;
  std::string round;
  for (int step = 0; step < 500; ++step) round += "abc";
  round += "x";
  int launches_without_site = 0;
  for (int time = 0; time < 20; ++time) {
    for (const char letter : round) {
      if (!cycle.is_found()) {
        cycle.note(launch_of(letter));
      } else if (sites_given(cycle, {letter}) == "?") {
        ++launches_without_site;
      }
    }
  }
  EXPECT_EQ(launches_without_site, 1);
  EXPECT_EQ(sites_given(cycle, round), round);
}

}  // namespace
}  // namespace warpscope::test
