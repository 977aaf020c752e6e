#pragma once

#include <cuda.h>
#include <cupti.h>
#include <cupti_range_profiler.h>

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string_view>

#include "fakes/control.h"

// The state behind the fake driver and CUPTI. One mutex guards all of it. Nothing runs in the background: queued work
// advances whenever any thread makes a call.
namespace warpscope::fake {

using Word = std::uint64_t;
using Lock = std::unique_lock<std::mutex>;

struct Context;

struct Allocation {
  std::uint64_t bytes = 0;
  std::shared_ptr<std::uint8_t> content;  // Where the GPU finds it.
  CUmemorytype type = CU_MEMORYTYPE_DEVICE;
  Context* context = nullptr;  // Null if it outlives every context.
  bool is_managed = false;
  bool is_profilers = false;
  bool is_exported = false;
  int shared_file = -1;  // Of an allocation of the profiler's, which the runner can map. `content` owns it.
};

struct Module {
  Context* context = nullptr;
  std::uint32_t load_number = 0;
  CUdeviceptr tally = 0;  // Its one variable. The profiler's own module has none.
};

struct Function {
  std::string name;
  Module* module = nullptr;
  std::map<CUfunction_attribute, int> attributes;
};

// A launch, fill, copy or wait.
struct Task {
  CUpti_ActivityKind kind = CUPTI_ACTIVITY_KIND_INVALID;
  std::function<void()> run;
  std::function<bool(std::uint64_t running_ns)> can_finish;  // Empty if it takes no time.
  const Function* function = nullptr;
  std::function<double()> fingerprint;
  std::uint64_t graph_node = 0;
  std::uint32_t correlation = 0;
  std::uint64_t start_ns = 0;
  bool is_traced = false;
  bool is_programs = false;
};

struct Graph;

struct Node {
  CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
  CUDA_KERNEL_NODE_PARAMS kernel{};
  std::array<Word, 3> arguments{};
  std::array<void*, 3> argument_addresses{};
  CUDA_MEMCPY3D copy{};
  CUDA_MEMSET_NODE_PARAMS fill{};
  Graph* child = nullptr;
  const Node* original = nullptr;  // Of a node of an executable graph.
  bool enabled = true;
};

// Each node depends on the one before.
struct Graph {
  std::deque<Node> nodes;
};

struct Stream {
  Context* context = nullptr;
  std::uint32_t id = 0;
  std::deque<Task> queue;
  std::uint64_t finished = 0;
  Graph* capture = nullptr;
};

// How many tasks each stream must have finished.
using Event = std::map<const Stream*, std::uint64_t>;

struct Context {
  std::uint32_t id = 0;
  bool is_alive = true;
  Stream* default_stream = nullptr;
  unsigned flags = 0;
};

struct RangeProfilerState {
  Context* context = nullptr;
  CUpti_RangeProfiler_SetConfig_Params config{};
  bool in_pass = false;        // And counting.
  std::vector<double> ranges;  // Of this pass.
};

struct PcSamplerState {
  Context* context = nullptr;
  bool is_running = false;
  std::map<const Function*, std::uint32_t> samples;
};

struct PmSamplerState {
  std::uint64_t interval_ns = 0;
  std::uint64_t decoded_until_ns = 0;
  std::optional<std::uint64_t> stopped_at_ns;
};

// Whether this process is a runner, whose own addresses lie elsewhere and whose faults are errors.
bool is_runner();

struct Gpu {
  // Objects stay until `reset`, so that the use of a destroyed one can be told.
  std::deque<Context> contexts;
  std::deque<Stream> streams;
  std::deque<Event> events;
  std::deque<Module> modules;
  std::deque<Function> functions;
  std::deque<Graph> graphs;
  std::deque<Allocation> physical_memory;
  Context* primary = nullptr;
  int primary_users = 0;

  std::map<CUdeviceptr, Allocation> memory;
  std::map<CUdeviceptr, std::uint64_t> reservations;
  std::map<std::uint64_t, CUdeviceptr> textures;  // And surfaces: the memory behind each handle.
  CUdeviceptr next_address = is_runner() ? 0x2800'0000'0000 : 0x2000'0000'0000;
  bool reaches_ordinary_memory = false;
  bool has_faulted = false;
  const Task* running = nullptr;
  std::uint64_t capacity = std::uint64_t{8} << 30;

  CUpti_CallbackFunc callback = nullptr;
  void* subscriber = nullptr;
  std::set<CUpti_CallbackId> enabled_calls;
  std::uint32_t last_correlation = 0;

  bool is_tracing = false;
  CUpti_BuffersCallbackRequestFunc request_buffer = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete_buffer = nullptr;
  std::vector<std::pair<Task, const Stream*>> traced;  // With `start_ns`, and the end in `ends_ns`.
  std::vector<std::uint64_t> ends_ns;

