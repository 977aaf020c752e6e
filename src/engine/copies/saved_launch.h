#pragma once

#include "engine/copies/messages.h"
#include "sites/triton_configuration.h"

namespace warpscope {

// One launch, lifted out of its program. With its store, it is the content of a capture file.
struct SavedLaunch {
  DeviceInfo gpu;
  std::map<std::uint32_t, Stored> cubins;  // By load number.
  Job before;                              // Its steps are the launch, or the whole graph that it is a node of.
  Job after;                               // The memory and variables that they left. It has no steps.
  std::uint32_t step = 0;                  // Which is the launch.
  std::vector<TritonArgument> triton_arguments;

  [[nodiscard]] const JobKernel& kernel() const { return std::get<JobKernel>(before.steps.at(step).work); }
};

// Where the collector leaves the two in the run's folder. The first appears last.
constexpr const char* kSavedLaunchFile = "saved.launch";
constexpr const char* kSavedStoreFile = "saved.store";

}  // namespace warpscope
