#pragma once

#include "attach/other_process.h"
#include "base/error.h"

namespace warpscope::attach {

// The system does not let us debug the process.
class DebuggingDenied : public Error {
 public:
  using Error::Error;
};

// Makes a thread of the process call dlopen on an absolute path, and returns without waiting for it. Throws Error.
//
// The thread is one that sleeps in a system call, outside the loader and outside any signal handler, so it holds none
// of the locks that dlopen takes. It returns through a signal frame, which puts its registers back and repeats its
// system call. So it needs nothing more from us, and we may be killed at any moment.
void load_library(const OtherProcess& process, const std::filesystem::path& library);

}  // namespace warpscope::attach
