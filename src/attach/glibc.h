#pragma once

#include "attach/other_process.h"

namespace warpscope::attach {

// The C library and the loader of another process. They are read from its memory, because their files may have been
// replaced by an upgrade since it started.
class Glibc {
 public:
  // Throws Error if the process has another C library.
  explicit Glibc(const OtherProcess& process);

  [[nodiscard]] Address dlopen_address() const { return dlopen_; }
  // The code that signal handlers return to, which calls rt_sigreturn.
  [[nodiscard]] Address signal_return_address() const { return signal_return_; }

  // Whether any thread holds a lock of the loader, as it does while a library's constructors run.
  [[nodiscard]] bool is_loader_busy() const;

 private:
  const OtherProcess& process_;
  Address dlopen_ = 0;
  Address signal_return_ = 0;
  std::vector<OtherProcess::Mapping> loader_data_;
};

}  // namespace warpscope::attach
