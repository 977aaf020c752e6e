#pragma once

#include "cuda/cupti_library.h"
#include "cuda/metric_catalog.h"

namespace warpscope::cuda {

// Owns range profiling on one context. Destroy it before that context. The GPU's counters are reserved from the
// first `start`, which takes 200 ms longer than the others, until it is destroyed.
class RangeProfiler {
 public:
  enum class Style : std::uint8_t {
    kEachKernel,         // We repeat the kernels.
    kEachKernelByCupti,  // CUPTI repeats each kernel within its launch call.
    kOneRange,           // One range from `start` to `stop`, with streams concurrent.
  };

  explicit RangeProfiler(CUcontext context);
  RangeProfiler(const RangeProfiler&) = delete;
  RangeProfiler& operator=(const RangeProfiler&) = delete;
  ~RangeProfiler();

  [[nodiscard]] CUcontext context() const { return context_; }
  [[nodiscard]] std::size_t capacity() const { return setup_.capacity; }

  // Begins with empty counter data. The configuration must outlive the profiler.
  void configure(const CounterConfig& config, Style style, std::size_t capacity);
  // Goes on at `pass` with counter data from earlier passes, which may come from another process.
  void resume(const CounterConfig& config, Style style, std::size_t capacity, std::size_t pass, Bytes counter_data);

  void start();
  // Returns whether all passes have been submitted.
  bool stop();
  // Throws unless the counter data then holds exactly `ranges` ranges, since CUPTI can lose them silently.
  const Bytes& decode(std::size_t ranges);

 private:
  struct Setup {
    const CounterConfig* config = nullptr;
    Style style = Style::kEachKernel;
    std::size_t capacity = 0;
  };

  void enable();
  void disable() noexcept;
  void adopt(const Setup& setup);
  std::size_t counter_data_bytes();
  void set_config(std::size_t pass);

  CUcontext context_;
  CUpti_RangeProfiler_Object* object_ = nullptr;
  Setup setup_;
  Setup room_;          // The first since Enable.
  Bytes counter_data_;  // CUPTI keeps a pointer to it.
  bool started_ = false;
  bool finished_all_passes_ = false;
};

// The values of each of the ranges. It spreads many ranges over several threads, since each takes 2 ms.
std::vector<std::vector<double>> evaluate_ranges(const CounterConfig& config, const Bytes& counter_data,
                                                 std::span<const std::size_t> ranges);

}  // namespace warpscope::cuda
