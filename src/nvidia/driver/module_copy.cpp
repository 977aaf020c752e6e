#include "nvidia/driver/module_copy.h"

#include "nvidia/driver/function_settings.h"

namespace warpscope::nvidia {
namespace {

class LoadedCopy final : public ModuleCopy {
 public:
  explicit LoadedCopy(const LoadedCubin& cubin) : module_(load_module(cubin.image.data())) {
    for (const std::string& name : cubin.variables) {
      CUdeviceptr original = 0;
      CUdeviceptr twin = 0;
      std::size_t bytes = 0;
      check(driver().cuModuleGetGlobal(&original, &bytes, from_handle<CUmodule>(cubin.module), name.c_str()),
            "find a variable");
      check(driver().cuModuleGetGlobal(&twin, &bytes, module_.get(), name.c_str()), "find a variable's copy");
      variables_.push_back({twin, original, bytes});
    }
  }

  [[nodiscard]] std::vector<Transfer> variables() const override { return variables_; }

  KernelFunction twin_of(const KernelFunction& kernel) override {
    CUfunction function = function_in(module_.get(), kernel.name.c_str());
    apply_settings(function, read_settings(from_handle<CUfunction>(kernel.handle)));
    KernelFunction twin = kernel;
    twin.handle = to_handle(function);
    twin.module = to_handle(module_.get());
    return twin;
  }

 private:
  LoadedModule module_;
  std::vector<Transfer> variables_;
};

}  // namespace

std::unique_ptr<ModuleCopy> load_module_copy(const LoadedCubin& cubin) { return std::make_unique<LoadedCopy>(cubin); }

}  // namespace warpscope::nvidia
