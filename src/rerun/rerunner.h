#pragma once

#include "base/process.h"
#include "engine/copies/runner_process.h"
#include "rerun/capture_file.h"
#include "rerun/swap.h"

namespace warpscope::rerun {

// Runs a capture's launch, and others in its place, in a runner that it keeps. One that faults or never ends costs that
// runner, and the next try gets a new one.
class Rerunner {
 public:
  struct Try {
    OutputCheck outputs;
    std::vector<Record> records;  // Of one row, as a collector would have spooled them.
  };

  Rerunner(Captured captured, Plan plan, DeviceInfo gpu, RunnerSetup runner, std::optional<Tolerance> tolerance);

  [[nodiscard]] const SavedLaunch& launch() const { return captured_.launch; }
  [[nodiscard]] Bytes captured_cubin() const {
    return captured_.store.read(launch().cubins.at(launch().kernel().module));
  }
  [[nodiscard]] const std::filesystem::path& scratch() const { return folder_.path(); }

  // These throw Error, with the cause.
  Try run_captured();
  Try run_swapped(const Swap& swap, const std::optional<Bytes>& cubin);
  // Finds the outputs that the captured kernel writes without reading them. Swapped kernels then start with those
  // blank. Otherwise one that skips some would pass, wherever the program had left the right values there from an
  // earlier launch.
  void find_pure_outputs();

 private:
  [[nodiscard]] Batch batch_of(const SavedLaunch& launch, std::span<const Span> blanks) const;
  RunnerReply::Checked run(const Batch& batch, std::vector<Record>& records);
  [[nodiscard]] std::string explain(const Reason& failure, const Batch& batch) const;

  TemporaryFolder folder_;
  Captured captured_;
  std::uint64_t input_bytes_;  // Of the store, without the cubins of swaps.
  Plan plan_;
  DeviceInfo gpu_;
  RunnerSetup setup_;
  std::optional<Tolerance> tolerance_;
  std::vector<Span> pure_outputs_;
  bool captured_varies_ = false;
  std::unique_ptr<RunnerProcess> runner_;
  int runners_started_ = 0;
  std::vector<Record> records_of_runner_;  // What it says once, and every try needs.
};

}  // namespace warpscope::rerun
