#include "runner/window_loader.h"

#include <cstring>

#include "engine/core/mode_environment.h"

namespace warpscope::runner {

Address LoadedWindow::moved(Address address) const {
  const auto next = moves_.upper_bound(address);
  if (next == moves_.begin()) return address;
  const Move& move = std::prev(next)->second;
  return move.from.contains(address) ? move.to + (address - move.from.address) : address;
}

void LoadedWindow::open_sources(JobLoader& loader, const WindowJob& job) {
  const std::shared_ptr<const void> stored = job.stored_sources.bytes > 0 ? loader.upload(job.stored_sources) : nullptr;
  sources_.push_back(stored);
  for (const WindowJob::Source& source : job.sources) {
    const Address start =
        source.shared_handle.empty()
            ? reinterpret_cast<Address>(stored.get()) + source.content.offset - job.stored_sources.offset
            : reinterpret_cast<Address>(sources_.emplace_back(loader.gpu().open_shared(source.shared_handle)).get());
    moves_[source.span.address] = {source.span, start};
  }
}

std::map<Handle, Bytes> LoadedWindow::arrays_of(const std::map<Handle, Stored>& stored, ByteView store) const {
  std::map<Handle, Bytes> arrays;
  for (const auto& [array, place] : stored) {
    const ByteView content = store.subspan(place.offset, place.bytes);
    arrays[textures_.array_for(array)].assign(content.begin(), content.end());
  }
  return arrays;
}

void LoadedWindow::make_textures(const WindowJob& job, ByteView store) {
  Device& device = *window_.device;
  for (Texture texture : job.textures) {
    if (!textures_.add(texture)) throw nvidia::AddressTaken();
    if (texture.array != 0) texture.array = textures_.array_for(texture.array);
    memory_.add_texture(device.context(), std::move(texture));
  }
  // Only what kernels can write must be put back for each pass.
  const std::vector<Handle> writable = memory_.arrays(device);
  for (auto& [array, content] : arrays_of(job.arrays, store)) {
    device.write_array(array, content);
    if (std::ranges::count(writable, array) > 0) window_.start.arrays[array] = std::move(content);
  }
}

void LoadedWindow::move_addresses(Work& work) const {
  if (auto* kernel = std::get_if<KernelWork>(&work)) {
    for (std::size_t at = 0; at + sizeof(Address) <= kernel->arguments.size(); at += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, &kernel->arguments[at], sizeof word);
      word = moved(word);
      std::memcpy(&kernel->arguments[at], &word, sizeof word);
    }
  } else if (auto* fill = std::get_if<FillWork>(&work)) {
    fill->to = moved(fill->to);
  } else if (auto& copy = std::get<CopyWork>(work); copy.bytes() > 0) {
    copy.to.address = moved(copy.to.address);
    copy.from.address = moved(copy.from.address);
  }
}

Snapshot LoadedWindow::snapshot_of(const std::vector<WindowJob::Block>& blocks) const {
  Snapshot snapshot;
  for (const WindowJob::Block& block : blocks) {
    snapshot.blocks.push_back(
        {{moved(block.span.address), block.span.bytes},
         block.digest,
         std::make_shared<const SlotPool::Slot>(SlotPool::Slot{moved(block.copy), block.span.bytes})});
  }
  return snapshot;
}

LoadedWindow::LoadedWindow(JobLoader& loader, const Batch& batch, MemoryMap& memory,
                           const std::function<void(std::size_t)>& trying)
    : memory_(memory),
      textures_(loader.device()),
      store_(loader.device(), ReplayLimits().block_bytes),
      window_{.device = &loader.device(), .store = &store_} {
  const WindowJob& job = batch.window.value();
  std::vector<std::pair<Span, Tier>> wanted;
  for (const WindowJob::Block& block : job.start) wanted.emplace_back(block.span, Tier::kDevice);
  // The program's addresses are taken first, before anything of ours can land on them.
  mappings_ = loader.gpu().map(wanted);
  loader.map_store();
  make_textures(job, loader.store());
  open_sources(loader, job);
  for (const WindowJob::Step& step : job.steps) {
    trying(window_.operations.size());
    Operation& operation = window_.operations.emplace_back(Operation{
        .work = loader.work_of(step.step, batch), .row = step.step.row, .lacks_predecessors = step.lacks_predecessors});
    *operation.timing = step.timing;
  }
  // A variable also keeps its first content at its old address, for the pointers to it that memory holds.
  const Snapshot unmoved = snapshot_of(job.start);
  for (const WindowJob::Variable& variable : job.variables)
    moves_[variable.span.address] = {variable.span, loader.address_of({variable.module, variable.name}, batch)};
  window_.start.blocks = snapshot_of(job.start).blocks;
  std::ranges::copy_if(unmoved.blocks, std::back_inserter(window_.start.blocks),
                       [&](const Snapshot::Block& block) { return moved(block.span.address) != block.span.address; });

  for (Operation& operation : window_.operations) move_addresses(operation.work);
  for (const WindowJob::Checkpoint& checkpoint : job.checkpoints)
    window_.checkpoints.push_back(
        {checkpoint.steps_before,
         {snapshot_of(checkpoint.state).blocks, arrays_of(checkpoint.arrays, loader.store())}});
  for (const Snapshot::Block& block : window_.start.blocks)
    memory_.add({block.span, MemoryKind::kDevice, loader.device().ordinal()});
}

LoadedWindow::~LoadedWindow() { memory_ = {}; }

}  // namespace warpscope::runner
