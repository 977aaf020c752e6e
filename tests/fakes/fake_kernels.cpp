// What launches, fills and copies do on the fake GPU.
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "fakes/fake_gpu.h"

namespace warpscope::fake {
namespace {

Word* words_at(CUdeviceptr address, std::size_t count = kWords) {
  return reinterpret_cast<Word*>(reach(address, count * sizeof(Word)));
}

Word* output_at(CUdeviceptr address, std::size_t count = kWords) {
  return reinterpret_cast<Word*>(reach_to_write(address, count * sizeof(Word)));
}

// Running it twice gives another result, so a replay that is not undone shows.
void mix(Word* to, const Word* from) {
  for (std::size_t index = 0; index < kWords; ++index) to[index] = 3 * to[index] + from[index] + 1;
}

Task kernel_task(const Node& node) {
  const Function& function = object_of<Function>(node.kernel.func);
  // A texture or surface may stand in for a pointer.
  const auto memory_of = [](Word word) { return gpu().textures.contains(word) ? gpu().textures.at(word) : word; };
  const Word from = memory_of(node.arguments[1]);
  const Word amount = node.arguments[2];
  Word to = memory_of(node.arguments[0]);
  if (function.name == "backwards") to -= kWords * sizeof(Word);
  if (function.name == "masked") to = ~to;
  if (function.name == "indexed") to += amount * sizeof(Word);
  Task task{.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .function = &function};
  task.fingerprint = [to] { return fingerprint(*words_at(to)); };
  task.run = [to, from] { mix(output_at(to), words_at(from)); };
  if (function.name == "busy") {
    task.can_finish = [amount](std::uint64_t running_ns) { return running_ns >= amount * 1'000'000; };
  } else if (function.name == "stuck_in_replay") {
    task.can_finish = [is_programs = is_programs_call()](std::uint64_t) { return is_programs; };
  } else if (function.name == "wait_for" || function.name == "ncclDevKernel_fake") {
    task.can_finish = [from](std::uint64_t) { return std::atomic_ref(*words_at(from)).load() != 0; };
    task.run = [to] { ++*output_at(to); };
  } else if (function.name == "release") {
    task.run = [to] { *output_at(to) = 1; };
  } else if (function.name == "follow") {
    task.run = [to, from] { mix(output_at(*words_at(from)), words_at(to)); };
  } else if (function.name == "count") {
    task.run = [to, tally = function.module->tally] { *output_at(to) = ++*output_at(tally, 1); };
  } else if (function.name == "claim") {
    // As with atomics, a replay gives another result than the program's own run.
    task.run = [to] { *output_at(to) = gpu().running->is_programs ? 1 : 2; };
  } else if (function.name == "racing") {
    // Every run gives another result, in the last places of a float.
    task.run = [to] {
      static Word runs = 0;
      *output_at(to) = std::bit_cast<std::uint32_t>(1.0F) + (gpu().running->is_programs ? 0 : ++runs % 7 + 1);
    };
  } else if (function.name == "duplicate") {
    task.run = [to, from] { std::copy_n(words_at(from), kWords, output_at(to)); };
  } else if (function.name == "idle") {
    task.run = [] {};
  } else if (function.name == "stray") {
    task.run = [to] { output_at(to + (Word{1} << 30U)); };
  } else if (function.name == "visit") {
    task.run = [to, from] {
      if (*words_at(to) != *words_at(from)) gpu().violations.emplace_back("a kernel's assert fired");
    };
  }
  return task;
}

Task fill_task(const CUDA_MEMSET_NODE_PARAMS& fill) {
  return {CUPTI_ACTIVITY_KIND_MEMSET, [fill] {
            for (std::size_t row = 0; row < fill.height; ++row) {
              std::uint8_t* start = reach_to_write(fill.dst + row * fill.pitch, fill.width * fill.elementSize);
              if (fill.elementSize == 1) std::memset(start, static_cast<int>(fill.value), fill.width);
              for (std::size_t at = 0; fill.elementSize > 1 && at < fill.width; ++at) {
                std::memcpy(start + at * fill.elementSize, &fill.value, fill.elementSize);
              }
            }
          }};
}

// The handle of a fake array is its address.
CUdeviceptr address_of(CUmemorytype type, const void* host, CUdeviceptr device, CUarray array) {
  if (type == CU_MEMORYTYPE_ARRAY) return reinterpret_cast<CUdeviceptr>(array);
  return type == CU_MEMORYTYPE_HOST ? reinterpret_cast<CUdeviceptr>(host) : device;
}

CUdeviceptr source_of(const CUDA_MEMCPY3D& copy) {
  return address_of(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray);
}

CUdeviceptr target_of(const CUDA_MEMCPY3D& copy) {
  return address_of(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray);
}

// The profiler empties the cache by copying onto one page that is mapped many times.
bool is_eviction(const CUDA_MEMCPY3D& copy) {
  const auto* target = allocation_at(target_of(copy));
  return target != nullptr && gpu().reservations.contains(target->first) && copy.WidthInBytes > target->second.bytes;
}

// The profiler copies a whole allocation, of which the host may be writing a part that the kernel does not use. On a
// real GPU a copy engine reads that, so here the system does, and ThreadSanitizer sees no race.
void copy_bytes(std::uint8_t* to, std::uint8_t* from, std::size_t bytes) {
  if (gpu().running->is_programs) {
    std::memmove(to, from, bytes);
    return;
  }
  const iovec target{to, bytes};
  const iovec source{from, bytes};
  if (process_vm_readv(getpid(), &target, 1, &source, 1, 0) != static_cast<ssize_t>(bytes))
    gpu().violations.emplace_back("a copy failed");
}

Task copy_task(const CUDA_MEMCPY3D& copy) {
  if (is_eviction(copy)) return {CUPTI_ACTIVITY_KIND_MEMCPY};
  return {CUPTI_ACTIVITY_KIND_MEMCPY, [copy] {
            const auto locate = [&](CUdeviceptr address) {
              return is_pageable(address) ? reinterpret_cast<std::uint8_t*>(address)
                                          : reach(address, copy.WidthInBytes);
            };
            for (std::size_t row = 0; row < copy.Height * copy.Depth; ++row) {
              const CUdeviceptr to = target_of(copy) + row * copy.dstPitch;
              copy_bytes(is_pageable(to) ? locate(to) : reach_to_write(to, copy.WidthInBytes),
                         locate(source_of(copy) + row * copy.srcPitch), copy.WidthInBytes);
            }
          }};
}

template <class Entry>
std::span<Entry> table_at(Word address, std::size_t count) {
  return {reinterpret_cast<Entry*>(reach(address, count * sizeof(Entry))), count};
}

// The entries of the profiler's tables, as src/nvidia/driver/memory_kernels.cu declares them.
struct Extent {
  Word address;
  Word bytes;
};
struct Move {
  Word to;
  Word from;
  Word bytes;
};
struct Target {
  Extent extent;
  Word marks;
};
using ToolArguments = std::array<Word, 4>;

void digest(const ToolArguments& arguments, unsigned blocks) {
  const auto digests = table_at<std::array<Word, 2>>(arguments[1], blocks);
  for (std::size_t index = 0; const Extent& extent : table_at<Extent>(arguments[0], blocks)) {
    const std::string_view content(reinterpret_cast<const char*>(reach(extent.address, extent.bytes)), extent.bytes);
    digests[index++] = {std::hash<std::string_view>()(content), extent.bytes};
  }
}

void transfer(const ToolArguments& arguments, unsigned blocks) {
  for (const Move& move : table_at<Move>(arguments[0], blocks)) {
    std::memmove(reach_to_write(move.to, move.bytes), reach(move.from, move.bytes), move.bytes);
  }
}

void find_pointers(const ToolArguments& arguments, unsigned blocks) {
  const auto marks = table_at<std::uint32_t>(arguments[1], blocks);
  const auto targets = table_at<Target>(arguments[2], arguments[3]);
  for (std::size_t index = 0; const Extent& extent : table_at<Extent>(arguments[0], blocks)) {
    std::uint32_t& seen = marks[index++];
    seen = 0;
    for (const Word word : table_at<Word>(extent.address, extent.bytes / sizeof(Word))) {
      for (const Target& target : targets) {
        if (word - target.extent.address < target.extent.bytes) seen |= static_cast<std::uint32_t>(target.marks);
      }
    }
  }
}

// There is no cache to fill, but reading the null address faults.
void sweep(const ToolArguments& arguments, unsigned /*blocks*/) {
  if (arguments[0] == 0 && arguments[1] > 0) gpu().has_faulted = true;
}

}  // namespace

Task tool_task(const Function& function, unsigned blocks, void** arguments) {
  struct Tool {
    void (*run)(const ToolArguments&, unsigned);
    std::vector<std::size_t> argument_bytes;
  };
  static const auto& tools =
      *new std::map<std::string, Tool>{{"warpscope_digest", {digest, {8, 8}}},
                                       {"warpscope_transfer", {transfer, {8}}},
                                       {"warpscope_find_pointers", {find_pointers, {8, 8, 8, 4}}},
                                       {"warpscope_sweep", {sweep, {8, 8}}}};
  const Tool& tool = tools.at(function.name);
  ToolArguments values{};
  for (std::size_t at = 0; at < tool.argument_bytes.size(); ++at) {
    std::memcpy(&values.at(at), arguments[at], tool.argument_bytes[at]);
  }
  return {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
          .run = [&tool, values, blocks] { tool.run(values, blocks); },
          .function = &function};
}

Node kernel_node(CUfunction function, void** arguments, void** extra) {
  Node node{CU_GRAPH_NODE_TYPE_KERNEL, {function, 1, 1, 1, kWords, 1, 1}};
  for (std::size_t at = 0; at < node.arguments.size(); ++at) {
    const void* argument = arguments != nullptr ? arguments[at] : static_cast<const Word*>(extra[1]) + at;
    std::memcpy(&node.arguments.at(at), argument, sizeof(Word));
  }
  return node;
}

Task task_of(const Node& node) {
  if (node.type == CU_GRAPH_NODE_TYPE_MEMSET) return fill_task(node.fill);
  if (node.type == CU_GRAPH_NODE_TYPE_MEMCPY) return copy_task(node.copy);
  return node.kernel.func != nullptr ? kernel_task(node) : Task{};
}

int submit(Lock& lock, CUstream stream, const Node& node) {
  Stream& target = stream_of(stream);
  if (target.capture != nullptr) {
    target.capture->nodes.push_back(node);
    return CUDA_SUCCESS;
  }
  const int result = submit(lock, target, task_of(node));
  // The program may reuse pageable memory as soon as the call returns.
  const bool blocks = node.type == CU_GRAPH_NODE_TYPE_MEMCPY &&
                      (is_pageable(source_of(node.copy)) || is_pageable(target_of(node.copy)));
  return result == CUDA_SUCCESS && blocks ? wait_for(lock, all_work_in(target)) : result;
}

}  // namespace warpscope::fake
