#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "model/records.h"
#include "symbols/cubin.h"

namespace warpscope::collector {

struct LoadedCubin {
  Handle context = 0;
  Handle module = 0;  // 0 until it is known which of the driver's modules it became.
  std::vector<std::string> variables;
  std::map<std::string, Cubin::Imports> imports;
  bool debug_build = false;
  Bytes image;  // Kept only if source-level data is wanted.
  ModuleId id = 0;
};

// The cubins that the driver has loaded. Loading happens within other calls, ours too, so it has its own lock.
class CubinRegistry {
 public:
  CubinRegistry(RecordSink& sink, bool keep_images) : sink_(sink), keep_images_(keep_images) {}

  void loaded(Handle context, std::uint32_t load_number, ByteView image);
  void unloaded(std::uint32_t load_number);
  // The cubin that this thread loaded last, if it did so during the current call, is this module.
  static void begin_call();
  void bind_loaded_in_call(Handle module);

  // The cubin behind a module. CUPTI does not say, so an unbound module gets the newest unbound cubin with its kernel.
  std::shared_ptr<const LoadedCubin> of_module(Handle context, Handle module, const std::string& kernel);
  // Writes the image to the spool, once. Returns false if no cubin has this ID.
  bool spool(ModuleId id);

 private:
  RecordSink& sink_;
  bool keep_images_;
  std::mutex mutex_;
  std::map<std::uint32_t, std::shared_ptr<LoadedCubin>> cubins_;  // By load number, which counts up.
  std::vector<std::shared_ptr<LoadedCubin>> lately_unloaded_;     // Their samples may still be on the way.
  std::set<ModuleId> spooled_;
};

}  // namespace warpscope::collector
