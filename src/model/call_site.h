#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

struct Frame {
  std::string file;
  std::uint32_t line = 0;  // 0 if the file is a binary with no line table.
  std::string function;
  std::uint64_t address = 0;  // In `file`, while that is still a binary whose line has not been looked up.

  bool operator==(const Frame&) const = default;
};

// "model.py:41 Head.forward", or only the function for a binary with no lines.
std::string describe(const Frame& frame);

// A constant or an option that a Triton kernel was compiled with, such as BLOCK_M or num_warps.
struct Constant {
  std::string name;
  std::int64_t value = 0;
  bool operator==(const Constant&) const = default;
};
using Configuration = std::vector<Constant>;

// "BLOCK_M=64, num_warps=4"
std::string describe(const Configuration& configuration);

// What the host was doing when it was sampled between two calls to CUDA. Stored in reports: never renumber.
enum class HostActivity : std::uint8_t {
  kNotSampled = 0,
  kOwnWork = 1,  // None of those below.
  kGarbageCollection = 2,
  kCompiling = 3,
  kDataLoader = 4,
  kCheckpoint = 5,
  kAllocator = 6,  // In the driver, taking memory or giving it back.
  kFiles = 7,
  kOtherThread = 8,  // Waiting for a lock, a queue or the GIL.
  kSleep = 9,
  kInput = 10  // Waiting for a socket, a pipe or another process.
};
constexpr std::size_t kHostActivities = 11;

// The place in the program's code that some GPU work comes from, or at which the host was sampled.
struct CallSite {
  // The innermost first. Those of a backward kernel end with the stack of its forward operator.
  std::vector<Frame> frames;
  std::vector<std::string> operators;             // PyTorch's, from the outermost in, or XLA's operation.
  std::vector<std::vector<std::int64_t>> shapes;  // Of the innermost operator's inputs, if they were recorded.
  bool is_backward = false;
  Configuration configuration;
  HostActivity activity = HostActivity::kNotSampled;

  // The innermost operator, or nothing.
  [[nodiscard]] std::string_view operator_name() const {
    return operators.empty() ? std::string_view() : operators.back();
  }
  // The frames that are not in Python's own library, in a framework or in CUDA.
  [[nodiscard]] std::vector<const Frame*> users_frames() const;
  // The innermost of those. Null if there is none.
  [[nodiscard]] const Frame* users_frame() const;
  // That frame as text, or nothing.
  [[nodiscard]] std::string users_line() const;

  // The host's work is added up by its activity and its line. Garbage collection can start at any line, so it has none.
  using HostWorkKey = std::pair<HostActivity, std::string>;
  [[nodiscard]] HostWorkKey host_work_key() const;
  // Only Python's frames can be read from another thread. Any other sample has the stack of the call that came next.
  [[nodiscard]] bool has_sampled_line() const { return activity != HostActivity::kNotSampled && has_python_frames(); }
  [[nodiscard]] bool has_python_frames() const;
};

// Indexes a list of call sites, whose first is empty and stands for an unknown one.
using CallSiteId = std::uint32_t;

// Whether a frame lies outside Python's own library, the frameworks and CUDA.
bool is_users_frame(const Frame& frame);
// Whether a Python frame lies in any installed package, so that its user cannot well edit it.
bool is_installed(const Frame& frame);

// Whether a file is a header of CUDA, the system or a framework.
bool is_library_header(const std::string& path);

}  // namespace warpscope
