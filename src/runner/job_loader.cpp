#include "runner/job_loader.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "model/names.h"
#include "nvidia/cupti/cupti_instruments.h"

namespace warpscope::runner {
namespace {
constexpr std::uint64_t kBytesPerUpload = 16 * kMiB;

void check_parameters(const KernelFunction& function, const JobKernel& captured) {
  const std::string name = KernelNames(function.name).templated;
  if (function.parameters.size() != captured.parameters.size()) {
    throw Error(fmt::format("the parameters do not fit: {} has {}, and the captured kernel has {}", name,
                            function.parameters.size(), captured.parameters.size()));
  }
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const KernelFunction::Parameter& own = function.parameters[index];
    const auto [offset, bytes] = captured.parameters[index];
    if (own.offset == offset && own.bytes == bytes) continue;
    throw Error(fmt::format(
        "the parameters do not fit: parameter {} of {} has {} bytes at offset {}, and the captured one has {} at {}",
        index + 1, name, own.bytes, own.offset, bytes, offset));
  }
}

}  // namespace
// Each pass copies from here, which is many times faster if it fits on the GPU.
std::shared_ptr<const void> JobLoader::upload(Stored part) const {
  const std::uint64_t bytes = part.bytes;
  Device& gpu = device();
  const std::uint64_t capacity = round_up(bytes + 1, 2 * kMiB);
  const Tier tier = gpu.spare_bytes(Tier::kDevice) / 2 > capacity ? Tier::kDevice : Tier::kHost;
  const std::optional<Address> start = gpu.allocate(tier, capacity);
  if (!start) throw MeasurementError(because(ReasonCode::kNoRoom));
  std::shared_ptr<const void> inputs(reinterpret_cast<const void*>(*start), [&gpu, tier, span = Span{*start, capacity}](
                                                                                const void*) { gpu.free(tier, span); });
  for (std::uint64_t at = 0; at < bytes; at += kBytesPerUpload) {
    const ByteView piece = store_.subspan(part.offset + at, std::min(kBytesPerUpload, bytes - at));
    gpu.issue(CopyWork{{*start + at}, {reinterpret_cast<Address>(piece.data())}, piece.size()}, 0);
    gpu.synchronize(0);
  }
  return inputs;
}

Handle JobLoader::module_of(std::uint32_t load_number, const Batch& batch) {
  if (const auto known = modules_.find(load_number); known != modules_.end()) return known->second;
  const ByteView stored = store_.subspan(batch.cubins.at(load_number).offset, batch.cubins.at(load_number).bytes);
  const Bytes image(stored.begin(), stored.end());
  const Handle module = gpu_.load_module(image);
  cubins_.loaded(device().context(), load_number, image, nvidia::cupti_instruments().module_id_of(image));
  cubins_.bind_loaded_in_call(module);
  return modules_[load_number] = module;
}

Work JobLoader::work_of(const JobKernel& kernel, const Batch& batch) {
  const Handle module = module_of(kernel.module, batch);
  KernelFunction function =
      gpu_.function(module, kernel.name, kernel.settings,
                    kernel.is_swapped ? std::optional(kernel.shape.dynamic_shared_bytes) : std::nullopt);
  if (kernel.is_swapped) check_parameters(function, kernel);
  LaunchShape shape = kernel.shape;
  shape.registers = function.registers;
  shape.static_shared_bytes = function.static_shared_bytes;
  shape.local_bytes = function.local_bytes;
  if (const auto cubin = cubins_.of_module(device().context(), module, kernel.name);
      cubin && cubin->code.contains(kernel.name)) {
    shape.debug_build = cubin->debug_build;
    shape.barriers = cubin->code.at(kernel.name).barriers;
    function.code_hash = cubin->code.at(kernel.name).hash;
  }
  return KernelWork{std::make_shared<KernelFunction>(std::move(function)), shape, kernel.arguments,
                    kernel.argument_offsets, kernel.attributes};
}

Work JobLoader::work_of(const Job::Step& step, const Batch& batch) {
  return std::visit(Overloaded{[&](const JobKernel& kernel) { return work_of(kernel, batch); },
                               [](const auto& other) { return Work(other); }},
                    step.work);
}

Address JobLoader::address_of(const Job::Variable& variable, const Batch& batch) {
  return gpu_.variable(module_of(variable.module, batch), variable.name);
}

// The file may have grown since the last batch.
void JobLoader::map_store() {
  const auto bytes = static_cast<std::size_t>(lseek(kStoreDescriptor, 0, SEEK_END));
  if (bytes <= store_.size()) return;
  if (!store_.empty()) munmap(const_cast<std::uint8_t*>(store_.data()), store_.size());
  const void* start = mmap(nullptr, bytes, PROT_READ, MAP_SHARED, kStoreDescriptor, 0);
  if (start == MAP_FAILED) throw Error("cannot read the copies: " + system_reason());
  store_ = {static_cast<const std::uint8_t*>(start), bytes};
}

JobLoader::Loaded JobLoader::load(const Batch& batch, const std::function<void(std::size_t)>& trying) {
  std::vector<std::pair<Span, Tier>> wanted;
  for (const Job& job : batch.jobs) {
    for (const Job::Memory& each : job.memory) wanted.emplace_back(Span{each.address, each.content.bytes}, each.tier);
  }
  // The program's addresses are taken first, before anything of ours can land on them.
  Loaded loaded{mappings_of_capture_ ? mappings_of_capture_ : gpu_.map(wanted)};
  if (batch.checked_run) mappings_of_capture_ = loaded.mappings;
  map_store();
  if (batch.checked_run && !inputs_of_capture_) inputs_of_capture_ = upload({0, batch.checked_run->input_bytes});
  loaded.inputs = batch.checked_run ? inputs_of_capture_
                                    : upload({0, static_cast<std::uint64_t>(lseek(kStoreDescriptor, 0, SEEK_END))});

  for (const Job& job : batch.jobs) {
    trying(loaded.jobs.size());
    std::vector<Operation>& operations = loaded.jobs.emplace_back();
    const auto put = [&](Address to, Stored content) {
      operations.push_back(
          {CopyWork{{to}, {reinterpret_cast<Address>(loaded.inputs.get()) + content.offset}, content.bytes}});
    };
    for (const Job::Memory& each : job.memory) {
      if (each.every_byte) {
        operations.push_back({FillWork{.to = each.address, .width = each.content.bytes, .value = *each.every_byte}});
      } else if (gpu_.has_mapped(each.address)) {
        put(each.address, each.content);
      }
    }
    for (const Job::Variable& each : job.variables) put(address_of(each, batch), each.content);
    for (const Job::Step& step : job.steps) {
      operations.push_back({.work = work_of(step, batch), .row = step.row});
      *operations.back().timing = Timing{.end_ns = step.duration_ns};
    }
  }
  return loaded;
}

}  // namespace warpscope::runner
