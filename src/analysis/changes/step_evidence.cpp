#include "analysis/changes/step_evidence.h"

#include "base/hash.h"

namespace warpscope {

StepEvidence::StepEvidence(const Analyzer& whole, StepTime step_time)
    : analyzer(whole), profile(whole.profile()), time(std::move(step_time)), step(*time.step) {
  is_pytorch = std::ranges::any_of(profile.call_sites, [](const CallSite& site) {
    return site.operator_name().starts_with("aten::") || site.has_frame_in("torch");
  });
  for (std::size_t index = 0; index < step.calls.size(); ++index) {
    const StepCall& call = step.calls[index];
    const CallSite& site = profile.call_sites[call.site];
    if (const Launch* launch = profile.find_launch(call.launch))
      kernels.push_back(
          {index, launch, &site, profile.names_of(*launch).mangled, static_cast<double>(call.duration_ns())});
  }
}

const Analysis& StepEvidence::analysis_of(const Kernel& kernel) const {
  const std::vector<double>& values = kernel.launch->values;
  const std::pair key(kernel.launch->kernel, hash_of(std::span(reinterpret_cast<const std::uint8_t*>(values.data()),
                                                               values.size() * sizeof(double))) +
                                                 kernel.launch->shape.grid.volume());
  const auto known = analyses_.find(key);
  return known != analyses_.end() ? known->second
                                  : analyses_.emplace(key, analyzer.analyse(*kernel.launch)).first->second;
}

// These come from the GPU's attributes, so that they are known without counters too.
double StepEvidence::tensor_peak() const {
  const DeviceInfo& gpu = profile.gpus[step.gpu].info;
  const std::int64_t major = gpu.attribute("compute_capability_major");
  const std::int64_t minor = gpu.attribute("compute_capability_minor");
  double per_sm_and_cycle = 1024;
  if (major == 8 && minor == 0) per_sm_and_cycle = 2048;
  if (major == 9) per_sm_and_cycle = 4096;
  if (major == 10) per_sm_and_cycle = 8192;
  return per_sm_and_cycle * static_cast<double>(gpu.attribute("multiprocessor_count")) * 1000 *
         static_cast<double>(gpu.attribute("clock_rate"));
}

double StepEvidence::dram_peak() const {
  const DeviceInfo& gpu = profile.gpus[step.gpu].info;
  return 2 * 1000 * static_cast<double>(gpu.attribute("memory_clock_rate")) *
         static_cast<double>(gpu.attribute("global_memory_bus_width")) / 8;
}

Change StepEvidence::change_at(CallSiteId site, std::string rule, ChangeFacts facts) const {
  const CallSite& place = profile.call_sites[site];
  Change change{.rule = std::move(rule), .facts = std::move(facts)};
  if (const Frame* own = place.users_frame()) change.stack.assign(own, place.frames.data() + place.frames.size());
  return change;
}

Change& add_up(std::vector<Change>& changes, Change change) {
  const auto same = std::ranges::find_if(changes, [&](const Change& other) {
    return other.rule == change.rule && other.stack.empty() == change.stack.empty() &&
           (change.stack.empty() || other.stack.front() == change.stack.front());
  });
  if (same == changes.end()) return changes.emplace_back(std::move(change));
  same->costs_ns += change.costs_ns;
  same->saves_ns += change.saves_ns;
  return *same;
}

std::optional<MatmulSizes> matmul_sizes_of(const CallSite& site) {
  const std::string_view name = site.operator_name();
  const bool adds =
      name.starts_with("aten::addmm") || name.starts_with("aten::baddbmm") || name == "aten::_addmm_activation";
  const std::size_t first = adds ? 1 : 0;
  if ((!adds && name != "aten::mm" && name != "aten::bmm") || site.shapes.size() < first + 2) return std::nullopt;
  const std::vector<std::int64_t>& left = site.shapes[first];
  const std::vector<std::int64_t>& right = site.shapes[first + 1];
  if (left.size() < 2 || right.size() != left.size()) return std::nullopt;
  return MatmulSizes{left.size() > 2 ? static_cast<double>(left.front()) : 1, left.end()[-2], right.back(),
                     left.back()};
}

bool has_fp32_inputs(std::string_view matmul_kernel) {
  return has_any(matmul_kernel, {"sgemm", "_ffma", "f32f32_f32f32", "f32f32_tf32", "tf32", "s1688gemm_"}) &&
         !has_any(matmul_kernel, {"f16", "bf16"});
}

}  // namespace warpscope
