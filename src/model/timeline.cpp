#include "model/timeline.h"

#include <array>

namespace warpscope {

std::string_view name_of(EventKind kind) {
  constexpr std::array<std::string_view, 9> kNames = {
      "kernel",     "copy to device",         "copy to host",     "copy on device",     "memset",
      "NVTX range", "warpscope's own set-up", "wait for the GPU", "the host's own work"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace warpscope
