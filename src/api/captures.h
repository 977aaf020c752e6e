#pragma once

#include "api/request.h"
#include "rerun/rerunner.h"

// Lifting one launch out of a program, and running it again alone.
namespace warpscope::api {

using rerun::Swap;

// Takes the capture, and the values of `split_by_variables` in its process.
using CaptureDelivery = std::function<void(const rerun::PackedCapture&, const Variables&)>;

// Runs the program, and hands over the first launch that the filters select, ready to be written. Returns as
// `run_program` does.
int capture_launch(RunOptions options, Observer& observer, const CaptureDelivery& deliver);

// What one run of a capture gave.
struct RerunResult {
  OutputCheck outputs;
  Profile profile;
};

// An open capture. Running it runs the code that it holds.
class Rerun {
 public:
  // Of the options, those about what to collect count, and the first of the devices. The observer must outlive it.
  Rerun(const std::string& name, const RunOptions& options, const std::optional<Tolerance>& tolerance,
        Observer& observer);
  Rerun(const Rerun&) = delete;
  Rerun& operator=(const Rerun&) = delete;
  ~Rerun();

  // These two throw Error for a try that fails. Another can follow.
  RerunResult run_captured();
  RerunResult run_swapped(const Swap& swap);
  // Those of the captured launch. Empty unless it is Triton's.
  [[nodiscard]] Configuration triton_constants() const;

 private:
  RerunResult result_of(rerun::Rerunner::Try tried);
  Bytes compile(Swap& swap);
  rerun::Rerunner::Try run_on_fitting_grid(Swap swap, const Bytes& cubin);

  RunOptions options_;
  Observer& observer_;
  Request request_;
  DeviceInfo gpu_;
  std::unique_ptr<rerun::Rerunner> rerunner_;
  bool has_run_captured_ = false;
  bool has_sought_outputs_ = false;
};

}  // namespace warpscope::api
