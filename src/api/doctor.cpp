#include "api/doctor.h"

#include <fmt/format.h>

#include "analysis/metrics/launch_view.h"
#include "api/run.h"
#include "base/cuda_tools.h"
#include "nvidia/driver/calibration.h"
#include "nvidia/machine.h"

namespace warpscope::api {
namespace {
using Report = std::function<void(const Check&)>;

// `find` returns what it found, or throws Error with the remedy.
Check attempt(const std::string& name, const std::function<std::string()>& find) {
  try {
    return {name, Check::Result::kPassed, find()};
  } catch (const Error& error) {
    return {name, Check::Result::kFailed, error.what()};
  }
}

// docs/requirements.md lists the same.
std::string_view experience_with(std::uint32_t version, std::initializer_list<std::uint32_t> tried) {
  return std::ranges::count(tried, version) > 0 ? "warpscope has run with it"
                                                : "It is supported, but warpscope has not run with it";
}

std::string describe_driver() {
  const std::uint32_t version = nvidia::driver_version();
  const std::vector<DeviceInfo> gpus = nvidia::list_gpus();
  return fmt::format("CUDA {}.{}, with {} x {}. {}", version / 1000, version % 1000 / 10, gpus.size(), gpus.at(0).name,
                     experience_with(version, {13000}));
}

std::string describe_cupti() {
  const nvidia::CuptiInstallation cupti = nvidia::cupti_installation();
  return fmt::format("{} from {}. {}", cupti.version_text, cupti.path.string(),
                     experience_with(cupti.version / 100, {1208, 1209, 1300, 1302}));
}

Check check_disassembler() {
  if (const auto path = find_cuda_tool("nvdisasm")) return {"nvdisasm", Check::Result::kPassed, *path};
  return {"nvdisasm", Check::Result::kWarning,
          "it was not found, so reports will have lines but no SASS. Install cuda-nvdisasm, and put it on PATH"};
}

Profile profile_probe(const Installation& installation, std::uint32_t device) {
  const RunOptions options{
      .command = {installation.command(), "doctor", "--probe", "--devices", std::to_string(device)},
      .collect = {.sections = {"Quick", "SourceCounters", "PmSampling"}},
      .installation = installation};
  Observer silent;
  Profile probe;
  run_program(options, silent, [&](Profile profile, const Variables&) { probe = std::move(profile); });
  return probe;
}

void check_collection(const Profile& profile, const Report& report) {
  if (profile.launches.empty()) {
    report({"Injection", Check::Result::kFailed,
            "the test kernel was not seen. Unset other tools' variables, such as LD_PRELOAD, and try again"});
    return;
  }
  report({"Injection", Check::Result::kPassed, "the test kernel was seen"});
  const Launch& launch = profile.launches[0];
  const auto require = [&](const std::string& name, bool works, const std::string& found, std::string remedy) {
    if (remedy.empty()) remedy = launch.not_measured.text;
    if (remedy.empty()) remedy = "it gave no data. Try another CUPTI with WARPSCOPE_CUPTI";
    report(works ? Check{name, Check::Result::kPassed, found} : Check{name, Check::Result::kFailed, remedy});
  };
  const SourceData source = launch.source.value_or(SourceData{});
  require("Activity trace", launch.timing.has_value(), "it has a duration",
          "it has no duration. Stop other CUPTI tools");
  require("Counter permission", launch.not_measured.code != ReasonCode::kCountersDenied, "not denied", "");
  require("Other holders", launch.not_measured.code != ReasonCode::kCountersHeldByTool, "none found", "");
  require("Counters", LaunchView(profile, launch)[Metric::kDuration] > 0.0,
          fmt::format("{} metrics", launch.values.size()), "");
  require("PC sampling", source.samples && !source.samples->stalls.empty(), "it has samples", launch.no_source.text);
  require("Instruction counts", !source.counts.empty(), fmt::format("{} instructions", source.counts.size()),
          launch.no_source.text);
  require("PM sampling", !launch.series.empty(), fmt::format("{} series", launch.series.size()), launch.no_series.text);
}
}  // namespace
void check_machine(const Installation& installation, std::uint32_t device, const Report& report) {
  bool is_ready = true;
  for (const Check& check :
       {attempt("Driver", describe_driver), attempt("CUPTI", describe_cupti),
        attempt("Collector", [&] { return installation.collector().string(); }), check_disassembler()}) {
    report(check);
    if (check.result == Check::Result::kFailed) is_ready = false;
  }
  if (is_ready) {
    check_collection(profile_probe(installation, device), report);
  } else {
    report({"Test kernel", Check::Result::kSkipped, "fix the above first"});
  }
}

void run_probe_kernel(std::uint32_t device) { nvidia::run_tiny_kernel(device); }

}  // namespace warpscope::api
