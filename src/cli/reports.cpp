// The verbs that only read reports.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/quantity.h"
#include "cli/present.h"
#include "cli/request.h"
#include "cli/verbs.h"
#include "render/exports.h"
#include "render/json/json.h"
#include "render/text/comparisons.h"

namespace warpscope::cli {
namespace {

std::vector<Pairing> pairs_of(const Arguments& arguments) {
  std::vector<Pairing> pairs;
  for (const std::string& text : arguments.all("pair")) {
    const std::size_t middle = text.find('=');
    if (middle == std::string::npos)
      throw UsageError(fmt::format("--pair: write '{}' as OLD=NEW, with a kernel's name on each side", text));
    pairs.emplace_back(text.substr(0, middle), text.substr(middle + 1));
  }
  return pairs;
}

bool passes_gate(const Diff& diff, double limit, Console& console) {
  bool passes = std::ranges::any_of(diff.kernels, [](const KernelDiff& kernel) { return kernel.change.has_value(); });
  if (!passes) console.error("no kernel with a time matches between the reports, so --fail-above has nothing to judge");
  for (const KernelDiff& kernel : diff.kernels) {
    if (!kernel.is_real || kernel.change.value_or(0) <= limit) continue;
    console.error(fmt::format("{} is {} slower, which is beyond --fail-above", kernel.after.name,
                              say_percent(kernel.change.value_or(0))));
    passes = false;
  }
  return passes;
}

}  // namespace

int show_report(const Arguments& arguments, Console& console) {
  if (!arguments.operands().empty()) {
    throw UsageError(fmt::format("-i reads a report and runs nothing, but '{}' follows it. Leave one of them out",
                                 arguments.operands()[0]));
  }
  OutputFiles files(arguments, console);
  const Profile profile = load_report(arguments.text("import"), arguments, console);
  const bool exported = !files.wants("export") || files.write_report(profile, {});
  const bool prints = asks_for_page(arguments) || !(files.wants("export") || files.wants_views());
  return present(profile, arguments, console, files, prints) && exported ? 0 : 1;
}

int diff_reports(const Arguments& arguments, Console& console) {
  const std::vector<std::string>& names = arguments.operands();
  const std::vector<Pairing> pairs = pairs_of(arguments);
  if (names.size() != 2 && (names.size() != 1 || pairs.empty())) {
    throw UsageError("diff needs two reports, or one with --pair OLD=NEW. Run 'warpscope diff OLD NEW'");
  }
  const double limit = parse_amount("fail-above", arguments.text("fail-above", "0"), "%") / 100;
  OutputFiles files(arguments, console);
  const Profile old_profile = load_report(names[0], arguments, console);
  const Profile new_profile = names.size() == 2 ? load_report(names[1], arguments, console) : Profile{};
  const Analyzer before(old_profile, selection_of(arguments, old_profile.settings));
  const Analyzer after(new_profile, selection_of(arguments, new_profile.settings));
  const Diff diff = compare(before, names.size() == 2 ? after : before, pairs);

  const bool written = files.write_text("html", {}, [&](std::ostream& out) {
    render::write_diff_html(out, diff, names.front() + " against " + names.back());
  });
  (arguments.flag("json") ? render::write_diff_json : render::print_diff)(console.results(), diff);
  return (!arguments.has("fail-above") || passes_gate(diff, limit, console)) && written ? 0 : 1;
}

int merge_reports(const Arguments& arguments, Console& console) {
  if (arguments.operands().empty()) throw UsageError("merge needs reports. Run 'warpscope merge -o all run.*.wsrep'");
  OutputFiles files(arguments, console);
  Profile merged;
  std::set<std::tuple<std::string, std::int64_t, std::optional<std::int64_t>, std::uint64_t>> seen;
  std::set<std::string> gpu_names;
  std::set<std::vector<std::string>> section_lists;
  for (const std::string& name : arguments.operands()) {
    Profile part = load_report(name, arguments, console);
    // A process is known by its first launch too, since each of its captures has a report.
    std::set<std::uint32_t> in_part;
    for (const Launch& launch : part.launches) {
      const ProcessInfo& process = part.processes[launch.process];
      if (!in_part.insert(launch.process).second ||
          seen.emplace(process.host, process.pid, process.rank, launch.timing.value_or(Timing{}).start_ns).second)
        continue;
      throw UsageError(fmt::format(
          "{} holds process {}, which an earlier report holds too. Give each rank's report once", name, process.pid));
    }
    if (merged.processes.empty()) merged.settings = part.settings;
    if ((part.settings.mode == Mode::kSample) != (merged.settings.mode == Mode::kSample)) {
      throw UsageError(name + ": samples cannot be merged with times. Merge reports of one kind");
    }
    for (const Gpu& gpu : part.gpus) gpu_names.insert(gpu.info.name);
    section_lists.insert(part.settings.sections);
    merged.append(std::move(part));
  }
  if (gpu_names.size() > 1)
    console.warning("The reports come from different kinds of GPU, which may be why their times differ");
  if (section_lists.size() > 1)
    console.warning("The reports hold different metrics. Each launch keeps its own, and ranks are compared by time");

  const bool exported = !files.wants("export") || files.write_report(merged, {});
  const bool shows_ranks = !asks_for_page(arguments);
  if (shows_ranks) render::print_ranks(console.results(), merged);
  return present(merged, arguments, console, files, !shows_ranks) && exported ? 0 : 1;
}

}  // namespace warpscope::cli
