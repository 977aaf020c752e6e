// The replay on copies, with a real second process on the fake driver.
#include <gmock/gmock.h>
#include <pthread.h>

#include <cfenv>
#include <cmath>

#include "base/guest.h"
#include "engine/profiled_run.h"  // The property.
#include "engine/replay/slice.h"

namespace warpscope::test {
namespace {
using enum ReasonCode;
using testing::Each;
using testing::ElementsAre;

std::vector<ReasonCode> reasons_of(const fake::Program& program) {
  return reasons_in(check_property(program, experiment_in(Mode::kKernel)).profile);
}

TEST(Runner, MeasuresWhatMayReachMemoryThatOthersSee) {
  for (const char* name : {"hidden_pointers", "double_buffer", "adapter", "watchful", "shared_memory"}) {
    EXPECT_THAT(reasons_of(fake::programs().at(name)), Each(kNone)) << name;
  }
}

TEST(Runner, MeasuresKernelsThatUseOrdinaryMemory) {
  const auto program = [](fake::Script& script) {
    fake::allow_ordinary_memory();
    const auto ordinary = std::make_unique<fake::Buffer>();
    const auto address = reinterpret_cast<CUdeviceptr>(ordinary->data());
    const CUdeviceptr source = script.buffer(1);
    script.launch("mix", address, source);
    script.launch("follow", source, script.buffer(address));
    script.expect(cuCtxSynchronize());
    script.keep("ordinary", *ordinary);
  };
  EXPECT_THAT(reasons_of(program), ElementsAre(kNone, kNone));
}

TEST(Runner, ThatFaultsCostsOnlyThatLaunch) {
  const auto program = [](fake::Script& script) {
    void* pinned = nullptr;
    script.expect(cuMemAllocHost(&pinned, fake::kBufferBytes));
    const auto host = reinterpret_cast<CUdeviceptr>(pinned);
    CUdeviceptr far = 0;
    script.expect(cuMemAlloc(&far, 16 * kMiB));
    const CUdeviceptr same_page = script.buffer(2);
    CUdeviceptr spacer = 0;
    script.expect(cuMemAlloc(&spacer, 16 * kMiB));
    const CUdeviceptr unseen = script.buffer(1);
    script.launch("indexed", far, host, nullptr, (same_page - far) / sizeof(std::uint64_t));
    // Nothing leads the copier to the buffer that this one writes.
    script.launch("indexed", far, host, nullptr, (unseen - far) / sizeof(std::uint64_t));
    script.launch("mix", host, host);
    script.read("unseen", unseen);
  };
  EXPECT_THAT(reasons_of(program), ElementsAre(kNone, kRunnerFailed, kNone));
}

TEST(Runner, CopiesOnlyThePartOfAnArenaThatALaunchPointsInto) {
  const auto program = [](fake::Script& script) {
    void* pinned = nullptr;
    CUdeviceptr arena = 0;
    script.expect(cuMemAllocHost(&pinned, fake::kBufferBytes));
    script.expect(cuMemAlloc(&arena, 7 * kGiB));
    const auto host = reinterpret_cast<CUdeviceptr>(pinned);
    script.upload(arena + kGiB, 5);
    script.launch("mix", arena + kGiB, host);
    script.launch("mix", arena + 3 * kGiB, host);
    script.launch("indexed", arena, host, nullptr, 5 * kGiB / sizeof(std::uint64_t));
    script.read("written", arena + kGiB);
  };
  EXPECT_THAT(reasons_of(program), ElementsAre(kNone, kNone, kRunnerFailed));
}

TEST(Runner, MayDieAtAnyCall) {
  std::size_t deaths = 0;
  for (std::size_t call = 0; !HasFailure(); call += failure_stride()) {
    setenv(fake::kRunnerDiesAtVariable, std::to_string(call).c_str(), 1);
    const std::vector<ReasonCode> codes = reasons_of(fake::programs().at("pinned"));
    EXPECT_THAT(codes, Each(testing::AnyOf(kNone, kRunnerFailed))) << call;
    if (std::ranges::count(codes, kRunnerFailed) == 0) break;
    ++deaths;
  }
  unsetenv(fake::kRunnerDiesAtVariable);
  EXPECT_GT(deaths, 10U);
}

TEST(Runner, MeasuresAGraphThatIsLongerThanASlice) {
  const auto program = [](fake::Script& script) {
    constexpr std::size_t kKernels = Slice::kMostKernels + 20;
    CUdeviceptr managed = 0;
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    CUstream stream = script.stream();
    script.expect(cuMemAllocManaged(&managed, fake::kBufferBytes, CU_MEM_ATTACH_GLOBAL));
    script.expect(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (std::size_t kernel = 0; kernel < kKernels; ++kernel) script.launch("count", managed, managed, stream);
    script.expect(cuStreamEndCapture(stream, &graph));
    script.expect(cuGraphInstantiateWithFlags(&executable, graph, 0));
    script.expect(cuGraphLaunch(executable, nullptr));
    script.read("managed", managed);
  };
  Observation seen = check_property(program, experiment_in(Mode::kKernel));
  ASSERT_EQ(seen.profile.launches.size(), seen.true_inputs.size());
  for (std::size_t index = 0; index < seen.true_inputs.size(); ++index) {
    ASSERT_THAT(seen.profile.launches[index].values,
                ElementsAre(seen.true_inputs[index].second, seen.true_inputs[index].second))
        << index;
  }
}

TEST(Runner, CollectsSourceDataToo) {
  Experiment experiment = experiment_in(Mode::kKernel);
  experiment.plan.metrics.pc_samples = true;
  experiment.plan.metrics.instruction_counts = true;
  const Profile profile = check_property(fake::programs().at("pinned"), experiment).profile;
  EXPECT_EQ(profile.modules.size(), 1U);
  for (const Launch& row : profile.launches) {
    const SourceData source = row.source.value_or(SourceData{});
    EXPECT_EQ(source.samples.value_or(PcSamples{}).total, 5000U);
    EXPECT_EQ(source.counts.size(), 1U);
  }
}

TEST(Guest, WorksInTheDefaultFloatingPointStateAndLeavesTheProgramsAsItWas) {
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  std::feraiseexcept(FE_UNDERFLOW);
  feenableexcept(FE_DIVBYZERO);
  run_as_guest([] {
    EXPECT_EQ(std::fegetround(), FE_TONEAREST);
    const volatile double zero = 0;
    const volatile long double long_zero = 0;
    EXPECT_TRUE(std::isinf(1 / zero));
    EXPECT_TRUE(std::isinf(1 / long_zero));
  });
  const int flags = std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
  const int traps = fegetexcept();
  const int rounding = std::fegetround();
  std::fesetenv(FE_DFL_ENV);
  EXPECT_EQ(flags, FE_UNDERFLOW);
  EXPECT_EQ(traps, FE_DIVBYZERO);
  EXPECT_EQ(rounding, FE_UPWARD);
}

TEST(Guest, HasRoomOnAThreadWithASmallStack) {
  constexpr std::size_t kSmallBytes = kMiB;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kSmallBytes);
  const auto body = [](void* distance) -> void* {
    const auto on_thread = reinterpret_cast<std::intptr_t>(__builtin_frame_address(0));
    run_as_guest([&] {
      *static_cast<std::size_t*>(distance) =
          std::abs(reinterpret_cast<std::intptr_t>(__builtin_frame_address(0)) - on_thread);
    });
    return nullptr;
  };
  std::size_t distance = 0;
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, body, &distance), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_GT(distance, kSmallBytes / 2);
}
}  // namespace
}  // namespace warpscope::test
