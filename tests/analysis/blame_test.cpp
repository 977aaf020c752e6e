#include "analysis/source/blame.h"

#include "support.h"

namespace warpscope::test {
namespace {

InstructionProfile instruction(const char* sass, unsigned sets, unsigned waits, std::uint64_t stalled = 0) {
  InstructionProfile each;
  each.code = {0, sass, std::uint64_t{sets} << 46U | std::uint64_t{7} << 49U | std::uint64_t{waits} << 52U};
  each.stalls = {{"long_scoreboard", stalled}};
  return each;
}

TEST(Blame, SplitsByDistanceAndStopsAtAnEarlierWait) {
  std::vector code = {instruction("LDG R0", 1, 0),      instruction("FADD", 7, 0b10),    instruction("LDG R1", 1, 0),
                      instruction("LDS R2", 1, 0),      instruction("LDG R3", 1, 0),     instruction("NOP", 7, 0),
                      instruction("FADD", 7, 0b10, 90), instruction("FMUL", 7, 0b100, 5)};
  EXPECT_EQ(assign_blame(code, true), 5U);
  EXPECT_THAT((std::vector{code[0].blamed, code[2].blamed, code[3].blamed, code[4].blamed}), ElementsAre(0, 30, 0, 60));
  EXPECT_TRUE(code[4].blame_inferred);
}

TEST(Blame, FollowsALoopBackButNotAnUnknownLayout) {
  std::vector code = {instruction("FADD", 7, 0b1, 40), instruction("LDG R0", 0, 0), instruction("@P0 BRA 0x0", 7, 0),
                      instruction("EXIT", 7, 0)};
  std::vector copy = code;
  EXPECT_EQ(assign_blame(code, true), 0U);
  EXPECT_EQ(code[1].blamed, 40U);
  EXPECT_EQ(assign_blame(copy, false), 40U);
}

TEST(Blame, ChargesABarrierStallToTheBarrier) {
  std::vector code = {instruction("BAR.SYNC 0x0", 7, 0), instruction("IMAD", 7, 0), instruction("LDS R0", 0, 0)};
  code[2].stalls = {{"barrier", 30}, {"mio_throttle", 4}};
  assign_blame(code, true);
  EXPECT_THAT((std::vector{code[0].blamed, code[2].blamed}), ElementsAre(30, 4));
}

// A producer warp and a consumer warp, each in a loop of its own.
TEST(Blame, GoesFromAnMbarrierOrAGroupToTheWorkThatIsAwaited) {
  constexpr std::uint64_t kNoBoards = 0x3FULL << 46U;
  constexpr std::uint64_t kSetsBoard = 7ULL << 49U;
  constexpr std::uint64_t kWaitsForBoard = kNoBoards | 1ULL << 52U;
  const std::tuple<const char*, std::uint64_t, Stalls> listing[] = {
      {"@P0 BRA 0x60", kNoBoards, {}},
      {"SYNCS.PHASECHK.TRANS64.TRYWAIT P1, [R2], R3", kSetsBoard, {}},
      {"@!P1 BRA 0x10", kWaitsForBoard, {{"long_scoreboard", 50}}},
      {"UTMALDG.2D [UR8], [UR4]", kNoBoards, {}},
      {"@P2 BRA 0x10", kNoBoards, {}},
      {"EXIT", kNoBoards, {}},
      {"SYNCS.PHASECHK.TRANS64.TRYWAIT P1, [R4], R3", kSetsBoard, {}},
      {"@!P1 BRA 0x60", kWaitsForBoard, {{"long_scoreboard", 20}}},
      {"HGMMA.64x64x16.F32.BF16 R24, gdesc[UR8], R24, gsb0", kNoBoards, {}},
      {"WARPGROUP.DEPBAR.LE gsb0, 0x0", kNoBoards, {{"barrier", 30}}},
      {"@P2 BRA 0x60", kNoBoards, {}},
      {"EXIT", kNoBoards, {}}};
  std::vector<InstructionProfile> function;
  for (const auto& [text, control, stalls] : listing) {
    InstructionProfile& each = function.emplace_back();
    each.code = {static_cast<std::uint32_t>(function.size() - 1) * Instruction::kBytes, text, control};
    each.stalls = stalls;
  }
  EXPECT_EQ(assign_blame(function, true), 0U);
  EXPECT_EQ(function[3].blamed_stalls, (Stalls{{kAsyncCopyWait, 20}}));
  EXPECT_EQ(function[8].blamed_stalls, (Stalls{{kFreeSlotWait, 50}, {kWgmmaWait, 30}}));
  EXPECT_THAT((std::vector{function[0].role, function[2].role, function[7].role}),
              ElementsAre(Role::kAny, Role::kProducer, Role::kConsumer));
}

}  // namespace
}  // namespace warpscope::test
