#pragma once

#include <map>

#include "engine/core/device.h"

namespace warpscope::nvidia {

// The program's objects, made again in the runner under the same handles. A kernel may keep a handle anywhere, so none
// could be replaced.
class TextureCopies {
 public:
  explicit TextureCopies(Device& device) : current_(device.make_current()) {}
  TextureCopies(const TextureCopies&) = delete;
  TextureCopies& operator=(const TextureCopies&) = delete;
  ~TextureCopies();

  // Call it in the order of the handles. Returns false if this process has given the handle away already.
  [[nodiscard]] bool add(const Texture& texture);
  // The array here, still without content, for one of the program's.
  [[nodiscard]] Handle array_for(Handle programs_array) const { return arrays_.at(programs_array); }

 private:
  std::unique_ptr<Guard> current_;
  std::map<Handle, Handle> arrays_;
  std::vector<Handle> textures_;
  std::vector<Handle> surfaces_;
};

}  // namespace warpscope::nvidia
