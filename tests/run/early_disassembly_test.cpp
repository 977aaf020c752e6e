#include "run/early_disassembly.h"

#include "base/files.h"
#include "report/report.h"
#include "run/symbolize.h"
#include "support.h"

namespace warpscope::test {
namespace {

using EarlyListings = CommandTest;

TEST_F(EarlyListings, AreNotMadeAgainAtTheEnd) {
  Profile profile = report::read(fixture("zoo-full"));
  profile.launches.resize(1);
  const SourceData source = profile.launches[0].source.value_or(SourceData{});
  const std::string kernel = source.counts.begin()->first.function;
  write("bin/nvdisasm",
        "#!/bin/sh\necho call >>'" + path("calls") + "'\nprintf '.text.%s:\\n/*0000*/ EARLY ;' " + kernel);
  ASSERT_EQ(shell("chmod +x bin/nvdisasm").status, 0);
  const std::string usual_path = environment("PATH");
  setenv("PATH", path("bin").c_str(), 1);

  run::EarlyDisassembly early(path("."));
  early.add({0, source.module, source.samples.value_or(PcSamples{})}, profile.modules.at(source.module).image);
  early.go_on();
  early.finish();
  const std::string calls_before = read_file(path("calls"));
  run::symbolize(profile, path("."));
  setenv("PATH", usual_path.c_str(), 1);

  EXPECT_EQ(calls_before, "call\n");
  EXPECT_EQ(read_file(path("calls")), calls_before);
  EXPECT_THAT(profile.modules.at(source.module).functions.at(kernel).at(0).sass, HasSubstr("EARLY"));
}

}  // namespace
}  // namespace warpscope::test
