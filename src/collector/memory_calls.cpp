#include "collector/memory_calls.h"

#include <unistd.h>

#include <fstream>

#include "collector/call_table.h"

namespace warpscope::collector {
namespace {

using nvidia::driver;
using nvidia::to_handle;

struct PointerFacts {
  unsigned type = 0;  // 0 for memory that the driver does not know.
  unsigned managed = 0;
  CUdeviceptr start = 0;
  std::size_t bytes = 0;
  int device = 0;
};

PointerFacts facts_of(Address address) {
  PointerFacts facts;
  CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  void* answers[] = {&facts.type, &facts.managed, &facts.start, &facts.bytes, &facts.device};
  return driver().cuPointerGetAttributes(std::size(wanted), wanted, answers, address) == CUDA_SUCCESS ? facts
                                                                                                      : PointerFacts{};
}

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(getpagesize()); }

// Whether another process may map the same pages, as with a file in /dev/shm.
bool is_shared_mapping(Address address) {
  std::ifstream maps("/proc/self/maps");
  Address start = 0;
  Address end = 0;
  char dash = 0;
  for (std::string access, rest; maps >> std::hex >> start >> dash >> end >> access && std::getline(maps, rest);) {
    if (start <= address && address < end) return access.ends_with('s');
  }
  return false;
}

void make_room(Session& session, const Call& call, std::optional<std::uint64_t> bytes) {
  if (call.data.context != nullptr) session.strategy->make_room(session.device_of(call.data.context), bytes);
}

void add_device_memory(Session& session, const Call& call, Span span) {
  const Device& device = session.device_of(call.data.context);
  session.add_memory({span, MemoryKind::kDevice, device.ordinal(), device.context()});
}

void add_shared_memory(Session& session, Address address) {
  const PointerFacts facts = facts_of(address);
  session.add_memory({{facts.start, facts.bytes}, MemoryKind::kShared});
}

// From here on a peer may be waiting for the counters, or for memory that we hold.
void share(Session& session, const Call& call, Span span) {
  make_room(session, call, std::nullopt);
  session.memory.share(span);
  session.idle.kernels_may_wait();
}

void share_allocation(Session& session, const Call& call, CUmemGenericAllocationHandle allocation) {
  session.allocations[allocation].kind = MemoryKind::kShared;
  for (auto& [address, mapping] : session.mappings) {
    if (mapping.allocation != allocation) continue;
    mapping.physical.kind = MemoryKind::kShared;
    share(session, call, {address, mapping.bytes});
  }
}

template <class Params>
CallRule pool_allocation() {
  return {Role::kChange,
          [](Session& session, const Call& call) { make_room(session, call, call.params<Params>().bytesize); },
          [](Session& session, const Call& call) {
            const auto& params = call.params<Params>();
            if (is_captured(session, call.stream(params.hStream))) return;
            const Span span{*params.dptr, params.bytesize};
            const PointerFacts facts = facts_of(span.address);
            session.add_memory(facts.type == CU_MEMORYTYPE_HOST || facts.managed != 0
                                   ? host_region(span, true)
                                   : Region{span, MemoryKind::kDevice, static_cast<std::uint32_t>(facts.device)});
          }};
}

void add_plain_calls(CallRules& rules) {
  rules["cuMemAlloc_v2"] = {Role::kChange,
                            [](Session& session, const Call& call) {
                              make_room(session, call, call.params<cuMemAlloc_v2_params>().bytesize);
                            },
                            [](Session& session, const Call& call) {
                              const auto& params = call.params<cuMemAlloc_v2_params>();
                              add_device_memory(session, call, {*params.dptr, params.bytesize});
                            }};
  rules["cuMemAllocPitch_v2"] = {Role::kChange,
                                 [](Session& session, const Call& call) {
                                   const auto& params = call.params<cuMemAllocPitch_v2_params>();
                                   make_room(session, call, round_up(params.WidthInBytes, 512) * params.Height);
                                 },
                                 [](Session& session, const Call& call) {
                                   const auto& params = call.params<cuMemAllocPitch_v2_params>();
                                   add_device_memory(session, call, {*params.dptr, *params.pPitch * params.Height});
                                 }};
  rules["cuMemAllocAsync"] = pool_allocation<cuMemAllocAsync_params>();
  rules["cuMemAllocFromPoolAsync"] = pool_allocation<cuMemAllocFromPoolAsync_params>();

  // The runtime frees null to start itself. The region goes before the call, as its address is free to be reused by
  // another thread before we hear of the exit. Each of these has the address as its first parameter.
  const CallRule::Handler free_region = [](Session& session, const Call& call) {
    const auto address = call.params<Address>();
    if (address == 0) return;
    session.strategy->before_barrier({call.data.functionName, true});
    const Region* region = session.memory.find(address);
    if (region != nullptr && region->span.address == address) session.memory.remove(address);
  };
  for (const char* name : {"cuMemFree_v2", "cuMemFreeHost", "cuMemHostUnregister", "cuIpcCloseMemHandle"}) {
    rules[name] = {Role::kChange, free_region};
  }
  rules["cuMemFreeAsync"] = {Role::kBarrier, [](Session& session, const Call& call) {
                               const auto& params = call.params<cuMemFreeAsync_params>();
                               if (!is_captured(session, call.stream(params.hStream)))
                                 session.memory.remove(params.dptr);
                             }};

  // These need an amount of device memory that is not worth working out, or tell the program how much is free.
  for (const char* name : {"cuMemGetInfo_v2", "cuCtxSetLimit", "cuArrayCreate_v2", "cuArray3DCreate_v2",
                           "cuMipmappedArrayCreate", "cuCtxCreate_v2", "cuCtxCreate_v3", "cuCtxCreate_v4"}) {
    rules[name] = {Role::kChange, [](Session& session, const Call& call) { make_room(session, call, std::nullopt); }};
  }
  // Each of these returns a variable's address and size in its first two parameters.
  for (const char* name : {"cuModuleGetGlobal_v2", "cuLibraryGetGlobal", "cuLibraryGetManaged"}) {
    rules[name] = {
        Role::kChange, nullptr, [](Session& session, const Call& call) {
          const CUdeviceptr* address = call.params<cuLibraryGetGlobal_params>().dptr;
          if (address == nullptr || call.data.context == nullptr || session.memory.find(*address) != nullptr) return;
          constexpr Handle kModuleNotYetKnown = 1;
          const std::size_t* bytes = call.params<cuLibraryGetGlobal_params>().bytes;
          session.add_memory(variable_region(session.device_of(call.data.context), kModuleNotYetKnown,
                                             {*address, bytes != nullptr ? *bytes : facts_of(*address).bytes}));
        }};
  }
}

void add_host_calls(CallRules& rules) {
  rules["cuMemAllocManaged"] = {Role::kChange,
                                [](Session& session, const Call& call) {
                                  make_room(session, call, call.params<cuMemAllocManaged_params>().bytesize);
                                },
                                [](Session& session, const Call& call) {
                                  const auto& params = call.params<cuMemAllocManaged_params>();
                                  session.add_memory(host_region({*params.dptr, params.bytesize}, true));
                                }};
  rules["cuMemAllocHost_v2"] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                                  const auto& params = call.params<cuMemAllocHost_v2_params>();
                                  session.add_memory(host_region({to_handle(*params.pp), params.bytesize}, false));
                                }};
  rules["cuMemHostAlloc"] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                               const auto& params = call.params<cuMemHostAlloc_params>();
                               const bool mapped = (params.Flags & CU_MEMHOSTALLOC_DEVICEMAP) != 0;
                               session.add_memory(host_region({to_handle(*params.pp), params.bytesize}, mapped));
                             }};
  rules["cuMemHostRegister_v2"] = {
      Role::kChange, nullptr, [](Session& session, const Call& call) {
        const auto& params = call.params<cuMemHostRegister_v2_params>();
        const Span span{to_handle(params.p), params.bytesize};
        Region region = host_region(span, (params.Flags & CU_MEMHOSTREGISTER_DEVICEMAP) != 0);
        // Its first and last pages may hold anything, such as the allocator's own records, so they cannot be fenced.
        const Address first_page = round_up(span.address, page_bytes());
        region.host_pages = {first_page, std::max(span.end() / page_bytes() * page_bytes(), first_page) - first_page};
        CUdeviceptr on_device = 0;
        driver().cuMemHostGetDevicePointer(&on_device, params.p, 0);
        const bool ours_alone = (params.Flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY)) == 0 &&
                                on_device == span.address && !is_shared_mapping(span.address);
        session.add_memory(ours_alone ? region : Region{{on_device, span.bytes}, MemoryKind::kShared});
      }};
  rules["cuMemHostGetDevicePointer_v2"] = {
      Role::kChange, nullptr, [](Session& session, const Call& call) {
        session.memory.expose(*call.params<cuMemHostGetDevicePointer_v2_params>().pdptr);
        session.idle.kernels_may_wait();
      }};
}

