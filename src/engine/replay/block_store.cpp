#include "engine/replay/block_store.h"

#include <algorithm>

namespace warpscope {

std::vector<Span> BlockStore::cut(std::span<const Span> spans) const {
  std::vector<Span> blocks;
  for (const Span& span : spans) {
    for (std::uint64_t at = 0; at < span.bytes; at += block_bytes_) {
      blocks.push_back({span.address + at, std::min(block_bytes_, span.bytes - at)});
    }
  }
  return blocks;
}

std::vector<BlockStore::Copy> BlockStore::copy_out(std::span<const Span> blocks, Duration limit) {
  std::vector<std::uint64_t> sizes;
  for (const Span& block : blocks) sizes.push_back(block.bytes);
  std::vector<Copy> copies;
  std::vector<Transfer> transfers;
  for (const SlotPool::Slot& slot : slots_.take(sizes)) {
    const Span& block = blocks[copies.size()];
    transfers.push_back({slot.address, block.address, block.bytes});
    copies.emplace_back(new SlotPool::Slot(slot), [this](const SlotPool::Slot* unused) {
      slots_.give_back(*unused);
      delete unused;
    });
  }
  device_.transfer(transfers, limit);
  return copies;
}

void BlockStore::save(Snapshot& into, std::span<const Span> spans, Duration limit) {
  const std::vector<Span> blocks = cut(spans);
  const std::vector<Digest> digests = device_.digest(blocks, limit);

  std::unordered_map<Digest, std::size_t, DigestHash> fresh;
  std::vector<Span> unseen;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const auto stored = by_content_.find(digests[index]);
    if (stored != by_content_.end() && !stored->second.expired()) continue;
    if (fresh.try_emplace(digests[index], unseen.size()).second) unseen.push_back(blocks[index]);
  }
  const std::vector<Copy> copies = copy_out(unseen, limit);
  for (const auto& [digest, index] : fresh) by_content_[digest] = copies[index];

  for (std::size_t index = 0; index < blocks.size(); ++index) {
    into.blocks.push_back({blocks[index], digests[index], by_content_.at(digests[index]).lock()});
  }
  constexpr std::size_t kEntriesPerLiveBlock = 4;
  if (by_content_.size() > kEntriesPerLiveBlock * into.blocks.size()) {
    std::erase_if(by_content_, [](const auto& entry) { return entry.second.expired(); });
  }
}

std::vector<Transfer> BlockStore::differences(const Snapshot& snapshot) {
  std::vector<Span> blocks;
  blocks.reserve(snapshot.blocks.size());
  for (const Snapshot::Block& block : snapshot.blocks) blocks.push_back(block.span);
  const std::vector<Digest> digests = device_.digest(blocks, kNoHurry);

  std::vector<Transfer> transfers;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Snapshot::Block& block = snapshot.blocks[index];
    if (digests[index] != block.digest)
      transfers.push_back({block.span.address, block.copy->address, block.span.bytes});
  }
  return transfers;
}

bool BlockStore::matches(const Snapshot& snapshot) {
  const auto is_same = [&](const auto& entry) { return device_.read_array(entry.first) == entry.second; };
  return differences(snapshot).empty() && std::ranges::all_of(snapshot.arrays, is_same);
}

void BlockStore::restore(const Snapshot& snapshot) {
  device_.transfer(differences(snapshot), kNoHurry);
  for (const auto& [array, content] : snapshot.arrays) device_.write_array(array, content);
}

void BlockStore::release_device_memory() {
  std::erase_if(kept_.blocks, [](const Snapshot::Block& block) { return block.copy->tier == Tier::kDevice; });
  slots_.release(Tier::kDevice);
}

}  // namespace warpscope
