#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "engine/core/device.h"
#include "model/records.h"
#include "symbols/cubin.h"

namespace warpscope {

struct LoadedCubin {
  std::uint32_t load_number = 0;
  Handle context = 0;
  Handle module = 0;  // 0 until it is known which of the driver's modules it became.
  std::vector<std::string> variables;
  std::map<std::string, Cubin::Imports> imports;
  std::map<std::string, Cubin::Code> code;
  bool debug_build = false;
  Bytes image;  // Kept only if the plan needs it.
  ModuleId id = 0;
};

// The cubins that the driver has loaded. Loading happens within other calls, ours too, so it has its own lock.
class CubinRegistry {
 public:
  explicit CubinRegistry(bool keeps_images) : keep_images_(keeps_images) {}
  [[nodiscard]] bool keeps_images() const { return keep_images_; }

  // The ID matters only if images are kept.
  void loaded(Handle context, std::uint32_t load_number, ByteView image, ModuleId id);
  void unloaded(std::uint32_t load_number);
  // The cubin that this thread loaded last, if it did so during the current call, is this module.
  static void begin_call();
  void bind_loaded_in_call(Handle module);

  // The cubin behind a module. CUPTI does not say, so an unbound module gets the newest unbound cubin with its kernel.
  std::shared_ptr<const LoadedCubin> of_module(Handle context, Handle module, const std::string& kernel);
  // Null if there is none. It may have been unloaded a short while ago.
  std::shared_ptr<const LoadedCubin> with_id(ModuleId id);

 private:
  bool keep_images_;
  std::mutex mutex_;
  std::map<std::uint32_t, std::shared_ptr<LoadedCubin>> cubins_;  // By load number, which counts up.
  std::vector<std::shared_ptr<LoadedCubin>> lately_unloaded_;     // Their samples may still be on the way.
};

// Writes each cubin that one collection has source data for to its spool, once. Needs the gate's lock.
class CubinSpooler {
 public:
  CubinSpooler(CubinRegistry& registry, RecordSink& sink) : registry_(registry), sink_(sink) {}

  // Null if its cubin was not seen, or its image was not kept.
  std::shared_ptr<const LoadedCubin> of_kernel(const Device& device, const KernelFunction& kernel);
  void spool(ModuleId id);

 private:
  CubinRegistry& registry_;
  RecordSink& sink_;
  std::set<ModuleId> spooled_;
};

}  // namespace warpscope
