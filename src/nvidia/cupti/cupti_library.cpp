#include "nvidia/cupti/cupti_library.h"

#include <dlfcn.h>
#include <unistd.h>

#include "base/cuda_tools.h"
#include "base/files.h"

namespace warpscope::nvidia {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHostLibraryName = "libnvperf_host.so";
constexpr const char* kWhichToUse =
    "Set WARPSCOPE_CUPTI to the libcupti.so of CUDA 12.8, 12.9, or 13.0 update 1 to 13.2";

// CUPTI 12 counts its interfaces. The updates of a release share one.
std::uint32_t release_of(std::uint32_t version) {
  constexpr std::uint32_t kFirstOf12Point8 = 26;
  constexpr std::uint32_t kLastOf12 = 28;
  if (version < kFirstOf12Point8 || version > kLastOf12) return version;
  return version == kFirstOf12Point8 ? 120800 : 120900;
}

// 13.0.0 crashes if NVTX is called before it is initialised.
bool is_supported(std::uint32_t release) { return release >= 120800 && release != 130000 && release < 140000; }

// The newest first. CUPTI 13 needs a driver of CUDA 13, and 12 runs on either.
std::vector<const char*> library_names() {
  int version = 13000;
  try {
    driver().cuDriverGetVersion(&version);
  } catch (const Error&) {
    // Metrics can be listed with no driver.
  }
  if (version < 13000) return {"libcupti.so.12"};
  return {"libcupti.so.13", "libcupti.so.12"};
}

// A CUPTI 12 before 12.8 may come with the program, or lie in its environment, beside a newer one.
void* open_if_usable(const fs::path& path, int flags) {
  void* library = dlopen(path.c_str(), RTLD_NOW | flags);
  if (library == nullptr || path.filename() != "libcupti.so.12") return library;
  std::uint32_t version = 0;
  if (void* get_version = dlsym(library, "cuptiGetVersion"))
    reinterpret_cast<decltype(&cuptiGetVersion)>(get_version)(&version);
  if (is_supported(release_of(version))) return library;
  dlclose(library);
  return nullptr;
}

// The copy that the program has loaded comes first, since two copies cannot each have their own libnvperf_host.so.
void* open_library() {
  if (const std::string chosen = environment("WARPSCOPE_CUPTI"); !chosen.empty()) {
    if (void* library = dlopen(chosen.c_str(), RTLD_NOW)) return library;
    throw Error("WARPSCOPE_CUPTI names " + chosen + ", which cannot be loaded. Point it at a libcupti.so");
  }
  const std::vector<const char*> names = library_names();
  for (const char* name : names) {
    if (void* library = open_if_usable(name, RTLD_NOLOAD)) return library;
  }
  if (void* library = preferred_cupti().empty() ? nullptr : open_if_usable(preferred_cupti(), 0)) return library;
  // Those of PyTorch's wheels come before a toolkit's, since PyTorch may yet be imported and would get ours.
  std::vector<fs::path> folders = in_python_packages({"nvidia/cu13/lib", "nvidia/cuda_cupti/lib"});
  for (const std::string& root :
       {environment("CUDA_HOME"), environment("CONDA_PREFIX"), std::string("/usr/local/cuda")}) {
    for (const char* folder : {"lib64", "lib", "extras/CUPTI/lib64"}) {
      if (!root.empty()) folders.push_back(fs::path(root) / folder);
    }
  }
  std::ranges::move(in_python_packages({"triton/backends/nvidia/lib/cupti"}), std::back_inserter(folders));
  for (const fs::path& folder : folders) {
    if (access((folder / kHostLibraryName).c_str(), R_OK) != 0) continue;
    for (const char* name : names) {
      if (void* library = open_if_usable(folder / name, 0)) return library;
    }
  }
  for (const char* name : names) {
    if (void* library = open_if_usable(name, 0)) return library;
  }
  // A framework's wheel may pin an older CUPTI, so pip is given a folder of its own. The versions are those that have
  // run.
  throw Error(std::string("no CUPTI for this driver was found (") + names.front() +
              ", from 12.8 on). Install the CUDA toolkit and set CUDA_HOME. Or run \"pip install --target DIR '" +
              (names.size() == 1 ? "nvidia-cuda-cupti-cu12>=12.8" : "nvidia-cuda-cupti>=13.0.85,<13.3") +
              "'\", and set WARPSCOPE_CUPTI to the " + names.front() + " under DIR");
}

// Without a driver that suits it, 13.2 overflows the stack in every call, even in the one for its version. So it is
// known by a function that it was the first to have.
void require_driver_if_needed(void* library, const fs::path& path) {
  if (dlsym(library, "cuptiGetEnabledCallbacks") == nullptr) return;
  try {
    driver();
  } catch (const Error& error) {
    throw Error(
        path.string() +
        " is CUPTI 13.2 or later, which needs a driver (13.0 and 13.1 list metrics without one): " + error.what());
  }
}

Cupti load_cupti() {
  void* library = open_library();
  Cupti loaded{};
  loaded.library = library;
  const auto require = [&](const char* name) {
    void* function = dlsym(library, name);
    if (function == nullptr) {
      throw Error(std::string("this CUPTI lacks ") + name + ". " + kWhichToUse);
    }
    return function;
  };
  void* get_version = require("cuptiGetVersion");
  Dl_info where{};
  if (dladdr(get_version, &where) != 0) loaded.path = where.dli_fname;
  require_driver_if_needed(library, loaded.path);
  reinterpret_cast<decltype(loaded.cuptiGetVersion)>(get_version)(&loaded.version);
  loaded.version = release_of(loaded.version);
  if (!is_supported(loaded.version)) {
    throw Error("CUPTI " + describe_cupti_version(loaded.version) + " (" + loaded.path.string() +
                ") is not supported. " + kWhichToUse);
  }
#define WARPSCOPE_LOAD(name) loaded.name = reinterpret_cast<decltype(loaded.name)>(require(#name));
  WARPSCOPE_CUPTI_FUNCTIONS(WARPSCOPE_LOAD)
#undef WARPSCOPE_LOAD
  loaded.cuptiSubscribe_v2 = reinterpret_cast<decltype(loaded.cuptiSubscribe_v2)>(dlsym(library, "cuptiSubscribe_v2"));
  // CUPTI opens this by name, and would otherwise take another toolkit's copy or find none.
  loaded.nvperf = dlopen((loaded.path.parent_path() / kHostLibraryName).c_str(), RTLD_NOW);
  if (loaded.nvperf == nullptr) {
    throw Error(loaded.path.string() +
                " has no libnvperf_host.so beside it. Install all of CUPTI (from conda, cuda-cupti-dev too), or set "
                "WARPSCOPE_CUPTI");
  }
  return loaded;
}

// Failures that are about the machine, with what to do.
Reason remedy_for(CUptiResult code) {
  switch (code) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES:
      return {ReasonCode::kCountersDenied,
              "ERR_NVGPUCTRPERM: this user may not read the GPU's counters. Run as root, give the container "
              "--cap-add SYS_ADMIN, or load the driver with NVreg_RestrictProfilingToAdminUsers=0"};
    case CUPTI_ERROR_HARDWARE_BUSY:
      return {ReasonCode::kCountersHeldByTool,
              "another tool holds the GPU's counters. Stop the other profiler, or pause DCGM with "
              "'dcgmi profile --pause'"};
    case CUPTI_ERROR_NOT_INITIALIZED:
      // CUPTI 13.2 has also said this while other processes competed for the counters.
      return {ReasonCode::kCountersUnsupported,
              "CUPTI could not start. It needs driver 570 or later (580 for CUPTI 13), with its profiling libraries. "
              "If you have that, stop any other profiler on this GPU"};
    case CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED:
    case CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED:
    case CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED:
      return {
          ReasonCode::kCountersUnsupported,
          "this GPU offers no counters as it is set up. Use a whole GPU, outside a virtual or confidential machine"};
    case CUPTI_ERROR_INVALID_CHIP_NAME:
      return {ReasonCode::kCountersUnsupported, "this CUPTI does not know the GPU. Set WARPSCOPE_CUPTI to a newer one"};
    default:
      return {};
  }
}

