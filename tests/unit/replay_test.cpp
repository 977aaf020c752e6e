#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/mman.h>

#include <cstring>

#include "replay/range_strategy.h"
#include "replay/system_memory.h"
#include "replay/window_strategy.h"
#include "unit/simulated_gpu.h"

namespace warpscope::test {
namespace {

constexpr std::uint64_t kWords = 40;
constexpr std::uint64_t kBytes = kWords * sizeof(std::uint64_t);

using Buffer = std::vector<std::uint64_t>;

// Makes the calls that the collector would make for a program. With no strategy, the program runs alone.
class SimulatedProgram {
 public:
  SimulatedProgram(std::optional<Mode> mode, std::uint64_t seed, double failure_rate) : gpu(seed, failure_rate) {
    idle_.add(gpu);
    const Workshop shop{gate_, idle_, memory_, journal_, watchdog_, gpu};
    const RecorderLimits limits{.block_bytes = 128, .staging_bytes = 2048};
    if (mode == Mode::kKernel) strategy_ = std::make_unique<WindowStrategy>(shop, gpu, limits);
    if (mode == Mode::kRange) strategy_ = std::make_unique<RangeStrategy>(shop, gpu, limits);
    allocate(MemoryKind::kDevice);
  }

  // One number decides the call and its operands.
  void step(std::uint32_t choice) {
    const Gate::Lock lock = gate_.enter();
    const std::size_t first = choice / 16 % buffers.size();
    Buffer& to = buffers[first];
    const Buffer& from = buffers[choice / 256 % buffers.size()];
    switch (choice % 16) {
      case 0:
        return allocate(std::array{MemoryKind::kDevice, MemoryKind::kDevice, MemoryKind::kHost, MemoryKind::kShared}.at(
            choice / 16 % 4));
      case 1:
        return free(first);
      case 2:
        return submit(FillWork{.to = address_of(to), .width = kBytes / 2});
      case 3:
        return submit(CopyWork{side_of(to), side_of(from), kBytes});
      case 4: {
        const Buffer pageable(kWords, choice % 1000);
        return submit(CopyWork{side_of(to), {.address = address_of(pageable), .on_host = true}, kBytes});
      }
      case 5:
        if (side_of(to).on_host) ++to[0];  // The host uses pinned memory with no call.
        return strategy_ ? strategy_->after_synchronize() : void();
      case 6:
        if (strategy_) choice / 16 % 2 == 0 ? strategy_->region_began("range") : strategy_->region_ended();
        return;
      case 7:
        for (std::uint32_t count = choice / 16 % 30; count > 0; --count) launch("other", to, from);
        return;
      default:
        return launch("wanted", to, from);
    }
  }

  void finish() {
    const Gate::Lock lock = gate_.enter();
    if (strategy_) strategy_->before_context_ends(gpu);
  }

  SimulatedGpu gpu;
  std::vector<Buffer> buffers;
  std::vector<double> inputs;  // Of each wanted launch.
  std::vector<bool> uses_shared;

 private:
  static Address address_of(const Buffer& buffer) { return reinterpret_cast<Address>(buffer.data()); }
  [[nodiscard]] MemoryKind kind_of(const Buffer& buffer) const { return memory_.find(address_of(buffer))->kind; }
  [[nodiscard]] CopySide side_of(const Buffer& buffer) const {
    return {.address = address_of(buffer), .on_host = kind_of(buffer) == MemoryKind::kHost};
  }

  void allocate(MemoryKind kind) {
    const Span span{address_of(buffers.emplace_back(kWords, buffers.size())), kBytes};
    const Region region{
        .span = span, .kind = kind, .context = 1, .host_pages = kind == MemoryKind::kHost ? span : Span{}};
    if (strategy_) strategy_->make_room(gpu, kBytes);
    memory_.add(region);
    if (strategy_) strategy_->memory_added(region);
  }

  void free(std::size_t index) {
    if (buffers.size() == 1) return;
    if (strategy_) strategy_->before_barrier({"free", true});
    memory_.remove(address_of(buffers[index]));
    buffers.erase(buffers.begin() + static_cast<std::ptrdiff_t>(index));
  }

