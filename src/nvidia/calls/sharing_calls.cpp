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
  rules[#function] = {CallRole::kBarrier, handler<function##_params, &function##_params::field>}
  WARPSCOPE_RULE(cuIpcGetMemHandle, shares_address, dptr);
  WARPSCOPE_RULE(cuMemPoolExportPointer, shares_address, ptr);
  // Setting SYNC_MEMOPS, its only attribute, prepares memory for a network adapter.
  WARPSCOPE_RULE(cuPointerSetAttribute, shares_address, ptr);
  WARPSCOPE_RULE(cuMemGetHandleForAddressRange, shares_range, dptr);
  WARPSCOPE_RULE(cuMulticastBindAddr, shares_range, memptr);
  WARPSCOPE_RULE(cuMemExportToShareableHandle, shares_allocation, handle);
  WARPSCOPE_RULE(cuMulticastBindMem, shares_allocation, memHandle);
#undef WARPSCOPE_RULE
  // NOLINTEND(bugprone-macro-parentheses)
  add_rule(rules,
           {"cuIpcOpenMemHandle", "cuIpcOpenMemHandle_v2", "cuMemPoolImportPointer", "cuExternalMemoryGetMappedBuffer",
            "cuGraphicsResourceGetMappedPointer_v2"},
           {CallRole::kBarrier, before_opening, opened});
}

}  // namespace warpscope::nvidia
