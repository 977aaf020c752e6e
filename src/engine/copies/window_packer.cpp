#include "engine/copies/window_packer.h"

#include <algorithm>

#include "engine/copies/input_copier.h"
#include "engine/core/cubin_registry.h"
#include "engine/core/pointer_guesses.h"

namespace warpscope {
namespace {

// The runner maps whole pages, and a kernel does not fault anywhere in one. So blocks that share a page go together.
struct Cluster {
  Span pages;
  bool is_spilled = false;
  bool is_required = false;
  std::uint64_t distance = 0;  // From the nearest address that the operations name.
};

std::vector<Cluster> clusters_of(const Snapshot& snapshot) {
  std::vector<const Snapshot::Block*> blocks;
  blocks.reserve(snapshot.blocks.size());
  for (const Snapshot::Block& block : snapshot.blocks) blocks.push_back(&block);
  std::ranges::sort(blocks, {}, [](const Snapshot::Block* block) { return block->span.address; });
  std::vector<Cluster> clusters;
  for (const Snapshot::Block* block : blocks) {
    const Address first_page = block->span.address / kGpuPageBytes * kGpuPageBytes;
    if (clusters.empty() || first_page >= clusters.back().pages.end()) clusters.push_back({{first_page, 0}});
    Cluster& cluster = clusters.back();
    cluster.pages.bytes = round_up(block->span.end(), kGpuPageBytes) - cluster.pages.address;
    cluster.is_spilled = cluster.is_spilled || block->copy->tier == Tier::kHost;
  }
  return clusters;
}

class WindowPacker {
 public:
  WindowPacker(const Window& window, const MemoryMap& memory, Store& store, Duration limit)
      : window_(window),
        device_(*window.device),
        memory_(memory),
        store_(store),
        limit_(limit),
        clusters_(clusters_of(window.start)) {}

  void choose_memory(std::uint64_t bytes_for_runner) {
    for (const Operation& operation : window_.operations) note_addresses(operation);
    for (const Texture& texture : memory_.textures(device_)) {
      if (!memory_.can_copy(texture, device_)) continue;
      job_.textures.push_back(texture);
      require(texture.memory.address, texture.memory.end());
    }
    std::ranges::sort(job_.textures, {}, &Texture::handle);
    std::uint64_t required_bytes = bytes_for_runner;
    std::vector<Cluster*> others;
    for (Cluster& cluster : clusters_) {
      if (cluster.is_required) required_bytes += cluster.pages.bytes;
      // Sending spilled memory on the chance that it is needed would take long.
      if (cluster.is_required || cluster.is_spilled) continue;
      cluster.distance = distance_to(cluster.pages);
      others.push_back(&cluster);
    }
    const std::uint64_t spare = device_.spare_bytes(Tier::kDevice);
    if (required_bytes - bytes_for_runner > spare) throw MeasurementError(because(ReasonCode::kNoRoom));
    std::uint64_t room = (spare - std::min(spare, required_bytes)) / 2;
    std::ranges::stable_sort(others, {}, &Cluster::distance);
    for (Cluster* cluster : others) {
      if (cluster->pages.bytes > room) continue;
      room -= cluster->pages.bytes;
      cluster->is_required = true;
    }
  }

  WindowJob pack(std::optional<LaunchId> range) {
    job_.range = range;
    job_.arrays = arrays_of(window_.start);
    // No surface shows the other arrays, so they are still as they were at the start.
    for (const Texture& texture : job_.textures) {
      if (texture.array != 0 && !job_.arrays.contains(texture.array))
        job_.arrays[texture.array] = store(device_.read_array(texture.array));
    }
    job_.start = blocks_of(window_.start);

    // A range is only compared with its checkpoints, by their digests.
    for (const Window::Checkpoint& checkpoint :
         range ? std::span(window_.checkpoints) : std::span<const Window::Checkpoint>())
      job_.checkpoints.push_back(
          {checkpoint.operations_before, blocks_of(checkpoint.state), arrays_of(checkpoint.state)});
    job_.stored_sources.offset = store_.bytes();
    for (const WindowJob::Block& block : job_.start) add_source({block.copy, block.span.bytes});
    for (const Operation& operation : window_.operations) add_step(operation);
    job_.stored_sources.bytes = store_.bytes() - job_.stored_sources.offset;
    return std::move(job_);
  }

 private:
  [[nodiscard]] const Span* slab_at(Address address) const {
    const std::vector<Span>& slabs = window_.store->device_slabs();
    const auto slab = std::ranges::find_if(slabs, [&](const Span& each) { return each.contains(address); });
    return slab != slabs.end() ? &*slab : nullptr;
  }

  // Such copies put back every block of a checkpoint, whether or not any kernel uses it.
  [[nodiscard]] bool resumes_checkpoint(const CopyWork& copy) const { return slab_at(copy.from.address) != nullptr; }

  std::vector<Cluster>::iterator first_cluster_ending_after(Address address) {
    return std::ranges::upper_bound(clusters_, address, {}, [](const Cluster& each) { return each.pages.end(); });
  }

  bool is_chosen(Address address) {
    const auto cluster = first_cluster_ending_after(address);
    return cluster != clusters_.end() && cluster->pages.contains(address) && cluster->is_required;
  }

  void require(Address start, Address end) {
    for (auto at = first_cluster_ending_after(start); at != clusters_.end() && at->pages.address < end; ++at)
      at->is_required = true;
  }

  void note_address(Address address) {
    const Region* region = memory_.find(address);
    if (region == nullptr || !addresses_.insert(address).second) return;
    const Span span = region->span;
    if (span.bytes > kLargestWholeRegion) {
      require(std::max(span.address, address - std::min(address, kBytesBelowPointer)),
              std::min(span.end(), address + kBytesAbovePointer));
    } else if (regions_.insert(region).second) {
      require(span.address, span.end());
    }
  }

