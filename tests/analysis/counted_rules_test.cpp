// The rules that read each instruction's counts. A recorded launch that waits for memory is given other code.
#include "analysis/analyzer.h"
#include "analysis/source/sass.h"
#include "report/report.h"
#include "support.h"
#include "view/findings.h"

namespace warpscope::test {
namespace {

class WithOtherCode : public testing::Test {
 protected:
  struct Line {
    std::string sass;
    InstructionCounts counts;
  };

  WithOtherCode() {
    std::erase_if(profile_.launches,
                  [&](const Launch& each) { return profile_.names_of(each).function != "sharedHog"; });
  }

  Launch& launch() { return profile_.launches.at(0); }
  double& value(const std::string& metric) { return launch().values.at(profile_.find_metric(metric).value()); }
  std::uint64_t warps() { return launch().shape.grid.volume() * launch().shape.block.volume() / 32; }
  std::uint64_t dram_sectors() {
    return static_cast<std::uint64_t>(value("dram__bytes_read.sum") + value("dram__bytes_write.sum")) / 32;
  }
  static InstructionCounts access(std::uint64_t sectors, std::uint64_t lanes_on = 32) {
    return {sectors / 4, sectors * 8, sectors / 4 * lanes_on, sectors, sectors};
  }

  // Each instruction is on a line of its own, from 1. The result is each finding's rule and line.
  Words findings_with(const std::vector<Line>& code, const std::string& file = "k.cu") {
    SourceData& source = launch().source.emplace(SourceData{.module = 1});
    std::vector<Instruction>& instructions = profile_.modules[1].functions["k"] = {};
    for (std::uint32_t index = 0; index < code.size(); ++index) {
      instructions.push_back({.offset = 16 * index, .sass = code[index].sass, .lines = {{file, index + 1}}});
      source.counts[{"k", 16 * index}] = code[index].counts;
    }
    Words found;
    for (const Finding& each : Analyzer(profile_, {known_sections()}).analyse(launch()).diagnosis.findings)
      found.push_back(each.rule + (each.line ? ":" + std::to_string(each.line->line) : ""));
    return found;
  }

  Profile profile_ = report::read(fixture("zoo-full"));
};

TEST_F(WithOtherCode, AtomicsAreManyOnlyIfTheyComeBackToTheSameAddresses) {
  const auto with = [&](std::uint64_t loaded, std::uint64_t added) {
    return findings_with({{"LDG.E R0, desc[UR4][R2.64]", access(loaded)},
                          {"REDG.E.ADD.F32.FTZ.RN.STRONG.GPU desc[UR4][R4.64], R0", access(added)}});
  };
  const Words repeated = with(dram_sectors(), 2 * dram_sectors());
  EXPECT_THAT(repeated, Contains("many-atomics:2"));
  EXPECT_THAT(repeated, Not(Contains(testing::StartsWith("narrow-loads"))));
  // Each address is read and written once, as in out[i] += x[i].
  EXPECT_THAT(with(dram_sectors() / 3, dram_sectors() / 3), Not(Contains("many-atomics:2")));
  EXPECT_THAT(with(dram_sectors(), dram_sectors() / 32), Not(Contains("many-atomics:2")));
}

TEST_F(WithOtherCode, ATritonBlockIsTooLargeOnlyIfMostLanesAreMasked) {
  launch().kernel = profile_.add_kernel("k");
  const auto with = [&](std::uint64_t lanes_on) {
    return findings_with({{"@P0 LDG.E.128 R4, desc[UR4][R2.64]", access(dram_sectors(), lanes_on)}}, "k.py");
  };
  EXPECT_THAT(with(1), Contains("masked-lanes:1"));
  EXPECT_THAT(with(1), Not(Contains("low-occupancy")));
  EXPECT_THAT(with(17), Not(Contains("masked-lanes:1")));
}

TEST_F(WithOtherCode, AStoreInALoopIsNeedlessOnlyIfItsAddressStaysAndNobodyMayReadIt) {
  const auto with = [&](const std::string& other) {
    const InstructionCounts each_round = access(400 * warps());
    return findings_with({{"MOV R4, R8", {warps()}},
                          {"LDG.E R0, desc[UR4][R2.64]", each_round},
                          {other, {each_round.executed}},
                          {"STG.E desc[UR4][R4.64+0x8], R0", each_round},
                          {"@P0 BRA 0x10", {each_round.executed}}});
  };
  EXPECT_THAT(with("IADD3 R2, P1, R2, 0x4, RZ"), Contains("sum-in-memory:4"));
  for (const char* other : {"IADD3 R4, P1, R4, 0x4, RZ", "LDG.E.128 R1, desc[UR4][R8.64]",
                            "SHFL.DOWN PT, R4, R0, 0x1, 0x1f", "BAR.SYNC.DEFER_BLOCKING 0x0"})
    EXPECT_THAT(with(other), Not(Contains("sum-in-memory:4"))) << other;
}

TEST_F(WithOtherCode, ImbalanceIsASerialTailOnlyIfOneBlockHasLongCodeOfItsOwn) {
  value("sm__cycles_active.avg") /= 2;
  const std::uint64_t of_one_block = launch().shape.block.volume() / 32;
  const auto with = [&](std::uint64_t entering, std::uint64_t rounds) {
    return findings_with({{"LDG.E.128 R4, desc[UR4][R2.64]", {20 * warps()}},
                          {"@!P0 EXIT", {warps()}},
                          {"MOV R2, RZ", {entering}},
                          {"FADD R0, R0, R4", {rounds * entering}}});
  };
  EXPECT_THAT(with(of_one_block, 500), testing::AllOf(Contains("serial-tail:4"), Not(Contains("imbalance"))));
  for (const Words& others : {with(of_one_block, 3), with(warps() / 4, 500)})
    EXPECT_THAT(others, testing::AllOf(Contains("imbalance"), Not(Contains("serial-tail:4"))));
}

TEST(Sass, ShowsTheRegistersOfAnAddressAndThoseThatAreWritten) {
  EXPECT_THAT(sass::address_registers({.sass = "STG.E desc[UR4][R2.U32+UR6+0x10], R9"}), ElementsAre("R2", "UR6"));
  EXPECT_TRUE(sass::may_write({.sass = "IMAD.WIDE R4, R0, 0x4, R2"}, "R5"));
  EXPECT_TRUE(sass::may_write({.sass = "@P0 UIADD3 UR6, UR6, 0x4, URZ"}, "UR6"));
  EXPECT_FALSE(sass::may_write({.sass = "UIADD3 UR6, UR6, 0x4, URZ"}, "R6"));
  EXPECT_FALSE(sass::may_write({.sass = "STG.E desc[UR4][R4.64], R4"}, "R4"));
}

}  // namespace
}  // namespace warpscope::test
