#pragma once

#include "engine/core/instruments.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {

// CUPTI's calls for passes over ranges, through one of its two interfaces. A session serves the configuration, style
// and layout that it was opened with. CUPTI keeps a pointer to the counter data, which must stay in place.
class RangeSession {
 public:
  virtual ~RangeSession() = default;

  // The capacity that it would use for so many ranges. Nothing if it takes a new session.
  [[nodiscard]] virtual std::optional<std::size_t> capacity_for(std::size_t ranges) const = 0;
  virtual std::size_t counter_data_bytes(std::size_t capacity) = 0;
  virtual void clear(std::size_t capacity, Bytes& counter_data) = 0;
  virtual void set_config(std::size_t capacity, std::size_t pass, Bytes& counter_data) = 0;

  virtual void start() = 0;
  virtual void set_counting(bool is_counting) = 0;
  // Returns whether all passes have been submitted.
  virtual bool stop() = 0;
  // Returns how many ranges CUPTI says that it dropped.
  virtual std::size_t decode() = 0;
};

// Through the Range Profiling API.
std::unique_ptr<RangeSession> open_range_session(CUcontext context, const RangeSetup& setup);
// Through the deprecated Profiling API, and for kEachKernel only. Only this one can skip kernels within a pass.
std::unique_ptr<RangeSession> open_deprecated_session(CUcontext context, const RangeSetup& setup);
bool deprecated_session_serves(const CounterConfig& config);

}  // namespace warpscope::nvidia