  void note_addresses(const Operation& operation) {
    if (const KernelWork* kernel = operation.kernel()) {
      for_each_word(kernel->arguments, 1, [&](Address word) { note_address(word); });
      for (const Address address : indirect_addresses(memory_, device_, *kernel)) note_address(address);
      for (const Address address : kernel->function->variables) note_address(address);
    } else if (const auto* fill = std::get_if<FillWork>(&operation.work)) {
      note_address(fill->to);
      require(fill->to, fill->to + (fill->height - 1) * fill->pitch + fill->width * fill->element_bytes);
    } else if (const auto& copy = std::get<CopyWork>(operation.work); !resumes_checkpoint(copy)) {
      for (const CopySide& side : {copy.to, copy.from}) {
        note_address(side.address);
        require(side.address, side.address + ((copy.depth - 1) * side.rows_per_slice + copy.height - 1) * side.pitch +
                                  copy.width_bytes);
      }
    }
  }

  // Arrays extend upwards from their pointers.
  [[nodiscard]] std::uint64_t distance_to(Span pages) const {
    constexpr std::uint64_t kWeightOfBelow = kBytesAbovePointer / kBytesBelowPointer;
    const auto above = addresses_.lower_bound(pages.address);
    const std::uint64_t from_above = above != addresses_.end() ? kWeightOfBelow * (*above - pages.address) : UINT64_MAX;
    return above != addresses_.begin() ? std::min(from_above, pages.address - *std::prev(above)) : from_above;
  }

  std::vector<WindowJob::Block> blocks_of(const Snapshot& snapshot) {
    std::vector<WindowJob::Block> blocks;
    for (const Snapshot::Block& block : snapshot.blocks) {
      if (is_chosen(block.span.address)) blocks.push_back({block.span, block.digest, block.copy->address});
    }
    return blocks;
  }

  void take_room_in_store(std::uint64_t bytes) {
    if (bytes > room_in_store_) throw MeasurementError(because(ReasonCode::kNoRoom));
    room_in_store_ -= bytes;
  }

  Stored store(const Bytes& content) {
    take_room_in_store(content.size());
    return store_.append(content);
  }

  std::map<Handle, Stored> arrays_of(const Snapshot& snapshot) {
    std::map<Handle, Stored> arrays;
    for (const auto& [array, content] : snapshot.arrays) arrays[array] = store(content);
    return arrays;
  }

  // Shares the whole allocation that the bytes lie in if it can, and otherwise stores them.
  void add_source(Span bytes) {
    const Span* allocation = window_.staging.contains(bytes.address) ? &window_.staging : slab_at(bytes.address);
    if (allocation != nullptr) {
      const auto [shared, is_new] = is_shared_.try_emplace(allocation->address);
      if (const Bytes handle = is_new ? device_.share_with_runner(allocation->address) : Bytes(); !handle.empty()) {
        shared->second = true;
        job_.sources.push_back({*allocation, handle});
      }
      if (shared->second) return;
    }
    if (!stored_.insert(bytes.address).second) return;
    take_room_in_store(bytes.bytes);
    job_.sources.push_back({bytes, {}, {store_.bytes(), bytes.bytes}});
    device_.read(bytes, limit_, [&](Address, std::span<const std::uint8_t> content) { store_.append(content); });
  }

  void add_variables(const KernelFunction& function) {
    const LoadedCubin& cubin = *function.cubin;
    if (!modules_.insert(cubin.load_number).second) return;
    for (std::size_t index = 0; index < function.variables.size(); ++index) {
      const Region* region = memory_.find(function.variables[index]);
      if (region == nullptr) throw MeasurementError(because(ReasonCode::kUnknownVariables));
      job_.variables.push_back({cubin.load_number, cubin.variables[index], region->span});
    }
  }

  void add_step(const Operation& operation) {
    Job::Step step{.row = operation.row};
    if (const KernelWork* kernel = operation.kernel()) {
      step.work = job_kernel_of(device_, *kernel);
      add_variables(*kernel->function);
    } else if (const auto* fill = std::get_if<FillWork>(&operation.work)) {
      step.work = *fill;
    } else {
      CopyWork copy = std::get<CopyWork>(operation.work);
      // Every operation keeps its place, since the runner names a culprit by that.
      if (!is_chosen(copy.to.address)) copy = {};
      if (copy.bytes() > 0 && memory_.find(copy.from.address) == nullptr) add_source({copy.from.address, copy.bytes()});
      step.work = copy;
    }
    job_.steps.push_back({std::move(step), *operation.timing, operation.lacks_predecessors});
  }

  const Window& window_;
  Device& device_;
  const MemoryMap& memory_;
  Store& store_;
  Duration limit_;
  std::uint64_t room_in_store_ = room_for_copies(device_, store_);
  std::vector<Cluster> clusters_;  // In order.
  std::set<Address> addresses_;    // Those that the operations name.
  std::set<const Region*> regions_;
  std::map<Address, bool> is_shared_;  // By allocation.
  std::set<Address> stored_;
  std::set<std::uint32_t> modules_;
  WindowJob job_;
};

}  // namespace

WindowJob pack_window(const Window& window, std::optional<LaunchId> range, const MemoryMap& memory, Store& store,
                      std::uint64_t bytes_for_runner, Duration limit) {
  WindowPacker packer(window, memory, store, limit);
  packer.choose_memory(bytes_for_runner);
  return packer.pack(range);
}

}  // namespace warpscope
