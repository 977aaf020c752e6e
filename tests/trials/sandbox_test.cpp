#include <unistd.h>

#include "support.h"

namespace warpscope::test {
namespace {

class InSandbox : public CommandTest {
 protected:
  // Runs a line of bash in the sandbox, and then another outside it.
  [[nodiscard]] Result inside_then_outside(const std::string& inside, const std::string& outside,
                                           const std::string& as_user = "") const {
    write("inside.sh", inside);
    return shell("mkdir -p ../tmp/shared; cp " + in_build("lib/warpscope/warpscope-sandbox") + " sandbox; " + as_user +
                 " ./sandbox ../tmp/shared offline bash inside.sh; echo outside; " + outside);
  }

  void expect_files_kept(const std::string& as_user) const {
    const std::string memory = "/dev/shm/warpscope-test-" + std::to_string(getpid());
    const Result result = inside_then_outside(
        "echo new >checkpoint; echo more >>log; rm -r runs; mkdir runs; ls runs; mv checkpoint best; echo x >>linked;"
        "echo x >" +
            memory + "; cat best log linked " + memory,
        "cat checkpoint log runs/1/events ../elsewhere; ls best " + memory, as_user);
    EXPECT_EQ(result.out, "new\nfirst\nmore\nfar\nx\nx\noutside\nold\nfirst\nkept\nfar\n") << result;
  }

  void SetUp() override {
    ASSERT_EQ(shell("echo old >checkpoint; echo first >log; mkdir -p runs/1; echo kept >runs/1/events;"
                    "echo far >../elsewhere; ln -s ../elsewhere linked")
                  .status,
              0);
  }
};

TEST_F(InSandbox, AProgramSeesItsOwnWritesAndNobodyElseDoes) { expect_files_kept(""); }

TEST_F(InSandbox, TheSameHoldsForAUserWhoIsNotRoot) {
  if (geteuid() != 0) GTEST_SKIP() << "the test before this one has shown it";
  expect_files_kept("chown -R 4321:4321 ..; setpriv --reuid 4321 --regid 4321 --clear-groups");
}

TEST_F(InSandbox, AFileThatTheShellHadOpenedCannotBeWritten) {
  const Result result = inside_then_outside("(echo lost >&7) 2>/dev/null", "cat log", "exec 7>>log;");
  EXPECT_EQ(result.out, "outside\nfirst\n");
}

TEST_F(InSandbox, NoProcessIsLeftAndTheOnlyNetworkIsTheLoopback) {
  const Result result = inside_then_outside(
      "(setsid bash -c 'echo $$ >../tmp/shared/pid; exec sleep 500' &);"
      "until [[ -s ../tmp/shared/pid ]]; do sleep 0.01; done;"
      "grep -c . /proc/net/route; grep -o lo: /proc/net/dev",
      "kill -0 $(cat ../tmp/shared/pid) || echo gone");
  EXPECT_THAT(result.out, testing::MatchesRegex("[01]\nlo:\noutside\ngone\n"));
}

TEST_F(InSandbox, TryRefusesBeforeItStartsIfThereCanBeNone) {
  // A user namespace in which no further ones may be made, for a user with no privileges.
  const Result result = shell(
      "unshare -Ur bash -c 'echo 0 >/proc/sys/user/max_user_namespaces;"
      "setpriv --bounding-set -all --inh-caps -all warpscope try touch ran'; echo $?; ls ran");
  EXPECT_EQ(result.out, "1\n");
  EXPECT_THAT(result.err,
              HasSubstr("nothing was run, because the program's files cannot be kept safe here (cannot make"));
}

}  // namespace
}  // namespace warpscope::test
