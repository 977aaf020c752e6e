// The driver calls that share memory with another process, GPU or network adapter.
#include "nvidia/calls/call_table.h"
#include "nvidia/calls/pointer_facts.h"

namespace warpscope::nvidia {
namespace {

template <class Params, auto kAddress>
void shares_address(Program& program, const Call& call) {
  share(program, call, {call.params<Params>().*kAddress, 1});
}

template <class Params, auto kAddress>
void shares_range(Program& program, const Call& call) {
  share(program, call, {call.params<Params>().*kAddress, call.params<Params>().size});
}

template <class Params, auto kAllocation>
void shares_allocation(Program& program, const Call& call) {
  const CUmemGenericAllocationHandle allocation = call.params<Params>().*kAllocation;
  program.virtual_memory.allocations[allocation].kind = MemoryKind::kShared;
  std::vector<Span> mapped;
  for (auto& [address, mapping] : program.virtual_memory.mappings) {
    if (mapping.allocation != allocation) continue;
    mapping.physical.kind = MemoryKind::kShared;
    mapped.push_back({address, mapping.bytes});
  }
  for (const Span& span : mapped) share(program, call, span);
}

// The call has a multicast object as its first parameter. One that was imported cannot be told from memory before this.
void uses_multicast(Program& program, const Call& call) {
  const auto object = call.params<CUmemGenericAllocationHandle>();
  program.virtual_memory.allocations[object].is_multicast = true;
  for (auto& [address, mapping] : program.virtual_memory.mappings) {
    if (mapping.allocation != object) continue;
    mapping.physical.is_multicast = true;
    if (program.process.memory.find(address) != nullptr)
      program.add_memory({.span = {address, mapping.bytes}, .kind = MemoryKind::kShared, .is_readable = false});
  }
}

// The parameters of the binding calls of CUDA 13.1, as far as they are needed. The headers of 13.0 lack them.
struct BindAddressOfDevice {
  CUmemGenericAllocationHandle object;
  CUdevice device;
  std::size_t offset;
  CUdeviceptr address;
  std::size_t size;
};
struct BindMemoryOfDevice {
  CUmemGenericAllocationHandle object;
  CUdevice device;
  std::size_t offset;
  CUmemGenericAllocationHandle memory;
};

void before_opening(Program& program, const Call& call) { make_room(program, call, std::nullopt); }

// The call returns the address in its first parameter.
void opened(Program& program, const Call& call) {
  const auto* address = call.params<CUdeviceptr*>();
  if (address == nullptr) return;
  const PointerFacts facts = facts_of(*address);
  program.add_memory({{facts.start, facts.bytes}, MemoryKind::kShared});
}

}  // namespace

// A peer may now be waiting for the counters, or for memory that we hold.
void share(Program& program, const Call& call, Span span) {
  make_room(program, call, std::nullopt);
  program.process.memory.share(span);
  program.process.idle.kernels_may_wait();
}

void add_sharing_calls(CallRules& rules) {
// NOLINTBEGIN(bugprone-macro-parentheses): a template's name cannot have them.
#define WARPSCOPE_RULE(function, handler, field) \
  rules[#function] = {CallRole::kBoundary, handler<function##_params, &function##_params::field>}
  WARPSCOPE_RULE(cuIpcGetMemHandle, shares_address, dptr);
  WARPSCOPE_RULE(cuMemPoolExportPointer, shares_address, ptr);
  // Setting SYNC_MEMOPS, its only attribute, prepares memory for a network adapter.
  WARPSCOPE_RULE(cuPointerSetAttribute, shares_address, ptr);
  WARPSCOPE_RULE(cuMemGetHandleForAddressRange, shares_range, dptr);

  WARPSCOPE_RULE(cuMemExportToShareableHandle, shares_allocation, handle);

#undef WARPSCOPE_RULE
  // NOLINTEND(bugprone-macro-parentheses)
  const auto binding = [](CallRule::Handler shares) { return CallRule{CallRole::kBoundary, shares, uses_multicast}; };
  rules["cuMulticastAddDevice"] = binding(nullptr);
  rules["cuMulticastBindAddr"] = binding(shares_range<cuMulticastBindAddr_params, &cuMulticastBindAddr_params::memptr>);
  rules["cuMulticastBindAddr_v2"] = binding(shares_range<BindAddressOfDevice, &BindAddressOfDevice::address>);
  rules["cuMulticastBindMem"] =
      binding(shares_allocation<cuMulticastBindMem_params, &cuMulticastBindMem_params::memHandle>);
  rules["cuMulticastBindMem_v2"] = binding(shares_allocation<BindMemoryOfDevice, &BindMemoryOfDevice::memory>);
  add_rule(rules,
           {"cuIpcOpenMemHandle", "cuIpcOpenMemHandle_v2", "cuMemPoolImportPointer", "cuExternalMemoryGetMappedBuffer",
            "cuGraphicsResourceGetMappedPointer_v2"},
           {CallRole::kBoundary, before_opening, opened});
}

}  // namespace warpscope::nvidia
