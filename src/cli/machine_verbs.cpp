// The verbs about this machine.
#include <fmt/format.h>

#include "api/ceilings.h"
#include "api/doctor.h"
#include "cli/verbs.h"  // What this file defines.
#include "render/calibration_pages.h"

namespace warpscope::cli {

int calibrate(const Command& command, Console& console) {
  if (!command.run.command.empty()) throw UsageError("calibrate runs no program. Choose a GPU with --devices N");
  std::vector<std::uint32_t> devices = command.run.filters.devices;
  if (devices.empty()) devices = {0};
  std::vector<Calibration> calibrations;
  for (const std::uint32_t device : devices) {
    const api::SavedCalibration saved = api::calibrate(device);
    calibrations.push_back(saved.calibration);
    if (command.format == render::Format::kText) render::print_calibration(console.results(), saved.calibration);
    console.status("Saved for rooflines: " + saved.file.string());
  }
  if (command.format == render::Format::kJson) render::write_calibration_json(console.results(), calibrations);
  return 0;
}

int doctor(const Command& command, Console& console) {
  const std::vector<std::uint32_t>& devices = command.run.filters.devices;
  const std::uint32_t device = devices.empty() ? 0 : devices.back();
  if (command.is_probe) {
    api::run_probe_kernel(device);
    return 0;
  }
  int status = 0;
  api::check_machine(command.run.installation, device, [&](const api::Check& check) {
    constexpr std::array<std::string_view, 4> kResults = {"ok", "warn", "FAIL", "skip"};
    console.results() << fmt::format("{:<5}{:<20}{}\n", kResults.at(static_cast<std::size_t>(check.result)), check.name,
                                     view::printable(check.text))
                      << std::flush;
    if (check.result == api::Check::Result::kFailed) status = 1;
  });
  return status;
}

}  // namespace warpscope::cli
