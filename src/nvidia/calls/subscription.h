#pragma once

#include <span>

#include "nvidia/calls/driver_call.h"

namespace warpscope::nvidia {

// Is told what CUPTI sees, on the thread that causes it.
class CallbackListener {
 public:
  virtual ~CallbackListener() = default;

  // The collector's own calls are left out.
  virtual void call_entered(const DriverCall& call) noexcept = 0;
  virtual void call_exited(const DriverCall& call) noexcept = 0;

  // These come within a call, which may be the collector's own.
  virtual void module_loaded(Handle context, std::uint32_t load_number,
                             std::span<const std::uint8_t> cubin) noexcept = 0;
  virtual void module_unloading(std::uint32_t load_number) noexcept = 0;
  virtual void context_created(Handle context) noexcept = 0;
  virtual void context_ending(Handle context) noexcept = 0;
  // CUPTI has shut itself down, and nothing more will be heard from it.
  virtual void cupti_failed(const char* message) noexcept = 0;
};

// The listener must live until the process ends. Throws Error if another tool has subscribed.
void subscribe(CallbackListener& listener);
// Leaves CUPTI to other tools. Calls that are under way may or may not get the callback for their exit.
void unsubscribe() noexcept;

// If not, calls of this driver function get no callback. For use after `subscribe`.
bool is_followed(std::string_view function);

}  // namespace warpscope::nvidia
