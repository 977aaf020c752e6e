#pragma once

#include "model/profile.h"

// A timeline is a list of the host's calls in their order, each with its times on the host and on the GPU. A step is
// stored as one, and a survey is turned into one, so that the same code explains and draws both.

namespace warpscope {

// A row that stands for many launches has no place of its own in time.
inline bool is_on_timeline(const Launch& launch) { return launch.timing && !launch.total_ns; }

// The earliest time of anything in the report.
std::uint64_t origin_ns(const Profile& profile);

// One GPU's part of a survey, as a step that does not repeat. A survey does not time the host's calls, so each launch
// takes the host no time, and a copy is put at the latest moment at which it can have been asked for. A survey of
// format 1 has no times on the host at all, and they are 0.
Step timeline_of_survey(const Profile& profile, std::uint32_t gpu);

// Whether a survey's timeline has all the work of that GPU. If not, an empty stretch need not be idle time.
bool holds_all_work(const Profile& profile, std::uint32_t gpu);

// The places of the calls that the GPU did work for, in the order in which it began that work.
std::vector<std::size_t> work_in_gpu_order(const Step& step);

// From the start of a step's first work to that of the next step, with the time that is no part of either.
std::uint64_t period_on_clock_ns(const Step& step);

// Whether the call returned only once the GPU had got to it. Waits do, and so do synchronous copies.
bool holds_host(const StepCall& call);

// The longest that a launch takes from the return of its call to its start on an idle GPU.
constexpr std::uint64_t kLaunchLatencyNs = 5000;

// What the host did between a call and the one before it.
struct HostStretch {
  std::uint64_t start_ns = 0;
  std::uint64_t end_ns = 0;
  bool is_own_work = false;  // The program's own work, as against the few lines of code that lead to any launch.
  CallSiteId site = 0;       // Where the host was found, or else the site of the call that ends the stretch.

  [[nodiscard]] std::uint64_t length_ns() const { return end_ns - start_ns; }
};

// One for each call.
std::vector<HostStretch> host_stretches_of(const Profile& profile, const Step& step);

// Whether two sites are the same line of the user's code.
bool is_same_line(const Profile& profile, CallSiteId one, CallSiteId other);

// "kernel", "copy to device" and so on.
std::string_view name_of(const StepCall& call);

}  // namespace warpscope
