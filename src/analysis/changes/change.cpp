#include "analysis/changes/change.h"

#include <algorithm>

namespace warpscope {

const Frame* Change::caller_outside_packages() const {
  if (stack.empty() || !is_installed(stack.front())) return nullptr;
  const auto own =
      std::ranges::find_if(stack, [](const Frame& frame) { return !is_installed(frame) && is_users_frame(frame); });
  return own != stack.end() ? &*own : nullptr;
}

}  // namespace warpscope
