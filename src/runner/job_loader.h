#pragma once

#include "engine/copies/messages.h"
#include "engine/core/cubin_registry.h"
#include "nvidia/runner_gpu.h"

namespace warpscope::runner {

// Turns jobs into operations on one GPU. Each job begins with the copies that put its inputs in place, so the jobs of a
// batch can follow one another in a pass, any number of times.
class JobLoader {
 public:
  // A batch's memory on the GPU, and its jobs.
  struct Loaded {
    std::shared_ptr<const Guard> mappings;
    std::shared_ptr<const void> inputs;
    std::vector<std::vector<Operation>> jobs;
  };

  JobLoader(const DeviceInfo& gpu, CubinRegistry& cubins) : gpu_(gpu), cubins_(cubins) {}

  [[nodiscard]] Device& device() const { return gpu_.device(); }
  // `trying` is told of each job before its modules are loaded.
  Loaded load(const Batch& batch, const std::function<void(std::size_t)>& trying);

  // The parts of loading, for windows too.
  [[nodiscard]] const nvidia::RunnerGpu& gpu() const { return gpu_; }
  void map_store();
  [[nodiscard]] std::shared_ptr<const void> upload(Stored part) const;
  Work work_of(const Job::Step& step, const Batch& batch);

  // These are about the batch that was loaded last.
  [[nodiscard]] ByteView store() const { return store_; }
  [[nodiscard]] bool has_mapped(Address address) const { return gpu_.has_mapped(address); }
  Address address_of(const Job::Variable& variable, const Batch& batch);

 private:
  Handle module_of(std::uint32_t load_number, const Batch& batch);
  Work work_of(const JobKernel& kernel, const Batch& batch);

  nvidia::RunnerGpu gpu_;
  CubinRegistry& cubins_;
  std::map<std::uint32_t, Handle> modules_;  // By the program's load number.
  ByteView store_;                           // Mapped until the process ends.
  // All checked runs are of one capture, so these two are kept.
  std::shared_ptr<const Guard> mappings_of_capture_;
  std::shared_ptr<const void> inputs_of_capture_;
};

}  // namespace warpscope::runner
