#include "engine/core/cubin_registry.h"

#include <algorithm>

namespace warpscope {
namespace {

thread_local std::optional<std::uint32_t> loaded_in_call;

}  // namespace

void CubinRegistry::loaded(Handle context, std::uint32_t load_number, ByteView image, ModuleId id) {
  auto cubin = std::make_shared<LoadedCubin>();
  cubin->load_number = load_number;
  cubin->context = context;
  try {
    const Cubin elf(image);
    cubin->variables = elf.variables();
    cubin->imports = elf.imports();
    cubin->code = elf.code();
    cubin->debug_build = elf.is_debug_build();
  } catch (const Error&) {
    return;  // Its kernels find no cubin, and say so.
  }
  if (keep_images_) {
    cubin->image.assign(image.begin(), image.end());
    cubin->id = id;
  }
  const std::lock_guard lock(mutex_);
  cubins_[load_number] = std::move(cubin);
  loaded_in_call = load_number;
}

void CubinRegistry::unloaded(std::uint32_t load_number) {
  constexpr std::size_t kMostKept = 64;
  const std::lock_guard lock(mutex_);
  auto node = cubins_.extract(load_number);
  if (!node || !keep_images_) return;
  if (lately_unloaded_.size() == kMostKept) lately_unloaded_.erase(lately_unloaded_.begin());
  lately_unloaded_.push_back(std::move(node.mapped()));
}

void CubinRegistry::begin_call() { loaded_in_call.reset(); }

void CubinRegistry::bind_loaded_in_call(Handle module) {
  const std::lock_guard lock(mutex_);
  if (loaded_in_call && cubins_.contains(*loaded_in_call)) cubins_.at(*loaded_in_call)->module = module;
}

std::shared_ptr<const LoadedCubin> CubinRegistry::of_module(Handle context, Handle module, const std::string& kernel) {
  const std::lock_guard lock(mutex_);
  for (const Handle wanted : {module, Handle{0}}) {
    const auto found = std::find_if(cubins_.rbegin(), cubins_.rend(), [&](const auto& entry) {
      const LoadedCubin& cubin = *entry.second;
      return cubin.module == wanted && cubin.context == context && cubin.imports.contains(kernel);
    });
    if (found == cubins_.rend()) continue;
    found->second->module = module;
    return found->second;
  }
  return nullptr;
}

std::shared_ptr<const LoadedCubin> CubinRegistry::with_id(ModuleId id) {
  const std::lock_guard lock(mutex_);
  for (const auto& [number, cubin] : cubins_) {
    if (cubin->id == id) return cubin;
  }
  const auto unloaded = std::ranges::find(lately_unloaded_, id, &LoadedCubin::id);
  return unloaded != lately_unloaded_.end() ? *unloaded : nullptr;
}

std::shared_ptr<const LoadedCubin> CubinSpooler::of_kernel(const Device& device, const KernelFunction& kernel) {
  return registry_.keeps_images() ? registry_.of_module(device.context(), kernel.module, kernel.name) : nullptr;
}

void CubinSpooler::spool(ModuleId id) {
  if (spooled_.contains(id)) return;
  const std::shared_ptr<const LoadedCubin> cubin = registry_.with_id(id);
  if (!cubin) return;
  sink_.emit(record::Cubin{id, cubin->image});
  spooled_.insert(id);
}

}  // namespace warpscope
