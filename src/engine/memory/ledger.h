#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "base/basics.h"
#include "model/memory_use.h"

namespace warpscope {

// Adds up one GPU's allocations by holder. Its size grows with the live blocks and the call sites, and not with the
// length of the run. Times must not go back. Not thread-safe.
class MemoryLedger {
 public:
  // The holder's site, allocator and use of autograd are read.
  void allocated(Address address, std::uint64_t bytes, const MemoryHolder& by, std::uint64_t time_ns);
  // PyTorch's allocator has taken memory from the driver, to place tensors in.
  void segment_added(Address address, std::uint64_t bytes, bool is_expandable);
  // A tensor and its segment can have the same address. An unknown one is ignored.
  void freed(Address address, bool is_tensor, std::uint64_t time_ns);
  // After an attach: PyTorch's totals, of which all that the ledger has not seen is from before it.
  void note_earlier_memory(std::uint64_t tensor_bytes, std::uint64_t segment_bytes);
  void launched() { count_event(); }
  void managed_allocated(std::uint64_t bytes) { use_.managed_bytes += bytes; }
  void failed(std::uint64_t bytes, CallSiteId site, std::uint64_t time_ns);

  // The driver's pools keep what is freed, so its figure tells what it uses besides only while allocations are at their
  // most.
  [[nodiscard]] bool is_at_most_allocated() const { return from_driver_bytes_ == most_from_driver_bytes_; }
  void note_drivers_figures(std::uint64_t capacity_bytes, std::uint64_t free_bytes);

  // As under cudaMallocAsync, where PyTorch has no cache.
  [[nodiscard]] bool has_tensors_from_driver() const { return has_tensors_from_driver_; }
  [[nodiscard]] MemoryUse use() const;

 private:
  struct Account {
    MemoryHolder holder;
    MemoryMoment::Held now;
    MemoryMoment::Held at_peak;
    bool has_changed = false;  // Since the peak.
  };
  struct Block {
    std::uint64_t bytes = 0;
    std::optional<std::uint32_t> account;  // None for a segment.
  };

  std::uint32_t account_of(const MemoryHolder& holder);
  void note_change(Account& account);
  void note_peak(std::uint64_t time_ns);
  void count_event();
  void add_sample(std::uint64_t time_ns);
  [[nodiscard]] MemoryMoment moment_without_holders(std::uint64_t time_ns) const;
  [[nodiscard]] std::vector<MemoryMoment::Held> held(MemoryMoment::Held Account::*when) const;

  MemoryUse use_;  // Without its holders, and what they held at the peak.
  std::vector<Account> accounts_;
  std::map<std::tuple<CallSiteId, Allocator, bool>, std::uint32_t> places_;
  std::vector<std::uint32_t> changed_accounts_;
  std::unordered_map<Address, Block> tensors_;
  std::unordered_map<Address, Block> from_driver_;

  std::uint64_t live_bytes_ = 0;
  std::uint64_t peak_live_bytes_ = 0;
  std::uint64_t tensor_bytes_ = 0;
  std::uint64_t segment_bytes_ = 0;
  std::uint64_t earlier_segment_bytes_ = 0;  // A part of those.
  std::uint64_t from_driver_bytes_ = 0;
  std::uint64_t most_from_driver_bytes_ = 0;
  std::uint64_t other_bytes_ = 0;
  bool has_tensors_from_driver_ = false;

  std::uint64_t events_ = 0;  // Allocations and launches.
  std::uint64_t events_in_stretch_ = 1;
  std::size_t stretches_ = 1;
  std::uint64_t sample_length_ns_ = 10'000;
};

}  // namespace warpscope
