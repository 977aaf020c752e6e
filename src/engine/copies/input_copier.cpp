#include "engine/copies/input_copier.h"

#include <unistd.h>

#include <utility>

#include "engine/core/cubin_registry.h"  // LoadedCubin
#include "engine/core/ordinary_memory.h"
#include "engine/core/pointer_guesses.h"

namespace warpscope {
namespace {
// With a handle that it does not know, the GPU reads zeros and does not fault. So this must be known beforehand.
bool is_given(const KernelWork& kernel, const Texture& texture) {
  bool has_handle = false;
  for_each_word(kernel.arguments, sizeof(Handle),
                [&](Handle word) { has_handle = has_handle || word == texture.handle; });
  return has_handle;
}

bool continues(const Job::Memory& first, const Job::Memory& second) {
  const bool is_stored_next = second.every_byte || first.content.offset + first.content.bytes == second.content.offset;
  return first.address + first.content.bytes == second.address && first.tier == second.tier &&
         first.every_byte == second.every_byte && is_stored_next;
}

class InputCopier {
 public:
  InputCopier(Device& device, const MemoryMap& memory, Store& store, std::uint64_t room, Duration limit)
      : device_(device), memory_(memory), ordinary_(memory), store_(store), room_(room), limit_(limit) {
    for (auto at = memory.regions().begin(); at != memory.regions().end(); ++at) {
      const Span span = at->second.span;
      const bool is_own = at->second.is_private_to(device);
      targets_.emplace_back(is_own ? Span{span.address, span.bytes + 1} : surroundings_of(memory, at), &at->second);
    }
  }

  void add(const Operation& operation) {
    Job::Step& step = job_.steps.emplace_back(Job::Step{.row = operation.row});
    if (const KernelWork* kernel = operation.kernel()) {
      step.work = describe(*kernel);
    } else if (const auto* fill = std::get_if<FillWork>(&operation.work)) {
      step.work = *fill;
      require(fill->to);
    } else {
      const auto& copy = std::get<CopyWork>(operation.work);
      step.work = copy;
      require(copy.to.address);
      require(copy.from.address);
    }
  }

  void add_small_regions() {
    constexpr std::uint64_t kMostBytes = 64 * kMiB;
    std::vector<const Region*> regions;
    for (const auto& [address, region] : memory_.regions()) regions.push_back(&region);
    // Memory that others see comes first: the rest was there when the kernel faulted.
    std::ranges::stable_sort(
        regions, {}, [&](const Region* each) { return std::pair(each->is_private_to(device_), each->span.bytes); });
    std::uint64_t bytes = 0;
    for (const Region* region : regions) {
      if (!region->is_readable || bytes + region->span.bytes > kMostBytes || !reached_.insert(region).second) continue;
      bytes += region->span.bytes;
      waiting_.push_back(region);
    }
  }

  Job finish() {
    while (!waiting_.empty() || !waiting_pages_.empty()) {
      if (waiting_.empty()) {
        const auto page = waiting_pages_.extract(waiting_pages_.begin());
        copy_page(page.key(), *page.mapped());
        continue;
      }
      const Region& region = *waiting_.back();
      waiting_.pop_back();
      job_.memory.push_back({region.span.address, region.tier, copy(region.span)});
    }
    add_neighbours();
    // These go first, since they may lie around registered memory.
    for (const auto& [start, end] : ordinary_spans_)
      job_.memory.insert(job_.memory.begin(), copy_ordinary({start, end - start}));
    return std::move(job_);
  }

 private:
  JobKernel describe(const KernelWork& kernel) {
    const KernelFunction& function = *kernel.function;
    for_each_word(kernel.arguments, 1, [&](Address word) { follow(word); });
    for (const Address address : indirect_addresses(memory_, device_, kernel)) follow(address);
    if (device_.reaches_ordinary_memory()) {
      for (const Address address : ordinary_.given_to(kernel)) follow_ordinary(address);
    }
    const LoadedCubin& cubin = *function.cubin;
    if (modules_.insert(cubin.load_number).second) {
      for (std::size_t index = 0; index < function.variables.size(); ++index) {
        const Region* region = memory_.find(function.variables[index]);
        if (region == nullptr) throw MeasurementError(because(ReasonCode::kUnknownVariables));
        job_.variables.push_back({cubin.load_number, cubin.variables[index], copy(region->span)});
      }
    }
    return job_kernel_of(device_, kernel);
  }

  // A graph's copy from pageable memory has no region.
  void require(Address address) {
    if (memory_.find(address) == nullptr) throw MeasurementError(because(ReasonCode::kUpload));
    follow(address);
  }

  // The targets' ends are in order, and a word can lie in two of them.
  void follow(Address word) {
    if (targets_.empty() || word < targets_.front().first.address || word >= targets_.back().first.end()) return;
    auto at = std::ranges::upper_bound(targets_, word, {}, [](const auto& target) { return target.first.end(); });
    for (; at != targets_.end() && at->first.contains(word); ++at) {
      const Region& region = *at->second;
      if (!region.is_readable) continue;
      if (region.span.bytes > kLargestWholeRegion) {
        follow_into_arena(region, word);
      } else if (reached_.insert(&region).second) {
        waiting_.push_back(&region);
      }
    }
  }

