#include "engine/copies/messages.h"

#include <cstring>

namespace warpscope {

std::vector<std::pair<std::uint32_t, Address>> pointers_among(const JobKernel& kernel) {
  std::vector<std::pair<std::uint32_t, Address>> pointers;
  for (std::uint32_t index = 0; index < kernel.parameters.size(); ++index) {
    const auto [offset, bytes] = kernel.parameters[index];
    if (bytes != sizeof(Address) || std::uint64_t{offset} + bytes > kernel.arguments.size()) continue;
    std::memcpy(&pointers.emplace_back(index, 0).second, &kernel.arguments[offset], bytes);
  }
  return pointers;
}

}  // namespace warpscope
