#pragma once

#include "base/basics.h"
#include "model/launch.h"

namespace warpscope {

constexpr LaunchId kNoLaunch = INT64_MAX;

// The host is sampled, and can be blamed, only between calls that are this far apart. A launch takes a few
// microseconds, and the Python around it a few dozen.
constexpr Duration kLongStretch = std::chrono::microseconds(200);

// One thing that the host asked for in a step, with its times on the host and on the GPU.
struct StepCall {
  // Stored in reports: never renumber.
  enum class Kind : std::uint8_t {
    kKernel = 0,
    kUpload = 1,
    kDownload = 2,
    kCopy = 3,
    kFill = 4,
    kWait = 5,    // The host waited for the GPU.
    kOutside = 6  // Time that is no part of the step: the collector's own, or that between two marked regions.
  };

  Kind kind = Kind::kKernel;
  CallSiteId site = 0;
  CallSiteId host_work = 0;  // Where the host was found between the call before and this one, if that was long.
  std::uint64_t host_start_ns = 0;
  std::uint64_t host_end_ns = 0;
  std::uint64_t start_ns = 0;  // These two are 0 if the GPU did nothing for it.
  std::uint64_t end_ns = 0;
  std::uint64_t bytes = 0;
  bool is_pageable = false;               // A copy to or from host memory that is not pinned.
  LaunchId launch = kNoLaunch;            // Of a kernel.
  std::vector<std::uint32_t> reads_from;  // The earlier calls of the step whose results it reads.

  [[nodiscard]] std::uint64_t duration_ns() const { return end_ns - start_ns; }
};

// A long stretch between two calls to CUDA, in a step that was only watched.
struct HostStall {
  std::uint64_t step = 0;  // From 0.
  CallSiteId site = 0;
  std::uint64_t length_ns = 0;
};

// A loop that the program was in before the step's own, such as an evaluation before training.
struct EarlierLoop {
  CallSiteId first_site = 0;  // Of the first and the last work of one of its rounds.
  CallSiteId last_site = 0;
  std::uint64_t time_ns = 0;
};

// One typical round of the loop that a process spends its time in, or all its work if it has no loop.
struct Step {
  std::uint32_t gpu = 0;
  std::uint64_t wall_ns = 0;         // With the collector out of the way, if `steps_timed` is not 0.
  std::uint64_t traced_wall_ns = 0;  // Of the round that `calls` are from.
  std::uint64_t host_start_ns = 0;   // When the host's last call before that round returned.
  std::uint64_t steps_timed = 0;
  std::uint64_t timed_host_ns = 0;  // The part of `wall_ns` in which the host was not known to be waiting for the GPU.
  // The GPU's work in a mean step, which may differ from this round's if the sizes vary. 0 if it is not known.
  std::uint64_t mean_busy_ns = 0;
  bool repeats = false;
  // The memory of the whole GPU while the loop ran, by the driver. Both are 0 if that is not known.
  std::uint64_t used_bytes = 0;
  std::uint64_t capacity_bytes = 0;
  std::vector<StepCall> calls;  // In the host's order.

  // Many later rounds, which show what comes too seldom for a typical one. All are 0 or empty if none was watched.
  std::uint64_t steps_watched = 0;
  std::uint64_t watched_ns = 0;  // Of them all.
  std::vector<HostStall> stalls;

  std::vector<EarlierLoop> earlier_loops;

  void change_each_site(const auto& change) {
    for (StepCall& call : calls) {
      change(call.site);
      change(call.host_work);
    }
    for (HostStall& stall : stalls) change(stall.site);
    for (EarlierLoop& loop : earlier_loops) {
      change(loop.first_site);
      change(loop.last_site);
    }
  }
};

}  // namespace warpscope
