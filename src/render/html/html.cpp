#include "render/html/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/step/timeline.h"
#include "base/embedded_file.h"
#include "embedded/web.h"
#include "render/json/json.h"
#include "view/changes.h"
#include "view/commands.h"
#include "view/comparisons.h"
#include "view/findings.h"  // Words for verdicts.
#include "view/memory_chart.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/source_rows.h"
#include "view/stall_words.h"

// The page draws what it is given. web/types.d.ts describes this data.
namespace warpscope::render {

using namespace warpscope::view;

namespace {

// The file must stay small enough to mail. Kernels past these budgets keep their row and verdict.
constexpr std::size_t kDetailBytes = 8 * kMiB;
constexpr std::size_t kSourceBytes = 6 * kMiB;
constexpr std::size_t kMostTimelineItems = 100'000;
constexpr std::size_t kMostTrackPoints = 10'000;
constexpr std::size_t kLongestName = 120;

std::string_view web_file(std::string_view name) {
  return std::ranges::find(embedded::web(), name, &embedded::File::name)->content;
}

void write_page(std::ostream& out, const Json& data) {
  std::string_view page = web_file("report.html");
  const auto fill = [&](std::string_view mark, std::string_view content) {
    const std::size_t at = page.find(mark);
    out << page.substr(0, at) << content;
    page.remove_prefix(at + mark.size());
  };
  std::string script;
  for (const embedded::File& file : embedded::web()) {
    if (file.name.ends_with(".js")) script += file.content;
  }
  fill("/* STYLE */", web_file("report.css"));
  // With no "<" in the data, no name or source line can end its element.
  fill("/* DATA */", boost::replace_all_copy(text_of(data), "<", "\\u003c"));
  fill("/* SCRIPT */", script);
  out << page;
}

Json source_json(const Analysis& analysis) {
  Json source = {{"caveats", source_caveats(analysis)}, {"lines", Json::array()}, {"instructions", Json::array()}};
  if (!analysis.source) return source;
  const SourceProfile& profile = *analysis.source;
  const auto add = [&](const char* list, const SourceRow& row) {
    const Heat heat = row.heat != nullptr ? *row.heat : Heat{};
    source[list].push_back(
        {row.line ? fmt::format("{}:{}", file_name_of(*row.line), row.line->line) : "",
         row.instruction != nullptr ? fmt::format("{:04x}  {}", row.instruction->code.offset, row.text) : row.text,
         std::round(1e4 * profile.share(heat.samples)) / 1e4, std::round(1e4 * profile.share(heat.blamed)) / 1e4,
         stalls_in_words(heat.waits, 3)});
  };
  for (const SourceRow& row : source_rows(analysis.view.profile, profile, {.sass_source = false})) {
    if (row.instruction == nullptr) add("lines", row);
  }
  for (const SourceRow& row : source_rows(analysis.view.profile, profile, {.cuda_source = false}))
    add("instructions", row);
  return source;
}

Json detail_json(const Analyzer& analyzer, const Analysis& analysis) {
  const LaunchView& view = analysis.view;
  const Json launch = launch_json(analyzer, analysis);
  Json detail = {{"signature", launch["demangled"]},
                 {"launch", launch["id"]},
                 {"missing", view.launch.not_measured.text},
                 {"remarks", launch["remarks"]},
                 {"findings", launch["findings"]},
                 {"rooflines", launch["rooflines"]},
                 {"units", Json::array()},
                 {"stalls", Json::array()},
                 {"occupancy", Json::array()},
                 {"tables", Json::array()},
                 {"memory", nullptr},
                 {"source", nullptr}};
  const Load load(view);
  for (std::size_t index = 0; index < kUnitCount; ++index) {
    const auto unit = static_cast<Unit>(index);
    if (load[unit] > 0) detail["units"].push_back({name_of(unit), load[unit]});
  }
  for (const auto& [words, share] : main_stalls(analysis)) detail["stalls"].push_back({words, share});
  for (const OccupancyCurve& curve :
       view.is_kernel() ? occupancy_curves(view.gpu.info, view.launch.shape) : std::vector<OccupancyCurve>{}) {
    detail["occupancy"].push_back({{"resource", curve.resource}, {"current", curve.current}, {"points", curve.points}});
  }
  for (const Table& table : analyzer.tables(analysis)) {
    if (table.section != nullptr && table.section->chart == Chart::kMemory && !view.launch.not_measured)
      detail["memory"] = memory_chart_labels(view);
    Json rows = Json::array();
    for (const Row& row : table.rows) rows.push_back({row.label, show(row, {}).value, show(row, {}).unit});
    if (!rows.empty()) detail["tables"].push_back({{"title", table.title}, {"rows", rows}});
  }
  return detail;
}

Json ranks_with_conclusion(const Profile& profile) {
  Json ranks = ranks_json(profile);
  ranks["conclusion"] = fmt::format("{}", fmt::join(conclusions_of(profile, compare_ranks(profile)), " "));
  return ranks;
}

Json diff_with_results(const Diff& diff) {
  Json data = diff_json(diff);
  data["answer"] = answer_of(diff);
  for (std::size_t index = 0; const KernelDiff& kernel : diff.kernels) {
    data["kernels"][index++].update({{"result", words_of(kernel.outcome)}, {"has_details", deserves_details(kernel)}});
  }
  return data;
}

Json timeline_json(const Profile& profile, const std::vector<Group>& groups) {
  const std::uint64_t origin = origin_ns(profile);
  Json timeline = {{"lanes", Json::array()},
                   {"items", Json::array()},
                   {"tracks", Json::array()},
                   {"facts", Json::array()},
                   {"left_out", 0}};
  struct Item {
    std::uint64_t start_ns;
    Json data;
  };
  std::vector<Item> items;
  std::map<std::string, std::size_t> lanes;
  const auto add = [&](std::uint32_t gpu, const std::string& lane, std::uint64_t start_ns, std::uint64_t end_ns,
                       Json what) {
    const auto [entry, is_new] =
        lanes.try_emplace(profile.gpus.size() > 1 ? fmt::format("GPU {} {}", gpu, lane) : lane, lanes.size());
    if (is_new) timeline["lanes"].push_back(entry->first);
    items.push_back({start_ns, {entry->second, start_ns - origin, end_ns - start_ns, std::move(what)}});
  };
  for (std::size_t index = 0; index < groups.size(); ++index) {
    for (const Launch* launch : groups[index].launches) {
      if (!launch->timing || !is_on_timeline(*launch)) continue;
      add(launch->gpu, fmt::format("Stream {}", launch->timing->stream), launch->timing->start_ns,
          launch->timing->end_ns, index);
    }
  }
  for (std::uint32_t gpu = 0; gpu < profile.gpus.size(); ++gpu) {
    for (const TimelineEvent& event : profile.gpus[gpu].events) {
      const bool is_range = event.kind == EventKind::kNvtx;
      const char* lane = event.kind == EventKind::kOwnPause ? "Profiler" : "Copies";
      add(gpu, is_range ? "NVTX" : lane, event.start_ns, event.end_ns,
          is_range ? shortened(event.name, 40) : std::string(name_of(event.kind)));
    }
    if (const std::optional<GpuUsage>& summary = profile.gpus[gpu].usage) {
      timeline["facts"].push_back(fmt::format("{}: {} in all, {} idle, {} of copies with {} under kernels",
                                              label_of(profile.processes[profile.gpus[gpu].process]),
                                              say_time(summary->span_ns),
                                              summary->misses_work ? "an unknown time" : say_time(summary->idle_ns),
                                              say_time(summary->copy_ns), say_time(summary->overlap_ns)));
    }
  }
  for (const auto& [metric, points] : profile.gpus.empty() ? TimeSeries{} : profile.gpus[0].tracks) {
    Json kept = Json::array();
    for (const TimedValue& point : thinned(points, kMostTrackPoints)) {
      kept.push_back({point.time_ns - std::min(point.time_ns, origin),
                      std::isnan(point.value) ? Json() : Json(std::round(point.value))});
    }
    timeline["tracks"].push_back({{"name", metric.substr(0, metric.find('.'))}, {"points", kept}});
  }
  std::ranges::stable_sort(items, {}, &Item::start_ns);
  for (Item& item : std::span(items).first(std::min(items.size(), kMostTimelineItems)))
    timeline["items"].push_back(std::move(item.data));
  timeline["left_out"] = items.size() - timeline["items"].size();
  return timeline;
}

}  // namespace

void write_html(std::ostream& out, const Analyzer& analyzer) {
  const Profile& profile = analyzer.profile();
  const std::vector<Group> groups = group_launches(profile, GroupBy::kKind);
  Json data = {{"title", shell_line(profile.settings.command)},
               {"subtitle", fmt::format("{}, {} mode", profile.gpus.empty() ? "No GPU" : profile.gpus[0].info.name,
                                        name_of(profile.settings.mode))},
               {"notes", Json::array()},
               {"kernels", Json::array()},
               {"timeline", profile.settings.mode == Mode::kSurvey ? timeline_json(profile, groups) : Json()},
               {"ranks", profile.processes.size() > 1 ? ranks_with_conclusion(profile) : Json()},
               {"diff", nullptr}};
  if (const std::optional<StepAdvice> advice = advise_on_step(analyzer)) {
    data["step"] = {{"overview", overview_of(profile, *advice)}, {"changes", Json::array()}};
    for (const Change& change : advice->changes)
      data["step"]["changes"].push_back(
          {change.rule, place_of(change), saving_of(change, *advice), message_of(change)});
  }
  for (const record::Notice& notice : profile.notices) data["notes"].push_back(notice.text);
  for (const std::string& loss : losses_of(profile)) data["notes"].push_back(loss);

  std::size_t detail_bytes = 0;
  std::size_t source_bytes = 0;
  const std::vector<std::string> labels = row_labels(analyzer.profile(), groups, kLongestName);
  for (std::size_t index = 0; const Group& group : groups) {
    const Analysis analysis = analyzer.analyse(*group.typical);
    Json detail;
    if (detail_bytes < kDetailBytes) {
      detail = detail_json(analyzer, analysis);
      detail_bytes += text_of(detail).size();
    }
    if (detail.is_object() && source_bytes < kSourceBytes) {
      detail["source"] = source_json(analysis);
      source_bytes += text_of(detail["source"]).size();
    }
    const Load load(analysis.view);
    data["kernels"].push_back({{"name", labels[index++]},
                               {"shape", analysis.view.is_kernel() ? describe(group.typical->shape) : ""},
                               {"share", group.share},
                               {"total_ns", group.total_ns},
                               {"count", group.samples > 0 ? group.samples : group.count},
                               {"busiest", load.complete() ? Json(load.highest()) : Json()},
                               {"verdict", words_of(analysis.advice.verdict)},
                               {"finding", analysis.advice.findings.empty() ? "" : analysis.advice.findings[0].rule},
                               {"detail", std::move(detail)}});
  }
  write_page(out, data);
}

void write_diff_html(std::ostream& out, const Diff& diff, const std::string& title) {
  write_page(out, {{"title", title},
                   {"subtitle", "What changed"},
                   {"notes", notes_of(diff)},
                   {"kernels", Json::array()},
                   {"timeline", nullptr},
                   {"ranks", nullptr},
                   {"diff", diff_with_results(diff)}});
}

}  // namespace warpscope::render
