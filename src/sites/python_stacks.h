#pragma once

#include "base/basics.h"
#include "model/call_site.h"

namespace warpscope {

// Reads CPython's frames straight from memory. It never takes the GIL: a launch can come from a thread that another,
// which holds the GIL, is waiting for.
class PythonStacks {
 public:
  // A thread's own frames cannot change while it is in here. Those of another can, so each read of them is checked.
  enum class Access : std::uint8_t { kOwnThread, kOtherThread };

  // Looks for an interpreter in this process.
  PythonStacks();

  // Empty if this is not a Python process.
  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] bool can_read() const { return layout_ != nullptr; }

  // The interpreter's state of the calling thread. 0 if it has none, or if it cannot be read.
  [[nodiscard]] Address this_thread() const;
  // The same for the same frames, and quick. 0 if the thread has no frames.
  [[nodiscard]] std::uint64_t fingerprint(Address thread, Access access) const;
  // A stack is read in two steps. The first is quick, since another thread's frames may change at any time.
  struct Place {
    Address code = 0;
    Address line_table = 0;
    std::int64_t instruction = 0;
    auto operator<=>(const Place&) const = default;
  };
  [[nodiscard]] std::vector<Place> places(Address thread, Access access) const;
  [[nodiscard]] std::vector<Frame> frames_at(std::span<const Place> places, Access access) const;

  // The address of an int that is 1 while the garbage collector runs. 0 if it cannot be found.
  [[nodiscard]] Address find_collecting_flag() const;
  [[nodiscard]] static bool is_collecting_garbage(Address flag);

  // The variables of one of the calling thread's own frames, counted from the innermost.
  struct Locals {
    Address names = 0;   // A tuple of strings.
    Address values = 0;  // An array with an object, or null, for each.
    // Before 3.11, variables in cells have a tuple of their own, and their values follow the others.
    Address cell_names = 0;
  };
  [[nodiscard]] Locals locals(std::size_t depth) const;
  [[nodiscard]] std::string text(Address string) const;

  struct Layout;

 private:
  template <class Visit>
  void walk(Address thread, Access access, Visit visit) const;

  std::string version_;
  const Layout* layout_ = nullptr;
  void* (*state_of_thread_)() = nullptr;
  int (*is_initialised_)() = nullptr;
  void* (*main_interpreter_)() = nullptr;
  Address runtime_ = 0;
};

}  // namespace warpscope
