#pragma once

#include "inject/dispatcher.h"
#include "spool/run_folder.h"
#include "spool/spool.h"

namespace warpscope::inject {

// One collection in a process that has used CUDA unseen. It holds CUPTI only for as long as it lives, and
// replays nothing. One thread at a time may use it.
class LateCollection {
 public:
  // Throws Error.
  explicit LateCollection(const std::filesystem::path& folder);
  LateCollection(const LateCollection&) = delete;
  LateCollection& operator=(const LateCollection&) = delete;
  // Spools what is pending. It waits for the GPU only for a limited time.
  ~LateCollection();

  // For the agent. Returns when the plan's time is up, or the launcher has switched collection off or has gone.
  void wait_for_end() const;

 private:
  void leave() noexcept;

  spool::RunFolder folder_;
  Plan plan_;
  std::optional<spool::RecordWriter> sink_;
  Dispatcher* dispatcher_ = nullptr;
  std::jthread timer_;
};

}  // namespace warpscope::inject
