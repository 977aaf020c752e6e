#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/call_site.h"

namespace warpscope {

// Stored in reports: never renumber.
enum class EventKind : std::uint8_t {
  kKernel = 0,
  kUpload = 1,
  kDownload = 2,
  kCopy = 3,
  kFill = 4,
  kNvtx = 5,
  kOwnPause = 6,  // The collector held the program, to set up its counters.
  kWait = 7,      // The program waited for the GPU.
  kHostWork = 8   // It made no call to CUDA for long, and was sampled.
};

std::string_view name_of(EventKind kind);

// Whether it happens on one of the program's threads, and not on a GPU.
constexpr bool is_on_host(EventKind kind) { return kind >= EventKind::kNvtx; }

// Something on a survey's timeline other than a kernel.
struct TimelineEvent {
  EventKind kind = EventKind::kCopy;
  std::string name;
  std::uint32_t device = 0;
  std::uint64_t lane = 0;  // The stream, or the thread for what is on the host.
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t bytes = 0;
  CallSiteId call_site = 0;  // Only waits and the host's work have one.
};

// How one GPU spent the time from the first piece of selected work to the last. Work that the filters turned down keeps
// it busy too. The time that it stood idle during the collector's own pauses is left out of every figure.
struct GpuUsage {
  struct Gap {
    std::uint64_t start_ns = 0;  // From the first piece of work.
    std::uint64_t length_ns = 0;
    std::string after;  // A kernel's mangled name, or the kind of a copy.
    std::string before;
  };

  std::uint64_t span_ns = 0;
  std::uint64_t idle_ns = 0;
  std::uint64_t kernel_ns = 0;
  std::uint64_t copy_ns = 0;
  std::uint64_t overlap_ns = 0;  // Copies that ran under kernels.
  std::vector<Gap> longest_gaps;
  bool misses_work = false;  // The trace lacks some of the work, so the idle time and the gaps are not known.
};

}  // namespace warpscope
