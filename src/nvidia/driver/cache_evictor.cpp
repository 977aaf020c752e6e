#include "nvidia/driver/cache_evictor.h"

#include "model/reasons.h"

namespace warpscope::nvidia {

// Delegating makes the destructor run if a later step throws.
CacheEvictor::CacheEvictor(const DeviceInfo& device) : CacheEvictor() {
  constexpr const char* kAction = "get memory for --cache-control all";
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, static_cast<int>(device.ordinal)};
  check(driver().cuMemGetAllocationGranularity(&page_bytes_, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM), kAction);
  const std::uint64_t bytes =
      round_up(2 * static_cast<std::uint64_t>(device.attribute("l2_cache_size")) + 8 * kMiB, page_bytes_);

  CUdeviceptr address = 0;
  const CUresult allocated = driver().cuMemAlloc(&address, bytes);
  if (allocated == CUDA_ERROR_OUT_OF_MEMORY)
    throw MeasurementError(
        {ReasonCode::kNoRoom,
         "the GPU has no room for the buffer that empties its cache; --cache-control none needs none"});
  check(allocated, kAction);
  source_ = {address, bytes};
  check(driver().cuMemAddressReserve(&address, bytes, 0, 0, 0), kAction);
  sink_ = address;

  CUmemGenericAllocationHandle page = 0;
  check(driver().cuMemCreate(&page, page_bytes_, &properties, 0), kAction);
  while (mapped_bytes_ < bytes && driver().cuMemMap(sink_ + mapped_bytes_, page_bytes_, 0, page, 0) == CUDA_SUCCESS) {
    mapped_bytes_ += page_bytes_;
  }
  driver().cuMemRelease(page);  // The mappings keep it alive.
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check(driver().cuMemSetAccess(sink_, bytes, &access, 1), kAction);
}

CacheEvictor::~CacheEvictor() {
  if (source_.address != 0) driver().cuMemFree(source_.address);
  for (std::uint64_t at = 0; at < mapped_bytes_; at += page_bytes_) driver().cuMemUnmap(sink_ + at, page_bytes_);
  if (sink_ != 0) driver().cuMemAddressFree(sink_, source_.bytes);
}

void CacheEvictor::evict_by_copy(CUstream stream) const {
  check(driver().cuMemcpyAsync(sink_, source_.address, source_.bytes, stream), "evict the cache");
}

}  // namespace warpscope::nvidia
