#include "fakes/script.h"

#include <cudaProfiler.h>

#include <mutex>
#include <numeric>
#include <thread>

#include "embedded/fake_kernels.h"
#include "fakes/library.h"

namespace warpscope::fake {
namespace {

// For the outcome, which all threads of a program share.
std::mutex outcome_mutex;

}  // namespace

Script::Script(Outcome& outcome, ContextKind kind) : outcome_(outcome) { open(kind); }

void Script::open(ContextKind kind) {
  if (kind == ContextKind::kPrimary) {
    expect(cuDevicePrimaryCtxRetain(&context_, 0));
  } else {
    expect(cuCtxCreate(&context_, nullptr, 0, 0));
  }
  expect(cuCtxSetCurrent(context_));
  load_kernels();
}

void Script::load_kernels() {
  expect(cuModuleLoadData(&module_, embedded::fake_kernels().front().content.data()));
  for (const char* kernel :
       {"mix", "other", "busy", "wait_for", "release", "follow", "count", "backwards", "masked", "indexed", "claim",
        "visit", "ncclDevKernel_fake", "duplicate", "racing", "stuck_in_replay"}) {
    expect(cuModuleGetFunction(&functions_[kernel], module_, kernel));
  }
}

void Script::expect(CUresult result, int line) {
  if (result == CUDA_SUCCESS) return;
  const std::lock_guard lock(outcome_mutex);
  outcome_.failed_calls.push_back("error " + std::to_string(result) + " at line " + std::to_string(line));
}

CUdeviceptr Script::buffer(std::uint64_t first) {
  CUdeviceptr address = 0;
  expect(cuMemAlloc(&address, kBufferBytes));
  upload(address, first);
  return address;
}

void Script::upload(CUdeviceptr to, std::uint64_t first) {
  Buffer content{};
  std::iota(content.begin(), content.end(), first);
  expect(cuMemcpyHtoD(to, content.data(), kBufferBytes));
}

CUstream Script::stream() {
  CUstream made = nullptr;
  expect(cuStreamCreateWithPriority(&made, CU_STREAM_NON_BLOCKING, 0));
  return made;
}

void Script::enqueue(const std::string& kernel, CUdeviceptr to, CUdeviceptr from, CUstream stream,
                     std::uint64_t amount) {
  std::array<void*, 3> arguments = {&to, &from, &amount};
  expect(cuLaunchKernel(function(kernel), 1, 1, 1, kWords, 1, 1, 0, stream, arguments.data(), nullptr));
}

void Script::launch(const std::string& kernel, CUdeviceptr to, CUdeviceptr from, CUstream stream,
                    std::uint64_t amount) {
  enqueue(kernel, to, from, stream, amount);
  ran(kernel);
}

void Script::launch_through_library(const std::string& kernel, CUdeviceptr to, CUdeviceptr from) {
  expect(fake_library_launch(function(kernel), to, from));
  ran(kernel);
}

void Script::ran(const std::string& kernel) {
  const std::lock_guard lock(outcome_mutex);
  outcome_.launches.insert(kernel);
}

void Script::read(const std::string& label, CUdeviceptr from) {
  Buffer content{};
  expect(cuMemcpyDtoH(content.data(), from, kBufferBytes));
  keep(label, content);
}

// What every step reads under one label is folded together.
void Script::keep(const std::string& label, const Buffer& content) {
  const std::lock_guard lock(outcome_mutex);
  Buffer& kept = outcome_.buffers[label];
  for (std::size_t at = 0; at < kWords; ++at) kept.at(at) = 31 * kept.at(at) + content.at(at);
}

void Script::in_parallel(const std::vector<std::function<void(Script&)>>& bodies, ContextKind kind) {
  std::vector<std::jthread> threads;
  threads.reserve(bodies.size());
  for (const auto& body : bodies) {
    threads.emplace_back([&] {
      Script script(outcome_, kind);
      body(script);
    });
  }
}

Outcome run_program(const Program& program, int steps) {
  Outcome outcome;
  Script script(outcome);
  if (steps == 0) program(script);
  for (int step = 0; step < steps; ++step) {
    script.expect(cuProfilerStart());
    program(script);
    script.expect(cuProfilerStop());
  }
  return outcome;
}

}  // namespace warpscope::fake
