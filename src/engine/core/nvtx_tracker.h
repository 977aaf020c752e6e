#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "model/launch.h"
#include "sites/operator_hook.h"

namespace warpscope {

// The program's open NVTX ranges. NVTX may be used before CUDA starts and while the process exits, so there is one
// tracker, which lives for good. Thread-safe.
class NvtxTracker {
 public:
  struct Change {
    std::uint64_t token = 0;  // The same when a range opens and when it closes.
    bool opened = false;
    NvtxRange range;
  };
  // Runs on the program's thread, after the change and with no lock of the tracker held.
  using Listener = std::function<void(const Change&)>;

  static NvtxTracker& instance();
  // Passes PyTorch's labels on to that instance.
  static const LabelListener kLabelListener;

  // Returns the depth at which the range lies in its domain, as NVTX defines, or a negative number for a stray pop.
  int push(std::string domain, std::string name);
  int pop(const std::string& domain);
  std::uint64_t start(std::string domain, std::string name);
  void end(std::uint64_t token);

  // The ranges that cover a launch from this thread. A thread with no push/pop range takes those of the thread that
  // pushed last, because PyTorch launches its backward pass from a thread of its own. Another thread's labels cover
  // only the backward pass.
  NvtxStack covering();
  // Also tells it of the ranges that are open already.
  void listen(Listener listener);

 private:
  struct Open {
    std::uint64_t token;
    NvtxRange range;
  };

  std::uint64_t open_label(std::string name);
  void close_label(std::uint64_t token);
  void announce(std::unique_lock<std::mutex>& lock, const Open& open, bool opened);

  std::mutex mutex_;
  std::uint64_t next_token_ = 1;
  // By thread. Neither holds an empty stack.
  std::map<long, std::vector<Open>> pushed_;
  std::map<long, std::vector<Open>> labels_;
  std::map<std::uint64_t, NvtxRange> started_;
  Listener listener_;
};

}  // namespace warpscope