// Adds each mapping in the range that its own GPU can now write.
void grant_access(Session& session, Span range) {
  for (auto at = session.mappings.lower_bound(range.address); at != session.mappings.end() && at->first < range.end();
       ++at) {
    const auto& [address, mapping] = *at;
    const CUmemLocation owner{CU_MEM_LOCATION_TYPE_DEVICE, static_cast<int>(mapping.physical.device)};
    unsigned long long access = 0;
    driver().cuMemGetAccess(&access, &owner, address);
    const bool writable = access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    const bool known = session.memory.find(address) != nullptr;
    if (mapping.physical.kind == MemoryKind::kDevice && !writable) {
      session.memory.remove(address);
    } else if (!known) {
      session.add_memory({{address, mapping.bytes}, mapping.physical.kind, mapping.physical.device});
    }
  }
}

void add_virtual_memory_calls(CallRules& rules) {
  rules["cuMemCreate"] = {
      Role::kChange,
      [](Session& session, const Call& call) { make_room(session, call, call.params<cuMemCreate_params>().size); },
      [](Session& session, const Call& call) {
        const auto& params = call.params<cuMemCreate_params>();
        const bool on_device = params.prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
        session.allocations[*params.handle] = {on_device ? MemoryKind::kDevice : MemoryKind::kShared,
                                               static_cast<std::uint32_t>(params.prop->location.id)};
      }};
  rules["cuMemMap"] = {
      Role::kChange, nullptr, [](Session& session, const Call& call) {
        const auto& params = call.params<cuMemMap_params>();
        session.mappings[params.ptr] = {params.size, params.handle, session.allocations[params.handle]};
      }};
  rules["cuMemSetAccess"] = {
      Role::kChange,
      [](Session& session, const Call& call) {
        const auto& params = call.params<cuMemSetAccess_params>();
        const bool revokes = params.desc != nullptr &&
                             std::any_of(params.desc, params.desc + params.count,
                                         [](auto each) { return each.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE; });
        if (revokes) session.strategy->before_barrier({"cuMemSetAccess"});
      },
      [](Session& session, const Call& call) {
        grant_access(session, {call.params<cuMemSetAccess_params>().ptr, call.params<cuMemSetAccess_params>().size});
      }};
  rules["cuMemUnmap"] = {Role::kBarrier, nullptr, [](Session& session, const Call& call) {
                           const Span span{call.params<cuMemUnmap_params>().ptr, call.params<cuMemUnmap_params>().size};
                           session.mappings.erase(session.mappings.lower_bound(span.address),
                                                  session.mappings.lower_bound(span.end()));
                           session.memory.remove_within(span);
                         }};
  // These return a handle, which may be one that was used before, in their first parameter.
  for (const char* name : {"cuMemImportFromShareableHandle", "cuMulticastCreate"}) {
    rules[name] = {Role::kChange, nullptr, [](Session& session, const Call& call) {
                     session.allocations[*call.params<CUmemGenericAllocationHandle*>()] = {};
                   }};
  }
}

