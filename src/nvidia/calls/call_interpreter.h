#pragma once

#include "engine/core/process_state.h"
#include "nvidia/calls/driver_call.h"

namespace warpscope::nvidia {

struct Program;

// Says what the program's driver calls mean, and keeps the process's state up to date with them. Needs the gate's
// lock, except where noted.
class CallInterpreter {
 public:
  // `gpu_seen` is told of each GPU when the program first uses it.
  CallInterpreter(ProcessState& process, std::function<void(const DeviceInfo&)> gpu_seen);
  CallInterpreter(const CallInterpreter&) = delete;
  CallInterpreter& operator=(const CallInterpreter&) = delete;
  ~CallInterpreter();

  [[nodiscard]] std::vector<DeviceInfo> gpus() const;

  // Destroys every driver object of ours, in every context. The process must be at rest.
  void release_devices() noexcept;
  // Frees what it knows of the program. Only the destructor may follow.
  void forget_program() noexcept;

  // For a call whose role is kWork. Throws Error if it cannot be recorded.
  // Nothing if nothing runs now, or if the mode has passed over it.
  std::optional<Submission> read_work(Gate::Lock& lock, const DriverCall& call);
  // Whether such a call runs kernels, as against filling or copying.
  [[nodiscard]] static bool is_launch(const DriverCall& call);
  // Issues the submission's stagings. A copy from pageable memory can wait for its stream, so this takes no lock.
  static void stage_uploads(Submission& submission) noexcept;

  void note_entry(Gate::Lock& lock, const DriverCall& call);
  void note_exit(Gate::Lock& lock, const DriverCall& call);
  void note_context_ending(Handle context);

 private:
  std::unique_ptr<Program> program_;
};

}  // namespace warpscope::nvidia
