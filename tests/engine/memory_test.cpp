// `memory` on programs that call the driver themselves.
#include "analysis/memory/memory_answer.h"
#include "base/process.h"
#include "engine/memory/ledger.h"
#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

Profile memory_profile_of(const fake::Program& program) {
  const TemporaryFolder folder;
  const Plan plan{.mode = Mode::kMemory};
  RecordList records;
  TestCollector collector;
  EXPECT_TRUE(collector.subscribe());
  collector.begin_collection(plan, records, folder.path());
  fake::run_program(program, 0);
  collector.end_collection();
  EXPECT_THAT(fake::violations(), IsEmpty());
  EXPECT_THAT(records.all<record::Notice>(), IsEmpty());
  return records.assemble(plan);
}

CUdeviceptr take(fake::Script& script, std::uint64_t bytes) {
  CUdeviceptr address = 0;
  script.expect(cuMemAlloc(&address, bytes));
  return address;
}

TEST(Memory, EveryScriptedProgramIsLeftAlone) {
  for (const auto& [name, program] : fake::programs()) {
    if (name == "thread_limit") continue;  // It would starve this whole process.
    SCOPED_TRACE(name);
    const Profile profile = memory_profile_of(program);
    EXPECT_TRUE(explain_memory(profile));
  }
}

TEST(Memory, ThePeakHasWhatWasLiveThenAndAddsUpToTheDriversFigure) {
  std::size_t free = 0;
  std::size_t total = 0;
  const Profile profile = memory_profile_of([&](fake::Script& script) {
    script.expect(cuMemFree(take(script, 5 * kMiB)));
    take(script, 4 * kMiB);
    CUdeviceptr pooled = 0;
    script.expect(cuMemAllocAsync(&pooled, 3 * kMiB, nullptr));
    script.expect(cuMemGetInfo(&free, &total));
    script.expect(cuMemFreeAsync(pooled, nullptr));
    take(script, 2 * kMiB);
  });
  const MemoryAnswer answer = explain_memory(profile).value();
  EXPECT_EQ(answer.peak_bytes, 7 * kMiB);
  EXPECT_EQ(answer.bytes_of(MemoryRole::kAllocations), 7 * kMiB);
  EXPECT_EQ(answer.used_bytes, total - free);
  EXPECT_THAT(answer.holders, SizeIs(2));
  EXPECT_THAT(answer.changes, IsEmpty());
}

enum class LoopEnd : std::uint8_t { kLeaks, kFreesAll, kGoesOn };

std::vector<MemoryChange> changes_for_a_loop_that_allocates(LoopEnd ending) {
  const Profile profile = memory_profile_of([&](fake::Script& script) {
    fake::set_device_capacity(100 * kMiB);
    const CUdeviceptr data = script.buffer(1);
    std::vector<CUdeviceptr> blocks;
    for (int step = 0; step < 200; ++step) {
      blocks.push_back(take(script, kMiB / 16));
      script.launch("mix", data, data);
    }
    for (int step = 0; step < 200 && ending == LoopEnd::kGoesOn; ++step) script.launch("mix", data, data);
    for (; !blocks.empty() && ending == LoopEnd::kFreesAll; blocks.pop_back()) script.expect(cuMemFree(blocks.back()));
  });
  return explain_memory(profile).value().changes;
}

TEST(Memory, ALeakHasItsRateAndTheStepAtWhichTheGpuIsFull) {
  const std::vector<MemoryChange> changes = changes_for_a_loop_that_allocates(LoopEnd::kLeaks);
  ASSERT_THAT(changes, SizeIs(1));
  EXPECT_EQ(changes[0].bytes_per_step, kMiB / 16);
  EXPECT_TRUE(changes[0].adds_blocks);
  EXPECT_NEAR(static_cast<double>(changes[0].full_at_step), 1600, 2);
}

TEST(Memory, ABlockThatGetsLargerIsNotTakenForOneThatIsKept) {
  const Profile profile = memory_profile_of([](fake::Script& script) {
    fake::set_device_capacity(100 * kMiB);
    CUdeviceptr cache = take(script, 1);
    for (std::uint64_t step = 1; step <= 200; ++step)
      script.expect(cuMemFree(std::exchange(cache, take(script, step * 4096))));
  });
  EXPECT_FALSE(explain_memory(profile).value().changes.at(0).adds_blocks);
}

