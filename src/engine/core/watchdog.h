#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "engine/core/device.h"

namespace warpscope {

// The last resort against a replay that never ends. Memory is rewound by then, so the program cannot go on.
class Watchdog {
 public:
  // For a wait that only the watchdog should end.
  static constexpr Duration kNoLimit = std::chrono::hours(24);

  // It is told why, and is expected to end the process or the device's context.
  using GiveUp = std::function<void(const std::string&, Device*)>;

  explicit Watchdog(GiveUp give_up);

  // The device whose memory is rewound from now on, or null.
  void guard(Device* device) { guarded_ = device; }

  // For when the program must not go on, though nothing hangs.
  void end_program(const std::string& why) { give_up_(why, guarded_); }

  // One at a time.
  class Watch {
   public:
    Watch(Watchdog& watchdog, std::string what, Duration limit);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Watchdog& watchdog_;
  };

 private:
  void patrol(const std::stop_token& stop);

  GiveUp give_up_;
  std::atomic<Device*> guarded_ = nullptr;
  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::string what_;
  std::optional<Duration> left_;
  std::jthread thread_;
};

}  // namespace warpscope
