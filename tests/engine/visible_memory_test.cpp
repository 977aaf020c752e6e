// Where a window is replayed when the program has memory that others can see.
#include <gmock/gmock.h>

#include <csignal>

#include "base/guest.h"
#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

using enum ReasonCode;
using testing::Each;
using testing::ElementsAre;

CUdeviceptr pin_buffer(fake::Script& script) {
  void* start = nullptr;
  script.expect(cuMemAllocHost(&start, fake::kBufferBytes));
  return reinterpret_cast<CUdeviceptr>(start);
}

fake::Program beside_pinned_memory(const std::string& name) {
  return [&program = fake::programs().at(name)](fake::Script& script) {
    pin_buffer(script);
    program(script);
  };
}

std::vector<ReasonCode> reasons_under(const Experiment& experiment, const fake::Program& program) {
  return reasons_in(check_property(program, experiment).profile);
}

TEST(BesidePinnedMemory, UsersKernelsHaveCountersWithAColdOrAWarmCache) {
  for (const char* name : {"transfers", "repeats_itself", "launch_kinds", "many_launches", "threads", "busy_kernels",
                           "graph_edits", "feedback"}) {
    for (const bool evicts : {true, false}) {
      Experiment experiment = experiment_in(Mode::kKernel);
      experiment.plan.evict_cache = evicts;
      EXPECT_THAT(reasons_under(experiment, beside_pinned_memory(name)), Each(kNone)) << name << evicts;
    }
  }
}

TEST(BesidePinnedMemory, OnlyTheFirstLaunchLacksItsPredecessors) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.evict_cache = false;
  const Profile profile = check_property(beside_pinned_memory("many_launches"), experiment).profile;
  for (const Launch& launch : std::span(profile.launches).subspan(1))
    EXPECT_FALSE(launch.has(Remarks::kColdCache)) << launch.id;
}

TEST(BesidePinnedMemory, UsersKernelsHaveSourceData) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.metrics.pc_samples = true;
  for (const Launch& row : check_property(beside_pinned_memory("plain"), experiment).profile.launches)
    EXPECT_EQ(row.source.value_or(SourceData{}).samples.value_or(PcSamples{}).total, 5000U);
}

TEST(BesidePinnedMemory, RangesAreMeasuredAndKernelsThatWaitAreNamed) {
  EXPECT_THAT(reasons_under(experiment_in(Mode::kRange), beside_pinned_memory("transfers")), ElementsAre(kNone));
  EXPECT_THAT(reasons_under(experiment_in(Mode::kRange), beside_pinned_memory("waits_for_kernel")), ElementsAre(kNone));
  EXPECT_THAT(reasons_under(experiment_in(Mode::kKernel), beside_pinned_memory("waits_for_kernel")),
              ElementsAre(kWaitsForPeer, kWaitsForPeer, kNone));
}

TEST(BesidePinnedMemory, TexturesAndSurfacesKeepTheirHandlesAndContent) {
  const auto program = [](fake::Script& script) {
    pin_buffer(script);
    const CUdeviceptr data = script.buffer(1);
    CUDA_RESOURCE_DESC linear{.resType = CU_RESOURCE_TYPE_LINEAR};
    linear.res.linear.devPtr = script.buffer(2);
    linear.res.linear.sizeInBytes = fake::kBufferBytes;
    CUDA_RESOURCE_DESC array{.resType = CU_RESOURCE_TYPE_ARRAY};
    const CUDA_ARRAY3D_DESCRIPTOR shape{fake::kBufferBytes, 0, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1};
    const CUDA_TEXTURE_DESC sampling{};
    CUtexObject destroyed = 0;
    CUtexObject texture = 0;
    CUsurfObject surface = 0;
    script.expect(cuArray3DCreate(&array.res.array.hArray, &shape));
    script.expect(cuTexObjectCreate(&destroyed, &linear, &sampling, nullptr));
    script.expect(cuTexObjectCreate(&texture, &linear, &sampling, nullptr));
    script.expect(cuSurfObjectCreate(&surface, &array));
    script.expect(cuTexObjectDestroy(destroyed));
    for (int window = 0; window < 2; ++window) {
      script.launch("mix", surface, texture);
      script.launch("mix", surface, texture);
      script.launch("mix", data, surface);
      script.launch("mix", data, data);
      script.expect(cuCtxSynchronize());
    }
    script.read("data", data);
  };
  EXPECT_THAT(reasons_under(experiment_in(Mode::kKernel), program), testing::AllOf(testing::SizeIs(8), Each(kNone)));
}

TEST(BesidePinnedMemory, OnlyALibrarysKernelIsReplayedInPlace) {
  const auto program = [](fake::Script& script) {
    pin_buffer(script);
    const CUdeviceptr data = script.buffer(1);
    script.launch_through_library("other", data, data);
    script.expect(cuCtxSynchronize());
    script.launch("mix", data, data);
    script.read("data", data);
  };
  setenv(fake::kRunnerDiesAtVariable, "0", 1);
  EXPECT_THAT(reasons_under(experiment_in(Mode::kKernel), program), ElementsAre(kNone, kRunnerFailed));
  unsetenv(fake::kRunnerDiesAtVariable);
}

// The kernel is known to hide a pointer after its first fault, and then gets copies of the small allocations too.
TEST(HiddenPointer, LeavesTheHostsMemoryAloneAndIsNamed) {
  const auto program = [](fake::Script& script) {
    const CUdeviceptr host = pin_buffer(script);
    const CUdeviceptr data = script.buffer(1);
    script.launch("mix", data, data);
    script.launch("masked", ~host, data);
    script.launch("mix", data, data);
    script.expect(cuCtxSynchronize());
    script.launch("masked", ~host, data);
    script.read("host", host);
  };
  EXPECT_THAT(reasons_under(experiment_in(Mode::kKernel), program),
              ElementsAre(kNone, kHiddenPointer, kAfterFaultOnCopies, kNone));
  EXPECT_THAT(reasons_under(experiment_in(Mode::kRange), program), ElementsAre(testing::Ne(kNone)));
}

TEST(HiddenPointer, ToMemoryThatIsPinnedLateIsFoundForALibrarysKernel) {
  const auto program = [](fake::Script& script) {
    const auto host = std::make_unique<fake::Buffer>();
    const CUdeviceptr table = script.buffer(reinterpret_cast<CUdeviceptr>(host->data()));
    const CUdeviceptr data = script.buffer(1);
    script.launch_through_library("other", data, data);
    script.expect(cuMemHostRegister(host->data(), fake::kBufferBytes, CU_MEMHOSTREGISTER_DEVICEMAP));
    script.launch_through_library("follow", data, table);
    script.expect(cuCtxSynchronize());
    script.keep("host", *host);
    script.expect(cuMemHostUnregister(host->data()));
  };
  EXPECT_THAT(reasons_under(experiment_in(Mode::kKernel), program), ElementsAre(kNone, kNone));
}

// A handler that ran during a replay would see rewound memory.
TEST(Guest, HoldsBackTheProgramsSignalsUntilItHasFinished) {
  static volatile std::sig_atomic_t is_handled = 0;
  const auto earlier = std::signal(SIGUSR1, [](int) { is_handled = 1; });
  run_as_guest([] {
    pthread_kill(pthread_self(), SIGUSR1);
    EXPECT_EQ(is_handled, 0);
  });
  EXPECT_EQ(is_handled, 1);
  std::signal(SIGUSR1, earlier);
}

}  // namespace
}  // namespace warpscope::test
