#include "fakes/fake_gpu.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace warpscope::fake {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestWait{20};

thread_local bool is_program_thread = false;
thread_local int callback_depth = 0;
thread_local std::uint32_t current_correlation = 0;

bool releases_something(std::string_view function) {
  constexpr std::string_view kSigns[] = {"Destroy",      "Free",    "Unload",     "Unmap",
                                         "Release",      "Disable", "CtxPop",     "Unregister",
                                         "Deinitialize", "EndPass", "EndSession", "UnsetConfig"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) { return function.find(sign) != std::string::npos; });
}

bool is_due_to_fail(const char* function) {
  Gpu& state = gpu();
  if (is_programs_call() || !state.failed_function.empty()) return false;
  const bool is_repeated_poll =
      std::exchange(state.last_call, function) == function && state.last_call.ends_with("Query");
  if (is_repeated_poll) return false;
  ++state.calls_made;
  const bool by_count = state.calls_before_failure && (*state.calls_before_failure)-- == 0;
  if (!by_count && state.function_to_fail != function) return false;
  state.failed_function = function;
  return true;
}

// NVIDIA's code computes with NaN, sets errno, and can crash.
void behave_like_a_library() {
  if (fegetexcept() != 0) gpu().violations.emplace_back("the profiler ran with the program's floating-point traps");
  errno = EIO;
  const char* last_call = is_runner() ? std::getenv(kRunnerDiesAtVariable) : nullptr;
  if (last_call != nullptr && gpu().calls_made >= std::stoul(last_call)) raise(SIGKILL);
}

void throw_failure(Failure failure) {
  struct NotAStandardException {};
  if (failure == Failure::kOutOfMemory) throw std::bad_alloc();
  if (failure == Failure::kSystemError) throw std::system_error(EAGAIN, std::generic_category());
  if (failure == Failure::kForeignException) throw NotAStandardException();
}

void count_kernel(const Task& task, const Stream& stream) {
  Gpu& state = gpu();
  if (state.range_profiler && state.range_profiler->in_pass && state.range_profiler->context == stream.context) {
    std::vector<double>& ranges = state.range_profiler->ranges;
    if (state.range_profiler->config.range == CUPTI_AutoRange) ranges.push_back(0);
    if (!ranges.empty() && task.fingerprint) ranges.back() += task.fingerprint();
  }
  if (state.pc_sampler && state.pc_sampler->is_running) state.pc_sampler->samples[task.function] += 5000;
  if (state.counted_kernels) state.counted_kernels->push_back(task.function);
}

bool finish_first_task(Stream& stream) {
  if (stream.queue.empty()) return false;
  Task& task = stream.queue.front();
  if (task.start_ns == 0) task.start_ns = now_ns();
  if (task.can_finish && !task.can_finish(now_ns() - task.start_ns)) return false;
  if (task.function != nullptr) count_kernel(task, stream);
  if (task.fingerprint && task.is_programs) gpu().true_inputs.emplace_back(task.function->name, task.fingerprint());
  gpu().running = &task;
  if (task.run) task.run();
  gpu().running = nullptr;
  if (task.is_traced) {
    gpu().traced.emplace_back(task, &stream);
    gpu().ends_ns.push_back(std::max(now_ns(), task.start_ns + 1));
  }
  stream.queue.pop_front();
  ++stream.finished;
  return true;
}

void advance() {
  for (bool moved = true; moved;) {
    moved = false;
    for (Stream& stream : gpu().streams) moved = finish_first_task(stream) || moved;
  }
}

}  // namespace

Gpu& gpu() {
  static auto* const kGpu = new Gpu;  // The collector calls in while the process exits.
  return *kGpu;
}

bool is_runner() { return std::string_view(program_invocation_short_name) == "warpscope-runner"; }

Lock lock_gpu() {
  static auto* const kMutex = new std::mutex;
  return Lock(*kMutex);
}

std::uint64_t now_ns() { return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch() / 1ns); }

bool is_programs_call() { return is_program_thread && callback_depth == 0; }

std::vector<Context*>& context_stack() {
  // Exit handlers make calls after thread-local objects are destroyed.
  static auto* const kStacks = new std::map<std::thread::id, std::vector<Context*>>;
  return (*kStacks)[std::this_thread::get_id()];
}

Context* current_context() { return context_stack().empty() ? nullptr : context_stack().back(); }

bool check_alive(const Context* context) {
  const auto is_it = [&](const Context& each) { return &each == context && each.is_alive; };
  if (std::ranges::any_of(gpu().contexts, is_it)) return true;
  gpu().violations.emplace_back("a destroyed context was used");
  return false;
}

void raise_callback(Lock& lock, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  const CUpti_CallbackFunc callback = gpu().callback;
  void* subscriber = gpu().subscriber;
  if (callback == nullptr) return;
  lock.unlock();
  ++callback_depth;
  callback(subscriber, domain, id, data);
  --callback_depth;
  lock.lock();
}

