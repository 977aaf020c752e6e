#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What tests can ask of the fake driver and CUPTI. They are one library, which the collector loads as it would load
// NVIDIA's two. All of it is thread-safe.
namespace warpscope::fake {

// Every buffer that a fake kernel is given holds this many 64-bit words.
constexpr std::size_t kWords = 32;

// The fake chip's counters, which take one pass each. Each has the same value for a kernel: the `fingerprint` of the
// first word that it is about to overwrite. So a value shows whether the kernel ran on its true input.
constexpr const char* kCounters[] = {"smsp__inst_executed", "dram__bytes_write", "dram__bytes_read"};
constexpr double fingerprint(std::uint64_t word) { return static_cast<double>(word % 1'000'003 + 1); }

enum class Failure : std::uint8_t { kErrorCode, kOutOfMemory, kSystemError, kForeignException };

// Forgets everything. No other thread may be using the fakes.
void reset();

// Driver calls are the program's if they come from a thread that holds one of these, outside any callback. All other
// calls are the profiler's.
class ProgramThread {
 public:
  ProgramThread();
  ProgramThread(const ProgramThread&) = delete;
  ProgramThread& operator=(const ProgramThread&) = delete;
  ~ProgramThread();
};

// Makes one of the profiler's calls fail: the one after `earlier` others, counted from now.
void fail_call(std::size_t earlier, Failure failure);
// Makes the profiler's next call of this function fail.
void fail_next(const std::string& function, Failure failure);
// How many calls the profiler has made. A run of polls counts as one.
std::size_t calls_made();
// The function that was made to fail. Empty until then.
std::string failed_function();
// As when CUPTI meets an error that it cannot go on from.
void raise_fatal_error();

// From now on another process has the counters, as far as the PC sampler is concerned.
void hold_counters_elsewhere();

// Whether the profiler has the range profiler or a sampler enabled.
bool counters_are_held();
bool has_subscriber();
std::uint64_t device_bytes_held_by_profiler();
void set_device_capacity(std::uint64_t bytes);

// From now on kernels can use any memory of the process, as with HMM.
void allow_ordinary_memory();

// A runner loads these fakes too. It is killed at the call whose number this variable holds.
constexpr const char* kRunnerDiesAtVariable = "FAKE_RUNNER_DIES_AT";
// The fake chip's name. The collector uses the deprecated interface only for families that it knows.
constexpr const char* kChipVariable = "FAKE_CHIP";
// Processes with the same text in this variable have the same fake GPU, and so compete for its counters.
constexpr const char* kGpuVariable = "FAKE_GPU";
// The fake CUPTI has no name, and so no callback, for the driver function in this variable.
constexpr const char* kUnnamedCallVariable = "FAKE_UNNAMED_CALL";
// It names the function in this one but refuses its callback, as a CUPTI does that is newer than the driver.
constexpr const char* kRefusedCallVariable = "FAKE_REFUSED_CALL";

// The kernels that the program itself has run, in the order that they ended, each with its fingerprint.
std::vector<std::pair<std::string, double>> true_inputs();

// What would have hung, crashed or spoiled a real GPU, and each write of the profiler's to memory that others can see.
std::vector<std::string> violations();

}  // namespace warpscope::fake
