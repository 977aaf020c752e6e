#pragma once

#include <unordered_map>

#include "engine/replay/slot_pool.h"

namespace warpscope {

// The content of some memory at one moment. It must not outlive its store.
struct Snapshot {
  struct Block {
    Span span;
    Digest digest;
    std::shared_ptr<const SlotPool::Slot> copy;
  };

  std::vector<Block> blocks;
  std::map<Handle, Bytes> arrays;
};

// Copies of memory in blocks, stored by content. Equal blocks share one copy, so uniform memory costs one block, a
// second snapshot costs only what changed, and what was spilled to the host is spilled once.
class BlockStore {
 public:
  static constexpr Duration kNoHurry = std::chrono::minutes(5);

  BlockStore(Device& device, std::uint64_t block_bytes) : device_(device), block_bytes_(block_bytes), slots_(device) {}

  // Adds memory that nothing is writing.
  void save(Snapshot& into, std::span<const Span> spans, Duration limit = kNoHurry);

  // Writes back the blocks that differ. Takes no memory of the device.
  void restore(const Snapshot& snapshot);
  // Whether memory is now as it was in the snapshot.
  bool matches(const Snapshot& snapshot);

  // Keeps these copies for the next snapshot to reuse.
  void keep(Snapshot snapshot) { kept_ = std::move(snapshot); }
  // No snapshot but the kept one may be alive.
  void release_device_memory();
  [[nodiscard]] const std::vector<Span>& device_slabs() const { return slots_.slabs(Tier::kDevice); }

 private:
  using Copy = std::shared_ptr<const SlotPool::Slot>;
  struct DigestHash {
    std::size_t operator()(const Digest& digest) const { return digest.low; }
  };

  [[nodiscard]] std::vector<Span> cut(std::span<const Span> spans) const;
  std::vector<Transfer> differences(const Snapshot& snapshot);
  std::vector<Copy> copy_out(std::span<const Span> blocks, Duration limit);

  Device& device_;
  std::uint64_t block_bytes_;
  SlotPool slots_;
  std::unordered_map<Digest, std::weak_ptr<const SlotPool::Slot>, DigestHash> by_content_;
  Snapshot kept_;
};

}  // namespace warpscope
