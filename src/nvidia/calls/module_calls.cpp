// The driver calls about modules, their functions and their variables.
#include "nvidia/calls/call_table.h"
#include "nvidia/calls/pointer_facts.h"

namespace warpscope::nvidia {
namespace {

// A replay launches with the function's settings as they are then, so changing one ends a window that may hold it.
void before_setting(Program& program, const Call& call, Handle function, CUfunction_attribute attribute, int value,
                    CUdevice device) {
  if (!program.mode().minds_boundaries() || !program.functions.was_seen(function)) return;
  int current = 0;
  const bool was_read =
      driver().cuFuncGetAttribute(&current, attribute, from_handle<CUfunction>(function)) == CUDA_SUCCESS ||
      driver().cuKernelGetAttribute(&current, attribute, from_handle<CUkernel>(function), device) == CUDA_SUCCESS;
  const bool only_allows_more = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value > current;
  if (!was_read || (value != current && !only_allows_more))
    program.mode().before_boundary(call.lock, {"cuFuncSetAttribute"});
}

void before_function_setting(Program& program, const Call& call) {
  const auto& params = call.params<cuFuncSetAttribute_params>();
  before_setting(program, call, to_handle(params.hfunc), params.attrib, params.value, 0);
}

void before_kernel_setting(Program& program, const Call& call) {
  const auto& params = call.params<cuKernelSetAttribute_params>();
  before_setting(program, call, to_handle(params.kernel), params.attrib, params.val, params.dev);
}

void before_load(Program& /*program*/, const Call& /*call*/) { CubinRegistry::begin_call(); }

// The call returns the module in its first parameter.
void loaded(Program& program, const Call& call) {
  program.process.cubins.bind_loaded_in_call(to_handle(*call.params<CUmodule*>()));
}

void loaded_from_image(Program& program, const Call& call) {
  loaded(program, call);
  program.functions.note_loader(to_handle(*call.params<CUmodule*>()));
}

void unloaded(Program& program, const Call& call) {
  program.functions.forget_module(call.params<Handle>());
  program.forget_freed_memory();
}

// The call returns a variable's address and size in its first two parameters.
void variable_found(Program& program, const Call& call) {
  constexpr Handle kModuleNotYetKnown = 1;
  const auto& params = call.params<cuLibraryGetGlobal_params>();
  if (params.dptr == nullptr || call.context() == nullptr || program.process.memory.find(*params.dptr) != nullptr)
    return;
  const Span span{*params.dptr, params.bytes != nullptr ? *params.bytes : facts_of(*params.dptr).bytes};
  program.add_memory(variable_region(program.device_of(call.context()), kModuleNotYetKnown, span));
}

}  // namespace

void add_module_calls(CallRules& rules) {
  using enum CallRole;
  rules["cuFuncSetAttribute"] = {kChange, before_function_setting};
  rules["cuKernelSetAttribute"] = {kChange, before_kernel_setting};
  add_rule(rules, {"cuModuleLoad", "cuModuleLoadData", "cuModuleLoadDataEx", "cuModuleLoadFatBinary"},
           {kNoted, before_load, loaded_from_image});
  rules["cuLibraryGetModule"] = {kNoted, before_load, loaded};
  add_rule(rules, {"cuModuleUnload", "cuLibraryUnload"}, {.role = kBoundary, .exit = unloaded});
  add_rule(rules, {"cuModuleGetGlobal_v2", "cuLibraryGetGlobal", "cuLibraryGetManaged"},
           {.role = kChange, .exit = variable_found});
}

}  // namespace warpscope::nvidia
