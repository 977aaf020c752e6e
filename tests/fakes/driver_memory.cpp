// The fake driver's allocations.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {

namespace {

constexpr std::uint64_t kGranularity = 2 << 20;

std::uint64_t free_bytes() {
  std::uint64_t used = 0;
  for (const auto& [address, allocation] : gpu().memory) {
    if (allocation.type == CU_MEMORYTYPE_DEVICE) used += allocation.bytes;
  }
  return gpu().capacity - std::min(used, gpu().capacity);
}

int allocate(CUdeviceptr* address, std::uint64_t bytes, Context* context) {
  if (bytes > free_bytes()) return CUDA_ERROR_OUT_OF_MEMORY;
  return answer(address, allocate_on_device(bytes, context));
}

CUdeviceptr allocate_on_host(std::uint64_t bytes, bool is_managed) {
  const std::shared_ptr<std::uint8_t> content = zeroed_memory(bytes);
  const auto address = reinterpret_cast<CUdeviceptr>(content.get());
  gpu().memory[address] = {bytes, content, CU_MEMORYTYPE_HOST, current_context(), is_managed, !is_programs_call()};
  return address;
}

int wait_and_free(Lock& lock, CUdeviceptr address) {
  const auto* entry = allocation_at(address);
  if (entry == nullptr) return CUDA_ERROR_INVALID_VALUE;
  const int result =
      wait_for_context(lock, entry->second.context != nullptr ? entry->second.context : current_context());
  gpu().memory.erase(address);
  return result;
}

// As on a real GPU, a handle is the lowest number that is free.
std::uint64_t add_texture(const CUDA_RESOURCE_DESC& resource) {
  const CUdeviceptr memory = resource.resType == CU_RESOURCE_TYPE_ARRAY
                                 ? reinterpret_cast<CUdeviceptr>(resource.res.array.hArray)
                                 : resource.res.linear.devPtr;
  std::uint64_t handle = 1;
  while (!gpu().textures.emplace(handle, memory).second) ++handle;
  return handle;
}

int remove_texture(std::uint64_t handle) {
  return gpu().textures.erase(handle) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

struct IpcHandle {
  CUdeviceptr address;
  std::uint64_t bytes;
  pid_t process;
  int file;
};

int describe_pointer(CUpointer_attribute attribute, void* value, CUdeviceptr address) {
  const auto* entry = allocation_at(address);
  if (entry == nullptr) return CUDA_SUCCESS;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return answer(static_cast<unsigned*>(value), entry->second.type);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return answer(static_cast<unsigned*>(value), entry->second.is_managed);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return answer(static_cast<CUdeviceptr*>(value), entry->first);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return answer(static_cast<std::size_t*>(value), entry->second.bytes);
    default:
      return CUDA_SUCCESS;
  }
}

}  // namespace
}  // namespace warpscope::fake

using namespace warpscope::fake;

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): NVIDIA's names.

FAKE_CALL(cuMemGetInfo_v2, (size_t * free, size_t* total), (free, total), {
  *total = gpu().capacity;
  return answer(free, free_bytes());
})
FAKE_CALL(cuMemAlloc_v2, (CUdeviceptr * address, size_t bytes), (address, bytes),
          { return allocate(address, bytes, current_context()); })
FAKE_CALL(cuMemAllocPitch_v2, (CUdeviceptr * address, size_t* pitch, size_t width, size_t height, unsigned element),
          (address, pitch, width, height, element), {
            *pitch = 2 * width;
            return allocate(address, *pitch * height, current_context());
          })
FAKE_CALL(cuMemAllocAsync, (CUdeviceptr * address, size_t bytes, CUstream stream), (address, bytes, stream),
          { return allocate(address, bytes, nullptr); })
FAKE_CALL(cuMemFreeAsync, (CUdeviceptr address, CUstream stream), (address, stream),
          { return submit(lock, stream_of(stream), Task{.run = [address] { gpu().memory.erase(address); }}); })
FAKE_CALL(cuMemFree_v2, (CUdeviceptr address), (address), { return wait_and_free(lock, address); })

FAKE_CALL(cuMemAllocManaged, (CUdeviceptr * address, size_t bytes, unsigned flags), (address, bytes, flags),
          { return answer(address, allocate_on_host(bytes, true)); })
FAKE_CALL(cuMemAllocHost_v2, (void** start, size_t bytes), (start, bytes),
          { return answer(start, reinterpret_cast<void*>(allocate_on_host(bytes, false))); })
FAKE_CALL(cuMemHostAlloc, (void** start, size_t bytes, unsigned flags), (start, bytes, flags),
          { return answer(start, reinterpret_cast<void*>(allocate_on_host(bytes, false))); })
FAKE_CALL(cuMemFreeHost, (void* start), (start), { return wait_and_free(lock, reinterpret_cast<CUdeviceptr>(start)); })
FAKE_CALL(cuMemHostRegister_v2, (void* start, size_t bytes, unsigned flags), (start, bytes, flags), {
  const std::shared_ptr<std::uint8_t> borrowed(static_cast<std::uint8_t*>(start), [](std::uint8_t*) {});
  gpu().memory[reinterpret_cast<CUdeviceptr>(start)] = {
      bytes, borrowed, CU_MEMORYTYPE_HOST, current_context(), false, !is_programs_call()};
  return CUDA_SUCCESS;
})
FAKE_CALL(cuMemHostUnregister, (void* start), (start),
          { return wait_and_free(lock, reinterpret_cast<CUdeviceptr>(start)); })
FAKE_CALL(cuMemHostGetDevicePointer_v2, (CUdeviceptr * address, void* start, unsigned flags), (address, start, flags),
          { return answer(address, reinterpret_cast<CUdeviceptr>(start)); })

