#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "base/basics.h"
#include "model/call_site.h"

namespace warpscope {

// Finds which Python line the host is on while it makes no call to CUDA for long. It has a thread of its own.
class HostSampler {
 public:
  HostSampler();

  // Any thread may call these two.
  void call_began() { between_calls_since_ = Clock::time_point::max(); }
  void call_ended() { between_calls_since_ = Clock::now(); }
  // The site that was seen most often since the last call of this. 0 if there was none.
  CallSiteId take_commonest();

 private:
  void run(const std::stop_token& stop);

  std::atomic<Clock::time_point> between_calls_since_ = Clock::time_point::max();
  std::mutex mutex_;
  std::map<CallSiteId, int> seen_;
  std::jthread thread_;
};

}  // namespace warpscope
