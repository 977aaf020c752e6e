#pragma once

#include "analysis/timeline/rare_stalls.h"

namespace warpscope {

// Where the time of one step goes. All times are nanoseconds of the undisturbed step. It points into the profile.
struct StepTime {
  const Step* step = nullptr;
  double wall_ns = 0;  // The mean, with the rare stalls.
  // These four add up to it. Copies and collectives count only where no kernel runs beside them.
  double kernel_ns = 0;
  double copy_ns = 0;
  double communication_ns = 0;
  double idle_ns = 0;

  std::vector<IdleTime> idle;  // The longest first. The rare stalls are among them.
  RareStalls rare;
  // The GPU's clock changes with its heat, so its work may have taken longer in the traced step than in the timed
  // ones, or less. This turns a traced time on the GPU into one of the undisturbed step.
  double gpu_scale = 1;

  [[nodiscard]] double busy_ns() const { return wall_ns - idle_ns; }
  [[nodiscard]] double idle_ns_by(IdleCause cause) const;
  // The length of a step with none of the rare stalls.
  [[nodiscard]] double typical_ns() const { return static_cast<double>(step->wall_ns) - rare.in_timed_steps_ns; }
  [[nodiscard]] double time_of(const StepCall& call) const {
    return gpu_scale * static_cast<double>(call.duration_ns());
  }
};

StepTime step_time_of(const Profile& profile, const Step& step);

// A job is as slow as its slowest process, so its step is that of the one that works longest outside collectives.
// Nothing if the report has no step.
std::optional<StepTime> slowest_step_of(const Profile& profile);

}  // namespace warpscope
