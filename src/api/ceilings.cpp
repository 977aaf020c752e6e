#include "api/ceilings.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "nvidia/driver/calibration.h"

namespace warpscope::api {
namespace {
std::filesystem::path ceilings_file(const DeviceInfo& device) {
  const std::string data = environment("XDG_DATA_HOME");
  return std::filesystem::path(data.empty() ? environment("HOME") + "/.local/share" : data) / "warpscope" /
         (device.uuid + ".json");
}
}  // namespace
SavedCalibration calibrate(std::uint32_t device) {
  const Calibration calibration = nvidia::calibrate(device);
  std::map<std::string, double> rates;
  for (const Ceiling& ceiling : calibration.ceilings) rates[ceiling.name] = ceiling.measured;
  return {calibration, save_ceilings(calibration.gpu, rates)};
}

std::map<std::string, double> saved_ceilings(const DeviceInfo& device) {
  std::map<std::string, double> ceilings;
  std::ifstream file(ceilings_file(device));
  const nlohmann::json saved = nlohmann::json::parse(file, nullptr, false);
  for (const auto& [name, rate] : saved.items()) {
    if (saved.is_object() && rate.is_number() && rate > 0) ceilings[name] = rate;
  }
  return ceilings;
}

std::filesystem::path save_ceilings(const DeviceInfo& device, const std::map<std::string, double>& ceilings) {
  std::filesystem::path path = ceilings_file(device);
  create_directories(path.parent_path());
  publish_file(path, IfTaken::kReplace,
               [&](const std::filesystem::path& draft) { write_file(draft, nlohmann::json(ceilings).dump(2)); });
  return path;
}

}  // namespace warpscope::api
