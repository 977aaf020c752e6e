#include "nvidia/driver/calibration.h"

#include <algorithm>
#include <array>

#include "embedded/calibration_kernels.h"
#include "model/rated_speeds.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {
namespace {

constexpr unsigned kThreads = 256;

std::shared_ptr<void> device_memory(std::size_t bytes) {
  CUdeviceptr address = 0;
  check(driver().cuMemAlloc(&address, bytes), "get GPU memory to calibrate with");
  return {from_handle<void*>(address), [](void* start) { driver().cuMemFree(to_handle(start)); }};
}

std::shared_ptr<void> pinned_memory(std::size_t bytes) {
  void* start = nullptr;
  check(driver().cuMemHostAlloc(&start, bytes, 0), "get pinned memory to calibrate with");
  return {start, driver().cuMemFreeHost};
}

// Runs our own kernels on one GPU, in its primary context, which stays current.
class Benchmarks {
 public:
  explicit Benchmarks(std::uint32_t ordinal);

  [[nodiscard]] const DeviceInfo& device() const { return device_; }
  [[nodiscard]] std::vector<Ceiling> measure() const;
  void run_tiny_kernel() const;

 private:
  [[nodiscard]] double best_seconds(const std::function<void()>& work) const;
  void launch(const char* kernel, void* data, int rounds) const;
  [[nodiscard]] unsigned blocks() const;

  DeviceInfo device_;
  Stream stream_;
  LoadedModule module_;
};

Benchmarks::Benchmarks(std::uint32_t ordinal) {
  check(driver().cuInit(0), "find a GPU");
  CUcontext context = nullptr;
  check(driver().cuDevicePrimaryCtxRetain(&context, static_cast<CUdevice>(ordinal)),
        "open GPU " + std::to_string(ordinal));
  check(driver().cuCtxSetCurrent(context), "enter the context");
  device_ = describe_device(static_cast<CUdevice>(ordinal));
  stream_ = create_stream();
  module_ = load_module(embedded::calibration_kernels().front().content.data());
}

// A whole number of waves for two, three, four, six or eight blocks on each SM.
unsigned Benchmarks::blocks() const { return 24 * static_cast<unsigned>(device_.attribute("multiprocessor_count")); }

void Benchmarks::launch(const char* kernel, void* data, int rounds) const {
  std::array<void*, 2> arguments = {&data, &rounds};
  check(driver().cuLaunchKernel(function_in(module_.get(), kernel), blocks(), 1, 1, kThreads, 1, 1, 0, stream_.get(),
                                arguments.data(), nullptr),
        "launch a calibration kernel");
}

double Benchmarks::best_seconds(const std::function<void()>& work) const {
  constexpr int kTries = 8;
  const Event start = create_event(CU_EVENT_DEFAULT);
  const Event end = create_event(CU_EVENT_DEFAULT);
  float best_ms = 1e9;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    float milliseconds = 0;
    work();  // Keeps the GPU busy while the timed work is submitted.
    check(driver().cuEventRecord(start.get(), stream_.get()), "time a kernel");
    work();
    check(driver().cuEventRecord(end.get(), stream_.get()), "time a kernel");
    check(driver().cuStreamSynchronize(stream_.get()), "run a calibration kernel");
    check(driver().cuEventElapsedTime(&milliseconds, start.get(), end.get()), "time a kernel");
    best_ms = std::min(best_ms, milliseconds);
  }
  return best_ms / 1000.0;
}

void Benchmarks::run_tiny_kernel() const {
  launch("calibrate_fp32", nullptr, 256);
  check(driver().cuStreamSynchronize(stream_.get()), "run the test kernel");
}

