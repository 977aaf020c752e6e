#include "runner/job_loader.h"

#include <unistd.h>

#include "base/files.h"
#include "nvidia/cupti/cupti_instruments.h"

namespace warpscope::runner {
namespace {
constexpr std::uint64_t kBytesPerUpload = 16 * kMiB;

Bytes read_store(Stored stored) {
  Bytes content(stored.bytes);
  if (pread(kStoreDescriptor, content.data(), content.size(), static_cast<off_t>(stored.offset)) !=
      std::ssize(content)) {
    throw Error("cannot read the copies: " + system_reason());
  }
  return content;
}
}  // namespace
// Each pass copies from here, which is many times faster if it fits on the GPU.
std::shared_ptr<const void> JobLoader::upload_store(std::uint64_t bytes) const {
  Device& gpu = device();
  const std::uint64_t capacity = round_up(bytes + 1, 2 * kMiB);
  const Tier tier = gpu.spare_bytes(Tier::kDevice) / 2 > capacity ? Tier::kDevice : Tier::kHost;
  const std::optional<Address> start = gpu.allocate(tier, capacity);
  if (!start) throw MeasurementError(because(ReasonCode::kNoRoom));
  std::shared_ptr<const void> inputs(reinterpret_cast<const void*>(*start), [&gpu, tier, span = Span{*start, capacity}](
                                                                                const void*) { gpu.free(tier, span); });
  for (std::uint64_t at = 0; at < bytes; at += kBytesPerUpload) {
    const Bytes piece = read_store({at, std::min(kBytesPerUpload, bytes - at)});
    gpu.issue(CopyWork{{*start + at}, {reinterpret_cast<Address>(piece.data())}, piece.size()}, 0);
    gpu.synchronize(0);
  }
  return inputs;
}

Handle JobLoader::module_of(std::uint32_t load_number, const Batch& batch) {
  if (const auto known = modules_.find(load_number); known != modules_.end()) return known->second;
  const Bytes image = read_store(batch.cubins.at(load_number));
  const Handle module = gpu_.load_module(image);
  cubins_.loaded(device().context(), load_number, image, nvidia::cupti_instruments().module_id_of(image));
  cubins_.bind_loaded_in_call(module);
  return modules_[load_number] = module;
}

Work JobLoader::work_of(const JobKernel& kernel, const Batch& batch) {
  const Handle module = module_of(kernel.module, batch);
  const KernelFunction function{kernel.name, gpu_.function(module, kernel.name, kernel.settings), module};
  return KernelWork{std::make_shared<KernelFunction>(function), kernel.shape, kernel.arguments, kernel.argument_offsets,
                    kernel.attributes};
}

JobLoader::Loaded JobLoader::load(const Batch& batch, const std::function<void(std::size_t)>& trying) {
  std::vector<std::pair<Span, Tier>> wanted;
  for (const Job& job : batch.jobs) {
    for (const Job::Memory& each : job.memory) wanted.emplace_back(Span{each.address, each.content.bytes}, each.tier);
  }
  // The program's addresses are taken first, before anything of ours can land on them.
  Loaded loaded{gpu_.map(wanted)};
  loaded.inputs = upload_store(static_cast<std::uint64_t>(lseek(kStoreDescriptor, 0, SEEK_END)));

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
    for (const Job::Variable& each : job.variables)
      put(gpu_.variable(module_of(each.module, batch), each.name), each.content);
    for (const Job::Step& step : job.steps) {
      const Work work = std::visit(Overloaded{[&](const JobKernel& kernel) { return work_of(kernel, batch); },
                                              [](const auto& other) { return Work(other); }},
                                   step.work);
      operations.push_back({.work = work, .row = step.row});
      *operations.back().timing = Timing{.end_ns = step.duration_ns};
    }
  }
  return loaded;
}

}  // namespace warpscope::runner
