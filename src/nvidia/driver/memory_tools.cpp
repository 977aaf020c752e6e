#include "nvidia/driver/memory_tools.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "embedded/memory_kernels.h"

namespace warpscope::nvidia {
namespace {

constexpr std::size_t kTableBytes = 2 * kMiB;
constexpr std::size_t kEntriesPerLaunch = 32768;
constexpr unsigned kToolThreads = 512;
constexpr std::uint64_t kScanBytes = 2 * kMiB;
static_assert(kEntriesPerLaunch * sizeof(Transfer) <= kTableBytes / 2);

template <class Query>
bool poll(Query query, Duration limit) {
  using namespace std::chrono_literals;
  const auto start = Clock::now();
  for (;;) {
    const CUresult state = query();
    if (state != CUDA_ERROR_NOT_READY) {
      check(state, "wait for the GPU");
      return true;
    }
    const Duration waited = Clock::now() - start;
    if (waited >= limit) return false;
    if (waited > 20ms) std::this_thread::sleep_for(200us);
  }
}

template <class Entry, class Body>
void in_launches(std::span<const Entry> entries, Body body) {
  for (std::size_t at = 0; at < entries.size(); at += kEntriesPerLaunch) {
    body(entries.subspan(at, std::min(kEntriesPerLaunch, entries.size() - at)), at);
  }
}

}  // namespace

bool wait_for(CUstream stream, Duration limit) {
  return poll([&] { return driver().cuStreamQuery(stream); }, limit);
}

bool wait_for(CUevent event, Duration limit) {
  return poll([&] { return driver().cuEventQuery(event); }, limit);
}

MemoryTools::MemoryTools()
    : module_(load_module(embedded::memory_kernels().front().content.data())),
      digest_(function_in(module_.get(), "warpscope_digest")),
      transfer_(function_in(module_.get(), "warpscope_transfer")),
      find_pointers_(function_in(module_.get(), "warpscope_find_pointers")),
      sweep_(function_in(module_.get(), "warpscope_sweep")),
      stream_(create_stream()) {
  void* table = nullptr;
  check(driver().cuMemHostAlloc(&table, kTableBytes, CU_MEMHOSTALLOC_DEVICEMAP), "allocate pinned memory");
  table_.reset(table);
}

template <class Entry>
void MemoryTools::run(CUfunction kernel, std::span<const Entry> entries, std::vector<void*> more_arguments,
                      Duration limit) {
  const auto finish = [&] {
    if (!wait_for(stream_.get(), limit)) throw Error("the GPU was too busy to take a snapshot of new memory");
  };
  finish();  // A kernel that we gave up on may still be reading the table.
  void* table = table_.get();
  std::memcpy(table, entries.data(), entries.size_bytes());
  more_arguments.insert(more_arguments.begin(), &table);
  check(driver().cuLaunchKernel(kernel, static_cast<unsigned>(entries.size()), 1, 1, kToolThreads, 1, 1, 0,
                                stream_.get(), more_arguments.data(), nullptr),
        "launch a snapshot kernel");
  finish();
}

std::vector<Digest> MemoryTools::digest(std::span<const Span> spans, Duration limit) {
  std::vector<Digest> digests(spans.size());
  void* results = static_cast<char*>(table_.get()) + kTableBytes / 2;
  in_launches(spans, [&](std::span<const Span> some, std::size_t at) {
    run(digest_, some, {&results}, limit);
    std::memcpy(&digests[at], results, some.size() * sizeof(Digest));
  });
  return digests;
}

void MemoryTools::transfer(std::span<const Transfer> transfers, Duration limit) {
  in_launches(transfers, [&](std::span<const Transfer> some, std::size_t) { run(transfer_, some, {}, limit); });
}

PointerScan MemoryTools::find_pointers(std::span<const Span> spans, std::span<const PointerTarget> targets) {
  std::vector<Span> pieces;
  std::vector<std::size_t> owners;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    for (Address at = spans[index].address; at < spans[index].end();) {
      const Address end = std::min(spans[index].end(), round_up(at + 1, kScanBytes));
      pieces.push_back({at, end - at});
      owners.push_back(index);
      at = end;
    }
  }

  // The results' half of the table is shared out between the marks and the targets.
  constexpr std::size_t kTargetsPerLaunch = 16384;
  auto* marks = reinterpret_cast<std::uint32_t*>(static_cast<char*>(table_.get()) + kTableBytes / 2);

  auto* table = reinterpret_cast<PointerTarget*>(marks + kEntriesPerLaunch);
  PointerScan scan(spans.size());
  for (std::size_t first = 0; first < targets.size(); first += kTargetsPerLaunch) {
    auto count = static_cast<unsigned>(std::min(kTargetsPerLaunch, targets.size() - first));
    std::ranges::copy(targets.subspan(first, count), table);

    in_launches(std::span<const Span>(pieces), [&](std::span<const Span> some, std::size_t at) {
      run(find_pointers_, some, {&marks, &table, &count}, std::chrono::minutes(5));
      for (std::size_t index = 0; index < some.size(); ++index) scan[owners[at + index]] |= marks[index];
    });
  }
  return scan;
}

void MemoryTools::sweep(Span buffer, CUstream stream) {
  constexpr std::uint64_t kSectorBytes = 32;
  std::uint64_t sectors = buffer.bytes / kSectorBytes;
  unsigned never = 0;
  void* arguments[] = {&buffer.address, &sectors, &never};
  const auto blocks = static_cast<unsigned>(std::max<std::uint64_t>(divide_up(sectors, 256), 1));
  check(driver().cuLaunchKernel(sweep_, blocks, 1, 1, 256, 1, 1, 0, stream, arguments, nullptr), "evict the cache");
}

}  // namespace warpscope::nvidia
