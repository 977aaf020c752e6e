#include "nvidia/runner_gpu.h"

#include <cstring>

#include "engine/core/pointer_guesses.h"  // kLowestLikelyPointer
#include "nvidia/calls/pointer_facts.h"
#include "nvidia/driver/cuda_device.h"
#include "nvidia/driver/function_settings.h"  // apply_settings

namespace warpscope::nvidia {
namespace {
// The driver honours the address of a reservation only on a step.
constexpr std::uint64_t kStepBytes = 32 * kMiB;

// Joins neighbouring units of one tier.
std::vector<std::pair<Span, Tier>> runs_of(const std::map<Address, Tier>& units, std::uint64_t unit_bytes) {
  std::vector<std::pair<Span, Tier>> runs;
  for (const auto& [address, tier] : units) {
    if (runs.empty() || runs.back().first.end() != address || runs.back().second != tier)
      runs.push_back({{address, 0}, tier});
    runs.back().first.bytes += unit_bytes;
  }
  return runs;
}

class Mappings final : public Guard {
 public:
  explicit Mappings(const Device& device) : scope_(from_handle<CUcontext>(device.context())), gpu_(device.info()) {}
  Mappings(const Mappings&) = delete;
  Mappings& operator=(const Mappings&) = delete;
  ~Mappings() override {
    for (const Span& span : mapped_) driver().cuMemUnmap(span.address, span.bytes);
    for (const Span& span : reserved_) driver().cuMemAddressFree(span.address, span.bytes);
  }

  void reserve(Span span) {
    CUdeviceptr given = 0;
    const bool succeeded = driver().cuMemAddressReserve(&given, span.bytes, 0, span.address, 0) == CUDA_SUCCESS;
    if (succeeded) reserved_.push_back({given, span.bytes});
    // A low address is mostly a size that was taken for a pointer. If it is one, the kernel faults.
    if (given != span.address && span.address >= kLowestLikelyPointer) throw AddressTaken();
  }

  // Host memory stays on the host, so that the kernel's accesses still cross the bus.
  void map(Span span, Tier tier) {
    if (std::ranges::none_of(reserved_, [&](const Span& each) { return each.contains(span.address); })) return;
    const CUmemLocation on_gpu{CU_MEM_LOCATION_TYPE_DEVICE, static_cast<int>(gpu_.ordinal)};
    int nearest_node = 0;  // The driver gives -1 on a host that has only one.
    driver().cuDeviceGetAttribute(&nearest_node, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, on_gpu.id);
    const CUmemLocation on_host{CU_MEM_LOCATION_TYPE_HOST_NUMA, std::max(nearest_node, 0)};
    const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                         .location = tier == Tier::kHost ? on_host : on_gpu};
    CUmemGenericAllocationHandle memory = 0;
    const CUresult created = driver().cuMemCreate(&memory, span.bytes, &properties, 0);
    if (created == CUDA_ERROR_OUT_OF_MEMORY) throw MeasurementError(because(ReasonCode::kNoRoom));
    check(created, "allocate a copy");
    const CUresult result = driver().cuMemMap(span.address, span.bytes, 0, memory, 0);
    driver().cuMemRelease(memory);
    check(result, "map a copy");
    mapped_.push_back(span);
    const CUmemAccessDesc access{on_gpu, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check(driver().cuMemSetAccess(span.address, span.bytes, &access, 1), "map a copy");
  }

 private:
  ContextScope scope_;
  const DeviceInfo& gpu_;
  std::vector<Span> reserved_;
  std::vector<Span> mapped_;
};
}  // namespace
RunnerGpu::RunnerGpu(const DeviceInfo& gpu) {
  check(driver().cuInit(0), "start CUDA");
  const auto ordinal = static_cast<CUdevice>(gpu.ordinal);
  DeviceInfo own = describe_device(ordinal);
  if (own.uuid != gpu.uuid) throw Error("it sees other GPUs than the program");
  CUcontext context = nullptr;
  const CUresult result = driver().cuDevicePrimaryCtxRetain(&context, ordinal);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) throw MeasurementError(because(ReasonCode::kNoRoom));
  check(result, "open the GPU a second time");
  device_ = std::make_unique<CudaDevice>(context, std::move(own));
}

std::unique_ptr<Guard> RunnerGpu::map(const std::vector<std::pair<Span, Tier>>& wanted) const {
  std::map<Address, Tier> pages;
  std::map<Address, Tier> steps;
  for (const auto& [span, tier] : wanted) {
    for (Address page = span.address / kGpuPageBytes * kGpuPageBytes; page < span.end(); page += kGpuPageBytes) {
      pages.emplace(page, tier);
      steps.emplace(page / kStepBytes * kStepBytes, Tier::kDevice);
    }
  }
  auto mappings = std::make_unique<Mappings>(*device_);
  for (const auto& [span, tier] : runs_of(steps, kStepBytes)) mappings->reserve(span);
  for (const auto& [span, tier] : runs_of(pages, kGpuPageBytes)) mappings->map(span, tier);
  return mappings;
}

bool RunnerGpu::has_mapped(Address address) const {
  const std::unique_ptr<Guard> current = device_->make_current();
  return facts_of(address).is_allocated();
}

std::shared_ptr<const void> RunnerGpu::open_shared(const Bytes& handle) const {
  const std::unique_ptr<Guard> current = device_->make_current();
  CUipcMemHandle raw{};
  std::memcpy(raw.reserved, handle.data(), std::min(handle.size(), sizeof raw.reserved));
  CUdeviceptr address = 0;
  check(driver().cuIpcOpenMemHandle(&address, raw, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS), "open the snapshot");
  return {from_handle<const void*>(address), [&device = *device_](const void* start) {
            const std::unique_ptr<Guard> again = device.make_current();
            driver().cuIpcCloseMemHandle(to_handle(start));
          }};
}

Handle RunnerGpu::load_module(const Bytes& cubin) const {
  const std::unique_ptr<Guard> current = device_->make_current();
  return to_handle(nvidia::load_module(cubin.data()).release());
}

Address RunnerGpu::variable(Handle module, const std::string& name) const {
  const std::unique_ptr<Guard> current = device_->make_current();
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  check(driver().cuModuleGetGlobal(&address, &bytes, from_handle<CUmodule>(module), name.c_str()), "find a variable");
  return address;
}

KernelFunction RunnerGpu::function(Handle module, const std::string& name, const std::vector<int>& settings,
                                   std::optional<std::uint32_t> own_shared_bytes) const {
  const std::unique_ptr<Guard> current = device_->make_current();
  CUfunction found = function_in(from_handle<CUmodule>(module), name.c_str());
  apply_settings(found, own_shared_bytes ? settings_for_stand_in(settings, *own_shared_bytes) : settings);
  return describe_function(found, from_handle<CUmodule>(module), name);
}

}  // namespace warpscope::nvidia
