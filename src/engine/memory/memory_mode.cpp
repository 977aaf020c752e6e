#include "engine/memory/memory_mode.h"

#include <utility>

#include "base/threads.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/framework.h"
#include "model/frameworks/pytorch.h"
#include "sites/call_sites.h"

namespace warpscope {
namespace {

MemoryHolder holder_here(Allocator allocator) {
  const bool is_under_autograd =
      std::ranges::any_of(open_operators(), [](const OpenOperator& open) { return open.autograd_key != 0; });
  return {CallSites::instance().current().id, allocator, is_under_autograd};
}

bool is_pytorchs_allocator(std::string_view binary) {
  return binary.find(kPyTorchsAllocator) != std::string_view::npos;
}

Allocator allocator_in(std::string_view binary, const Region& region) {
  if (is_pytorchs_allocator(binary)) return region.is_from_pool ? Allocator::kTensors : Allocator::kPool;
  if (is_nvidias_library(binary)) return Allocator::kLibrary;
  return keeps_a_pool(binary) && !region.is_from_pool ? Allocator::kPool : Allocator::kDriver;
}

}  // namespace

MemoryMode::MemoryMode(const ModeEnvironment& env) : env_(env) {
  env.memory.on_removal = [this](const Region& region) {
    const std::lock_guard lock(mutex_);
    if (const auto ledger = ledgers_.find(region.device); ledger != ledgers_.end())
      ledger->second.freed(region.span.address, false, now_ns());
  };
  want_tensors(this);
}

void MemoryMode::stop_listening() noexcept {
  want_tensors(nullptr);
  env_.memory.on_removal = nullptr;
}

// Launches show how long the program goes on after its last allocation.
bool MemoryMode::passes_over(const Device& device, const KernelFunction& /*function*/) {
  // After an attach, a launch may be all that shows a GPU.
  if (!devices_.contains(device.ordinal())) return false;
  const std::lock_guard lock(mutex_);
  ledgers_[device.ordinal()].launched();
  return true;
}

void MemoryMode::before_work(Gate::Lock& /*lock*/, Submission& submission) {
  devices_[submission.device->ordinal()] = submission.device;
  const std::lock_guard lock(mutex_);
  if (submission.has_kernel()) ledgers_[submission.device->ordinal()].launched();
}

void MemoryMode::make_room(Gate::Lock& /*lock*/, Device& device, std::optional<std::uint64_t> bytes) {
  devices_[device.ordinal()] = &device;
  requests_[thread_id()] = {device.ordinal(), bytes.value_or(0)};
}

void MemoryMode::memory_added(const Region& region) {
  if (region.module != 0 || region.tier != Tier::kDevice || region.kind == MemoryKind::kShared) return;
  if (region.kind == MemoryKind::kHost) {
    const std::lock_guard lock(mutex_);
    ledgers_[requests_[thread_id()].device].managed_allocated(region.span.bytes);
    return;
  }
  const std::string binary = callers_.binary_calling_driver();
  if (is_pytorchs_allocator(binary) && !region.is_from_pool && hears_of_tensors()) {
    const std::lock_guard lock(mutex_);
    ledgers_[region.device].segment_added(region.span.address, region.span.bytes, region.context == 0);
  } else {
    const MemoryHolder holder = holder_here(allocator_in(binary, region));
    const std::lock_guard lock(mutex_);
    ledgers_[region.device].allocated(region.span.address, region.span.bytes, holder, now_ns());
  }
  ask_driver(region.device);
}

void MemoryMode::ran_out_of_memory() {
  const Request request = std::exchange(requests_[thread_id()], {});
  if (request.bytes == 0) return;
  ask_driver(request.device, true);
  // PyTorch empties its cache and tries again. If it has a cache, it says itself when it gives up.
  const bool tries_again = is_pytorchs_allocator(callers_.binary_calling_driver()) && hears_of_tensors();
  {
    const CallSiteId site = CallSites::instance().current().id;
    const std::lock_guard lock(mutex_);
    MemoryLedger& ledger = ledgers_[request.device];
    if (tries_again && !ledger.has_tensors_from_driver()) return;
    ledger.failed(request.bytes, site, now_ns());
  }
  spool();  // The program may abort next.
}

void MemoryMode::allocated(std::uint32_t device, Address address, std::uint64_t bytes) {
  const MemoryHolder holder = holder_here(Allocator::kTensors);
  const std::lock_guard lock(mutex_);
  ledgers_[device].allocated(address, bytes, holder, now_ns());
}

void MemoryMode::freed(std::uint32_t device, Address address) {
  const std::lock_guard lock(mutex_);
  ledgers_[device].freed(address, true, now_ns());
}

void MemoryMode::ran_out(std::uint32_t device, std::uint64_t bytes) {
  const CallSiteId site = CallSites::instance().current().id;
  const std::lock_guard lock(mutex_);
  ledgers_[device].failed(bytes, site, now_ns());
}

void MemoryMode::totals_are(std::uint32_t device, std::uint64_t tensor_bytes, std::uint64_t segment_bytes) {
  if (!is_late_) return;
  const std::lock_guard lock(mutex_);
  ledgers_[device].note_earlier_memory(tensor_bytes, segment_bytes);
}

void MemoryMode::ask_driver(std::uint32_t ordinal, bool in_any_case) {
  const auto device = devices_.find(ordinal);
  if (device == devices_.end() || env_.idle.capturing()) return;
  if (const std::lock_guard lock(mutex_); !in_any_case && !ledgers_[ordinal].is_at_most_allocated()) return;
  try {
    const std::uint64_t capacity_bytes = device->second->capacity_bytes();
    const std::uint64_t free_bytes = device->second->spare_bytes(Tier::kDevice);
    const std::lock_guard lock(mutex_);
    ledgers_[ordinal].note_drivers_figures(capacity_bytes, free_bytes);
  } catch (const Error&) {
    // A context that has faulted answers nothing, and the last figures stand.
  }
}

void MemoryMode::forget(Device& device) {
  std::erase_if(devices_, [&](const auto& entry) { return entry.second == &device; });
}

void MemoryMode::spool() {
  if (is_over_) return;
  std::vector<record::MemoryUsed> records;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [ordinal, ledger] : ledgers_) records.push_back({ordinal, ledger.use()});
  }
  for (record::MemoryUsed& used : records) {
    if (!is_late_ && used.use.holders.empty() && used.use.failure.count == 0 && used.use.managed_bytes == 0) continue;
    used.use.is_late = is_late_;
    used.use.change_each_site([&](CallSiteId site) { env_.rows.sites().spool(site); });
    env_.sink.emit(used);
  }
}

// A program may end with no exit handlers, so what there is goes to the launcher now and then.
void MemoryMode::on_timer(Gate::Lock& /*lock*/) {
  constexpr Duration kLongestBetweenSpoolings = std::chrono::seconds(1);
  const Clock::time_point now = Clock::now();
  if (now < next_spooling_) return;
  next_spooling_ = now + std::min<Duration>(kLongestBetweenSpoolings, (now - start_) / 4);
  for (const auto& [ordinal, device] : devices_) ask_driver(ordinal);
  spool();
}

bool MemoryMode::flush(Gate::Lock& /*lock*/, Flush kind) {
  spool();
  is_over_ |= kind == Flush::kPause;
  return true;
}

}  // namespace warpscope
