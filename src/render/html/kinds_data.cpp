#include <fmt/format.h>

#include "render/html/page_parts.h"
#include "view/findings.h"
#include "view/memory_chart.h"
#include "view/pages.h"
#include "view/source_rows.h"
#include "view/stall_words.h"

namespace warpscope::render {
using namespace warpscope::view;
namespace {

// The file must stay small enough to mail. What does not fit says so.
constexpr std::size_t kDetailBytes = 6 * kMiB;
constexpr std::size_t kSassBytes = 6 * kMiB;

double four_digits(double share) { return std::round(1e4 * share) / 1e4; }

Json code_row(const SourceProfile& source, const SourceRow& row) {
  const Heat heat = row.heat != nullptr ? *row.heat : Heat{};
  const InstructionCounts& counts = heat.counts;
  return {place_of(row.line),
          row.instruction != nullptr ? Json(row.instruction->code.offset) : Json(),
          row.text,
          four_digits(source.share(heat.samples)),
          four_digits(source.share(heat.blamed)),
          stalls_in_words(heat.waits, 3),
          counts.executed,
          counts.active_threads,
          counts.global_sectors,
          counts.ideal_global_sectors,
          counts.local_sectors,
          counts.shared_wavefronts,
          counts.ideal_shared_wavefronts};
}

Json code_data(const Analysis& analysis, std::size_t& sass_bytes) {
  std::vector<std::string> caveats = source_caveats(analysis);
  Json lines = Json::array();
  Json instructions = Json::array();
  if (analysis.source) {
    const Profile& profile = analysis.view.profile;
    for (const SourceRow& row :
         source_rows(profile, *analysis.source, {.sass_source = false}, context_lines_to_share(profile))) {
      if (row.instruction == nullptr) lines.push_back(code_row(*analysis.source, row));
    }
    if (sass_bytes < kSassBytes) {
      for (const SourceRow& row : source_rows(profile, *analysis.source, {.cuda_source = false}))
        instructions.push_back(code_row(*analysis.source, row));
      sass_bytes += text_of(instructions).size();
    } else {
      caveats.push_back(
          "To keep this file small, only the larger kernels have their instructions. For this one, write the page "
          "again with -k " +
          profile.names_of(analysis.view.launch).function + ".");
    }
  } else if (caveats.empty()) {
    caveats.emplace_back("There is no source data, because the launch was not measured.");
  }
  return {{"caveats", caveats}, {"lines", std::move(lines)}, {"instructions", std::move(instructions)}};
}

Json findings_data(const Analysis& analysis) {
  Json findings = Json::array();
  const std::vector<FindingText> texts = findings_of(analysis);
  for (std::size_t at = 0; at < texts.size(); ++at) {
    const MaybeCulprit culprit = analysis.diagnosis.findings[at].culprit();
    Json places = Json::array();
    if (texts[at].line) places.push_back(place_of(texts[at].line));
    for (const SourceLine& other : culprit ? culprit->other_lines : std::vector<SourceLine>{})
      places.push_back(place_of(other));
    findings.push_back({{"rule", texts[at].rule},
                        {"tag", texts[at].tag},
                        {"message", texts[at].message},
                        {"gain", texts[at].gain ? Json(rounded_gain(*texts[at].gain)) : Json()},
                        {"isLocal", texts[at].gain_is_local},
                        {"places", places},
                        {"offset", culprit ? Json(culprit->offset) : Json()}});
  }
  return findings;
}

Json roofline_data(const Roofline& roofline) {
  Json levels = Json::array();
  for (const Roofline::Level& level : roofline.levels) {
    levels.push_back({{"name", level.name},
                      {"intensity", level.intensity},
                      {"bandwidth", level.peak_bytes_per_second},
                      {"calibrated", level.measured_bytes_per_second.value_or(0)}});
  }
  return {{"name", roofline.name},
          {"rate", roofline.flops_per_second},
          {"peak", roofline.peak},
          {"calibrated", roofline.measured_peak.value_or(0)},
          {"levels", levels}};
}

Json stalls_data(const StallShares& shares) {
  constexpr double kLeastShare = 0.01;
  Json list = Json::array();
  for (const auto& [reason, share] : shares) {
    if (share >= kLeastShare) list.push_back({meaning_of(reason).words, four_digits(share)});
  }
  return list;
}

Json detail_data(const Analyzer& analyzer, const Analysis& analysis, std::size_t& sass_bytes) {
  const LaunchView& view = analysis.view;
  Json detail = {
      {"launch", view.launch.id},
      {"missing", view.launch.not_measured.text},
      {"floor", sentences_on(analysis.diagnosis.floor)},
      {"remarks", remarks_on(view.profile, view.launch)},
      {"findings", findings_data(analysis)},
      {"rooflines", Json::array()},
      {"units", Json::array()},
      {"sampledStalls", stalls_data(analysis.source ? shares_of(analysis.source->sum.waits) : StallShares{})},
      {"countedStalls", stalls_data(counted_stall_shares(view))},
      {"occupancy", Json::array()},
      {"tables", Json::array()},
      {"memory", nullptr},
      {"code", code_data(analysis, sass_bytes)}};
  for (const Roofline& roofline : analysis.rooflines) {
    if (!roofline.levels.empty()) detail["rooflines"].push_back(roofline_data(roofline));
  }
  const Load load(view);
  for (std::size_t index = 0; index < kUnitCount; ++index) {
    const auto unit = static_cast<Unit>(index);
    if (load[unit] > 0) detail["units"].push_back({name_of(unit), four_digits(load[unit])});
  }
  for (const OccupancyCurve& curve :
       view.is_kernel() ? occupancy_curves(view.gpu.info, view.launch.shape) : std::vector<OccupancyCurve>{}) {
    detail["occupancy"].push_back({{"resource", curve.resource}, {"current", curve.current}, {"points", curve.points}});
  }
  for (const Table& table : analyzer.tables(analysis)) {
    if (table.section != nullptr && table.section->chart == Chart::kMemory && !view.launch.not_measured)
      detail["memory"] = memory_chart_labels(view);
    Json rows = Json::array();
    for (const Row& row : table.rows) {
      const Shown shown = show(row, {});
      rows.push_back({row.label, shown.value, shown.unit});
    }
    if (!rows.empty()) detail["tables"].push_back({{"title", table.title}, {"rows", rows}});
  }
  return detail;
}

// "aten::mm of 8192 x 768, 768 x 2304", or a Triton kernel's configuration.
std::string work_of(const CallSite& site) {
  if (!site.configuration.empty()) return describe(site.configuration);
  std::vector<std::string> shapes;
  for (const std::vector<std::int64_t>& shape : site.shapes) {
    if (!shape.empty()) shapes.push_back(fmt::format("{}", fmt::join(shape, " x ")));
  }
  constexpr std::size_t kLongestShapes = 80;
  return fmt::format("{}{}{}{}", site.operator_name(), shapes.empty() ? "" : " of ",
                     shortened(fmt::format("{}", fmt::join(shapes, ", ")), kLongestShapes),
                     site.is_backward ? ", backward" : "");
}

std::string verdict_or_why_not(const Analysis& analysis) {
  std::string verdict = words_of(analysis.diagnosis.verdict);
  const std::string& why_missing = analysis.view.launch.not_measured.text;
  if (!verdict.empty()) return verdict;
  return why_missing.empty() ? "Too few counters to judge" : "No counters: " + why_missing;
}

// Each kind is placed by the arithmetic in which it comes nearest to a peak.
void add_point(Json& roofline, std::size_t kind, const Analysis& analysis) {
  const std::optional<Bandwidth> dram = dram_bandwidth(analysis.view);
  if (!dram || dram->bytes_per_second <= 0) return;
  const auto nearest = std::ranges::max_element(analysis.rooflines, {},
                                                [](const Roofline& each) { return each.flops_per_second / each.peak; });
  const bool computes = nearest != analysis.rooflines.end();
  // The roofs are those of the first and largest kinds, since a clock read over a short kernel is unsteady.
  if (!roofline.contains("bandwidth")) roofline["bandwidth"] = dram->peak;

  roofline["points"].push_back(
      {kind, computes ? nearest->name : "", computes ? nearest->flops_per_second : 0, dram->bytes_per_second});
  if (computes && !roofline["peaks"].contains(nearest->name)) roofline["peaks"][nearest->name] = nearest->peak;
}

}  // namespace

KindsData kinds_data(const PageIndex& index) {
  KindsData data{.roofline = {{"points", Json::array()}, {"peaks", Json::object()}}};
  std::size_t detail_bytes = 0;
  std::size_t sass_bytes = 0;
  for (std::size_t kind = 0; kind < index.kinds.size(); ++kind) {
    const Group& group = index.kinds[kind];
    const Analysis analysis = index.analyzer.analyse(*group.typical);
    if (detail_bytes < kDetailBytes + sass_bytes)
      detail_bytes += data.details.emplace_back(text_of(detail_data(index.analyzer, analysis, sass_bytes))).size();
    add_point(data.roofline, kind, analysis);
    Json rules = Json::array();
    for (const Finding& finding : analysis.diagnosis.findings) rules.push_back(finding.rule);
    const std::string& signature = index.profile.names_of(*group.typical).demangled;
    data.rows.push_back({{"name", index.labels[kind]},
                         {"signature", signature == index.labels[kind] ? "" : signature},
                         {"shape", analysis.view.is_kernel() ? describe(group.typical->shape) : ""},
                         {"work", work_of(index.profile.site_of(*group.typical))},
                         {"line", index.line_of(group.typical->site.call_site)},
                         {"share", four_digits(group.share)},
                         {"ns", group.total_ns},
                         {"count", group.samples > 0 ? group.samples : group.count},
                         {"verdict", verdict_or_why_not(analysis)},
                         {"rules", std::move(rules)}});
  }
  if (data.roofline["peaks"].empty() || data.roofline["points"].size() < 2) data.roofline = nullptr;
  return data;
}

}  // namespace warpscope::render
