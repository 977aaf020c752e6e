#pragma once

#include "engine/copies/messages.h"
#include "spool/spool.h"

namespace warpscope {

struct RunnerSetup {
  std::filesystem::path program;
  std::vector<std::string> environment;  // As NAME=value.
};

// With this process's environment, less what would load a collector, and with the same driver and CUPTI.
RunnerSetup runner_setup(const std::filesystem::path& program, const std::filesystem::path& cupti,
                         const std::filesystem::path& driver_folder);

// The runner, as the collector sees it. It is no child of the program, which could otherwise get its SIGCHLD or wait
// for it. It ends by itself when this process does.
class RunnerProcess {
 public:
  // Its files begin with `stem`. Throws Error if it cannot be started.
  RunnerProcess(const RunnerSetup& setup, std::string stem, const FileDescriptor& store);
  RunnerProcess(const RunnerProcess&) = delete;
  RunnerProcess& operator=(const RunnerProcess&) = delete;
  // Kills it.
  ~RunnerProcess();

  // Sends the batch, and passes on each reply until `consume` returns false. Throws Error if the runner dies first, is
  // silent for `longest_silence`, or is not done at the deadline.
  void run(const Batch& batch, Duration longest_silence, Clock::time_point deadline,
           const std::function<bool(RunnerReply)>& consume);

 private:
  std::string stem_;
  spool::FrameWriter requests_;
  spool::FrameReader replies_;
  bool has_answered_ = false;
};

}  // namespace warpscope
