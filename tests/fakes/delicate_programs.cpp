// Scripted programs that a replay could easily change.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <chrono>
#include <thread>

#include "fakes/script.h"  // What this file adds to.

namespace warpscope::fake {
namespace {
CUdeviceptr pinned_buffers(Script& script, std::size_t count) {
  void* start = nullptr;
  script.expect(cuMemAllocHost(&start, count * kBufferBytes));
  return reinterpret_cast<CUdeviceptr>(start);
}

void require(Script& script, bool holds, int line = __builtin_LINE()) {
  script.expect(holds ? CUDA_SUCCESS : CUDA_ERROR_ASSERT, line);
}

// No argument points into the pinned buffer that these kernels write.
void hidden_pointers(Script& script) {
  const CUdeviceptr source = script.buffer(1);
  const CUdeviceptr host = pinned_buffers(script, 1);
  script.launch("backwards", host + kBufferBytes, source);
  for (const std::uint64_t first : {std::uint64_t{1}, std::uint64_t{1'000'000}, std::uint64_t{3'000'000'000}}) {
    script.launch("indexed", host - first * sizeof(std::uint64_t), source, nullptr, first);
  }
  // This pointer lies in device memory.
  script.launch("indexed", source, source, nullptr, (host - source) / sizeof(std::uint64_t));
  script.read("host", host);
}

// Kernels have the first half of a pinned allocation, while a thread reads a file into the second and counts there.
void double_buffer(Script& script) {
  const CUdeviceptr source = script.buffer(1);
  const CUdeviceptr both = pinned_buffers(script, 2);
  Buffer& second = on_host(both + kBufferBytes);
  std::atomic<bool> is_done = false;
  const auto loader = [&](Script& own) {
    const int zeros = open("/dev/zero", O_RDONLY | O_CLOEXEC);
    std::uint64_t rounds = 0;
    for (; !is_done; ++rounds) {
      require(own, read(zeros, &second[1], sizeof second[1]) == sizeof second[1]);
      ++second[0];
      std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    close(zeros);
    require(own, second[0] == rounds);
  };
  const auto launcher = [&](Script& own) {
    for (int step = 0; step < 2; ++step) {
      own.launch("mix", both, source);
      own.expect(cuCtxSynchronize());
    }
    is_done = true;
  };
  script.in_parallel({loader, launcher});
  script.keep("first", on_host(both));
}

// The host uploads what it has downloaded, and a kernel insists that the two agree.
void feedback(Script& script) {
  const CUdeviceptr slots = script.buffer(0);
  const CUdeviceptr directory = script.buffer(0);
  for (int step = 0; step < 3; ++step) {
    Buffer content{};
    script.launch("claim", slots, slots);
    script.expect(cuMemcpyDtoH(content.data(), slots, kBufferBytes));
    script.expect(cuMemcpyHtoD(directory, content.data(), kBufferBytes));
    script.launch("visit", slots, directory);
  }
  script.read("slots", slots);
}

// As UCX does before it gives device memory to a network adapter.
void adapter(Script& script) {
  const CUdeviceptr data = script.buffer(1);
  script.expect(cuCtxSetFlags(CU_CTX_SYNC_MEMOPS));
  script.launch("mix", data, data);
  script.launch("count", data, data);
  script.read("data", data);
}

// Like NCCL's, this kernel can end only after its launch call has returned.
void collective(Script& script) {
  const CUdeviceptr posted = pinned_buffers(script, 1);
  const CUdeviceptr sum = script.buffer(1);
  const CUdeviceptr data = script.buffer(2);
  CUstream communication = script.stream();
  script.launch("ncclDevKernel_fake", sum, posted, communication);
  std::atomic_ref(on_host(posted)[0]).store(1);
  script.launch("mix", data, data);
  script.expect(cuCtxSynchronize());
  script.read("sum", sum);
}

// It traps floating-point errors, reads errno after a launch, and waits for all of its children.
void watchful(Script& script) {
  const CUdeviceptr data = script.buffer(1);
  const CUdeviceptr host = pinned_buffers(script, 1);
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  errno = EDOM;
  script.launch("mix", data, data);
  script.launch("mix", host, data);
  require(script, errno == EDOM);
  script.expect(cuCtxSynchronize());
  require(script, fedisableexcept(FE_ALL_EXCEPT) == (FE_INVALID | FE_DIVBYZERO));
  require(script, waitpid(-1, nullptr, WNOHANG | __WALL) < 0);
  script.read("host", host);
}
}  // namespace
std::map<std::string, Program> delicate_programs() {
  return {{"hidden_pointers", hidden_pointers},
          {"double_buffer", double_buffer},
          {"feedback", feedback},
          {"adapter", adapter},
          {"collective", collective},
          {"watchful", watchful}};
}

}  // namespace warpscope::fake
