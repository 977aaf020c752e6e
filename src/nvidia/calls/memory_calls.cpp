// The driver calls that allocate and free device memory, host memory and arrays.
#include <algorithm>

#include "engine/core/ordinary_memory.h"
#include "nvidia/calls/call_table.h"
#include "nvidia/calls/pointer_facts.h"
#include "nvidia/driver/textures.h"

namespace warpscope::nvidia {
namespace {

template <class Params>
void before_allocating(Program& program, const Call& call) {
  make_room(program, call, call.params<Params>().bytesize);
}

void before_allocating_pitched(Program& program, const Call& call) {
  constexpr std::uint64_t kPitchStep = 512;
  const auto& params = call.params<cuMemAllocPitch_v2_params>();
  make_room(program, call, round_up(params.WidthInBytes, kPitchStep) * params.Height);
}

// The call needs an amount of device memory that is not worth working out, or tells the program how much is free.
void before_needing_memory(Program& program, const Call& call) { make_room(program, call, std::nullopt); }

void add_device_memory(Program& program, const Call& call, Span span) {
  const Device& device = program.device_of(call.context());
  program.add_memory({span, MemoryKind::kDevice, device.ordinal(), device.context()});
}

void allocated(Program& program, const Call& call) {
  const auto& params = call.params<cuMemAlloc_v2_params>();
  add_device_memory(program, call, {*params.dptr, params.bytesize});
}

void allocated_pitched(Program& program, const Call& call) {
  const auto& params = call.params<cuMemAllocPitch_v2_params>();
  add_device_memory(program, call, {*params.dptr, *params.pPitch * params.Height});
}

template <class Params>
void allocated_from_pool(Program& program, const Call& call) {
  const auto& params = call.params<Params>();
  if (program.is_captured(call.stream(params.hStream))) return;
  const Span span{*params.dptr, params.bytesize};
  const PointerFacts facts = facts_of(span.address);
  if (facts.type == CU_MEMORYTYPE_HOST || facts.is_managed()) {
    program.add_memory(
        {.span = span, .kind = MemoryKind::kHost, .tier = facts.is_managed() ? Tier::kDevice : Tier::kHost});
    program.process.idle.kernels_may_wait();
  } else {
    program.add_memory({.span = span, .device = static_cast<std::uint32_t>(facts.device), .is_from_pool = true});
  }
}

template <class Params>
constexpr CallRule kPoolAllocation = {CallRole::kChange, before_allocating<Params>, allocated_from_pool<Params>};

// The call has the address as its first parameter. The region goes before the call, as its address is free to be
// reused by another thread before we hear of the exit.
void before_free(Program& program, const Call& call) {
  const auto address = call.params<Address>();
  if (address == 0) return;  // The runtime frees null to start itself.
  program.mode().before_boundary(call.lock, {std::string(call.data.name), true});
  const Region* region = program.process.memory.find(address);
  if (region != nullptr && region->span.address == address) program.process.memory.remove(address);
}

void before_free_in_stream(Program& program, const Call& call) {
  const auto& params = call.params<cuMemFreeAsync_params>();
  if (!program.is_captured(call.stream(params.hStream))) program.process.memory.remove(params.dptr);
}

void allocated_managed(Program& program, const Call& call) {
  const auto& params = call.params<cuMemAllocManaged_params>();
  program.add_memory({{*params.dptr, params.bytesize}, MemoryKind::kHost});
}

// Pinned memory that is not mapped mostly serves copies, so that no kernel will wait on it.
void add_pinned(Program& program, Span span, bool is_mapped) {
  program.add_memory({.span = span, .kind = MemoryKind::kHost, .tier = Tier::kHost});
  if (is_mapped) program.process.idle.kernels_may_wait();
}

void allocated_pinned(Program& program, const Call& call) {
  const auto& params = call.params<cuMemAllocHost_v2_params>();
  add_pinned(program, {to_handle(*params.pp), params.bytesize}, false);
}

void allocated_pinned_with_flags(Program& program, const Call& call) {
  const auto& params = call.params<cuMemHostAlloc_params>();
  const bool is_mapped = (params.Flags & CU_MEMHOSTALLOC_DEVICEMAP) != 0;
  add_pinned(program, {to_handle(*params.pp), params.bytesize}, is_mapped);
}

bool is_shared_mapping(Address address) {
  return std::ranges::any_of(read_mappings(),
                             [&](const Mapping& each) { return each.is_shared && each.span.contains(address); });
}

void registered(Program& program, const Call& call) {
  const auto& params = call.params<cuMemHostRegister_v2_params>();
  const Span span{to_handle(params.p), params.bytesize};
  CUdeviceptr on_device = span.address;
  const bool is_mapped = driver().cuMemHostGetDevicePointer(&on_device, params.p, 0) == CUDA_SUCCESS;
  const bool is_plain = (params.Flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY)) == 0;
  if (!is_mapped || !is_plain || on_device != span.address || is_shared_mapping(span.address)) {
    program.add_memory({.span = {on_device, span.bytes},
                        .kind = MemoryKind::kShared,
                        .tier = Tier::kHost,
                        .is_readable = is_mapped && (params.Flags & CU_MEMHOSTREGISTER_IOMEMORY) == 0});
    return;
  }
  add_pinned(program, span, (params.Flags & CU_MEMHOSTREGISTER_DEVICEMAP) != 0);
}

void device_pointer_taken(Program& program, const Call& /*call*/) { program.process.idle.kernels_may_wait(); }

void surface_created(Program& program, const Call& call) {
  const auto& params = call.params<cuSurfObjectCreate_params>();
  program.process.memory.add_texture(call.data.context,
                                     describe_texture(*params.pSurfObject, *params.pResDesc, nullptr, nullptr));
}

void texture_created(Program& program, const Call& call) {
  const auto& params = call.params<cuTexObjectCreate_params>();
  program.process.memory.add_texture(
      call.data.context, describe_texture(*params.pTexObject, *params.pResDesc, params.pTexDesc, params.pResViewDesc));
}

template <bool kIsSurface>
void before_object_ends(Program& program, const Call& call) {
  program.process.memory.remove_texture(call.data.context, call.params<Handle>(), kIsSurface);
}

void before_array_ends(Program& program, const Call& call) {
  program.process.memory.remove_array(call.params<Handle>());
}

void level_taken(Program& program, const Call& call) {
  const auto& params = call.params<cuMipmappedArrayGetLevel_params>();
  program.mipmap_levels.emplace(to_handle(params.hMipmappedArray), to_handle(*params.pLevelArray));
}

void before_mipmap_ends(Program& program, const Call& call) {
  while (auto level = program.mipmap_levels.extract(call.params<Handle>()))
    program.process.memory.remove_array(level.mapped());
}

}  // namespace

