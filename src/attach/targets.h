#pragma once

#include "attach/other_process.h"

namespace warpscope::attach {

// The processes to record for one that the user has named: those that use CUDA, of itself and, with `whole_job`, of its
// fellow ranks on this host and all their descendants. Throws UsageError if there is none.
std::vector<OtherProcess> find_targets(pid_t named, bool whole_job);

// If we are root and the process is another user's, we become that user for good. The run's folder must be writable by
// the process, and root must not act on what it writes there. Returns whether we have. Throws Error.
bool become_owner_of(const OtherProcess& process);

}  // namespace warpscope::attach
