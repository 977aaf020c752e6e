#include "agent/mailbox.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace warpscope::agent {

// The waits of std::atomic do not reach another process.
void Mailbox::await_request(std::uint32_t seen) { syscall(SYS_futex, &requests, FUTEX_WAIT, seen, nullptr); }

void Mailbox::wake_agent() { syscall(SYS_futex, &requests, FUTEX_WAKE, 1); }

}  // namespace warpscope::agent