template <class Params, auto kAddress>
CallRule shares_address() {
  return {Role::kBarrier, [](Session& session, const Call& call) {
            share(session, call, {call.params<Params>().*kAddress, 1});
          }};
}

void add_sharing_calls(CallRules& rules) {
  rules["cuIpcGetMemHandle"] = shares_address<cuIpcGetMemHandle_params, &cuIpcGetMemHandle_params::dptr>();
  rules["cuMemPoolExportPointer"] =
      shares_address<cuMemPoolExportPointer_params, &cuMemPoolExportPointer_params::ptr>();
  // Setting SYNC_MEMOPS, its only attribute, prepares memory for a network adapter.
  rules["cuPointerSetAttribute"] = shares_address<cuPointerSetAttribute_params, &cuPointerSetAttribute_params::ptr>();
  rules["cuMemGetHandleForAddressRange"] = {Role::kBarrier, [](Session& session, const Call& call) {
                                              const auto& params = call.params<cuMemGetHandleForAddressRange_params>();
                                              share(session, call, {params.dptr, params.size});
                                            }};
  rules["cuMulticastBindAddr"] = {
      Role::kBarrier, [](Session& session, const Call& call) {
        share(session, call,
              {call.params<cuMulticastBindAddr_params>().memptr, call.params<cuMulticastBindAddr_params>().size});
      }};
  rules["cuMemExportToShareableHandle"] = {
      Role::kBarrier, [](Session& session, const Call& call) {
        share_allocation(session, call, call.params<cuMemExportToShareableHandle_params>().handle);
      }};
  rules["cuMulticastBindMem"] = {Role::kBarrier, [](Session& session, const Call& call) {
                                   share_allocation(session, call, call.params<cuMulticastBindMem_params>().memHandle);
                                 }};
  // Each of these returns the address in its first parameter.
  for (const char* name : {"cuIpcOpenMemHandle", "cuIpcOpenMemHandle_v2", "cuMemPoolImportPointer",
                           "cuExternalMemoryGetMappedBuffer", "cuGraphicsResourceGetMappedPointer_v2"}) {
    rules[name] = {Role::kBarrier, [](Session& session, const Call& call) { make_room(session, call, std::nullopt); },
                   [](Session& session, const Call& call) {
                     if (const auto* address = call.params<CUdeviceptr*>()) add_shared_memory(session, *address);
                   }};
  }
}

