#include "nvidia/calls/function_registry.h"

#include <algorithm>

#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/framework.h"
#include "model/names.h"
#include "nvidia/calls/pointer_facts.h"
#include "nvidia/driver/function_settings.h"
#include "sites/call_sites.h"

namespace warpscope::nvidia {

Region variable_region(const Device& device, Handle module, Span span) {
  Region region = facts_of(span.address).is_managed()
                      ? Region{span, MemoryKind::kHost}
                      : Region{span, MemoryKind::kDevice, device.ordinal(), device.context()};
  region.module = module;
  return region;
}

FunctionRegistry::Variables FunctionRegistry::add_variables(CudaDevice& device, Handle module,
                                                            const LoadedCubin& cubin) {
  Variables variables;
  std::set<std::string> seen;
  for (const std::string& name : cubin.variables) {
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    // With -rdc, static variables of two files can share a name, and the driver finds only one of them.
    const bool is_found =
        seen.insert(name).second &&
        driver().cuModuleGetGlobal(&address, &bytes, from_handle<CUmodule>(module), name.c_str()) == CUDA_SUCCESS;
    variables.addresses.push_back(address);
    if (is_found) {
      add_variable_(variable_region(device, module, {address, bytes}));
    } else {
      variables.hazard = {
          ReasonCode::kUnknownVariables,
          "its module's variable " + name + " cannot be found to be restored; --replay-mode application measures it"};
    }
  }
  return variables;
}

void FunctionRegistry::attribute(KernelFunction& kernel, Sighting sighting) {
  KernelNames names(kernel.name);
  const auto owner_by = [&](std::string binary, const CallSite& site) {
    names.binary = binary;
    return Owner{std::move(binary), is_built_by_library(names, site), is_users_own(names, site)};
  };
  const std::pair key(kernel.name, kernel.code_hash);
  if (sighting == Sighting::kLaunch) {
    CallSites& sites = CallSites::instance();
    launched_by_[key] = owner_by(callers_.binary_calling_driver(), sites.at(sites.current().id));
  }
  const auto launched = launched_by_.find(key);
  const auto loader = loaders_.find(kernel.module);
  const Owner owner =
      launched != launched_by_.end() ? launched->second : owner_by(loader != loaders_.end() ? loader->second : "", {});
  kernel.binary = owner.binary;
  kernel.is_built_by_library = owner.is_built_by_library;
  kernel.is_editable = owner.is_editable;
}

const LaunchableFunction& FunctionRegistry::resolve(CudaDevice& device, Handle handle, Sighting sighting) {
  const std::pair key(handle, device.context());
  if (const auto known = functions_.find(key); known != functions_.end()) return known->second;

  const ContextScope scope(device.handle());
  auto* function = from_handle<CUfunction>(handle);
  CUmodule module = nullptr;
  if (driver().cuFuncGetModule(&module, function) != CUDA_SUCCESS) {
    check(driver().cuKernelGetFunction(&function, from_handle<CUkernel>(handle)), "find a kernel's function");
    check(driver().cuFuncGetModule(&module, function), "find a kernel's module");
  }
  check(driver().cuFuncLoad(function), "load a kernel");
  const char* name = nullptr;
  check(driver().cuFuncGetName(&name, function), "read a kernel's name");

  KernelFunction kernel = describe_function(function, module, name);
  if (const auto cubin = cubins_.of_module(device.context(), kernel.module, kernel.name)) {
    // A module counts as known only once all its variables are.
    if (!variables_.contains(kernel.module))
      variables_.emplace(kernel.module, add_variables(device, kernel.module, *cubin));
    const Variables& variables = variables_.at(kernel.module);
    kernel.cubin = cubin;
    kernel.variables = variables.addresses;
    const Cubin::Imports& imports = cubin->imports.at(kernel.name);
    kernel.debug_build = cubin->debug_build;
    kernel.prints = imports.prints;
    kernel.uses_heap = imports.uses_heap;
    kernel.launches_kernels = imports.launches_kernels;
    if (const auto code = cubin->code.find(kernel.name); code != cubin->code.end()) {
      kernel.barriers = code->second.barriers;
      kernel.code_hash = code->second.hash;
    }
    kernel.hazard = imports.launches_graphs ? because(ReasonCode::kLaunchesGraphs) : variables.hazard;
  } else {
    kernel.hazard = because(ReasonCode::kUnknownVariables);
  }
  if (is_collective(kernel.name)) kernel.hazard = because(ReasonCode::kCollective);
  attribute(kernel, sighting);

  const auto cluster_size = [&](CUfunction_attribute axis) { return std::max(attribute_of(function, axis), 1U); };
  LaunchableFunction launchable{
      std::make_shared<KernelFunction>(std::move(kernel)),

      {cluster_size(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH), cluster_size(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT),
       cluster_size(CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH)}};
  functions_[{to_handle(function), device.context()}] = launchable;
  return functions_[key] = std::move(launchable);
}

bool FunctionRegistry::was_seen(Handle handle) const {
  const auto next = functions_.lower_bound({handle, 0});
  return next != functions_.end() && next->first.first == handle;
}

void FunctionRegistry::forget_all() {
  functions_.clear();
  variables_.clear();
}

}  // namespace warpscope::nvidia
