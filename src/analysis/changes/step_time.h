#pragma once

#include "model/profile.h"

namespace warpscope {

// Where the time of one step goes. All times are nanoseconds of the undisturbed step. It points into the profile.
struct StepTime {
  enum class Cause : std::uint8_t {
    kHostWork,   // The host was busy with something other than CUDA.
    kWait,       // The host had waited for the GPU, so nothing was queued.
    kLaunching,  // The host launched as fast as it could, and that was slower than the GPU.
    kQueued,     // The work was queued, and the GPU took this long to go on to it.
    kUnknown     // A survey of format 1 does not say what the host did.
  };
  static constexpr std::size_t kCauses = 5;

  // The GPU's idle time that has one cause at one place.
  struct Idle {
    Cause cause = Cause::kQueued;
    CallSiteId site = 0;
    double time_ns = 0;
    std::size_t gaps = 0;
  };

  // One of those gaps, or the part of one that has one cause, as it was traced.
  struct Gap {
    Cause cause = Cause::kQueued;
    CallSiteId site = 0;
    std::uint64_t start_ns = 0;
    std::uint64_t length_ns = 0;
  };

  const Step* step = nullptr;
  double wall_ns = 0;
  // These four add up to it. Copies and collectives count only where no kernel runs beside them.
  double kernel_ns = 0;
  double copy_ns = 0;
  double communication_ns = 0;
  double idle_ns = 0;

  std::vector<Idle> idle;  // The longest first.
  std::vector<Gap> gaps;
  double host_ns = 0;                  // What the host needs for itself, with its waits left out.
  std::vector<double> launch_cost_ns;  // The part of that which each call takes, with the short code before it.

  [[nodiscard]] double busy_ns() const { return wall_ns - idle_ns; }
  [[nodiscard]] double idle_ns_by(Cause cause) const;
};

StepTime step_time_of(const Profile& profile, const Step& step);

// Whether two sites are the same line of the user's code.
bool is_same_line(const Profile& profile, CallSiteId one, CallSiteId other);

}  // namespace warpscope
