// Programs of random calls under the two modes that replay. RC_PARAMS="seed=N max_success=N" explores further.
#include <rapidcheck.h>

#include <cstdlib>

#include "engine/profiled_run.h"

namespace warpscope::test {
namespace {

// One number decides each call and its operands.
class RandomProgram {
 public:
  explicit RandomProgram(fake::Script& script) : script_(script) { allocate(Kind::kDevice); }

  void step(std::uint32_t choice) {
    const std::size_t first = choice / 16 % buffers_.size();
    const Buffer to = buffers_[first];
    const Buffer from = buffers_[choice / 256 % buffers_.size()];
    switch (choice % 16) {
      case 0:
        allocate(std::array{Kind::kDevice, Kind::kDevice, Kind::kHost, Kind::kShared}.at(choice / 16 % 4));
        break;
      case 1:
        free(first);
        break;
      case 2:
        script_.expect(cuMemsetD8Async(to.address, 0, fake::kBufferBytes / 2, nullptr));
        break;
      case 3:
        script_.expect(cuMemcpyAsync(to.address, from.address, fake::kBufferBytes, nullptr));
        break;
      case 4:
        script_.upload(to.address, choice % 1000);
        break;
      case 5:
        script_.expect(cuCtxSynchronize());
        if (to.kind == Kind::kHost) ++*reinterpret_cast<std::uint64_t*>(to.address);  // With no call.
        break;
      case 6:
        script_.expect(choice / 16 % 2 == 0 ? cuProfilerStart() : cuProfilerStop());
        script_.expect(cuProfilerStart());
        break;
      case 8:
        script_.read("midway", to.address);
        break;
      case 7:
        for (std::uint32_t count = choice / 16 % 40; count > 0; --count)
          script_.launch("other", to.address, from.address);
        break;
      default:
        script_.launch("mix", to.address, from.address);
    }
  }

  void read_all() {
    for (const Buffer& buffer : buffers_) script_.read("all", buffer.address);
  }

 private:
  enum class Kind : std::uint8_t { kDevice, kHost, kShared };
  struct Buffer {
    CUdeviceptr address = 0;
    Kind kind = Kind::kDevice;
  };

  void allocate(Kind kind) {
    Buffer& buffer = buffers_.emplace_back(Buffer{0, kind});
    if (kind == Kind::kHost) {
      script_.expect(cuMemAllocHost(reinterpret_cast<void**>(&buffer.address), fake::kBufferBytes));
    } else {
      buffer.address = script_.buffer(buffers_.size());
    }
    CUipcMemHandle handle{};
    if (kind == Kind::kShared) script_.expect(cuIpcGetMemHandle(&handle, buffer.address));
  }

  void free(std::size_t index) {
    if (buffers_.size() == 1) return;
    const Buffer buffer = buffers_[index];
    script_.read("freed", buffer.address);
    script_.expect(buffer.kind == Kind::kHost ? cuMemFreeHost(reinterpret_cast<void*>(buffer.address))
                                              : cuMemFree(buffer.address));
    buffers_.erase(buffers_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  fake::Script& script_;
  std::vector<Buffer> buffers_;
};

void check_random_program(Mode mode, bool with_failure) {
  const auto choices = *rc::gen::container<std::vector<std::uint32_t>>(
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, 1U << 16U)));

  const auto program = [&](fake::Script& script) {
    RandomProgram random(script);
    for (const std::uint32_t choice : choices) random.step(choice);
    random.read_all();
  };
  // Small limits make buffers span blocks, and uploads fill windows.
  Experiment experiment{.plan = plan_for(mode), .limits = {.block_bytes = 128, .staging_bytes = 2048}};
  experiment.plan.filters.kernel_names = {"mix"};
  experiment.plan.evict_cache = *rc::gen::arbitrary<bool>();
  if (mode == Mode::kKernel && with_failure && *rc::gen::arbitrary<bool>())
    experiment.plan.kind_sampling = KindSampling{};
  if (with_failure) {
    experiment.failing_call =
        *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, 100 + 40 * choices.size()));
    experiment.failure = *rc::gen::element(fake::Failure::kErrorCode, fake::Failure::kSystemError);
  }
  Observation seen = check_property(program, experiment);
  RC_ASSERT(!testing::Test::HasFailure());
  if (mode != Mode::kKernel || with_failure) return;

  std::erase_if(seen.true_inputs, [](const auto& launch) { return launch.first != "mix"; });
  for (std::size_t index = 0; index < seen.true_inputs.size(); ++index) {
    const Launch& row = seen.profile.launches.at(index);
    RC_ASSERT(!row.not_measured);
    RC_ASSERT(row.values.at(0) == seen.true_inputs.at(index).second);
  }
}

bool holds_for_many_programs(Mode mode, bool with_failure) {
  const std::string programs = std::to_string(400 / failure_stride());
  setenv("RC_PARAMS", ("seed=1 max_size=200 noshrink=1 max_success=" + programs).c_str(), 0);
  return rc::check([&] { check_random_program(mode, with_failure); });
}

TEST(RandomPrograms, HaveEachLaunchMeasuredOnItsTrueInput) {
  EXPECT_TRUE(holds_for_many_programs(Mode::kKernel, false));
}

TEST(RandomPrograms, AreLeftAloneThroughFailures) { EXPECT_TRUE(holds_for_many_programs(Mode::kKernel, true)); }

TEST(RandomPrograms, AreLeftAloneAsRangesThroughFailures) { EXPECT_TRUE(holds_for_many_programs(Mode::kRange, true)); }

}  // namespace
}  // namespace warpscope::test
