#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "model/launch.h"
#include "sites/native_stack.h"
#include "sites/operator_ranges.h"
#include "sites/python_stacks.h"

namespace warpscope {

// Says where in the program's code the calling thread is. NVTX may be used before CUDA starts and while the process
// exits, so there is one, which lives for good. Thread-safe.
class CallSites {
 public:
  // A program that makes new code or shapes without end gets unknown sites beyond this.
  static constexpr std::size_t kMostSites = 50'000;

  struct Found {
    CallSiteId id = 0;
    // Of the thread's own frames, so it is the same whether or not operators are on. 0 if it has none.
    std::uint64_t stack = 0;
    bool is_set_up = false;  // A framework is initialising or loading weights, compiling, or tuning.
  };

  static CallSites& instance();

  // `nvtx` may name one of XLA's operations.
  Found current(const NvtxStack& nvtx = {});
  // As `Found::stack`, for less.
  std::uint64_t own_stack_hash();
  bool is_in_autotuner();
  // Where the Python thread that last asked for GPU work is now. For any other thread to call.
  CallSiteId sample_python();
  // The result stays valid.
  const CallSite& at(CallSiteId id);
  // What call sites lack in this process, and why. Empty if nothing.
  [[nodiscard]] std::string shortfall() const;

  // For NVTX's default domain. Both return true if the range is one that the collector itself has asked for.
  bool range_pushed(std::string_view text);
  bool range_popped();

  // Notes that the open operator has made a piece of work with this number, and returns the work that made its inputs.
  std::vector<std::uint64_t> note_work(std::uint64_t number);

 private:
  struct Stack {
    std::vector<Frame> frames;
    std::uint64_t hash = 0;
    bool is_set_up = false;
    bool is_autotuning = false;
    std::optional<std::size_t> triton_depth;
  };

  CallSites() : sites_(1) {}
  const Stack* intern(std::uint64_t fingerprint, const std::function<std::vector<Frame>()>& read);
  const Stack* python_stack(Address thread, PythonStacks::Access access);
  const Stack* own_stack();
  const Stack* origin_of_backward();
  CallSiteId site_for(const Stack* own, const Stack* origin, std::span<const OperatorRange> operators,
                      std::string_view operation, Configuration configuration);
  [[nodiscard]] std::vector<std::uint64_t> writers_of(const OperatorRange& range) const;

  const PythonStacks python_;
  NativeStacks native_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Stack> stacks_;  // By fingerprint.
  std::deque<CallSite> sites_;
  std::unordered_map<std::uint64_t, CallSiteId> site_ids_;

  Address last_python_thread_ = 0;
  std::optional<const Stack*> caller_of_backward_;
  std::unordered_map<std::int64_t, const Stack*> forward_stacks_;         // By sequence number.
  std::unordered_map<std::int64_t, std::vector<std::uint64_t>> writers_;  // The work behind an operator's output.
};

}  // namespace warpscope
