#include "engine/replay/recorder.h"

#include "engine/replay/system_memory.h"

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

Snapshot capture_state(BlockStore& store, Device& device, const MemoryMap& memory, bool with_host_memory) {
  Snapshot state;
  store.capture(state, memory.private_spans(device));
  if (with_host_memory) store.capture_unshared(state, memory.exposed_spans());
  for (const Handle array : memory.arrays(device)) state.arrays[array] = device.read_array(array);
  return state;
}

Recorder::~Recorder() {
  window_.reset();
  release_everything();
}

Reason Recorder::hazard_of_write(const Device& device, Address to) const {
  const Region* region = env_.memory.find(to);
  return region != nullptr && MemoryMap::is_private_to(device, *region) ? Reason() : because(ReasonCode::kSharedMemory);
}

Reason Recorder::hazard_of_copy(const Device& device, const CopyWork& copy, Assessment& assessment) {
  if (Reason hazard = hazard_of_write(device, copy.to.address); hazard) return hazard;
  // A copy that moves pointers changes what kernels can reach, which only the scan at the next opening will see.
  if (!copy.from.on_host) {
    const bool plain =
        env_.memory.find(copy.from.address) != nullptr && env_.memory.reach(device, copy.from.address) == 0;
    return plain ? Reason() : because(ReasonCode::kSharedMemory);
  }
  assessment.upload_bytes += round_up(copy.bytes(), kStagingAlignment);
  if (assessment.upload_bytes > limits_.staging_bytes) return because(ReasonCode::kUpload);
  for (std::uint64_t slice = 0; slice < copy.depth; ++slice) {
    for (std::uint64_t row = 0; row < copy.height; ++row) {
      const Address start = copy.from.address + (slice * copy.from.rows_per_slice + row) * copy.from.pitch;
      const std::span bytes(reinterpret_cast<const std::uint8_t*>(start), copy.width_bytes);
      if (env_.memory.reach(device, bytes, sizeof(Address)) != 0) return because(ReasonCode::kUpload);
    }
  }
  return {};
}

Recorder::Assessment Recorder::assess(const Submission& submission) {
  Assessment assessment{submission.hazard};
  const Device& device = *submission.device;
  const auto hazard_of_kernel = [&](const KernelWork& kernel) -> Reason {
    const std::uint32_t reach = env_.memory.reach(device, kernel);
    assessment.uses_host_memory = assessment.uses_host_memory || (reach & Reach::kHost) != 0;
    if (kernel.function->hazard) return kernel.function->hazard;
    if (is_given_system_memory(kernel, env_.memory)) return because(ReasonCode::kSystemMemory);
    return (reach & Reach::kShared) != 0 ? because(ReasonCode::kSharedMemory) : Reason();
  };
  for (const Operation& operation : submission.operations) {
    if (assessment.hazard) break;
    if (!is_replayed(env_.memory, operation)) continue;
    assessment.hazard =
        std::visit(Overloaded{hazard_of_kernel, [&](const FillWork& fill) { return hazard_of_write(device, fill.to); },
                              [&](const CopyWork& copy) { return hazard_of_copy(device, copy, assessment); }},
                   operation.work);
  }
  // CUPTI 13.0's own kernel replay is no way out: under it, a kernel that calls malloc faulted.
  if (!assessment.hazard && env_.memory.has_heap(device)) assessment.hazard = because(ReasonCode::kDeviceHeap);
  // A graph's downloads and host functions could feed its kernels through host memory, and replay leaves them out.
  const auto left_out = [&](const Operation& operation) { return !is_replayed(env_.memory, operation); };
  if (!assessment.hazard && assessment.uses_host_memory &&
      (submission.runs_host_code || std::ranges::any_of(submission.operations, left_out))) {
    assessment.hazard = because(ReasonCode::kHostMemoryInRange);
  }
  return assessment;
}

bool Recorder::fits(const Submission& submission, const Assessment& assessment) const {
  return window_ && window_->device == submission.device && !window_->fence && !assessment.hazard &&
         !assessment.uses_host_memory && window_->staged_bytes + assessment.upload_bytes <= limits_.staging_bytes;
}

void Recorder::open(Device& device, bool for_host_memory) {
  Workspace& workspace = workspaces_[device.context()];
  if (!workspace.store) workspace = {&device, std::make_unique<BlockStore>(device, limits_.block_bytes), {}};
  auto window = std::make_unique<Window>();
  window->serial = next_serial_++;
  window->device = &device;
  window->store = workspace.store.get();
  if (for_host_memory) window->fence = device.fence_host(env_.memory.exposed_pages());
  window->start = capture_state(*workspace.store, device, env_.memory, for_host_memory);
  workspace.store->keep({});
  window->opened = Clock::now();
  window_ = std::move(window);
}

bool Recorder::reserve(Submission& submission, const Assessment& assessment) {
  std::optional<Address>& staging = workspaces_.at(window_->device->context()).staging;
  if (assessment.upload_bytes > 0 && !staging) {
    staging = window_->device->allocate(Tier::kDevice, limits_.staging_bytes);
  }
  std::erase_if(submission.operations, [&](const Operation& each) { return !is_replayed(env_.memory, each); });
  // The host may reuse an upload's source once the upload has run, so the same stream copies it aside first.
  for (Operation& operation : submission.operations) {
    auto* copy = std::get_if<CopyWork>(&operation.work);
    if (copy == nullptr || !is_upload(*copy)) continue;
    if (!staging) return false;
    CopyWork& aside = submission.stagings.emplace_back(*copy);
    aside.to = copy->from = {*staging + window_->staged_bytes, copy->width_bytes, copy->height, false};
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
      window_->unselected_run = operation.row ? 0 : window_->unselected_run + 1;
    }
    window_->operations.push_back(std::move(operation));
  }
  submission.operations.clear();
  return true;
}

void Recorder::join(const Region& region) {
  if (!window_ || !MemoryMap::is_private_to(*window_->device, region)) return;
  window_->store->capture(window_->start, std::span(&region.span, 1), env_.idle.fair_limit());
}

bool Recorder::is_in_the_way(Device& device, std::optional<std::uint64_t> bytes) const {
  // Room for what the driver takes beside the request: page tables, code and local memory.
  constexpr std::uint64_t kMargin = 512 * kMiB;
  bool holds = false;
  for (const auto& [context, workspace] : workspaces_) {
    holds = holds || workspace.staging || workspace.store->holds_device_memory();
  }
  return holds && (!bytes || device.spare_bytes(Tier::kDevice) < *bytes + kMargin);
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
