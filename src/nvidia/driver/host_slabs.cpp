#include "nvidia/driver/host_slabs.h"

#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "base/threads.h"
#include "nvidia/driver/driver.h"

namespace warpscope::nvidia {
namespace {

std::optional<std::uint64_t> number_after(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

// Touching fresh pages is the slow part of spilling, above all in a virtual machine, and it runs well in parallel.
void touch_pages(char* start, std::uint64_t bytes) {
  constexpr std::uint64_t kPageBytes = 4096;
  const std::uint64_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  const std::uint64_t share = round_up(divide_up(bytes, threads), 2 * kMiB);
  std::vector<std::jthread> workers;
  for (std::uint64_t first = 0; first < bytes; first += share) {
    const SignalsBlocked blocked;
    workers.emplace_back([=] {
      for (std::uint64_t at = first; at < std::min(bytes, first + share); at += kPageBytes) start[at] = 1;
    });
  }
}

}  // namespace

std::uint64_t spare_host_bytes() {
  std::uint64_t spare = number_after("/proc/meminfo", "MemAvailable:").value_or(0) * 1024;
  const auto obey = [&](const std::string& limit_file, const std::string& use_file) {
    const std::optional<std::uint64_t> limit = number_after(limit_file, "");
    if (limit) spare = std::min(spare, *limit - std::min(*limit, number_after(use_file, "").value_or(0)));
  };
  // A batch job's limit may be on any group above the process's own.
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    for (std::string group = line.substr(line.rfind(':') + 1) + "/"; group.find('/') != std::string::npos;) {
      group.erase(group.rfind('/'));
      const std::string stem = (unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory") + group + "/memory.";
      obey(stem + (unified ? "max" : "limit_in_bytes"), stem + (unified ? "current" : "usage_in_bytes"));
    }
  }
  return spare;
}

std::optional<Address> allocate_host_slab(std::uint64_t bytes) {
  void* slab = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (slab == MAP_FAILED) return std::nullopt;
  for (const int advice : {MADV_HUGEPAGE, MADV_DONTFORK, MADV_DONTDUMP}) madvise(slab, bytes, advice);
  touch_pages(static_cast<char*>(slab), bytes);
  CUdeviceptr on_device = 0;
  if (driver().cuMemHostRegister(slab, bytes, CU_MEMHOSTREGISTER_DEVICEMAP) == CUDA_SUCCESS &&
      driver().cuMemHostGetDevicePointer(&on_device, slab, 0) == CUDA_SUCCESS && on_device == to_handle(slab)) {
    return on_device;
  }
  free_host_slab({to_handle(slab), bytes});
  return std::nullopt;
}

void free_host_slab(Span slab) noexcept {
  driver().cuMemHostUnregister(from_handle<void*>(slab.address));
  munmap(from_handle<void*>(slab.address), slab.bytes);
}

}  // namespace warpscope::nvidia