TEST(Memory, BlocksThatAreMadeAtTheStartOrFreedAtTheEndAreNoLeak) {
  EXPECT_THAT(changes_for_a_loop_that_allocates(LoopEnd::kFreesAll), IsEmpty());
  EXPECT_THAT(changes_for_a_loop_that_allocates(LoopEnd::kGoesOn), IsEmpty());
}

TEST(Memory, AFailedAllocationHasWhatHeldTheRestThen) {
  const Profile profile = memory_profile_of([](fake::Script& script) {
    fake::set_device_capacity(10 * kMiB);
    script.expect(cuMemFree(take(script, 9 * kMiB)));
    take(script, 6 * kMiB);
    take(script, 5 * kMiB);
  });
  const MemoryAnswer answer = explain_memory(profile).value();
  EXPECT_TRUE(answer.is_of_failure());
  EXPECT_EQ(answer.use->failure.requested_bytes, 5 * kMiB);
  EXPECT_EQ(answer.bytes_of(MemoryRole::kAllocations), 6 * kMiB);
  EXPECT_EQ(answer.peak_bytes, 9 * kMiB);
  EXPECT_FALSE(failed_by_fragmentation(*answer.use));
}

// Eight segments of 10 MiB, each with one small tensor in it, which the program then works with.
std::vector<MemoryChange> changes_after_asking_for(std::uint64_t bytes, bool is_expandable) {
  MemoryLedger ledger;
  for (Address segment = 1; segment <= 8; ++segment) {
    ledger.segment_added(segment, 10 * kMiB, is_expandable);
    ledger.allocated(segment, kMiB, {.allocator = Allocator::kTensors}, segment);
  }
  for (int launch = 0; launch < 100; ++launch) ledger.launched();
  ledger.note_drivers_figures(100 * kMiB, 15 * kMiB);
  ledger.failed(bytes, 0, 9);
  Profile profile;
  profile.gpus.emplace_back().memory = ledger.use();
  return explain_memory(profile).value().changes;
}

TEST(Memory, FragmentationIsBlamedOnlyIfJoiningThePiecesWouldHelp) {
  const std::vector<MemoryChange> changes = changes_after_asking_for(20 * kMiB, false);
  ASSERT_THAT(changes, SizeIs(1));
  EXPECT_EQ(changes[0].rule, MemoryChange::Rule::kFragmentation);
  EXPECT_EQ(changes[0].frees_bytes, 72 * kMiB);
  EXPECT_THAT(changes_after_asking_for(90 * kMiB, false), IsEmpty());
  EXPECT_THAT(changes_after_asking_for(20 * kMiB, true), IsEmpty());
}

TEST(Memory, AfterAnAttachThePartsStillAddUpToTheDriversFigure) {
  MemoryLedger ledger;
  ledger.note_drivers_figures(100 * kMiB, 40 * kMiB);
  ledger.note_earlier_memory(30 * kMiB, 50 * kMiB);
  ledger.allocated(1, kMiB, {.allocator = Allocator::kTensors}, 1);
  ledger.freed(2, true, 2);  // An earlier tensor of 4 MiB.
  ledger.note_earlier_memory(27 * kMiB, 50 * kMiB);
  ledger.allocated(2, 8 * kMiB, {.allocator = Allocator::kTensors}, 3);
  Profile profile;
  profile.gpus.emplace_back().memory = ledger.use();
  const MemoryAnswer answer = explain_memory(profile).value();
  EXPECT_EQ(answer.peak_bytes, 35 * kMiB);
  EXPECT_EQ(answer.bytes_of(MemoryRole::kEarlierTensors), 26 * kMiB);
  EXPECT_EQ(answer.moment->cached_bytes, 15 * kMiB);
  EXPECT_EQ(answer.used_bytes, 60 * kMiB);
}

TEST(Memory, ALongRunTakesNoMoreRoomThanAShortOneAndKeepsItsHighestSample) {
  MemoryLedger ledger;
  for (std::uint64_t step = 1; step <= 100'000; ++step) {
    ledger.allocated(1, step == 777 ? kGiB : kMiB, {}, step * 1'000'000);
    ledger.freed(1, false, step * 1'000'000 + 500'000);
  }
  const MemoryUse use = ledger.use();
  EXPECT_LE(use.samples.size(), 1024U);
  EXPECT_GE(use.samples.size(), 256U);
  EXPECT_LE(use.holders.at(0).allocations.size(), 16U);
  EXPECT_EQ(std::ranges::max(use.samples, {}, &MemoryUse::Sample::live_bytes).live_bytes, kGiB);
  EXPECT_EQ(use.peak.time_ns, 777'000'000U);
}

}  // namespace
}  // namespace warpscope::test
