#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/quantity.h"
#include "base/files.h"
#include "cli/ceilings.h"
#include "cli/request.h"
#include "cli/verbs.h"
#include "nvidia/driver/calibration.h"
#include "render/json/json.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

std::filesystem::path ceilings_file(const DeviceInfo& device) {
  const std::string data = environment("XDG_DATA_HOME");
  return std::filesystem::path(data.empty() ? environment("HOME") + "/.local/share" : data) / "warpscope" /
         (device.uuid + ".json");
}

}  // namespace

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

int calibrate(const Arguments& arguments, Console& console) {
  if (!arguments.operands().empty()) throw UsageError("calibrate runs no program. Choose a GPU with --devices N");
  std::vector<std::uint32_t> ordinals = filters_of(arguments).devices;
  if (ordinals.empty()) ordinals = {0};
  render::Json devices = render::Json::array();
  for (const std::uint32_t ordinal : ordinals) {
    const nvidia::Calibration calibration = nvidia::calibrate(ordinal);
    render::TextTable table({"Ceiling", "Measured", "Theoretical", "Ratio"}, "lrrr");
    render::Json list = render::Json::array();
    std::map<std::string, double> rates;
    for (const nvidia::Ceiling& ceiling : calibration.ceilings) {
      rates[ceiling.name] = ceiling.measured;
      table.add({ceiling.name, say_amount(ceiling.measured, ceiling.unit),
                 ceiling.theoretical ? say_amount(*ceiling.theoretical, ceiling.unit) : "not published",
                 ceiling.theoretical ? say_percent(ceiling.measured / *ceiling.theoretical) : ""});
      list.push_back({{"name", ceiling.name},
                      {"unit", ceiling.unit},
                      {"measured", ceiling.measured},
                      {"theoretical", ceiling.theoretical ? render::Json(*ceiling.theoretical) : render::Json()}});
    }
    devices.push_back({{"device", ordinal}, {"name", calibration.gpu.name}, {"ceilings", list}});
    if (!arguments.flag("json")) {
      console.results() << fmt::format("Device {}: {}\n", ordinal, calibration.gpu.name);
      table.print(console.results(), 2);
    }
    console.status("Saved for rooflines: " + save_ceilings(calibration.gpu, rates).string());
  }
  if (arguments.flag("json")) console.results() << render::text_of({{"version", 1}, {"devices", devices}}) << '\n';
  return 0;
}

}  // namespace warpscope::cli
