#include "render/calibration_pages.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "render/json/json.h"
#include "render/text/plain_text.h"
#include "view/quantity.h"

namespace warpscope::render {

void print_calibration(std::ostream& out, const Calibration& calibration) {
  TextTable table({"Ceiling", "Measured", "Theoretical", "Ratio"}, "lrrr");
  for (const Ceiling& ceiling : calibration.ceilings) {
    table.add({ceiling.name, view::say_amount(ceiling.measured, ceiling.unit),
               ceiling.theoretical ? view::say_amount(*ceiling.theoretical, ceiling.unit) : "not published",
               ceiling.theoretical ? view::say_percent(ceiling.measured / *ceiling.theoretical) : ""});
  }
  out << fmt::format("Device {}: {}\n", calibration.gpu.ordinal, calibration.gpu.name);
  table.print(out, 2);
}

void write_calibration_json(std::ostream& out, const std::vector<Calibration>& calibrations) {
  Json devices = Json::array();
  for (const Calibration& calibration : calibrations) {
    Json ceilings = Json::array();
    for (const Ceiling& ceiling : calibration.ceilings) {
      ceilings.push_back({{"name", ceiling.name},
                          {"unit", ceiling.unit},
                          {"measured", ceiling.measured},
                          {"theoretical", ceiling.theoretical ? Json(*ceiling.theoretical) : Json()}});
    }
    devices.push_back({{"device", calibration.gpu.ordinal}, {"name", calibration.gpu.name}, {"ceilings", ceilings}});
  }
  out << text_of({{"version", 1}, {"devices", devices}}) << '\n';
}

}  // namespace warpscope::render