void add_array_calls(CallRules& rules) {
  rules["cuSurfObjectCreate"] = {Role::kBarrier, nullptr, [](Session& session, const Call& call) {
                                   const auto& params = call.params<cuSurfObjectCreate_params>();
                                   session.memory.add_surface(to_handle(call.data.context), *params.pSurfObject,
                                                              to_handle(params.pResDesc->res.array.hArray));
                                 }};
  for (const char* name : {"cuSurfObjectDestroy", "cuArrayDestroy"}) {
    rules[name] = {Role::kBarrier,
                   [](Session& session, const Call& call) { session.memory.remove_surfaces(call.params<Handle>()); }};
  }
  rules["cuMipmappedArrayGetLevel"] = {Role::kNoted, nullptr, [](Session& session, const Call& call) {
                                         const auto& params = call.params<cuMipmappedArrayGetLevel_params>();
                                         session.mipmap_levels.emplace(to_handle(params.hMipmappedArray),
                                                                       to_handle(*params.pLevelArray));
                                       }};
  rules["cuMipmappedArrayDestroy"] = {Role::kBarrier, [](Session& session, const Call& call) {
                                        while (auto level = session.mipmap_levels.extract(call.params<Handle>())) {
                                          session.memory.remove_surfaces(level.mapped());
                                        }
                                      }};
}

}  // namespace

Region host_region(Span span, bool exposed) {
  const Address first_page = span.address / page_bytes() * page_bytes();
  return {span, MemoryKind::kHost, 0, 0, 0, {first_page, round_up(span.end(), page_bytes()) - first_page}, exposed};
}

bool is_managed(Address address) { return facts_of(address).managed != 0; }
bool is_allocated(Address address) { return facts_of(address).type != 0; }

bool is_device_memory(Address address) {
  const PointerFacts facts = facts_of(address);
  return facts.type == CU_MEMORYTYPE_DEVICE && facts.managed == 0;
}

void add_memory_calls(CallRules& rules) {
  add_plain_calls(rules);
  add_host_calls(rules);
  add_virtual_memory_calls(rules);
  add_sharing_calls(rules);
  add_array_calls(rules);
}

}  // namespace warpscope::collector
