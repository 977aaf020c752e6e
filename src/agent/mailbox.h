#pragma once

#include <array>
#include <atomic>
#include <climits>
#include <cstdint>

// The agent is a small library in a running process, whose one thread sleeps until a launcher asks it to collect.
namespace warpscope::agent {

// The agent keeps its mailbox in a memory file of this name, which has no path. A launcher opens it through
// /proc/PID/fd, and the kernel allows that only to someone who may inspect the process. Change the number with the
// layout.
constexpr const char* kMailboxName = "warpscope-mailbox-1";

// A launcher locks the file, and writes `folder` and `requests` only while `requests` equals `answered`. The agent
// writes the rest.
struct Mailbox {
  std::atomic<std::uint32_t> requests;
  std::atomic<std::uint32_t> answered;  // Catches up once the collector has left.
  std::array<char, PATH_MAX> folder;    // The run's.
  std::array<char, 2048> failure;       // Empty if there was none.

  // Returns at once if `requests` is not `seen`, and may return early.
  void await_request(std::uint32_t seen);
  void wake_agent();
};

}  // namespace warpscope::agent
