#include "engine/replay/recorder.h"

#include "engine/copies/input_copier.h"

namespace warpscope {
namespace {

constexpr std::uint64_t kStagingAlignment = 256;

bool is_upload(const CopyWork& copy) { return copy.from.on_host && !copy.to.on_host; }

// Replay leaves out whatever writes host memory without a kernel: no kernel in the window can read it.
bool is_replayed(const MemoryMap& memory, const Operation& operation) {
  if (const auto* copy = std::get_if<CopyWork>(&operation.work)) return !copy->to.on_host && copy->bytes() > 0;
  const auto* fill = std::get_if<FillWork>(&operation.work);
  const Region* region = fill != nullptr ? memory.find(fill->to) : nullptr;
  return region == nullptr || region->kind != MemoryKind::kHost;
}

}  // namespace

Snapshot take_snapshot(BlockStore& store, Device& device, const MemoryMap& memory) {
  Snapshot state;
  store.save(state, memory.private_spans(device));

  for (const Handle array : memory.arrays(device)) state.arrays[array] = device.read_array(array);
  return state;
}

Recorder::~Recorder() {
  window_.reset();
  release_everything();
}

Reason Recorder::hazard_of_write(const Device& device, Address to) const {
  const Region* region = env_.memory.find(to);
  return region != nullptr && region->is_private_to(device) ? Reason() : because(ReasonCode::kSharedMemory);
}

Reason Recorder::hazard_of_copy(const Device& device, const CopyWork& copy, Assessment& assessment) {
  if (Reason hazard = hazard_of_write(device, copy.to.address); hazard) return hazard;
  // A copy that moves pointers changes what kernels can reach, which only the scan at the next opening will see.
  if (!copy.from.on_host) {
    const bool plain =
        env_.memory.find(copy.from.address) != nullptr && env_.reach.of_address(device, copy.from.address) == 0;
    return plain ? Reason() : because(ReasonCode::kSharedMemory);
  }
  assessment.upload_bytes += round_up(copy.bytes(), kStagingAlignment);
  if (assessment.upload_bytes > limits_.staging_bytes) return because(ReasonCode::kUpload);
  OrdinaryMemory ordinary(env_.memory);
  for (std::uint64_t slice = 0; slice < copy.depth; ++slice) {
    for (std::uint64_t row = 0; row < copy.height; ++row) {
      const Address start = copy.from.address + (slice * copy.from.rows_per_slice + row) * copy.from.pitch;
      const std::span bytes(reinterpret_cast<const std::uint8_t*>(start), copy.width_bytes);
      if (env_.reach.of_data(device, bytes, ordinary) != 0) return because(ReasonCode::kUpload);
    }
  }
  return {};
}

Reason Recorder::hazard_of_kernel(const Device& device, const KernelWork& kernel) {
  const std::uint32_t reach = env_.reach.of_kernel(device, kernel);
  if (reach == 0) return {};
  env_.idle.kernels_may_wait();
  if ((reach & Reach::kShared) != 0) return because(ReasonCode::kSharedMemory);
  return because((reach & Reach::kHost) != 0 ? ReasonCode::kHostMemoryInRange : ReasonCode::kSystemMemory);
}

Reason Recorder::place_kernel(const Device& device, const KernelWork& kernel, Placement& placement) {
  const KernelFunction& function = *kernel.function;
  const bool is_users = !function.is_built_by_library;
  const bool has_faulted = faulted_on_copies_.contains(function.name);
  const bool is_tied = has_faulted || uses_uncopied_texture(device, kernel, env_.memory);
  placement.has_users_kernel |= is_users;
  placement.needs_own_context |= is_tied;
  if (!is_users || !env_.reach.can_address_visible_memory(device)) return {};
  env_.idle.kernels_may_wait();  // It could be polling that memory.
  return is_tied ? because(has_faulted ? ReasonCode::kHiddenPointer : ReasonCode::kUsesTextures) : Reason();
}

// No window holds work that is known to reach visible memory, since the host may change that between two launches.
Recorder::Assessment Recorder::assess(const Submission& submission) {
  Assessment assessment{submission.own_hazard()};
  const Device& device = *submission.device;
  for (const Operation& operation : submission.operations) {
    if (assessment.hazard) break;
    if (!is_replayed(env_.memory, operation)) continue;
    assessment.hazard =
        std::visit(Overloaded{[&](const KernelWork& kernel) {
                                const Reason reach = hazard_of_kernel(device, kernel);
                                return reach ? reach : place_kernel(device, kernel, assessment.placement);
                              },
                              [&](const FillWork& fill) { return hazard_of_write(device, fill.to); },
                              [&](const CopyWork& copy) { return hazard_of_copy(device, copy, assessment); }},
                   operation.work);
  }
  // CUPTI 13.0's own kernel replay is no way out: under it, a kernel that calls malloc faults.
  if (!assessment.hazard && env_.memory.has_heap(device)) assessment.hazard = because(ReasonCode::kDeviceHeap);
  return assessment;
}

bool Recorder::fits(const Submission& submission, const Assessment& assessment) const {
  if (!window_ || window_->device != submission.device || assessment.hazard) return false;
  const Placement& held = window_->placement;
  const Placement& more = assessment.placement;
  const bool clashes =
      (held.has_users_kernel && more.needs_own_context) || (held.needs_own_context && more.has_users_kernel);
  return !(clashes && env_.reach.can_address_visible_memory(*submission.device)) &&
         window_->staged_bytes + assessment.upload_bytes <= limits_.staging_bytes;
}

void Recorder::open(Device& device) {
  Workspace& workspace = workspaces_[device.context()];
  if (!workspace.store) workspace = {&device, std::make_unique<BlockStore>(device, limits_.block_bytes), {}};
  auto window = std::make_unique<Window>();
  window->serial = next_serial_++;
  window->device = &device;
  window->store = workspace.store.get();

  window->start = take_snapshot(*workspace.store, device, env_.memory);
  workspace.store->keep({});
  window->opened = Clock::now();
  window_ = std::move(window);
}

void Recorder::add_checkpoint() {
  window_->checkpoints.push_back(
      {window_->operations.size(), take_snapshot(*window_->store, *window_->device, env_.memory)});
  window_->needs_checkpoint = false;
}

// Every block is copied, since a replay may have changed one that the program's own run left as it was. Copies take no
// range of the profiler, which a search for the differing blocks would.
bool Recorder::add_resuming_checkpoint() {
  // In each pass, this many copies take a fifth of the time that starting the pass of a new window would.
  constexpr std::uint64_t kMostBlocks = 2048;
  const auto is_spilled = [](const Snapshot::Block& block) { return block.copy->tier == Tier::kHost; };
  if (window_->start.blocks.size() > kMostBlocks || !window_->start.arrays.empty()) return false;
  add_checkpoint();
  const std::vector<Snapshot::Block>& blocks = window_->checkpoints.back().state.blocks;
  if (std::ranges::any_of(blocks, is_spilled)) return false;
  for (const Snapshot::Block& block : blocks) {
    window_->operations.push_back({CopyWork{{block.span.address}, {block.copy->address}, block.span.bytes}});
  }
  window_->resumed_at = window_->operations.size();
  return true;
}

void Recorder::move_up() {
  Window& window = *window_;
  Snapshot now = take_snapshot(*window.store, *window.device, env_.memory);
  if (window.later_start) {
    const std::size_t dropped = window.later_start->operations_before;
    window.start = std::move(window.later_start->state);
    window.operations.erase(window.operations.begin(),
                            window.operations.begin() + static_cast<std::ptrdiff_t>(dropped));
    std::erase_if(window.checkpoints, [&](const Window::Checkpoint& each) { return each.operations_before < dropped; });
    for (Window::Checkpoint& each : window.checkpoints) each.operations_before -= dropped;
    window.resumed_at -= std::min(window.resumed_at, dropped);
  }
  window.later_start = {window.operations.size(), std::move(now)};
  for (Operation& operation : window.operations) operation.row.reset();
  window.kernels = 0;
  window.selected = 0;
  window.unselected_run = 0;
  window.opened = Clock::now();
  window.is_only_lead_in = true;
}

bool Recorder::reserve(Submission& submission, const Assessment& assessment) {
  std::optional<Address>& staging = workspaces_.at(window_->device->context()).staging;
  if (assessment.upload_bytes > 0 && !staging) {
    staging = window_->device->allocate(Tier::kDevice, limits_.staging_bytes);
    if (!staging) return false;
  }
  if (staging) window_->staging = {*staging, limits_.staging_bytes};
  window_->placement.has_users_kernel |= assessment.placement.has_users_kernel;
  window_->placement.needs_own_context |= assessment.placement.needs_own_context;
  if (std::ranges::any_of(submission.operations, &Operation::is_download)) window_->needs_checkpoint = true;
  if (std::ranges::any_of(submission.operations, [](const Operation& each) { return each.row.has_value(); }))
    window_->is_only_lead_in = false;
  std::erase_if(submission.operations, [&](const Operation& each) { return !is_replayed(env_.memory, each); });
  // The host may reuse an upload's source once the upload has run, so the same stream copies it aside first.
  for (Operation& operation : submission.operations) {
    auto* copy = std::get_if<CopyWork>(&operation.work);
    if (copy == nullptr || !is_upload(*copy)) continue;
    CopyWork& aside = submission.stagings.emplace_back(*copy);
    aside.to = copy->from = {staging.value_or(0) + window_->staged_bytes, copy->width_bytes, copy->height, false};
    window_->staged_bytes += round_up(copy->bytes(), kStagingAlignment);
  }
  submission.window = window_->serial;
  return true;
}

bool Recorder::append(Submission& submission) {
  if (!window_ || submission.window != window_->serial || submission.staging_failed) return false;
  for (Operation& operation : submission.operations) {
    if (operation.kernel() != nullptr) {
      ++window_->kernels;
      if (operation.row) ++window_->selected;
      window_->unselected_run = operation.row ? 0 : window_->unselected_run + 1;
    }
    operation.lacks_predecessors = window_->operations.size() == window_->resumed_at;
    if (operation.lacks_predecessors && !env_.plan.evict_cache)
      env_.rows.remark(std::span(&operation, 1), Remarks::kColdCache);
    window_->operations.push_back(std::move(operation));
  }
  submission.operations.clear();
  return true;
}

void Recorder::join(const Region& region) {
  if (!window_) return;
  if (!region.is_private_to(*window_->device)) {
    window_->needs_scan = true;  // A pointer to it may have been stored before.
    return;
  }
  window_->store->save(window_->start, std::span(&region.span, 1), env_.idle.fair_limit());
  if (window_->later_start)
    window_->store->save(window_->later_start->state, std::span(&region.span, 1), env_.idle.fair_limit());
}

std::uint64_t Recorder::device_bytes_held() const {
  std::uint64_t bytes = 0;
  for (const auto& [context, workspace] : workspaces_) {
    if (workspace.staging) bytes += limits_.staging_bytes;
    for (const Span& slab : workspace.store->device_slabs()) bytes += slab.bytes;
  }
  return bytes;
}

bool Recorder::is_in_the_way(Device& device, std::optional<std::uint64_t> bytes) const {
  return device_bytes_held() > 0 && (!bytes || device.spare_bytes(Tier::kDevice) < *bytes + kAllocationMargin);
}

void Recorder::release(Workspace& workspace) const {
  workspace.store->release_device_memory();
  if (workspace.staging) workspace.device->free(Tier::kDevice, {*workspace.staging, limits_.staging_bytes});
  workspace.staging.reset();
  workspace.device->release_scratch();
}

void Recorder::release_device_memory() {
  for (auto& [context, workspace] : workspaces_) release(workspace);
}

void Recorder::release_everything() {
  release_device_memory();
  workspaces_.clear();
}

void Recorder::forget(Device& device) {
  if (auto node = workspaces_.extract(device.context())) release(node.mapped());
}

}  // namespace warpscope
