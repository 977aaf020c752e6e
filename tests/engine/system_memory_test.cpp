#include "engine/replay/system_memory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>

namespace warpscope::test {
namespace {

constexpr std::uint64_t kWords = 40;
constexpr std::uint64_t kBytes = kWords * sizeof(std::uint64_t);
using Buffer = std::vector<std::uint64_t>;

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
