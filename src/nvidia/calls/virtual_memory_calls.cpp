// The driver calls that create, map and grant access to virtual memory.
#include "nvidia/calls/call_table.h"

namespace warpscope::nvidia {
namespace {

void before_creating(Program& program, const Call& call) {
  make_room(program, call, call.params<cuMemCreate_params>().size);
}

void created(Program& program, const Call& call) {
  const auto& params = call.params<cuMemCreate_params>();
  const bool is_on_device = params.prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  program.virtual_memory.allocations[*params.handle] = {is_on_device ? MemoryKind::kDevice : MemoryKind::kShared,
                                                        static_cast<std::uint32_t>(params.prop->location.id),
                                                        is_on_device ? Tier::kDevice : Tier::kHost};
}

// The call returns a handle, which may be one that was used before, in its first parameter.
void imported(Program& program, const Call& call) {
  program.virtual_memory.allocations[*call.params<CUmemGenericAllocationHandle*>()] = {MemoryKind::kShared};
}

void mapped(Program& program, const Call& call) {
  const auto& params = call.params<cuMemMap_params>();
  VirtualMemory& memory = program.virtual_memory;
  memory.mappings[params.ptr] = {params.size, params.handle, memory.allocations[params.handle]};
}

void unmapped(Program& program, const Call& call) {
  const auto& params = call.params<cuMemUnmap_params>();
  const Span span{params.ptr, params.size};
  auto& mappings = program.virtual_memory.mappings;
  mappings.erase(mappings.lower_bound(span.address), mappings.lower_bound(span.end()));
  program.process.memory.remove_within(span);
}

void before_setting_access(Program& program, const Call& call) {
  const auto& params = call.params<cuMemSetAccess_params>();
  const auto revokes = [](const CUmemAccessDesc& each) { return each.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE; };
  if (params.desc != nullptr && std::any_of(params.desc, params.desc + params.count, revokes)) {
    program.mode().before_boundary(call.lock, {"cuMemSetAccess"});
  }
}

bool is_writable_by(std::uint32_t gpu, Address address) {
  const CUmemLocation location{CU_MEM_LOCATION_TYPE_DEVICE, static_cast<int>(gpu)};
  unsigned long long access = 0;
  check(driver().cuMemGetAccess(&access, &location, address), "read the access to virtual memory");
  return access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
}

// A mapping on a GPU is part of the program's memory for as long as that GPU can write it.
void access_set(Program& program, const Call& call) {
  const auto& params = call.params<cuMemSetAccess_params>();
  const auto& mappings = program.virtual_memory.mappings;
  for (auto at = mappings.lower_bound(params.ptr); at != mappings.lower_bound(params.ptr + params.size); ++at) {
    const auto& [address, mapping] = *at;
    if (mapping.physical.kind == MemoryKind::kDevice && !is_writable_by(mapping.physical.device, address)) {
      program.process.memory.remove(address);
    } else if (program.process.memory.find(address) == nullptr) {
      const VirtualMemory::Physical& physical = mapping.physical;
      program.add_memory({.span = {address, mapping.bytes},
                          .kind = physical.kind,
                          .device = physical.device,
                          .tier = physical.tier,
                          .is_readable = !physical.is_multicast});
    }
  }
}

}  // namespace

void add_virtual_memory_calls(CallRules& rules) {
  using enum CallRole;
  rules["cuMemCreate"] = {kChange, before_creating, created};
  add_rule(rules, {"cuMemImportFromShareableHandle", "cuMulticastCreate"}, {.role = kChange, .exit = imported});
  rules["cuMemMap"] = {.role = kChange, .exit = mapped};
  rules["cuMemUnmap"] = {.role = kBoundary, .exit = unmapped};
  rules["cuMemSetAccess"] = {kChange, before_setting_access, access_set};
}

}  // namespace warpscope::nvidia
