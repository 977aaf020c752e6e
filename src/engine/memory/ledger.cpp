#include "engine/memory/ledger.h"

#include <algorithm>
#include <utility>

namespace warpscope {
namespace {

// Each two neighbours become one.
template <class Item>
void halve(std::vector<Item>& items, const auto& join) {
  for (std::size_t index = 0; index < items.size() / 2; ++index)
    items[index] = join(items[2 * index], items[2 * index + 1]);
  items.resize(items.size() / 2);
}

MemoryUse::Sample greatest_of(const MemoryUse::Sample& earlier, const MemoryUse::Sample& later) {
  return {earlier.time_ns, std::max(earlier.live_bytes, later.live_bytes),
          std::max(earlier.used_bytes, later.used_bytes)};
}

}  // namespace

std::uint32_t MemoryLedger::account_of(const MemoryHolder& holder) {
  const auto [place, is_new] =
      places_.try_emplace({holder.site, holder.allocator, holder.is_under_autograd}, accounts_.size());
  if (is_new) {
    Account& account = accounts_.emplace_back(Account{holder, {place->second}, {place->second}});
    account.holder.least_bytes.resize(stretches_);
    account.holder.least_blocks.resize(stretches_);
    account.holder.allocations.resize(stretches_);
  }
  return place->second;
}

void MemoryLedger::note_change(Account& account) {
  if (!std::exchange(account.has_changed, true)) changed_accounts_.push_back(account.now.holder);
}

// Most allocations of a forward pass make a new peak, so only the accounts that have changed are copied.
void MemoryLedger::note_peak(std::uint64_t time_ns) {
  peak_live_bytes_ = live_bytes_;
  use_.peak = moment_without_holders(time_ns);
  for (const std::uint32_t changed : changed_accounts_) {
    accounts_[changed].at_peak = accounts_[changed].now;
    accounts_[changed].has_changed = false;
  }
  changed_accounts_.clear();
}

void MemoryLedger::count_event() {
  constexpr std::size_t kMostStretches = 16;
  if (++events_ <= stretches_ * events_in_stretch_) return;
  const bool is_full = stretches_ == kMostStretches;
  for (Account& account : accounts_) {
    if (is_full) {
      const auto lesser = [](std::uint64_t one, std::uint64_t other) { return std::min(one, other); };
      halve(account.holder.least_bytes, lesser);
      halve(account.holder.least_blocks, lesser);
      halve(account.holder.allocations, std::plus{});
    }
    account.holder.least_bytes.push_back(account.now.bytes);
    account.holder.least_blocks.push_back(account.now.blocks);
    account.holder.allocations.push_back(0);
  }
  stretches_ = (is_full ? stretches_ / 2 : stretches_) + 1;
  if (is_full) events_in_stretch_ *= 2;
}

void MemoryLedger::add_sample(std::uint64_t time_ns) {
  constexpr std::size_t kMostSamples = 1024;
  std::vector<MemoryUse::Sample>& samples = use_.samples;
  const MemoryUse::Sample sample{time_ns, live_bytes_, from_driver_bytes_ + other_bytes_};
  if (!samples.empty() && time_ns < samples.back().time_ns + sample_length_ns_) {
    samples.back() = greatest_of(samples.back(), sample);
    return;
  }
  if (samples.size() == kMostSamples) {
    halve(samples, greatest_of);
    sample_length_ns_ = std::max(sample_length_ns_, 2 * (time_ns - samples.front().time_ns) / kMostSamples);
  }
  samples.push_back(sample);
}

void MemoryLedger::allocated(Address address, std::uint64_t bytes, const MemoryHolder& by, std::uint64_t time_ns) {
  // Under cudaMallocAsync each tensor is an allocation of the driver's, and lies in no segment.
  const bool is_in_segment = by.allocator == Allocator::kTensors && segment_bytes_ > 0;
  has_tensors_from_driver_ |= by.allocator == Allocator::kTensors && !is_in_segment;
  count_event();
  const std::uint32_t place = account_of(by);
  (is_in_segment ? tensors_ : from_driver_)[address] = {bytes, place};
  (is_in_segment ? tensor_bytes_ : from_driver_bytes_) += bytes;
  most_from_driver_bytes_ = std::max(most_from_driver_bytes_, from_driver_bytes_);
  if (by.allocator != Allocator::kLibrary) live_bytes_ += bytes;

  Account& account = accounts_[place];
  account.now.bytes += bytes;
  ++account.now.blocks;
  ++account.holder.allocations.back();
  note_change(account);
  if (live_bytes_ >= peak_live_bytes_) note_peak(time_ns);
  add_sample(time_ns);
}

void MemoryLedger::segment_added(Address address, std::uint64_t bytes, bool is_expandable) {
  use_.has_expandable_segments |= is_expandable;
  from_driver_[address] = {bytes};
  segment_bytes_ += bytes;
  from_driver_bytes_ += bytes;
  most_from_driver_bytes_ = std::max(most_from_driver_bytes_, from_driver_bytes_);
}

void MemoryLedger::freed(Address address, bool is_tensor, std::uint64_t time_ns) {
  const auto found = (is_tensor ? tensors_ : from_driver_).extract(address);
  if (!found) return;
  const Block& block = found.mapped();
  (is_tensor ? tensor_bytes_ : from_driver_bytes_) -= block.bytes;
  if (block.account) {
    Account& account = accounts_[*block.account];
    account.now.bytes -= block.bytes;
    --account.now.blocks;
    account.holder.least_bytes.back() = std::min(account.holder.least_bytes.back(), account.now.bytes);
    account.holder.least_blocks.back() = std::min(account.holder.least_blocks.back(), account.now.blocks);
    if (account.holder.allocator != Allocator::kLibrary) live_bytes_ -= block.bytes;
    note_change(account);
  } else {
    segment_bytes_ -= block.bytes;
  }
  add_sample(time_ns);
}

// The differences may be negative, which unsigned sums get right too.
void MemoryLedger::note_earlier_memory(std::uint64_t tensor_bytes, std::uint64_t segment_bytes) {
  const std::uint64_t earlier_segments =
      segment_bytes - std::min(segment_bytes, segment_bytes_ - earlier_segment_bytes_);
  const std::uint64_t more_segments = earlier_segments - earlier_segment_bytes_;
  if (earlier_segments > earlier_segment_bytes_) other_bytes_ -= std::min(other_bytes_, more_segments);
  earlier_segment_bytes_ = earlier_segments;
  segment_bytes_ += more_segments;
  from_driver_bytes_ += more_segments;
  most_from_driver_bytes_ = std::max(most_from_driver_bytes_, from_driver_bytes_);

  Account& account = accounts_[account_of({.allocator = Allocator::kEarlier})];
  const std::uint64_t earlier_tensors = tensor_bytes - std::min(tensor_bytes, tensor_bytes_ - account.now.bytes);
  const std::uint64_t more_tensors = earlier_tensors - account.now.bytes;
  if (more_tensors == 0) return;
  tensor_bytes_ += more_tensors;
  live_bytes_ += more_tensors;
  account.now = {account.now.holder, earlier_tensors, earlier_tensors > 0 ? 1U : 0U};
  note_change(account);
}

void MemoryLedger::failed(std::uint64_t bytes, CallSiteId site, std::uint64_t time_ns) {
  use_.failure = {use_.failure.count + 1, site, bytes, moment_without_holders(time_ns)};
  use_.failure.moment.held = held(&Account::now);
}

void MemoryLedger::note_drivers_figures(std::uint64_t capacity_bytes, std::uint64_t free_bytes) {
  const bool is_first = std::exchange(use_.capacity_bytes, capacity_bytes) == 0;
  other_bytes_ = capacity_bytes - std::min(capacity_bytes, free_bytes + from_driver_bytes_);
  const bool peak_still_lasts = changed_accounts_.empty();
  if (peak_still_lasts || is_first) use_.peak.other_bytes = other_bytes_;
}

MemoryMoment MemoryLedger::moment_without_holders(std::uint64_t time_ns) const {
  return {time_ns, {}, segment_bytes_ - std::min(segment_bytes_, tensor_bytes_), other_bytes_};
}

std::vector<MemoryMoment::Held> MemoryLedger::held(MemoryMoment::Held Account::*when) const {
  std::vector<MemoryMoment::Held> all;
  for (const Account& account : accounts_) {
    if ((account.*when).blocks > 0) all.push_back(account.*when);
  }
  return all;
}

MemoryUse MemoryLedger::use() const {
  MemoryUse use = use_;
  use.peak.held = held(&Account::at_peak);
  for (const Account& account : accounts_) use.holders.emplace_back(account.holder).bytes_at_end = account.now.bytes;
  return use;
}

}  // namespace warpscope
