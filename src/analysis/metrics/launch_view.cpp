#include "analysis/metrics/launch_view.h"

#include <cmath>

namespace warpscope {
namespace {

constexpr std::string_view kAttributePrefix = "device__attribute_";

using Value = std::optional<double>;
struct Computed {
  const char* unit;
  std::function<Value(const LaunchView&)> value;
};

template <class Getter>
Computed of_shape(const char* unit, Getter get) {
  return {unit, [get](const LaunchView& view) {
            return view.is_kernel() ? Value(std::invoke(get, view.launch.shape)) : std::nullopt;
          }};
}

template <class Getter>
Computed of_occupancy(const char* unit, Getter get) {
  return {unit, [get](const LaunchView& view) {
            return view.occupancy ? Value(std::invoke(get, *view.occupancy)) : std::nullopt;
          }};
}

Computed of_device(const char* unit, const char* attribute) {
  return {unit, [attribute](const LaunchView& view) { return view[std::string(kAttributePrefix) + attribute]; }};
}

Computed of_counts(const char* unit, std::uint64_t InstructionCounts::*count) {
  return {unit, [count](const LaunchView& view) -> Value {
            if (!view.launch.source || view.launch.source->counts.empty()) return std::nullopt;
            std::uint64_t sum = 0;
            for (const auto& [address, counts] : view.launch.source->counts) sum += counts.*count;
            return sum;
          }};
}

std::optional<std::uint32_t> shared_config_of(const Launch& launch) {
  return launch.timing ? launch.timing->shared_config_bytes : std::nullopt;
}

const std::map<std::string, Computed>& computed() {
  using Shape = const LaunchShape&;
  static const std::map<std::string, Computed> kComputed = {
      {"launch__block_size", of_shape("", [](Shape shape) { return shape.block.volume(); })},
      {"launch__block_dim_x", of_shape("", [](Shape shape) { return shape.block.x; })},
      {"launch__block_dim_y", of_shape("", [](Shape shape) { return shape.block.y; })},
      {"launch__block_dim_z", of_shape("", [](Shape shape) { return shape.block.z; })},
      {"launch__grid_size", of_shape("", [](Shape shape) { return shape.grid.volume(); })},
      {"launch__grid_dim_x", of_shape("", [](Shape shape) { return shape.grid.x; })},
      {"launch__grid_dim_y", of_shape("", [](Shape shape) { return shape.grid.y; })},
      {"launch__grid_dim_z", of_shape("", [](Shape shape) { return shape.grid.z; })},
      {"launch__cluster_size", of_shape("", [](Shape shape) { return shape.cluster.volume(); })},
      {"launch__thread_count",
       of_shape("thread", [](Shape shape) { return shape.grid.volume() * shape.block.volume(); })},
      {"launch__registers_per_thread", of_shape("register/thread", &LaunchShape::registers)},
      {"launch__local_mem_per_thread", of_shape("byte/thread", &LaunchShape::local_bytes)},
      {"launch__shared_mem_per_block_static", of_shape("byte/block", &LaunchShape::static_shared_bytes)},
      {"launch__shared_mem_per_block_dynamic", of_shape("byte/block", &LaunchShape::dynamic_shared_bytes)},
      {"launch__shared_mem_per_block_driver", of_device("byte/block", "reserved_shared_memory_per_block")},
      {"launch__sm_count", of_device("SM", "multiprocessor_count")},
      {"launch__shared_mem_config_size",
       {"byte", [](const LaunchView& view) { return Value(shared_config_of(view.launch)); }}},
      {"launch__duration_in_program", {"ns", [](const LaunchView& view) { return Value(view.launch.duration_ns()); }}},
      {"launch__waves_per_multiprocessor", of_occupancy("", &Occupancy::waves)},
      {"launch__occupancy_limit_blocks", of_occupancy("block", &Occupancy::limit_blocks)},
      {"launch__occupancy_limit_registers", of_occupancy("block", &Occupancy::limit_registers)},
      {"launch__occupancy_limit_shared_mem", of_occupancy("block", &Occupancy::limit_shared)},
      {"launch__occupancy_limit_barriers", of_occupancy("block", &Occupancy::limit_barriers)},
      {"launch__barrier_count", of_shape("", &LaunchShape::barriers)},
      {"launch__shared_mem_per_block_allocated", of_occupancy("byte/block", &Occupancy::allocated_shared_bytes)},
      {"memory_l2_theoretical_sectors_global", of_counts("sector", &InstructionCounts::global_sectors)},
      {"memory_l2_theoretical_sectors_global_ideal", of_counts("sector", &InstructionCounts::ideal_global_sectors)},
      {"memory_l1_wavefronts_shared", of_counts("", &InstructionCounts::shared_wavefronts)},
      {"memory_l1_wavefronts_shared_ideal", of_counts("", &InstructionCounts::ideal_shared_wavefronts)},
      {"launch__occupancy_limit_warps", of_occupancy("block", &Occupancy::limit_warps)},
      {"sm__maximum_warps_avg_per_active_cycle", of_occupancy("warp", &Occupancy::warps)},
      {"sm__maximum_warps_per_active_cycle_pct",
       of_occupancy("%", [](const Occupancy& each) { return 100 * each.fraction; })}};
  return kComputed;
}

}  // namespace

bool is_computed_metric(const std::string& name) {
  return name.starts_with(kAttributePrefix) || computed().contains(name);
}

bool comes_from_instruction_counts(const std::string& name) {
  return name.starts_with("memory_") && computed().contains(name);
}

std::vector<std::string> computed_metrics(const DeviceInfo& device) {
  std::vector<std::string> names = {names_of(Metric::kGpuName).front()};
  for (const auto& [name, value] : device.attributes) names.push_back(std::string(kAttributePrefix) + name);
  for (const auto& [name, entry] : computed()) names.push_back(name);
  return names;
}

LaunchView::LaunchView(const Profile& whole, const Launch& one)
    : profile(whole),
      launch(one),
      gpu(whole.gpus[one.gpu]),
      occupancy(is_kernel() ? occupancy_of(gpu.info, one.shape, shared_config_of(one)) : std::nullopt) {}

std::optional<double> LaunchView::operator[](const std::string& name) const {
  if (const std::optional<std::uint32_t> index = profile.find_metric(name)) {
    const double value = *index < launch.values.size() ? launch.values[*index] : NAN;
    return std::isfinite(value) && !is_impossible(name, value) ? Value(value) : std::nullopt;
  }
  if (const auto found = computed().find(name); found != computed().end()) return found->second.value(*this);
  if (!name.starts_with(kAttributePrefix)) return std::nullopt;
  const auto attribute = gpu.info.attributes.find(name.substr(kAttributePrefix.size()));
  return attribute == gpu.info.attributes.end() ? std::nullopt : Value(attribute->second);
}

std::optional<double> LaunchView::operator[](Metric metric) const {
  for (const std::string& name : names_of(metric)) {
    if (const Value value = (*this)[name]) return value;
  }
  return std::nullopt;
}

std::optional<double> LaunchView::operator()(const Formula& formula) const {
  return formula.evaluate([this](const std::string& name) { return (*this)[name]; });
}

std::string LaunchView::unit(const std::string& name) const {
  if (const std::optional<std::uint32_t> index = profile.find_metric(name)) return profile.metrics()[*index].unit;
  return computed().contains(name) ? computed().at(name).unit : "";
}

std::map<std::string, double> LaunchView::impossible_values() const {
  std::map<std::string, double> impossible;
  for (std::size_t index = 0; index < launch.values.size(); ++index) {
    const std::string& name = profile.metrics()[index].name;
    if (std::isfinite(launch.values[index]) && is_impossible(name, launch.values[index]))
      impossible[name] = launch.values[index];
  }
  return impossible;
}

std::optional<double> LaunchView::duration_ns() const {
  const Value measured = (*this)[Metric::kDuration];
  return measured ? measured : Value(launch.duration_ns());
}

}  // namespace warpscope