FAKE_DRIVER(cuPointerGetAttributes,
            (unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr address), {
              for (unsigned at = 0; at < count; ++at) describe_pointer(attributes[at], values[at], address);
              return CUDA_SUCCESS;
            })

FAKE_DRIVER(cuMemGetAllocationGranularity,
            (size_t * bytes, const CUmemAllocationProp*, CUmemAllocationGranularity_flags),
            { return answer(bytes, kGranularity); })
FAKE_DRIVER(cuMemAddressReserve, (CUdeviceptr * address, size_t bytes, size_t, CUdeviceptr wanted, unsigned long long),
            {
              *address =
                  wanted != 0 ? wanted : std::exchange(gpu().next_address, gpu().next_address + bytes + kGranularity);
              gpu().reservations[*address] = bytes;
              return CUDA_SUCCESS;
            })
FAKE_DRIVER(cuMemAddressFree, (CUdeviceptr address, size_t),
            { return gpu().reservations.erase(address) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; })
FAKE_CALL(cuMemCreate,
          (CUmemGenericAllocationHandle * handle, size_t bytes, const CUmemAllocationProp* properties,
           unsigned long long flags),
          (handle, bytes, properties, flags), {
            return hand_out(handle,
                            gpu().physical_memory.emplace_back(Allocation{
                                .bytes = bytes, .content = zeroed_memory(bytes), .is_profilers = !is_programs_call()}));
          })
FAKE_DRIVER(cuMemRelease, (CUmemGenericAllocationHandle), { return CUDA_SUCCESS; })
FAKE_CALL(cuMemMap,
          (CUdeviceptr address, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
           unsigned long long flags),
          (address, bytes, offset, handle, flags),
          { return answer(&gpu().memory[address], object_of<Allocation>(handle)); })
FAKE_CALL(cuMemUnmap, (CUdeviceptr address, size_t bytes), (address, bytes),
          { return gpu().memory.erase(address) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; })
FAKE_CALL(cuMemSetAccess, (CUdeviceptr address, size_t bytes, const CUmemAccessDesc* access, size_t count),
          (address, bytes, access, count),
          { return allocation_at(address + bytes - 1) != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; })
FAKE_DRIVER(cuMemGetAccess, (unsigned long long* access, const CUmemLocation*, CUdeviceptr),
            { return answer(access, CU_MEM_ACCESS_FLAGS_PROT_READWRITE); })
FAKE_CALL(cuMemExportToShareableHandle,
          (void* shared, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type, unsigned long long flags),
          (shared, handle, type, flags), { return CUDA_SUCCESS; })

FAKE_CALL(cuIpcGetMemHandle, (CUipcMemHandle * handle, CUdeviceptr address), (handle, address), {
  Allocation& memory = gpu().memory.at(address);
  const IpcHandle content{address, memory.bytes, getpid(), memory.shared_file};
  std::memcpy(handle->reserved, &content, sizeof content);
  memory.is_exported = true;
  return CUDA_SUCCESS;
})
// The same memory at a new address, as another process would get it.
FAKE_CALL(cuIpcOpenMemHandle_v2, (CUdeviceptr * address, CUipcMemHandle handle, unsigned flags),
          (address, handle, flags), {
            IpcHandle exported{};
            std::memcpy(&exported, handle.reserved, sizeof exported);
            const std::string file =
                "/proc/" + std::to_string(exported.process) + "/fd/" + std::to_string(exported.file);
            const Allocation original =
                exported.process == getpid()
                    ? gpu().memory.at(exported.address)
                    : Allocation{.bytes = exported.bytes,
                                 .content = mapped_file(open(file.c_str(), O_RDWR | O_CLOEXEC), exported.bytes),
                                 .is_profilers = true};
            *address = allocate_on_device(original.bytes, current_context());
            return answer(&gpu().memory.at(*address), original);
          })

FAKE_DRIVER(cuIpcCloseMemHandle, (CUdeviceptr address),
            { return gpu().memory.erase(address) == 1 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; })

// An array is one row of bytes. It goes by its address.
FAKE_CALL(cuArray3DCreate_v2, (CUarray * array, const CUDA_ARRAY3D_DESCRIPTOR* shape), (array, shape),
          { return answer(array, reinterpret_cast<CUarray>(allocate_on_device(shape->Width, current_context()))); })
FAKE_DRIVER(cuArray3DGetDescriptor, (CUDA_ARRAY3D_DESCRIPTOR * shape, CUarray array), {
  const std::uint64_t bytes = gpu().memory.at(reinterpret_cast<CUdeviceptr>(array)).bytes;
  return answer(shape, CUDA_ARRAY3D_DESCRIPTOR{bytes, 0, 0, CU_AD_FORMAT_UNSIGNED_INT8, 1});
})
FAKE_CALL(cuArrayDestroy, (CUarray array), (array),
          { return wait_and_free(lock, reinterpret_cast<CUdeviceptr>(array)); })
FAKE_CALL(cuSurfObjectCreate, (CUsurfObject * surface, const CUDA_RESOURCE_DESC* resource), (surface, resource),
          { return answer(surface, add_texture(*resource)); })
FAKE_CALL(cuSurfObjectDestroy, (CUsurfObject surface), (surface), { return remove_texture(surface); })
FAKE_CALL(cuTexObjectCreate,
          (CUtexObject * texture, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* sampling,
           const CUDA_RESOURCE_VIEW_DESC* view),
          (texture, resource, sampling, view), { return answer(texture, add_texture(*resource)); })
FAKE_CALL(cuTexObjectDestroy, (CUtexObject texture), (texture), { return remove_texture(texture); })
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