void make_room(Program& program, const Call& call, std::optional<std::uint64_t> bytes) {
  if (call.context() != nullptr) program.mode().make_room(call.lock, program.device_of(call.context()), bytes);
}

void add_memory_calls(CallRules& rules) {
  using enum CallRole;
  rules["cuMemAlloc_v2"] = {kChange, before_allocating<cuMemAlloc_v2_params>, allocated};
  rules["cuMemAllocPitch_v2"] = {kChange, before_allocating_pitched, allocated_pitched};
  rules["cuMemAllocAsync"] = kPoolAllocation<cuMemAllocAsync_params>;
  rules["cuMemAllocFromPoolAsync"] = kPoolAllocation<cuMemAllocFromPoolAsync_params>;
  add_rule(rules, {"cuMemFree_v2", "cuMemFreeHost", "cuMemHostUnregister", "cuIpcCloseMemHandle"},
           {kChange, before_free});
  rules["cuMemFreeAsync"] = {kBoundary, before_free_in_stream};
  add_rule(rules,
           {"cuMemGetInfo_v2", "cuCtxSetLimit", "cuArrayCreate_v2", "cuArray3DCreate_v2", "cuMipmappedArrayCreate",
            "cuCtxCreate_v2", "cuCtxCreate_v3", "cuCtxCreate_v4"},
           {kChange, before_needing_memory});

  rules["cuMemAllocManaged"] = {kChange, before_allocating<cuMemAllocManaged_params>, allocated_managed};
  rules["cuMemAllocHost_v2"] = {.role = kChange, .exit = allocated_pinned};
  rules["cuMemHostAlloc"] = {.role = kChange, .exit = allocated_pinned_with_flags};
  rules["cuMemHostRegister_v2"] = {.role = kChange, .exit = registered};
  rules["cuMemHostGetDevicePointer_v2"] = {.role = kChange, .exit = device_pointer_taken};

  rules["cuSurfObjectCreate"] = {.role = kBoundary, .exit = surface_created};
  rules["cuSurfObjectDestroy"] = {kBoundary, before_object_ends<true>};
  rules["cuTexObjectCreate"] = {.role = kNoted, .exit = texture_created};
  rules["cuTexObjectDestroy"] = {kBoundary, before_object_ends<false>};
  rules["cuArrayDestroy"] = {kBoundary, before_array_ends};
  rules["cuMipmappedArrayGetLevel"] = {.role = kNoted, .exit = level_taken};
  rules["cuMipmappedArrayDestroy"] = {kBoundary, before_mipmap_ends};
}

}  // namespace warpscope::nvidia
