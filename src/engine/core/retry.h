#pragma once

#include "model/step.h"

namespace warpscope {

// Runs a step that must not be left undone, such as putting the program's memory back. A passing failure, of any
// type, gets more tries. That of a lost context fails them all, and the last one's exception is passed on.
template <class Step>
auto with_retries(Step step) {
  constexpr int kTries = 3;
  for (int tried = 1;; ++tried) {
    try {
      return step();
    } catch (...) {
      if (tried == kTries) throw;
    }
  }
}

}  // namespace warpscope