Reason reason_for(CUptiResult result, std::string_view action) {
  const char* name = "an unknown CUPTI error";
  cupti().cuptiGetResultString(result, &name);
  const Reason remedy = remedy_for(result);
  if (remedy) return {remedy.code, remedy.text + " (" + name + ")"};
  return {ReasonCode::kFailure, "cannot " + std::string(action) + ": " + name};
}

void initialize_profiler() {
  auto params = WARPSCOPE_PARAMS(CUpti_Profiler_Initialize_Params);
  check(cupti().cuptiProfilerInitialize(&params), "initialise CUPTI's profiler");
}

}  // namespace

fs::path& preferred_cupti() {
  static auto* const kPath = new fs::path;
  return *kPath;
}

const Cupti& cupti() {
  // Never destroyed: callbacks go on while the program's exit handlers run.
  static const Cupti* const kCupti = new Cupti(load_cupti());
  return *kCupti;
}

std::string describe_cupti_version(std::uint32_t version) {
  if (version < 10000) return "API " + std::to_string(version) + ", from before CUDA 12.8";
  return std::to_string(version / 10000) + "." + std::to_string(version / 100 % 100) + "." +
         std::to_string(version % 100);
}

void check(CUptiResult result, std::string_view action) {
  if (result != CUPTI_SUCCESS) throw MeasurementError(reason_for(result, action));
}

MeasurementError unsupported_cupti() {
  return MeasurementError(
      {ReasonCode::kCountersUnsupported, "CUPTI " + describe_cupti_version(cupti().version) +
                                             " is not supported for counters of single kernels: it gives none. Set "
                                             "WARPSCOPE_CUPTI to the libcupti.so.13 of CUDA 13.0 to 13.2"});
}

// The PM sampler's query is used because it touches no context. The range profiler's can hide the functions that are
// already loaded from the PC sampler.
void require_free_counters(std::uint32_t device) {
  initialize_profiler();
  auto params = WARPSCOPE_PARAMS(CUpti_PmSampling_GetCounterAvailability_Params);
  params.deviceIndex = device;
  cupti().cuptiPmSamplingGetCounterAvailability(&params);
  // Only filling the image reserves the counters. Any other failure says nothing of who has them.
  std::vector<std::uint8_t> image(params.counterAvailabilityImageSize);
  params.pCounterAvailabilityImage = image.data();
  const CUptiResult result = cupti().cuptiPmSamplingGetCounterAvailability(&params);
  if (result == CUPTI_ERROR_HARDWARE_BUSY) check(result, "reserve the counters");
}

std::string chip_of(std::uint32_t device) {
  initialize_profiler();
  auto params = WARPSCOPE_PARAMS(CUpti_Device_GetChipName_Params);
  params.deviceIndex = device;
  check(cupti().cuptiDeviceGetChipName(&params), "read the chip's name");
  return params.pChipName;
}

}  // namespace warpscope::nvidia
