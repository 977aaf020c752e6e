#include "nvidia/driver/module_copy.h"

#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {
namespace {

// What a program can set on a function, and that shapes how it runs.
constexpr CUfunction_attribute kSettings[] = {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                              CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                              CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                              CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH,
                                              CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE};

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
    for (const CUfunction_attribute setting : kSettings) {
      int wanted = 0;
      int current = 0;
      driver().cuFuncGetAttribute(&wanted, setting, from_handle<CUfunction>(kernel.handle));
      driver().cuFuncGetAttribute(&current, setting, function);
      if (wanted != current) check(driver().cuFuncSetAttribute(function, setting, wanted), "set up a kernel's copy");
    }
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
