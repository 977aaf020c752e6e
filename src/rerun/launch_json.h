#pragma once

#include <nlohmann/json.hpp>

#include "engine/copies/saved_launch.h"

// The structs that a capture file holds as JSON. Their members' names, and the numbers of their enums, are part of the
// format.
namespace warpscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stored, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, name, attributes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchShape, grid, block, cluster, dynamic_shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobKernel::Parameter, offset, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(JobKernel, module, name, settings, shape, arguments, argument_offsets, attributes,
                                   parameters)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FillWork, to, pitch, width, height, value, element_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CopySide, address, pitch, rows_per_slice)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CopyWork, to, from, width_bytes, height, depth)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job::Variable, module, name, content)

inline void to_json(nlohmann::json& json, const Job::Memory& memory) {
  json = {{"address", memory.address}, {"on_host", memory.tier == Tier::kHost}, {"content", memory.content}};
  if (memory.every_byte) json["every_byte"] = *memory.every_byte;
}

inline void from_json(const nlohmann::json& json, Job::Memory& memory) {
  memory = {json.at("address"), json.at("on_host").get<bool>() ? Tier::kHost : Tier::kDevice,
            json.at("content").get<Stored>()};
  if (json.contains("every_byte")) memory.every_byte = json.at("every_byte").get<std::uint8_t>();
}

inline void to_json(nlohmann::json& json, const Job::Step& step) {
  constexpr std::array<const char*, 3> kKinds = {"kernel", "fill", "copy"};
  json = {{"duration_ns", step.duration_ns}};
  std::visit([&](const auto& work) { json[kKinds.at(step.work.index())] = work; }, step.work);
}

inline void from_json(const nlohmann::json& json, Job::Step& step) {
  json.at("duration_ns").get_to(step.duration_ns);
  if (json.contains("kernel")) {
    step.work = json.at("kernel").get<JobKernel>();
  } else if (json.contains("fill")) {
    step.work = json.at("fill").get<FillWork>();
  } else {
    step.work = json.at("copy").get<CopyWork>();
  }
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Job, memory, variables, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TritonArgument, name, type, value, is_text)

inline void to_json(nlohmann::json& json, const SavedLaunch& launch) {
  json = {{"gpu", launch.gpu},
          {"cubins", launch.cubins},
          {"before", launch.before},
          {"after", launch.after},
          {"step", launch.step}};
  if (!launch.triton_arguments.empty()) json["triton_arguments"] = launch.triton_arguments;
}

inline void from_json(const nlohmann::json& json, SavedLaunch& launch) {
  json.at("gpu").get_to(launch.gpu);
  json.at("cubins").get_to(launch.cubins);
  json.at("before").get_to(launch.before);
  json.at("after").get_to(launch.after);
  json.at("step").get_to(launch.step);
  launch.triton_arguments = json.value("triton_arguments", std::vector<TritonArgument>());
}

}  // namespace warpscope
