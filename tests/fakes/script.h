#pragma once

#include <cuda.h>
#include <cudaProfiler.h>

#include <array>
#include <functional>
#include <map>
#include <set>

#include "fakes/control.h"

namespace warpscope::fake {

using Buffer = std::array<std::uint64_t, kWords>;
constexpr std::size_t kBufferBytes = sizeof(Buffer);

// What a scripted program did, which must be the same with and without a profiler.
struct Outcome {
  std::map<std::string, Buffer> buffers;  // By the label that it was read under.
  std::vector<std::string> failed_calls;
  std::multiset<std::string> launches;  // The kernels that it ran.

  bool operator==(const Outcome&) const = default;
};

// One thread of a scripted program, with a context and the kernels of kernels.cu. It uses only the driver's API.
class Script {
 public:
  enum class ContextKind : std::uint8_t { kPrimary, kOwn };

  explicit Script(Outcome& outcome, ContextKind kind = ContextKind::kPrimary);

  // Takes a context and loads the kernels anew.
  void open(ContextKind kind);
  void load_kernels();
  [[nodiscard]] CUcontext context() const { return context_; }
  [[nodiscard]] CUmodule module() const { return module_; }
  [[nodiscard]] CUfunction function(const std::string& kernel) const { return functions_.at(kernel); }

  // Notes a call that failed.
  void expect(CUresult result, int line = __builtin_LINE());

  // Device memory whose words count up from `first`.
  CUdeviceptr buffer(std::uint64_t first);
  void upload(CUdeviceptr to, std::uint64_t first);
  CUstream stream();
  void launch(const std::string& kernel, CUdeviceptr to, CUdeviceptr from, CUstream stream = nullptr,
              std::uint64_t amount = 0);
  // The same from the binary of a library. A kernel belongs to whoever launches it first.
  void launch_through_library(const std::string& kernel, CUdeviceptr to, CUdeviceptr from);
  // As `launch`, into a stream that is being captured, so that nothing runs yet.
  void enqueue(const std::string& kernel, CUdeviceptr to, CUdeviceptr from, CUstream stream, std::uint64_t amount = 0);
  // Notes a launch that was made in another way.
  void ran(const std::string& kernel);
  // Downloads a buffer into the outcome.
  void read(const std::string& label, CUdeviceptr from);
  void keep(const std::string& label, const Buffer& content);

  // Runs each body on a thread of its own, and waits for them all.
  void in_parallel(const std::vector<std::function<void(Script&)>>& bodies, ContextKind kind = ContextKind::kPrimary);

 private:
  ProgramThread thread_;
  Outcome& outcome_;
  CUcontext context_ = nullptr;
  CUmodule module_ = nullptr;
  std::map<std::string, CUfunction> functions_;
};

inline Buffer& on_host(CUdeviceptr address) { return *reinterpret_cast<Buffer*>(address); }

using Program = std::function<void(Script&)>;

// The scripted programs by name. Each is one step: `run_program` repeats it between profiler start and stop.
const std::map<std::string, Program>& programs();

// Those of them that are about what a replay must leave alone.
std::map<std::string, Program> delicate_programs();

// With no steps, it runs once and marks nothing.
Outcome run_program(const Program& program, int steps);

}  // namespace warpscope::fake