  void follow_into_arena(const Region& arena, Address word) {
    const Address nearest = std::clamp(word, arena.span.address, arena.span.end());
    if (!followed_pages_.insert(nearest / kGpuPageBytes).second) return;
    const Address start = std::max(arena.span.address, nearest - std::min(nearest, kBytesBelowPointer));
    const Address end = std::min(arena.span.end(), nearest + kBytesAbovePointer);
    for (Address page = start / kGpuPageBytes * kGpuPageBytes; page < end; page += kGpuPageBytes) {
      const Address first = std::max(page, arena.span.address);
      if (reached_pages_.insert(first).second) waiting_pages_[first] = &arena;
    }
  }

  void follow_ordinary(Address word) {
    const std::optional<Span> mapping = ordinary_.mapping_at(word);
    if (!mapping) return;
    Address start = std::max(mapping->address, word - std::min(word, kBytesBelowPointer));
    Address end = std::min(mapping->end(), word + kBytesAbovePointer);
    std::erase_if(ordinary_spans_, [&](const auto& other) {
      if (other.first > end || other.second < start) return false;
      start = std::min(start, other.first);
      end = std::max(end, other.second);
      return true;
    });
    ordinary_spans_[start] = end;
  }

  // The runner maps whole pages, so a kernel that got to another allocation in one of them would not fault. It must
  // find the right content there.
  void add_neighbours() {
    std::set<Address> pages;
    for (const Region* region : reached_)
      pages.insert({region->span.address / kGpuPageBytes, (region->span.end() - 1) / kGpuPageBytes});
    for (const auto& [address, region] : memory_.regions()) {
      const bool is_near =
          pages.contains(address / kGpuPageBytes) || pages.contains((region.span.end() - 1) / kGpuPageBytes);
      if (!is_near || region.span.bytes > kGpuPageBytes || !region.is_readable || reached_.contains(&region)) continue;
      job_.memory.push_back({address, region.tier, copy(region.span, false)});
    }
  }

  void take_room(std::uint64_t bytes) {
    if (bytes > room_) throw MeasurementError(because(ReasonCode::kNoRoom));
    room_ -= bytes;
  }

  void follow_words(Address address, std::span<const std::uint8_t> content) {
    const bool minds_ordinary = device_.reaches_ordinary_memory();
    const std::size_t unaligned = std::min<std::size_t>(round_up(address, sizeof(Address)) - address, content.size());
    for_each_word(content.subspan(unaligned), sizeof(Address), [&](Address word) {
      follow(word);
      if (minds_ordinary && word >= kLowestLikelyPointer) follow_ordinary(word);
    });
  }

  Stored copy(Span span, bool follows_pointers = true) {
    take_room(span.bytes);
    const Stored stored{store_.bytes(), span.bytes};
    device_.read(span, limit_, [&](Address address, std::span<const std::uint8_t> content) {
      store_.append(content);
      if (follows_pointers) follow_words(address, content);
    });
    return stored;
  }

  // Much of an arena has never been used, and such pages are not stored.
  void copy_page(Address first, const Region& arena) {
    const Span span{first, std::min(arena.span.end(), round_up(first + 1, kGpuPageBytes)) - first};
    take_room(span.bytes);
    device_.read(span, limit_, [&](Address address, std::span<const std::uint8_t> content) {
      Job::Memory piece{address, arena.tier, {0, content.size()}};
      if (std::memcmp(content.data(), content.data() + 1, content.size() - 1) == 0) {
        piece.every_byte = content.front();
      } else {
        piece.content = store_.append(content);
        follow_words(address, content);
      }
      if (!job_.memory.empty() && continues(job_.memory.back(), piece)) {
        job_.memory.back().content.bytes += piece.content.bytes;
      } else {
        job_.memory.push_back(piece);
      }
    });
  }

  // Its pointers are not followed, because the host's heap leads everywhere.
  Job::Memory copy_ordinary(Span span) {
    take_room(span.bytes);
    Bytes content(span.bytes);
    read_ordinary_memory(span.address, content);
    return {span.address, Tier::kHost, store_.append(content)};
  }

  Device& device_;
  const MemoryMap& memory_;
  OrdinaryMemory ordinary_;
  Store& store_;
  std::uint64_t room_;
  Duration limit_;
  std::vector<std::pair<Span, const Region*>> targets_;  // The addresses that lead to each region.

