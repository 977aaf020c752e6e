#include "sites/allocator_hook.h"

#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/imports.h"
#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {

// c10::Device.
struct TensorDevice {
  std::int8_t type;
  std::int8_t index;
};

constexpr const char* kReportUse = "_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE";
constexpr const char* kReportFailure = "_ZN3c1027reportOutOfMemoryToProfilerElmmNS_6DeviceE";

// Set before the calls are redirected.
std::atomic<void (*)(void*, std::int64_t, std::size_t, std::size_t, TensorDevice)> report_use;
std::atomic<void (*)(std::int64_t, std::size_t, std::size_t, TensorDevice)> report_failure;
std::atomic<bool> is_allocator_hooked = false;

std::atomic<TensorListener*> tensor_listener = nullptr;
std::mutex tensor_listener_in_use;

void tell_listener(TensorDevice device, const auto& tell) noexcept {
  if (tensor_listener == nullptr) return;  // A forked child must not touch the lock.
  const std::lock_guard lock(tensor_listener_in_use);
  try {
    if (TensorListener* listener = tensor_listener) tell(*listener, static_cast<std::uint8_t>(device.index));
  } catch (...) {
    // The tensor goes uncounted, and the program's allocation must not fail for it.
  }
}

void on_use(void* block, std::int64_t change, std::size_t allocated, std::size_t reserved, TensorDevice device) {
  tell_listener(device, [&](TensorListener& listener, std::uint32_t gpu) {
    const auto added = static_cast<std::uint64_t>(std::max<std::int64_t>(change, 0));
    if (change < 0) listener.freed(gpu, reinterpret_cast<Address>(block));
    listener.totals_are(gpu, allocated - std::min(allocated, added), reserved);
    if (change > 0) listener.allocated(gpu, reinterpret_cast<Address>(block), added);
  });
  report_use.load()(block, change, allocated, reserved, device);
}

void on_failure(std::int64_t bytes, std::size_t allocated, std::size_t reserved, TensorDevice device) {
  tell_listener(device, [&](TensorListener& listener, std::uint32_t gpu) {
    listener.ran_out(gpu, static_cast<std::uint64_t>(bytes));
  });
  report_failure.load()(bytes, allocated, reserved, device);
}

}  // namespace

void want_tensors(TensorListener* listener) {
  [[maybe_unused]] static const int kOnce = pthread_atfork(nullptr, nullptr, [] { tensor_listener = nullptr; });
  const std::lock_guard lock(tensor_listener_in_use);
  tensor_listener = listener;
}

void look_for_pytorchs_allocator() {
  if (is_allocator_hooked || tensor_listener == nullptr) return;
  void* library = dlopen("libc10.so", RTLD_LAZY | RTLD_NOLOAD);
  if (library == nullptr) return;
  report_use = reinterpret_cast<decltype(&on_use)>(dlsym(library, kReportUse));
  report_failure = reinterpret_cast<decltype(&on_failure)>(dlsym(library, kReportFailure));
  if (report_use == nullptr || report_failure == nullptr) return;
  redirect_imports(kPyTorchsAllocator, kReportFailure, reinterpret_cast<void*>(on_failure));
  is_allocator_hooked = redirect_imports(kPyTorchsAllocator, kReportUse, reinterpret_cast<void*>(on_use)) > 0;
}

bool hears_of_tensors() { return is_allocator_hooked; }

}  // namespace warpscope