std::vector<Ceiling> Benchmarks::measure() const {
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  check(driver().cuMemGetInfo(&free_bytes, &all_bytes), "ask for free memory");
  const std::size_t bytes = std::clamp<std::size_t>(free_bytes / 4 / kMiB * kMiB, 256 * kMiB, 2 * kGiB);
  const std::size_t host_bytes = 256 * kMiB;
  const std::shared_ptr<void> from = device_memory(bytes);
  const std::shared_ptr<void> to = device_memory(bytes);
  const std::shared_ptr<void> host = pinned_memory(host_bytes);
  check(driver().cuMemsetD8Async(to_handle(from.get()), 1, bytes, stream_.get()), "fill memory");

  const auto copy_rate = [&](void* target, void* source, std::size_t size) {
    return static_cast<double>(size) / best_seconds([&] {
             check(driver().cuMemcpyAsync(to_handle(target), to_handle(source), size, stream_.get()), "copy");
           });
  };
  const auto kernel_rate = [&](const char* kernel, int rounds, double per_thread) {
    return per_thread * rounds * blocks() * kThreads / best_seconds([&] { launch(kernel, from.get(), rounds); });
  };
  const auto attribute = [&](const char* name) { return static_cast<double>(device_.attribute(name)); };
  const double sm_cycles = 1000 * attribute("clock_rate") * attribute("multiprocessor_count");
  const std::optional<RatedSpeeds> rates = rated_speeds_of(device_);
  const auto peak = [&](double RatedSpeeds::*rate, double divisor) {
    return rates ? std::optional(sm_cycles * (*rates).*rate / divisor) : std::nullopt;
  };
  const std::optional<double> link =
      device_.attributes.contains(kLinkRateAttribute) ? std::optional(attribute(kLinkRateAttribute)) : std::nullopt;

  constexpr double kTensorRound = 2.0 * 16 * 256 * 16 / 32;
  std::vector<Ceiling> ceilings = {
      {"DRAM", "B/s", 2 * copy_rate(to.get(), from.get(), bytes),
       2000 * attribute("memory_clock_rate") * attribute("global_memory_bus_width") / 8},
      {"L2", "B/s", kernel_rate("calibrate_l2", 512, 16), std::nullopt},
      {"L1/shared", "B/s", kernel_rate("calibrate_shared", 4096, 16), 128 * sm_cycles},
      {"Host to device", "B/s", copy_rate(to.get(), host.get(), host_bytes), link},
      {"Device to host", "B/s", copy_rate(host.get(), from.get(), host_bytes), link},
      {"FP32", "FLOP/s", kernel_rate("calibrate_fp32", 8192, 16), peak(&RatedSpeeds::fp32, 1)},
      {"FP64", "FLOP/s", kernel_rate("calibrate_fp64", 2048, 16),
       peak(&RatedSpeeds::fp32, attribute("single_to_double_precision_perf_ratio"))}};
  // These GPUs reach their tensor peak only through tcgen05, which the kernels here do not use. A ceiling that is too
  // low would put every library above its roof.
  const std::int64_t major = device_.attribute("compute_capability_major");
  if (major == 10 || major == 11) return ceilings;
  ceilings.push_back({"Tensor FP16", "FLOP/s", kernel_rate("calibrate_tensor_fp16", 512, kTensorRound),
                      peak(&RatedSpeeds::tensor, 1)});
  if (major >= 8) {
    ceilings.push_back({"Tensor BF16", "FLOP/s", kernel_rate("calibrate_tensor_bf16", 512, kTensorRound),
                        peak(&RatedSpeeds::tensor, 1)});
    ceilings.push_back({"Tensor TF32", "FLOP/s", kernel_rate("calibrate_tensor_tf32", 512, kTensorRound / 2),
                        peak(&RatedSpeeds::tensor, 2)});
  }
  return ceilings;
}

}  // namespace

Calibration calibrate(std::uint32_t ordinal) {
  const Benchmarks benchmarks(ordinal);
  return {benchmarks.device(), benchmarks.measure()};
}

void run_tiny_kernel(std::uint32_t ordinal) { Benchmarks(ordinal).run_tiny_kernel(); }

}  // namespace warpscope::nvidia
