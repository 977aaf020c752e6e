#pragma once

#include <dlfcn.h>

#include <set>
#include <span>

#include "nvidia/cupti/cupti_library.h"

struct NVPW_MetricsEvaluator;

namespace warpscope::nvidia {

// Calls the library beneath CUPTI, whose interface is deprecated. Returns false if the call fails or is gone.
template <class Params>
bool call_nvperf(const char* name, Params& params) {
  void* function = dlsym(cupti().nvperf, name);
  return function != nullptr && reinterpret_cast<int (*)(Params*)>(function)(&params) == 0;
}

// Some of nvperf's structs are no longer in its headers, and are declared by hand. A later release may lay them out
// otherwise, so with one of those the features that need them are off.
inline bool fits_handwritten_structs() { return cupti().version < 130300; }

// CUDA 13.1 took this out of nvperf's headers. Its libraries still take it, with the same layout.
struct RawCounterRequest {
  static constexpr std::size_t kBytes = 21;  // Up to the end of its last field.

  void* reserved = nullptr;
  const char* name = nullptr;
  std::uint32_t domain = 0;
  bool keeps_instances = false;
};

// What metrics are made of, which CUPTI does not say. Every answer is empty if nvperf does not say either.
class MetricAnatomy {
 public:
  explicit MetricAnatomy(const std::string& chip);
  MetricAnatomy(const MetricAnatomy&) = delete;
  MetricAnatomy& operator=(const MetricAnatomy&) = delete;
  ~MetricAnatomy();

  // The counters that a throughput is the greatest of. All are base names.
  [[nodiscard]] std::set<std::string> counters_of(const std::string& throughput) const;
  // What the hardware counts for these metrics, under nvperf's own names.
  [[nodiscard]] std::set<std::string> raw_counters_of(std::span<const std::string> metrics) const;

 private:
  Bytes scratch_;  // The evaluator lives in it.
  NVPW_MetricsEvaluator* evaluator_ = nullptr;
};

}  // namespace warpscope::nvidia