  void launch(const std::string& name, Buffer& to, const Buffer& from) {
    const SimulatedGpu::Arguments arguments{to.data(), from.data(), kWords};
    KernelWork kernel{std::make_shared<KernelFunction>(KernelFunction{name}), {}, Bytes(sizeof arguments), {0, 8, 16}};
    std::memcpy(kernel.arguments.data(), &arguments, sizeof arguments);
    if (name == "wanted") {
      inputs.push_back(static_cast<double>(from[0]));
      uses_shared.push_back(kind_of(to) == MemoryKind::kShared || kind_of(from) == MemoryKind::kShared);
    }
    if (strategy_ && strategy_->passes_over(gpu, *kernel.function)) return gpu.run_for_program(kernel, ++correlation_);
    submit(kernel);
  }

  void submit(const Work& work) {
    Submission submission{&gpu, ++correlation_, {}, {{work}}};
    if (strategy_) strategy_->before_work(submission);
    gate_.call_started();
    for (const CopyWork& staging : submission.stagings) gpu.issue(staging, 0);
    gpu.run_for_program(work, correlation_);
    gate_.call_ended();
    if (strategy_) strategy_->after_work(submission, true);
  }

  Gate gate_;
  IdleWaiter idle_{gate_};
  MemoryMap memory_;
  Journal journal_{{.kernel_names = {"wanted"}}, gpu, gpu, [] { return nullptr; }};
  Watchdog watchdog_{[](const std::string&) { std::abort(); }};
  std::unique_ptr<Strategy> strategy_;
  std::uint32_t correlation_ = 0;
};

void check_program(Mode mode, double failure_rate) {
  const auto choices = *rc::gen::container<std::vector<std::uint32_t>>(
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, 1U << 16U)));
  SimulatedProgram alone(std::nullopt, 0, 0);
  SimulatedProgram profiled(mode, *rc::gen::arbitrary<std::uint64_t>(), failure_rate);
  for (const std::uint32_t choice : choices) {
    alone.step(choice);
    profiled.step(choice);
    RC_ASSERT(profiled.buffers == alone.buffers);
  }
  profiled.finish();
  RC_ASSERT(profiled.buffers == alone.buffers);
  RC_ASSERT(profiled.gpu.own_memory.empty());
  RC_ASSERT(mode != Mode::kKernel || profiled.gpu.rows.size() == alone.inputs.size());
  for (const auto& [id, row] : profiled.gpu.rows) {
    RC_ASSERT(row.launched == 1 && row.measured + row.missed == 1);
    if (mode != Mode::kKernel) continue;
    RC_ASSERT(row.measured == 0 || (row.input == alone.inputs.at(id) && !alone.uses_shared.at(id)));
    RC_ASSERT(failure_rate > 0 || row.measured == 1 || alone.uses_shared.at(id));
  }
}

bool holds_for_many_programs(Mode mode, double failure_rate) {
  // RC_PARAMS="seed=N max_success=N" explores further.
  setenv("RC_PARAMS", "seed=1 max_success=400 max_size=200", 0);
  return rc::check([&] { check_program(mode, failure_rate); });
}

TEST(Replay, MeasuresEachLaunchOnItsTrueInputAndLeavesMemoryAlone) {
  EXPECT_TRUE(holds_for_many_programs(Mode::kKernel, 0));
}
TEST(Replay, ReportsEachLaunchOnceAndLeavesMemoryAloneThroughFailures) {
  EXPECT_TRUE(holds_for_many_programs(Mode::kKernel, 0.1));
}
TEST(Replay, OfRangesLeavesMemoryAloneThroughFailures) { EXPECT_TRUE(holds_for_many_programs(Mode::kRange, 0.1)); }

TEST(SystemMemory, IsToldFromMemoryThatCudaKnows) {
  const Buffer ordinary(kWords);
  const Buffer pinned(kWords);
  const auto address_of = [](const void* pointer) { return reinterpret_cast<Address>(pointer); };
  void* reserved = mmap(nullptr, kMiB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);  // As for device memory.
  MemoryMap memory;
  memory.add({{address_of(pinned.data()), kBytes}, MemoryKind::kHost});
  const auto is_given = [&](Address pointer) {
    KernelWork kernel{.function = std::make_shared<KernelFunction>(KernelFunction{.system_pointer_offsets = {8}}),
                      .arguments = Bytes(16)};
    std::memcpy(&kernel.arguments[8], &pointer, sizeof pointer);
    return is_given_system_memory(kernel, memory);
  };

  EXPECT_TRUE(is_given(address_of(ordinary.data())));
  for (const Address other :
       {address_of(pinned.data()), address_of(pinned.data()) + kBytes, address_of(reserved), Address{0}, ~Address{0}}) {
    EXPECT_FALSE(is_given(other)) << other;
  }
  munmap(reserved, kMiB);
}

}  // namespace
}  // namespace warpscope::test
