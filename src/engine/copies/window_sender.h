#pragma once

#include "engine/copies/runner_client.h"
#include "engine/replay/recorder.h"

namespace warpscope {

// Has the runner replay closed windows, so that the program's memory is never rewound. Rows that get no counters get
// their reason. The process must be at rest.
class WindowSender {
 public:
  // Both must outlive it.
  WindowSender(const ModeEnvironment& env, RunnerClient& runner, Recorder& recorder)
      : env_(env), runner_(runner), recorder_(recorder) {}

  // Returns the kernels that were found to wait for other work. The window loses the operations that the runner cannot
  // get to.
  std::vector<std::string> replay_launches(Window& window);
  void replay_range(const Window& window, LaunchId row);

 private:
  RunnerClient::Outcome send(const Window& window, std::optional<LaunchId> range);
  // The place of the first kernel that cannot run in another process, or the end.
  [[nodiscard]] std::size_t first_with_uncopied_texture(const Window& window) const;
  void cut_at(Window& window, std::size_t place, const Reason& reason);

  ModeEnvironment env_;
  RunnerClient& runner_;
  Recorder& recorder_;
};

}  // namespace warpscope
