#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>

#include "base/basics.h"

namespace warpscope {

// The children of a process, and theirs, as they are now.
std::vector<pid_t> descendants_of(pid_t ancestor);

// The processes that a program has started, such as the workers of a data loader. When the launcher ends a program, it
// ends these too: some never notice that their parent has gone, and hold a pipe on our output open for ever. A daemon
// that has detached itself is no descendant, and runs on.
class Descendants {
 public:
  // Must be called before the program is signalled, since its children get another parent when it ends.
  void add_those_of(pid_t program);
  // Sends SIGTERM to those that still run, and SIGKILL to those that outlast the limit.
  void end(Duration limit);

 private:
  void forget_ended();

  std::map<pid_t, std::uint64_t> start_times_;  // The time tells a process from a later one with the same ID.
};

}  // namespace warpscope
