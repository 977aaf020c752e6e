#include <fmt/format.h>
#include <unistd.h>

#include "cli/request.h"
#include "cli/supervisor.h"
#include "cli/symbolize.h"
#include "cli/verbs.h"
#include "nvidia/driver/calibration.h"
#include "nvidia/machine.h"
#include "render/text/plain_text.h"

namespace warpscope::cli {
namespace {

class Checklist {
 public:
  explicit Checklist(std::ostream& out) : out_(out) {}

  // The check returns what it found, or throws Error with the fix.
  bool run(std::string_view name, const std::function<std::string()>& check, bool is_needed = true) {
    try {
      print("ok", name, check());
      return true;
    } catch (const Error& error) {
      print(is_needed ? "FAIL" : "warn", name, error.what());
      failed_ |= is_needed;
      return false;
    }
  }
  void print(std::string_view state, std::string_view name, const std::string& text) {
    out_ << fmt::format("{:<5}{:<20}{}\n", state, name, render::printable(text)) << std::flush;
  }
  [[nodiscard]] bool failed() const { return failed_; }

 private:
  std::ostream& out_;
  bool failed_ = false;
};

std::string check_driver() {
  const std::uint32_t version = nvidia::driver_version();
  const std::vector<DeviceInfo> gpus = nvidia::list_gpus();
  return fmt::format("CUDA {}.{}, with {} x {}", version / 1000, version % 1000 / 10, gpus.size(), gpus.at(0).name);
}

std::string check_cupti() {
  const nvidia::CuptiInstallation cupti = nvidia::cupti_installation();
  return fmt::format("{} from {}", cupti.version_text, cupti.path.string());
}

std::string check_disassembler() {
  if (const auto path = find_disassembler()) return *path;
  throw Error("it was not found, so reports will have lines but no SASS. Install cuda-nvdisasm, and put it on PATH");
}

// Profiles this very program, running its tiny kernel.
Profile profile_probe(const Arguments& arguments) {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  const Arguments probe({"--quiet", "--log-file", "/dev/null", "--section", "Quick,SourceCounters,PmSampling", self,
                         "doctor", "--probe", "--devices", arguments.text("devices", "0")});
  Console silent(probe);
  Profile profile;
  Supervisor(request_of(probe).plan, {.command = probe.operands()}, {}, silent, false)
      .run([&](std::map<Variables, Profile>& profiles, const std::filesystem::path&) {
        profile = std::move(profiles.begin()->second);
      });
  return profile;
}

void check_collectors(Checklist& list, const Profile& profile) {
  if (!list.run("Injection", [&] {
        if (profile.launches.empty())
          throw Error("the test kernel was not seen. Unset other tools' variables, such as LD_PRELOAD, and try again");
        return "the test kernel was seen";
      })) {
    return;
  }
  const Launch& launch = profile.launches[0];
  const auto require = [&](std::string_view name, bool works, const std::string& found, const std::string& own_reason) {
    list.run(name, [&] {
      if (works) return found;
      const std::string& reason = own_reason.empty() ? launch.not_measured.text : own_reason;
      throw Error(reason.empty() ? "it gave no data. Try another CUPTI with WARPSCOPE_CUPTI" : reason);
    });
  };
  const SourceData source = launch.source.value_or(SourceData{});
  require("Activity trace", launch.timing.has_value(), "it has a duration",
          "it has no duration. Stop other CUPTI tools");
  require("Counter permission", launch.not_measured.code != ReasonCode::kCountersDenied, "not denied", "");
  require("Other holders", launch.not_measured.code != ReasonCode::kCountersHeldByTool, "none found", "");
  require("Counters", LaunchView(profile, launch)[kDurationMetric] > 0.0,
          fmt::format("{} metrics", launch.values.size()), "");
  require("PC sampling", source.samples && !source.samples->stalls.empty(), "it has samples", launch.no_source.text);
  require("Instruction counts", !source.counts.empty(), fmt::format("{} instructions", source.counts.size()),
          launch.no_source.text);
  require("PM sampling", !launch.series.empty(), fmt::format("{} series", launch.series.size()), launch.no_series.text);
}

}  // namespace

int doctor(const Arguments& arguments, Console& console) {
  if (arguments.flag("probe")) {
    nvidia::run_tiny_kernel(filters_of(arguments).devices.at(0));
    return 0;
  }
  Checklist list(console.results());
  bool ready = list.run("Driver", check_driver);
  ready &= list.run("CUPTI", check_cupti);
  ready &= list.run("Collector", [] { return collector_library().string(); });
  list.run("nvdisasm", check_disassembler, false);
  ready ? check_collectors(list, profile_probe(arguments)) : list.print("skip", "Test kernel", "mend the above first");
  return list.failed() ? 1 : 0;
}

}  // namespace warpscope::cli