  bool are_counters_held_elsewhere = false;
  std::optional<RangeProfilerState> range_profiler;
  std::optional<PcSamplerState> pc_sampler;
  std::optional<PmSamplerState> pm_sampler;
  std::optional<std::vector<const Function*>> counted_kernels;  // Set while instructions are counted.

  std::vector<std::pair<std::string, double>> true_inputs;

  std::size_t calls_made = 0;
  std::string last_call;
  std::optional<std::size_t> calls_before_failure;
  std::string function_to_fail;
  Failure failure = Failure::kErrorCode;
  std::string failed_function;
  std::vector<std::string> violations;
};

Lock lock_gpu();

// Runs one function of the driver or CUPTI under the lock, unless it is the one that must fail. A function that
// releases something does so even then, and never throws, since it is called from destructors.
int serve(const char* function, const std::function<int(Lock&)>& body);
// The same for a driver function, between its two callbacks.
CUresult serve_with_callbacks(const char* function, const void* params, const std::function<int(Lock&)>& body);
// The driver functions that raise callbacks. A function's callback ID is its position plus one.
std::span<const std::string_view> functions_with_callbacks();

// The rest need the lock. Those that take it let go of it for a while.

Gpu& gpu();
std::uint64_t now_ns();
bool is_programs_call();
std::vector<Context*>& context_stack();
Context* current_context();
// Notes a violation if the context has been destroyed.
bool check_alive(const Context* context);
void raise_callback(Lock& lock, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data);

// The allocation that holds the address, with its start. Null if there is none.
std::pair<const CUdeviceptr, Allocation>* allocation_at(CUdeviceptr address);
// Where the GPU finds these bytes. If they are not allocated, it notes a violation and returns scratch memory.
std::uint8_t* reach(CUdeviceptr address, std::uint64_t bytes);
// The same for bytes that are about to be written.
std::uint8_t* reach_to_write(CUdeviceptr address, std::uint64_t bytes);
bool is_pageable(CUdeviceptr address);
CUdeviceptr allocate_on_device(std::uint64_t bytes, Context* context);
std::shared_ptr<std::uint8_t> zeroed_memory(std::uint64_t bytes);
// It takes over the file.
std::shared_ptr<std::uint8_t> mapped_file(int file, std::uint64_t bytes);

Stream& stream_of(CUstream stream);
int submit(Lock& lock, Stream& stream, Task task);
Event all_work_in(const Context* context);
Event all_work_in(const Stream& stream);
bool has_happened(const Event& event);
// Gives up after some seconds, and notes a hang.
int wait_for(Lock& lock, const Event& event);
// As all calls that wait for a whole context do, it spoils any stream capture.
int wait_for_context(Lock& lock, const Context* context);
void forbid_during_capture(const Context* context, const char* what);

// The work behind a node, which is also what a plain call makes.
Task task_of(const Node& node);
// Adds it to the stream's capture, or submits it.
int submit(Lock& lock, CUstream stream, const Node& node);
Node kernel_node(CUfunction function, void** arguments, void** extra);
// For the kernels of src/nvidia/driver/memory_kernels.cu.
Task tool_task(const Function& function, unsigned blocks, void** arguments);

template <class Object, class NvidiaHandle>
Object& object_of(NvidiaHandle handle) {
  return *reinterpret_cast<Object*>(handle);
}
template <class NvidiaHandle, class Object>
int hand_out(NvidiaHandle* handle, Object& object) {
  *handle = reinterpret_cast<NvidiaHandle>(&object);
  return CUDA_SUCCESS;
}
template <class Target, class Value>
int answer(Target* target, Value value) {
  *target = static_cast<Target>(value);
  return CUDA_SUCCESS;
}

}  // namespace warpscope::fake

// The body of a fake function, which follows the macro as a block and may use `lock`.
#define FAKE_BODY [&]([[maybe_unused]] warpscope::fake::Lock & lock) -> int
// Defines a driver function that raises no callback, or a function of CUPTI, from its parameters and its body.
#define FAKE_DRIVER(name, parameters, ...) \
  CUresult name parameters { return static_cast<CUresult>(warpscope::fake::serve(#name, FAKE_BODY __VA_ARGS__)); }
#define FAKE_CUPTI(name, parameters, ...) \
  CUptiResult name parameters { return static_cast<CUptiResult>(warpscope::fake::serve(#name, FAKE_BODY __VA_ARGS__)); }
// Defines a driver function that raises callbacks. `arguments` names its parameters again, in brackets.
#define FAKE_CALL(name, parameters, arguments, ...)                                           \
  CUresult name parameters {                                                                  \
    const name##_params call_params{FAKE_UNPACK arguments};                                   \
    return warpscope::fake::serve_with_callbacks(#name, &call_params, FAKE_BODY __VA_ARGS__); \
  }
#define FAKE_UNPACK(...) __VA_ARGS__
