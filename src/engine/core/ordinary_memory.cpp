#include "engine/core/ordinary_memory.h"

#include <sys/uio.h>
#include <unistd.h>

#include <fstream>

#include "base/files.h"
#include "engine/core/pointer_guesses.h"

namespace warpscope {

std::vector<Mapping> read_mappings() {
  std::vector<Mapping> all;
  std::ifstream maps("/proc/self/maps");
  Address start = 0;
  Address end = 0;
  char dash = 0;
  for (std::string access, rest; maps >> std::hex >> start >> dash >> end >> access && std::getline(maps, rest);) {
    all.push_back({{start, end - start}, access.starts_with('r'), access.ends_with('s')});
  }
  if (all.empty()) throw Error("cannot read /proc/self/maps");
  return all;
}

const std::vector<Span>& OrdinaryMemory::mappings() {
  if (mappings_) return *mappings_;
  std::vector<Span> joined;
  for (const Mapping& mapping : read_mappings()) {
    if (!mapping.is_readable) continue;
    if (!joined.empty() && joined.back().end() == mapping.span.address) {
      joined.back().bytes += mapping.span.bytes;
    } else {
      joined.push_back(mapping.span);
    }
  }
  return mappings_.emplace(std::move(joined));
}

std::optional<Span> OrdinaryMemory::mapping_at(Address address) {
  // No system maps the first addresses, and user space ends here.
  constexpr Span kUserSpace{Address{1} << 16U, Address{1} << 47U};
  if (!kUserSpace.contains(address) || memory_.find(address) != nullptr || memory_.find(address - 1) != nullptr)
    return std::nullopt;
  const std::vector<Span>& all = mappings();
  const auto next = std::ranges::upper_bound(all, address, {}, &Span::address);
  if (next == all.begin() || address > std::prev(next)->end()) return std::nullopt;
  return *std::prev(next);
}

std::vector<Address> OrdinaryMemory::given_to(const KernelWork& kernel) {
  std::vector<Address> found;
  std::uint32_t offset = 0;
  for_each_word(kernel.arguments, sizeof(Address), [&](Address word) {
    const auto is_pointer_here = [&](const KernelFunction::Parameter& each) {
      return each.offset == offset && each.may_be_pointer;
    };
    const bool is_likely =
        word >= kLowestLikelyPointer || std::ranges::any_of(kernel.function->parameters, is_pointer_here);
    if (is_likely && mapping_at(word)) found.push_back(word);
    offset += sizeof word;
  });
  return found;
}

void read_ordinary_memory(Address address, std::span<std::uint8_t> into) {
  const iovec to{into.data(), into.size()};
  const iovec from{reinterpret_cast<void*>(address), into.size()};
  if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) < 0 && errno != EFAULT) {
    throw Error("cannot copy the program's ordinary memory: " + system_reason());
  }
}

}  // namespace warpscope