  Job job_;
  std::set<const Region*> reached_;
  std::vector<const Region*> waiting_;  // Reached, and not yet copied.
  // The same for the pages of arenas, by their first addresses.
  std::set<Address> reached_pages_;
  std::map<Address, const Region*> waiting_pages_;
  std::set<std::uint64_t> followed_pages_;     // The numbers of those that a pointer has led to.
  std::map<Address, Address> ordinary_spans_;  // Starts and ends.
  std::set<std::uint32_t> modules_;
};
}  // namespace

Job copy_inputs(const Submission& submission, const MemoryMap& memory, Store& store, std::uint64_t room, Duration limit,
                Extent extent) {
  InputCopier copier(*submission.device, memory, store, room, limit);
  for (const Operation& operation : submission.operations) copier.add(operation);
  if (extent == Extent::kAlsoSmallRegions) copier.add_small_regions();
  return copier.finish();
}

JobKernel job_kernel_of(Device& device, const KernelWork& kernel) {
  const KernelFunction& function = *kernel.function;
  JobKernel described{
      function.cubin->load_number, function.name,    device.settings_of(function), kernel.shape, kernel.arguments,
      kernel.argument_offsets,     kernel.attributes};
  for (const KernelFunction::Parameter& parameter : function.parameters)
    described.parameters.push_back({parameter.offset, parameter.bytes});
  return described;
}

bool uses_uncopied_texture(const Device& device, const KernelWork& kernel, const MemoryMap& memory) {
  return std::ranges::any_of(memory.textures(device), [&](const Texture& each) {
    return !memory.can_copy(each, device) && is_given(kernel, each);
  });
}

Reason obstacle_to_copies(const Submission& submission, const MemoryMap& memory) {
  if (Reason own = submission.own_hazard()) return own;
  const auto has_texture = [&](const Operation& each) {
    const auto is_used = [&](const Texture& texture) { return is_given(*each.kernel(), texture); };
    return each.kernel() != nullptr && std::ranges::any_of(memory.textures(*submission.device), is_used);
  };
  return std::ranges::any_of(submission.operations, has_texture) ? because(ReasonCode::kUsesTextures) : Reason();
}

void store_cubins(std::span<const Operation> operations, Store& store, std::uint64_t room,
                  std::map<std::uint32_t, Stored>& stored) {
  const std::uint64_t most_bytes = store.bytes() + room;
  for (const Operation& operation : operations) {
    if (operation.kernel() == nullptr) continue;
    const LoadedCubin& cubin = *operation.kernel()->function->cubin;
    if (stored.contains(cubin.load_number)) continue;
    if (store.bytes() + cubin.image.size() > most_bytes) throw MeasurementError(because(ReasonCode::kNoRoom));
    stored.emplace(cubin.load_number, store.append(cubin.image));
  }
}

Job copy_outputs(const Submission& submission, const Job& before, const MemoryMap& memory, Store& store,
                 std::uint64_t room, Duration limit) {
  const std::uint64_t most_bytes = store.bytes() + room;
  const auto copy_again = [&](Job::Memory piece) {
    const Stored copy{store.bytes(), piece.content.bytes};
    if (copy.offset + copy.bytes > most_bytes) throw MeasurementError(because(ReasonCode::kNoRoom));
    bool is_same = true;
    submission.device->read(
        {piece.address, copy.bytes}, limit, [&](Address address, std::span<const std::uint8_t> content) {
          store.append(content);
          is_same = is_same &&
                    std::ranges::equal(
                        content, piece.every_byte
                                     ? Bytes(content.size(), *piece.every_byte)
                                     : store.read({piece.content.offset + address - piece.address, content.size()}));
        });
    if (!is_same) return Job::Memory{piece.address, piece.tier, copy};
    store.cut_to(copy.offset);
    return piece;
  };

  // A rerun has two copies of a variable: the module's own, and one at the old address. Only the one that the kernel is
  // led to counts.
  const auto is_pointed_to = [&](Span span) {
    bool found = false;
    for (const Operation& operation : submission.operations) {
      if (operation.kernel() != nullptr)
        for_each_word(operation.kernel()->arguments, 1, [&](Address word) { found = found || span.contains(word); });
    }
    return found;
  };

  Job after;
  for (const Job::Memory& piece : before.memory) {
    const Region* region = memory.find(piece.address);
    if (region == nullptr || !region->span.contains(piece.address + piece.content.bytes - 1)) continue;
    if (region->module == 0 || is_pointed_to(region->span)) after.memory.push_back(copy_again(piece));
  }
  for (const Job::Variable& variable : before.variables) {
    const KernelFunction& function =
        *std::ranges::find_if(submission.operations,
                              [&](const Operation& each) {
                                return each.kernel() != nullptr &&
                                       each.kernel()->function->cubin->load_number == variable.module;
                              })
             ->kernel()
             ->function;
    const Address address = function.variables.at(std::ranges::find(function.cubin->variables, variable.name) -
                                                  function.cubin->variables.begin());
    if (is_pointed_to({address, variable.content.bytes})) continue;
    after.variables.push_back(
        {variable.module, variable.name, copy_again({address, Tier::kDevice, variable.content}).content});
  }
  return after;
}

}  // namespace warpscope
