#pragma once

#include <utility>

namespace warpscope {

// Our own driver calls reach our own callbacks. While one of these lives, the thread's calls are let through unseen.
class OwnCalls {
 public:
  OwnCalls() : outer_(std::exchange(flag(), true)) {}
  OwnCalls(const OwnCalls&) = delete;
  OwnCalls& operator=(const OwnCalls&) = delete;
  ~OwnCalls() { flag() = outer_; }

  static bool active() { return flag(); }

 private:
  static bool& flag() {
    static thread_local bool inside = false;
    return inside;
  }

  bool outer_;
};

}  // namespace warpscope
