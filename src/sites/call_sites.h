#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "model/launch.h"
#include "sites/native_stack.h"
#include "sites/open_operators.h"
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
    bool is_in_optimizer = false;
    bool is_backward = false;
  };

  static CallSites& instance();

  // `nvtx` may name one of XLA's operations.
  Found current(const NvtxStack& nvtx = {});

  bool is_in_autotuner();

  // The thread that last asked for GPU work. In a Python program, that is the last with frames of its own.
  struct Thread {
    std::uint64_t id = 0;
    Address python_state = 0;
  };
  Thread launching_thread();
  [[nodiscard]] const PythonStacks& python() const { return python_; }
  // The site of a sample of the host. With no frames, it has the calling thread's own.
  CallSiteId site_of_sample(const std::vector<Frame>& frames, HostActivity activity);

  // The result stays valid.
  const CallSite& at(CallSiteId id);
  // What call sites lack in this process, and why. Empty if nothing.
  [[nodiscard]] std::string shortfall() const;

  // The calling thread has begun a forward operator, whose backward kernels will have this stack.
  void note_forward(std::uint64_t autograd_key) noexcept;
  // An operator has made or changed a tensor, by this piece of work or, with 0, by none.
  void note_writer(Address storage, std::uint64_t work) noexcept;
  // Notes that the open operator has made a piece of work with this number, and returns the work that made its inputs.
  std::vector<std::uint64_t> note_work(std::uint64_t number);

 private:
  struct Stack {
    explicit Stack(std::vector<Frame> innermost_first);

    std::vector<Frame> frames;
    std::uint64_t hash = 0;
    bool is_set_up = false;
    bool is_autotuning = false;
    bool is_in_optimizer = false;
    std::optional<std::size_t> triton_depth;
  };

  CallSites() : sites_(1) {}
  const Stack* intern(std::uint64_t fingerprint, const std::function<std::vector<Frame>()>& read);
  const Stack* python_stack(Address thread, PythonStacks::Access access);
  const Stack* own_stack();
  const Stack* origin_of_backward();
  CallSiteId site_for(const Stack* own, const Stack* origin, std::span<const OpenOperator> operators,
                      std::string_view operation, Configuration configuration);

  const PythonStacks python_;
  NativeStacks native_;
  std::mutex mutex_;
  std::unordered_map<std::uint64_t, Stack> stacks_;  // By fingerprint.
  std::deque<CallSite> sites_;
  std::unordered_map<std::uint64_t, CallSiteId> site_ids_;

  Thread launching_thread_;
  std::size_t sampled_sites_ = 0;
  std::optional<const Stack*> caller_of_backward_;
  // By autograd key. When the first is full it becomes the second, so that a step under way loses none.
  std::array<std::unordered_map<std::uint64_t, const Stack*>, 2> forward_stacks_;
  std::unordered_map<Address, std::uint64_t> writers_;  // The work that last wrote each tensor's storage.
};

}  // namespace warpscope
