#pragma once

#include <filesystem>

#include "engine/core/device.h"
#include "model/outputs.h"
#include "model/plan.h"
#include "model/records.h"

// What the collector and its runner tell each other, in two files of frames. The content of memory goes through a third
// file, the store, which lives in memory and which the runner inherits.
namespace warpscope {

constexpr int kStoreDescriptor = 3;

inline std::filesystem::path requests_file(const std::string& stem) { return stem + ".requests"; }
inline std::filesystem::path replies_file(const std::string& stem) { return stem + ".replies"; }

// Where something lies in the store.
struct Stored {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// A launch, with its function by name.
struct JobKernel {
  struct Parameter {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
  };

  std::uint32_t module = 0;
  std::string name;
  std::vector<int> settings;
  LaunchShape shape;
  Bytes arguments;
  std::vector<std::uint32_t> argument_offsets;
  Bytes attributes;
  std::vector<Parameter> parameters;
  bool is_swapped = false;  // The settings and parameters are those of the kernel that it stands in for.
};

// The values of its parameters of 8 bytes, by their places.
std::vector<std::pair<std::uint32_t, Address>> pointers_among(const JobKernel& kernel);

// One submission with its inputs, as they were just before it ran. It needs nothing more of the program.
struct Job {
  struct Memory {
    Address address = 0;
    Tier tier = Tier::kDevice;
    Stored content;
    std::optional<std::uint8_t> every_byte;  // If so, only the content's size counts, and nothing is stored.
  };
  // The runner's copy of a module lies elsewhere, so its variables go by name.
  struct Variable {
    std::uint32_t module = 0;  // The load number of its cubin.
    std::string name;
    Stored content;
  };
  struct Step {
    std::variant<JobKernel, FillWork, CopyWork> work;
    std::optional<LaunchId> row;
    std::uint64_t duration_ns = 0;  // In the program.
  };

  std::vector<Memory> memory;
  std::vector<Variable> variables;
  std::vector<Step> steps;
};

// A whole window. Its snapshot stays in the collector's memory on the GPU, which the runner maps, so that nothing
// crosses the bus. Addresses are the collector's.
struct WindowJob {
  struct Block {
    Span span;
    Digest digest;
    Address copy = 0;
  };
  // Memory of the collector's that blocks and copies are read from.
  struct Source {
    Span span;
    Bytes shared_handle;
    Stored content;  // If it has no handle.
  };
  struct Variable {
    std::uint32_t module = 0;  // The load number of its cubin.
    std::string name;
    Span span;
  };
  struct Step {
    Job::Step step;
    std::optional<Timing> timing;
    bool lacks_predecessors = false;
  };
  struct Checkpoint {
    std::uint64_t steps_before = 0;
    std::vector<Block> state;
    std::map<Handle, Stored> arrays;
  };

  std::vector<Block> start;
  std::vector<Texture> textures;    // In the order of their handles.
  std::map<Handle, Stored> arrays;  // Those of the textures, as they were at the start.
  std::vector<Source> sources;
  std::vector<Variable> variables;
  std::vector<Step> steps;
  std::optional<LaunchId> range;  // If set, all of it is measured as this one row.
  std::vector<Checkpoint> checkpoints;
  Stored stored_sources;  // The part of the store that the sources lie in.
};

// For the rerun of a capture: its one job is checked against what it left in the program, and is timed.
struct CheckedRun {
  // As a float it is NaN, which spoils whatever is made from it.
  static constexpr std::uint8_t kBlankByte = 0xff;

  std::uint64_t input_bytes = 0;  // So much of the store is the same for every checked run of this runner.
  Job after;
  std::optional<Tolerance> tolerance;
  Duration::rep time_limit = 0;           // For each kernel.
  std::uint32_t repeats_on_mismatch = 0;  // To see whether the outputs vary.
  std::optional<Span> blanked;            // If set, it asks only which part of this the job writes.
  bool measures = true;
};

// The one kind of request: a window, or jobs of one GPU that share their passes.
struct Batch {
  Plan plan;
  std::string run_folder;
  Duration::rep patience = 0;
  DeviceInfo gpu;
  std::map<std::uint32_t, Stored> cubins;  // By load number.
  std::vector<Job> jobs;
  std::optional<CheckedRun> checked_run;
  std::optional<WindowJob> window;
};

struct RunnerReply {
  struct Alive {};
  // From now on, a failure is the fault of this job or this step of the window, or of none.
  struct Trying {
    std::optional<std::uint64_t> job;
  };
  // After these two the runner ends.
  struct AddressTaken {};
  struct Failed {
    Reason reason;
  };
  struct Done {
    std::vector<std::string> waiting_kernels;  // Of a window: those that wait for other work.
  };
  struct Checked {
    OutputCheck outputs;
    Span written;
  };

  std::variant<Alive, Record, Trying, AddressTaken, Failed, Done, Checked> content;
};

}  // namespace warpscope
