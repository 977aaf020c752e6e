#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/step/top_kernels.h"
#include "cli/ceilings.h"
#include "cli/present.h"
#include "cli/request.h"
#include "cli/supervisor.h"
#include "cli/symbolize.h"
#include "cli/verbs.h"
#include "nvidia/cupti/metric_selection.h"
#include "nvidia/machine.h"
#include "report/report.h"

namespace warpscope::cli {
namespace {

namespace fs = std::filesystem;

void check_program(const std::string& name) {
  if (find_program(name)) return;
  std::error_code ignored;
  if (!fs::exists(name, ignored))
    throw UsageError(fmt::format("cannot find the program '{}'. Check its name, or give its path", name));
  if (name.find('/') == std::string::npos)
    throw UsageError(fmt::format("the program '{0}' is not on PATH. For the file here, write ./{0}", name));
  throw UsageError(
      fmt::format("cannot run '{}': it is not an executable file. Use chmod +x, or put its interpreter first", name));
}

// Which chip the program will use is not known yet. A list of which no chip has anything can be refused all the same.
void check_metrics(const Request& request) {
  const std::vector<std::string>& typed = request.plan.metrics.typed;
  if (typed.empty() || !request.settings.sections.empty() || typed.size() < request.settings.typed_metrics.size())
    return;
  std::vector<std::string> chips;
  try {
    chips = nvidia::MetricCatalog::chips();
  } catch (const Error&) {
    return;  // The program may bring its own CUPTI.
  }
  std::stable_partition(chips.begin(), chips.end(), [](const std::string& chip) { return chip.starts_with("GH"); });
  for (const std::string& chip : chips) {
    const nvidia::MetricCatalog catalog(chip);
    const auto is_known = [&](const std::string& entry) { return !expand_metric(catalog, entry).empty(); };
    if (std::ranges::any_of(typed, is_known)) return;
  }
  throw UsageError(fmt::format("--metrics: no GPU has the metric {}. Did you mean {}? --query-metrics lists them",
                               typed[0], nearest_metric(nvidia::MetricCatalog(chips.at(0)), typed[0])));
}

// With no metrics, a run only traces. Returns its exit status.
int survey_first(Plan plan, const Child::Setup& program, const Arguments& arguments, Console& console,
                 Profile& survey) {
  console.status("Running the program once to rank its kernels");
  plan.mode = Mode::kKernel;
  plan.metrics = {};
  plan.nvtx_marks_regions = false;
  return Supervisor(std::move(plan), program, schedule_of(arguments), console, false)
      .run([&](std::map<Variables, Profile>& profiles, const fs::path&) {
        for (auto& [variables, profile] : profiles) survey.append(std::move(profile));
      });
}

// What is printed has been read back from the report, so that it is what -i will show.
bool deliver(Profile profile, const Variables& variables, const fs::path& scratch, const Arguments& arguments,
             Console& console, OutputFiles& files) {
  const std::size_t told = profile.notices.size();
  symbolize(profile, scratch);
  if (arguments.flag("import-source")) attach_sources(profile);
  for (const record::Notice& notice : std::span(profile.notices).subspan(told)) console.warning(notice.text);
  for (Gpu& gpu : profile.gpus) gpu.ceilings = saved_ceilings(gpu.info);
  const auto unmeasured = std::ranges::count_if(
      profile.launches, [](const Launch& launch) { return static_cast<bool>(launch.not_measured); });
  if (unmeasured > 0) {
    const Launch& first = *std::ranges::find_if(
        profile.launches, [](const Launch& launch) { return static_cast<bool>(launch.not_measured); });
    console.warning(fmt::format("{} of {} launches lack counters. For the first, {}: {}", unmeasured,
                                profile.launches.size(), profile.names_of(first).function, first.not_measured.text));
  }

  const std::optional<fs::path> saved = files.wants("export") ? files.write_report(profile, variables) : std::nullopt;
  const bool prints = !saved || asks_for_page(arguments) || arguments.verb() != kProfile;
  if (saved && (prints || files.wants_views())) profile = report::read(*saved);
  attach_sources(profile);
  return present(profile, arguments, console, files, prints, variables) && (saved || !files.wants("export"));
}

}  // namespace

int run_program(const Arguments& arguments, Console& console) {
  if (arguments.operands().empty())
    throw UsageError("no program was given. Run 'warpscope PROGRAM', or see 'warpscope --help'");
  Request request = request_of(arguments);
  const Schedule schedule = schedule_of(arguments);
  OutputFiles files(arguments, console);
  check_program(arguments.operands()[0]);
  check_metrics(request);
  if (arguments.count("top") == 0U) throw UsageError("--top: give 1 or more");
  if (arguments.text("clock-control", "none") != "none") {
    console.warning(
        "--clock-control is ignored: GPU clocks are shared with everyone on the machine, so warpscope never changes "
        "them");
  }
  request.plan.output_variables = files.childrens_variables();
  const Child::Setup program{.command = arguments.operands(), .output_to_errors = arguments.flag("json")};

  // The program still runs: it may be a wrapper that brings the driver with it.
  bool failed = false;
  try {
    nvidia::driver_version();
  } catch (const Error& error) {
    console.error(error.what());
    failed = true;
  }

  std::optional<TopKernels> top;
  if (const std::optional<std::uint64_t> most = arguments.count("top")) {
    Profile survey;
    if (arguments.has("import")) {
      survey = load_report(arguments.text("import"), arguments, console);
    } else if (const int status = survey_first(request.plan, program, arguments, console, survey); status != 0) {
      return status;
    }
    if (top.emplace(survey, *most).empty()) throw Error("--top found no kernel to measure");
    top->narrow(request.plan.filters);
  }

  bool delivered = false;
  const bool lists_launches = arguments.verb() == kProfile && !arguments.flag("csv");
  Supervisor supervisor(request.plan, program, schedule, console, lists_launches);
  const int status = supervisor.run([&](std::map<Variables, Profile>& profiles, const fs::path& scratch) {
    if (!std::exchange(delivered, true)) failed = false;
    for (auto& [variables, profile] : profiles) {
      profile.settings = request.settings;
      if (top) top->weigh(profile);
      failed |= !deliver(std::move(profile), variables, scratch, arguments, console, files);
    }
  });
  if (!delivered && arguments.flag("json")) console.results() << R"({"version":1,"launches":[],"kernels":[]})" << '\n';
  return status == 0 && failed ? 1 : status;
}

}  // namespace warpscope::cli