int serve(const char* function, const std::function<int(Lock&)>& body) {
  Lock lock = lock_gpu();
  advance();
  if (gpu().has_faulted) return CUDA_ERROR_ILLEGAL_ADDRESS;
  if (!is_programs_call()) behave_like_a_library();
  if (!is_due_to_fail(function)) return body(lock);
  if (releases_something(function)) {
    body(lock);
  } else {
    throw_failure(gpu().failure);
  }
  static_assert(static_cast<int>(CUDA_ERROR_UNKNOWN) == static_cast<int>(CUPTI_ERROR_UNKNOWN));
  return CUDA_ERROR_UNKNOWN;
}

CUresult serve_with_callbacks(const char* function, const void* params, const std::function<int(Lock&)>& body) {
  const auto names = functions_with_callbacks();
  const auto id = static_cast<CUpti_CallbackId>(std::ranges::find(names, function) - names.begin() + 1);
  CUresult result = CUDA_SUCCESS;
  CUpti_CallbackData data{};
  data.functionName = function;
  data.functionParams = params;
  data.functionReturnValue = &result;
  const auto announce = [&](CUpti_ApiCallbackSite site) {
    Lock lock = lock_gpu();
    if (id > names.size()) gpu().violations.push_back(std::string(function) + " has no callback ID in the fake");
    if (site == CUPTI_API_ENTER) data.correlationId = ++gpu().last_correlation;
    data.callbackSite = site;
    data.context = reinterpret_cast<CUcontext>(current_context());
    if (gpu().enabled_calls.contains(id)) raise_callback(lock, CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  };
  announce(CUPTI_API_ENTER);
  current_correlation = data.correlationId;
  result = static_cast<CUresult>(serve(function, body));
  announce(CUPTI_API_EXIT);
  return result;
}

std::pair<const CUdeviceptr, Allocation>* allocation_at(CUdeviceptr address) {
  const auto next = gpu().memory.upper_bound(address);
  if (next == gpu().memory.begin()) return nullptr;
  auto& entry = *std::prev(next);
  return address - entry.first < entry.second.bytes ? &entry : nullptr;
}

std::uint8_t* reach(CUdeviceptr address, std::uint64_t bytes) {
  const auto* entry = allocation_at(address);
  if (entry != nullptr && address + bytes <= entry->first + entry->second.bytes) {
    return entry->second.content.get() + (address - entry->first);
  }
  if (gpu().reaches_ordinary_memory && is_pageable(address)) return reinterpret_cast<std::uint8_t*>(address);
  gpu().has_faulted = is_runner();
  gpu().violations.emplace_back("the GPU used memory that is not allocated");
  return gpu().physical_memory.emplace_back(Allocation{bytes, zeroed_memory(bytes)}).content.get();
}

bool is_pageable(CUdeviceptr address) {
  const bool is_device_address = address >= Gpu().next_address && address < gpu().next_address;
  return !is_device_address && allocation_at(address) == nullptr;
}

std::uint8_t* reach_to_write(CUdeviceptr address, std::uint64_t bytes) {
  const auto* entry = allocation_at(address);
  const auto is_visible = [](const Allocation& memory) {
    const bool is_open_to_adapters = memory.context != nullptr && (memory.context->flags & CU_CTX_SYNC_MEMOPS) != 0;
    return !memory.is_profilers && (memory.type == CU_MEMORYTYPE_HOST || memory.is_exported || is_open_to_adapters);
  };
  if (!gpu().running->is_programs && (entry == nullptr || is_visible(entry->second))) {
    gpu().violations.emplace_back("the profiler wrote to memory that others can see");
  }
  return reach(address, bytes);
}

std::shared_ptr<std::uint8_t> zeroed_memory(std::uint64_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return {static_cast<std::uint8_t*>(start), [bytes](std::uint8_t* unused) { munmap(unused, bytes); }};
}

std::shared_ptr<std::uint8_t> mapped_file(int file, std::uint64_t bytes) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  return {static_cast<std::uint8_t*>(start), [file, bytes](std::uint8_t* unused) {
            munmap(unused, bytes);
            close(file);
          }};
}

CUdeviceptr allocate_on_device(std::uint64_t bytes, Context* context) {
  constexpr std::uint64_t kGap = 4096;
  const CUdeviceptr address = gpu().next_address;
  gpu().next_address += (bytes / kGap + 2) * kGap;
  Allocation& made =
      gpu().memory[address] = {bytes, zeroed_memory(bytes), CU_MEMORYTYPE_DEVICE, context, false, !is_programs_call()};
  if (!made.is_profilers) return address;
  made.shared_file = memfd_create("fake memory", MFD_CLOEXEC);
  if (ftruncate(made.shared_file, static_cast<off_t>(bytes)) != 0) std::abort();
  made.content = mapped_file(made.shared_file, bytes);
  return address;
}

