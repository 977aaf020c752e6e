#include "nvidia/driver/driver.h"

#include <dlfcn.h>

#include <array>
#include <boost/algorithm/hex.hpp>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <fstream>

#include "base/error.h"
#include "model/rated_speeds.h"

namespace warpscope::nvidia {
namespace {

void* require(void* library, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) {
    throw Error(std::string("the NVIDIA driver is too old (it lacks ") + name + "). Install version 570 or later");
  }
  return function;
}

Driver load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr) {
    throw Error(
        "no NVIDIA driver was found (libcuda.so.1). Run on a machine with a GPU; in a container, pass --gpus all");
  }
  Driver loaded{};
#define WARPSCOPE_LOAD(name) \
  loaded.name = reinterpret_cast<decltype(loaded.name)>(require(library, BOOST_PP_STRINGIZE(name)));
  WARPSCOPE_DRIVER_FUNCTIONS(WARPSCOPE_LOAD)
#undef WARPSCOPE_LOAD
  constexpr int kOldestApi = 12080;
  int version = 0;
  if (loaded.cuDriverGetVersion(&version) != CUDA_SUCCESS) {
    throw Error("libcuda.so.1 is the toolkit's stub, not a driver. Take its folder off LD_LIBRARY_PATH");
  }
  if (version < kOldestApi) {
    throw Error("the driver supports CUDA " + std::to_string(version / 1000) + "." +
                std::to_string(version % 1000 / 10) + " only. Install version 570 or later");
  }
  return loaded;
}

constexpr std::pair<const char*, CUdevice_attribute> kAttributes[] = {
    {"compute_capability_major", CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
    {"compute_capability_minor", CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
    {"multiprocessor_count", CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
    {"clock_rate", CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
    {"memory_clock_rate", CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
    {"global_memory_bus_width", CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
    {"l2_cache_size", CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE},
    {"pageable_memory_access", CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS},
    {"pageable_memory_access_uses_host_page_tables", CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES},
    {"warp_size", CU_DEVICE_ATTRIBUTE_WARP_SIZE},
    {"max_threads_per_block", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
    {"max_threads_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
    {"max_blocks_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR},
    {"max_registers_per_block", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK},
    {"max_registers_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR},
    {"max_shared_memory_per_block", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK},
    {"max_shared_memory_per_block_optin", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
    {"max_shared_memory_per_multiprocessor", CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR},
    {"reserved_shared_memory_per_block", CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK},
    {"single_to_double_precision_perf_ratio", CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO},
    {"ecc_enabled", CU_DEVICE_ATTRIBUTE_ECC_ENABLED},
    {"pci_bus_id", CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
};

}  // namespace

const Driver& driver() {
  static const Driver kDriver = load_driver();
  return kDriver;
}

void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  const char* name = nullptr;
  driver().cuGetErrorName(result, &name);
  throw Error("cannot " + std::string(action) + ": " + (name != nullptr ? name : std::to_string(result)));
}

Stream create_stream() {
  // The driver clamps this to its highest priority, so a snapshot gets in between the blocks of a running kernel.
  constexpr int kUrgent = -100;
  CUstream stream = nullptr;
  check(driver().cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, kUrgent), "create a stream");
  return Stream(stream);
}

Event create_event(unsigned flags) {
  CUevent event = nullptr;
  check(driver().cuEventCreate(&event, flags), "create an event");
  return Event(event);
}

LoadedModule load_module(const void* image) {
  CUmodule module = nullptr;
  check(driver().cuModuleLoadData(&module, image), "load a module");
  return LoadedModule(module);
}

CUfunction function_in(CUmodule module, const char* name) {
  CUfunction function = nullptr;
  check(driver().cuModuleGetFunction(&function, module, name), "find a kernel in its module");
  check(driver().cuFuncLoad(function), "load a kernel");
  return function;
}

namespace {
// An idle link slows down, so this takes the highest speed that both of its ends have. A virtual machine shows a port
// of its own making, or none, and then nothing is known.
std::optional<std::int64_t> link_bytes_per_second(CUdevice device) {
  std::array<char, 32> address{};
  driver().cuDeviceGetPCIBusId(address.data(), address.size(), device);
  const std::string folder = "/sys/bus/pci/devices/" + boost::to_lower_copy(std::string(address.data()));
  const auto number_in = [&](const char* file) {
    double number = 0;
    std::ifstream(folder + file) >> number;
    return number;
  };
  constexpr double kGigatransfersOfPcie3 = 8;
  const double gigatransfers = std::min(number_in("/max_link_speed"), number_in("/../max_link_speed"));
  const double lanes = number_in("/current_link_width");
  if (gigatransfers < kGigatransfersOfPcie3 || lanes <= 0) return std::nullopt;
  return static_cast<std::int64_t>(1e9 * gigatransfers * lanes * (128.0 / 130) / 8);
}
}  // namespace

DeviceInfo describe_device(CUdevice device) {
  DeviceInfo info;
  info.ordinal = static_cast<std::uint32_t>(device);
  std::array<char, 256> name{};
  check(driver().cuDeviceGetName(name.data(), name.size(), device), "read the GPU's name");
  info.name = name.data();
  CUuuid uuid{};
  check(driver().cuDeviceGetUuid(&uuid, device), "read the GPU's UUID");
  boost::algorithm::hex_lower(std::begin(uuid.bytes), std::end(uuid.bytes), std::back_inserter(info.uuid));
  for (const auto& [key, attribute] : kAttributes) {
    int value = 0;
    if (driver().cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS) info.attributes[key] = value;
  }
  if (const std::optional<std::int64_t> link = link_bytes_per_second(device))
    info.attributes[kLinkRateAttribute] = *link;
  return info;
}

std::filesystem::path driver_path() {
  Dl_info where{};
  if (dladdr(reinterpret_cast<void*>(driver().cuInit), &where) == 0) throw Error("cannot find the driver's file");
  return where.dli_fname;
}

}  // namespace warpscope::nvidia