Stream& stream_of(CUstream stream) {
  return stream == nullptr ? *current_context()->default_stream : object_of<Stream>(stream);
}

int submit(Lock& lock, Stream& stream, Task task) {
  if (!check_alive(stream.context)) return CUDA_ERROR_CONTEXT_IS_DESTROYED;
  const std::optional<RangeProfilerState>& profiler = gpu().range_profiler;
  const bool holds_thread = task.function != nullptr && profiler && profiler->in_pass &&
                            profiler->context == stream.context && profiler->config.range == CUPTI_AutoRange;
  task.correlation = current_correlation;
  task.is_programs = is_programs_call();
  task.is_traced = gpu().is_tracing && task.kind != CUPTI_ACTIVITY_KIND_INVALID;
  stream.queue.push_back(std::move(task));
  advance();
  return holds_thread ? wait_for(lock, all_work_in(stream.context)) : CUDA_SUCCESS;
}

Event all_work_in(const Stream& stream) { return {{&stream, stream.finished + stream.queue.size()}}; }

Event all_work_in(const Context* context) {
  Event event;
  for (const Stream& stream : gpu().streams) {
    if (stream.context == context) event.merge(all_work_in(stream));
  }
  return event;
}

bool has_happened(const Event& event) {
  return std::ranges::all_of(event, [](const auto& entry) { return entry.first->finished >= entry.second; });
}

int wait_for(Lock& lock, const Event& event) {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  while (!has_happened(event)) {
    if (std::chrono::steady_clock::now() > deadline) {
      gpu().violations.emplace_back("a wait for the GPU hung");
      return CUDA_ERROR_LAUNCH_TIMEOUT;
    }
    lock.unlock();
    std::this_thread::sleep_for(100us);
    lock.lock();
    advance();
  }
  return CUDA_SUCCESS;
}

void forbid_during_capture(const Context* context, const char* what) {
  const auto is_capturing = [&](const Stream& each) { return each.context == context && each.capture != nullptr; };
  if (std::ranges::any_of(gpu().streams, is_capturing)) {
    gpu().violations.push_back(std::string(what) + " spoiled a stream capture");
  }
}

int wait_for_context(Lock& lock, const Context* context) {
  forbid_during_capture(context, "a wait for the context");
  return wait_for(lock, all_work_in(context));
}

ProgramThread::ProgramThread() { is_program_thread = true; }

ProgramThread::~ProgramThread() {
  is_program_thread = false;
  const Lock lock = lock_gpu();
  context_stack().clear();
}

void reset() {
  const Lock lock = lock_gpu();
  gpu() = Gpu();
}

void fail_call(std::size_t earlier, Failure failure) {
  const Lock lock = lock_gpu();
  gpu().calls_before_failure = earlier;
  gpu().failure = failure;
}

void fail_next(const std::string& function, Failure failure) {
  const Lock lock = lock_gpu();
  gpu().function_to_fail = function;
  gpu().failure = failure;
}

std::size_t calls_made() {
  const Lock lock = lock_gpu();
  return gpu().calls_made;
}

std::vector<std::pair<std::string, double>> true_inputs() {
  const Lock lock = lock_gpu();
  return gpu().true_inputs;
}

std::string failed_function() {
  const Lock lock = lock_gpu();
  return gpu().failed_function;
}

void raise_fatal_error() {
  Lock lock = lock_gpu();
  CUpti_StateData data{};
  data.notification.message = "CUPTI met a fatal error";
  raise_callback(lock, CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &data);
}

void hold_counters_elsewhere() {
  const Lock lock = lock_gpu();
  gpu().are_counters_held_elsewhere = true;
}

bool has_subscriber() {
  const Lock lock = lock_gpu();
  return gpu().callback != nullptr;
}

bool counters_are_held() {
  const Lock lock = lock_gpu();
  return gpu().range_profiler || gpu().pc_sampler || gpu().pm_sampler || gpu().counted_kernels;
}

std::uint64_t device_bytes_held_by_profiler() {
  const Lock lock = lock_gpu();
  std::uint64_t bytes = 0;
  for (const auto& [address, allocation] : gpu().memory) {
    if (allocation.is_profilers && allocation.type == CU_MEMORYTYPE_DEVICE) bytes += allocation.bytes;
  }
  return bytes;
}

void set_device_capacity(std::uint64_t bytes) {
  const Lock lock = lock_gpu();
  gpu().capacity = bytes;
}

void allow_ordinary_memory() {
  const Lock lock = lock_gpu();
  gpu().reaches_ordinary_memory = true;
}

std::vector<std::string> violations() {
  const Lock lock = lock_gpu();
  return gpu().violations;
}

}  // namespace warpscope::fake
