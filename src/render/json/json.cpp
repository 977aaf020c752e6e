#include "render/json/json.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/timeline/survey_steps.h"
#include "render/json/diff_json.h"
#include "render/json/memory_json.h"
#include "render/json/step_json.h"
#include "render/json/trials_json.h"
#include "view/comparisons.h"
#include "view/findings.h"
#include "view/outputs.h"  // words_of
#include "view/pages.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

using render::or_null;
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json dim_json(const Dim3& size) { return {size.x, size.y, size.z}; }

// For what is made once for each launch. An ordered object copies all its values whenever it grows, so this one is
// given its size first.
template <class... Values>
Json object_of(std::pair<const char*, Values>... members) {
  Json::object_t object;
  object.reserve(sizeof...(members));
  (object.emplace_back(members.first, std::move(members.second)), ...);
  return object;
}

void add_place(Json& entry, const std::optional<SourceLine>& line) {
  entry["file"] = line ? Json(file_name_of(*line)) : Json();
  entry["line"] = line ? Json(line->line) : Json();
  entry["path"] = line ? Json(line->file) : Json();
}

Json configuration_json(const Configuration& configuration) {
  Json constants = Json::object();
  for (const auto& [name, value] : configuration) constants[name] = value;
  return constants;
}

Json counts_json(const InstructionCounts& counts) {
  return {{"executed", counts.executed},
          {"active_threads", counts.active_threads},
          {"global_sectors", counts.global_sectors},
          {"ideal_global_sectors", counts.ideal_global_sectors},
          {"local_sectors", counts.local_sectors},
          {"shared_wavefronts", counts.shared_wavefronts},
          {"ideal_shared_wavefronts", counts.ideal_shared_wavefronts}};
}

Json heat_json(const SourceProfile& source, const Heat& heat, const std::optional<SourceLine>& line) {
  Json entry = Json::object();
  add_place(entry, line);
  entry.update({{"samples", heat.samples},
                {"share", source.share(heat.samples)},
                {"share_uncertainty", source.uncertainty(heat.samples)},
                {"blamed", heat.blamed},
                {"stalls", heat.stalls},
                {"waits", heat.waits},
                {"live_registers", heat.live_registers > 0 ? Json(heat.live_registers) : Json()},
                {"counts", source.has_counts() ? counts_json(heat.counts) : Json()}});
  return entry;
}

void add_source(Json& entry, const SourceProfile& source) {
  constexpr std::size_t kHotInstructions = 5;
  for (const LineProfile& line : source.lines) {
    if (line.samples + line.blamed > 0) entry["hotspots"].push_back(heat_json(source, line, line.line));
  }
  for (const InstructionProfile* each : source.hottest(kHotInstructions)) {
    Json& hot = entry["hot_instructions"].emplace_back(
        Json{{"offset", each->code.offset}, {"sass", or_null(each->code.sass)}, {"function", each->function}});
    hot.update(heat_json(source, *each, each->line));
    hot["inline_chain"] = Json::array();
    for (const SourceLine& line : each->code.lines) add_place(hot["inline_chain"].emplace_back(), line);
  }
  if (source.period_cycles > 0) {
    entry["sampling"] = {{"total", source.taken},
                         {"attributed", source.sum.samples},
                         {"dropped", source.dropped},
                         {"unattributed", source.unattributed()},
                         {"distinct_pcs", source.distinct_pcs},
                         {"period_cycles", source.period_cycles},
                         {"blamed", source.sum.blamed},
                         {"unblamed", source.unblamed}};
  }
  for (const auto& [role, heat] : source.roles) {
    if (role != Role::kAny)
      entry["warp_roles"][role == Role::kProducer ? "producer" : "consumer"] = {{"samples", heat.samples},
                                                                                {"waits", heat.waits}};
  }
  if (!source.has_counts()) return;
  entry["instruction_counts"] = counts_json(source.sum.counts);
  for (const auto& [opcode, executed] : source.opcode_mix()) entry["opcodes"][opcode] = executed;
}

Json roofline_json(const Roofline& roofline) {
  Json levels = Json::array();
  for (const Roofline::Level& level : roofline.levels) {
    levels.push_back({{"name", level.name},
                      {"intensity", level.intensity},
                      {"roof", level.roof},
                      {"peak_bytes_per_second", level.peak_bytes_per_second},
                      {"calibrated_bytes_per_second", or_null(level.measured_bytes_per_second)}});
  }
  return {{"name", roofline.name},
          {"flops", number(roofline.flops)},
          {"flops_per_second", roofline.flops_per_second},
          {"peak", roofline.peak},
          {"calibrated_peak", or_null(roofline.measured_peak)},
          {"levels", levels}};
}

// A launch's entry has the keys of the next four objects, after its ID.
Json names_json(const KernelNames& names) {
  return {{"kernel", names.templated}, {"demangled", names.demangled}, {"mangled", names.mangled}};
}

Json placement_json(const LaunchView& view) {
  const Launch& launch = view.launch;
  const ProcessInfo& process = view.profile.processes[launch.process];
  return object_of(std::pair{"grid", view.is_kernel() ? dim_json(launch.shape.grid) : Json()},
                   std::pair{"block", view.is_kernel() ? dim_json(launch.shape.block) : Json()},
                   std::pair{"pid", process.pid}, std::pair{"host", process.host},
                   std::pair{"rank", or_null(process.rank)}, std::pair{"device", view.gpu.info.ordinal},
                   std::pair{"context", launch.site.context}, std::pair{"stream", launch.site.stream},
                   std::pair{"in_graph", launch.site.origin == Origin::kGraph},
                   std::pair{"nvtx", nvtx_names(launch.site.nvtx)});
}

Json call_site_json(const CallSite& site) {
  return {{"stack", stack_json(site)},
          {"operator", or_null(std::string(site.operator_name()))},
          {"operator_shapes", site.shapes},
          {"backward", site.is_backward},
          {"configuration", configuration_json(site.configuration)},
          {"autotuning", is_autotuning(site.frames)}};
}

Json results_json(const Analyzer& analyzer, const Analysis& analysis) {
  const LaunchView& view = analysis.view;
  const Launch& launch = view.launch;
  Json::object_t metrics;
  metrics.reserve(analyzer.raw_metrics().size());
  for (const std::string& metric : analyzer.raw_metrics()) {
    // The names are unique, so the search that an ordered object makes for each can be skipped.
    metrics.emplace_back(
        metric, metric == names_of(Metric::kGpuName).front() ? Json(view.gpu.info.name) : number(view[metric]));
  }
  Json entry = object_of(
      std::pair{"duration_in_program_ns", or_null(launch.duration_ns())}, std::pair{"stands_for", launch.stands_for},
      std::pair{"passes", launch.passes}, std::pair{"estimated", launch.precision != Precision::kFirm},
      std::pair{"not_measured", or_null(launch.not_measured.text)}, std::pair{"stand_in", or_null(launch.stand_in)},
      std::pair{"no_source", or_null(launch.no_source.text)}, std::pair{"no_series", or_null(launch.no_series.text)},
      std::pair{"remarks", remarks_on(view.profile, launch)},
      std::pair{"verdict", or_null(words_of(analysis.diagnosis.verdict))},
      std::pair{"floor_ns", analysis.diagnosis.floor ? Json(std::llround(analysis.diagnosis.floor->time_ns)) : Json()},
      std::pair{"metrics", std::move(metrics)}, std::pair{"findings", Json::array()},
      std::pair{"hotspots", Json::array()}, std::pair{"hot_instructions", Json::array()},
      std::pair{"rooflines", Json::array()});
  for (const FindingText& finding : findings_of(analysis)) {
    Json& each = entry["findings"].emplace_back(object_of(
        std::pair{"rule", finding.rule}, std::pair{"file", nullptr}, std::pair{"line", nullptr},
        std::pair{"path", nullptr}, std::pair{"message", finding.message}, std::pair{"type", finding.tag},
        std::pair{"estimated_speedup_pct", finding.gain ? Json(std::round(100 * rounded_gain(*finding.gain))) : Json()},
        std::pair{"local", finding.gain_is_local}));
    add_place(each, finding.line);
  }
  for (const Roofline& roofline : analysis.rooflines) entry["rooflines"].push_back(roofline_json(roofline));
  if (analysis.source) add_source(entry, *analysis.source);
  for (const auto& [metric, points] : launch.series) {
    for (const TimedValue& point : points) entry["series"][metric].push_back({point.time_ns, point.value});
  }
  return entry;
}

// An object's text without its braces.
std::string members_of(const Json& object) {
  const std::string text = text_of(object);
  return text.substr(1, text.size() - 2);
}

// One launch at a time, so that memory does not grow with the output. Names and stacks are most of it, and many
// launches share them, so their text is made once.
void write_launches(std::ostream& out, const Analyzer& analyzer) {
  const Profile& profile = analyzer.profile();
  std::map<std::uint32_t, std::string> kernels;
  std::vector<std::string> sites(profile.call_sites.size());
  const char* separator = "\n";
  for (const Launch& launch : profile.launches) {
    if (launch.site.origin == Origin::kSamples) continue;
    std::string& names = kernels[launch.kernel];
    if (names.empty()) names = members_of(names_json(profile.names_of(launch)));
    std::string& site = sites.at(launch.site.call_site);
    if (site.empty()) site = members_of(call_site_json(profile.site_of(launch)));
    const Analysis analysis = analyzer.analyse(launch);
    out << std::exchange(separator, ",\n") << R"({"id":)" << std::to_string(launch.id) << ',' << names << ','
        << members_of(placement_json(analysis.view)) << ',' << site << ','
        << members_of(results_json(analyzer, analysis)) << '}';
  }
}

// Under `survey` an entry holds the totals of all its launches.
Json group_json(const Analyzer& analyzer, const Group& group) {
  const Profile& profile = analyzer.profile();
  const Launch& launch = *group.typical;
  const Analysis analysis = analyzer.analyse(launch);
  Json entry = {{"id", launch.id}};
  for (const Json& part : {names_json(profile.names_of(launch)), placement_json(analysis.view),
                           call_site_json(profile.site_of(launch)), results_json(analyzer, analysis)})
    entry.update(part);
  entry.update({{"name", group.name}, {"share", group.share}});
  if (profile.settings.mode == Mode::kSample) {
    entry["samples"] = group.samples;
    return entry;
  }
  entry.update({{"count", group.count}, {"total_ns", group.total_ns}});
  if (profile.settings.mode != Mode::kSurvey) return entry;
  entry.update({{"duration_in_program_ns", group.total_ns}, {"estimated", false}});
  for (const MetricInfo& metric : profile.metrics()) {
    const std::optional<Total> total = total_of(profile, group, metric.name);
    entry["metrics"][metric.name] =
        total ? number(is_additive(metric.name) ? std::round(total->value) : total->value) : Json();
    if (total && total->estimated) entry["estimated"] = true;
  }
  return entry;
}

Json survey_steps_json(const Profile& profile, const std::optional<SurveySteps>& steps) {
  if (!steps) return nullptr;
  Json lengths = Json::array();
  for (const SurveySteps::Round& round : steps->rounds) lengths.push_back(round.length_ns);
  Json slowest = Json::array();
  for (const SurveySteps::Slow& slow : steps->slowest) {
    slowest.push_back({{"number", slow.round.number},
                       {"length_ns", slow.round.length_ns},
                       {"cause", "kernels"},
                       {"activity", nullptr},
                       {"more_ns", std::llround(slow.more_ns)},
                       {"stack", stack_json(profile.call_sites[slow.site])}});
    if (slow.idle_cause) slowest.back().update(cause_json(profile, *slow.idle_cause, slow.site));
  }
  return {{"median_ns", steps->median_ns},
          {"mean_ns", std::llround(steps->mean_ns)},
          {"slow", steps->slow_count},
          {"stack", stack_json(profile.call_sites[steps->first_site])},
          {"slowest", slowest},
          {"lengths_ns", lengths}};
}

Json timelines_json(const Profile& profile) {
  Json timelines = Json::array();
  for (std::uint32_t place = 0; place < profile.gpus.size(); ++place) {
    const Gpu& gpu = profile.gpus[place];
    if (!gpu.usage) continue;
    const GpuUsage& usage = *gpu.usage;
    Json gaps = Json::array();
    const std::optional<SurveyGaps> explained = gaps_in_survey(profile, place);
    for (std::size_t index = 0; index < usage.longest_gaps.size() && !usage.misses_work; ++index) {
      const GpuUsage::Gap& gap = usage.longest_gaps[index];
      const Gap part = explained ? explained->longest[index] : Gap{IdleCause::kUnknown};
      gaps.push_back({{"start_ns", gap.start_ns},
                      {"length_ns", gap.length_ns},
                      {"stack", stack_json(profile.call_sites[part.site])},
                      {"after", KernelNames(gap.after).function},
                      {"before", KernelNames(gap.before).function}});
      gaps.back().update(cause_json(profile, part.cause, part.site));
    }
    timelines.push_back(
        {{"pid", profile.processes[gpu.process].pid},
         {"device", gpu.info.ordinal},
         {"span_ns", usage.span_ns},
         {"idle_ns", usage.misses_work ? Json() : Json(usage.idle_ns)},
         {"no_idle_time", usage.misses_work ? Json(kWhyNoIdleTime) : Json()},
         {"kernel_ns", usage.kernel_ns},
         {"copy_ns", usage.copy_ns},
         {"overlap_ns", usage.overlap_ns},
         {"longest_gaps", gaps},
         {"steps", explained ? survey_steps_json(profile, steps_in_survey(profile, place, explained->all)) : Json()}});
  }
  return timelines;
}

void write_groups(std::ostream& out, const Analyzer& analyzer, std::string_view key, GroupBy by) {
  out << ",\n\"" << key << "\":[";
  const char* separator = "\n";
  for (const Group& group : group_launches(analyzer.profile(), by))
    out << std::exchange(separator, ",\n") << text_of(group_json(analyzer, group));
  out << "]";
}

Json ranks_json(const Profile& profile) {
  const RankComparison comparison = compare_ranks(profile);
  const auto process_json = [&](std::uint32_t index) {
    const ProcessInfo& process = profile.processes[index];
    return Json{
        {"rank", or_null(process.rank)}, {"host", process.host}, {"pid", process.pid}, {"label", label_of(process)}};
  };
  Json ranks = {{"kernels", Json::array()}, {"straggler", nullptr}, {"stragglers", Json::array()}};
  for (const RankComparison::Kernel& kernel : comparison.kernels) {
    ranks["kernels"].push_back({{"kernel", kernel.name},
                                {"collective", kernel.collective},
                                {"ranks", kernel.ranks},
                                {"least_ns", kernel.least_ns},
                                {"median_ns", kernel.median_ns},
                                {"most_ns", kernel.most_ns},
                                {"straggler", process_json(kernel.straggler)}});
  }
  for (const RankComparison::Straggler& straggler : comparison.stragglers) {
    ranks["stragglers"].emplace_back(process_json(straggler.process))["evidence"] = evidence_of(straggler);
  }
  if (!comparison.stragglers.empty()) ranks["straggler"] = ranks["stragglers"][0];
  return ranks;
}

void write_profile(std::ostream& out, const Analyzer& analyzer, GroupBy by, const Json& more_keys) {
  const Profile& profile = analyzer.profile();
  Json head = {{"version", 1},
               {"mode", name_of(profile.settings.mode)},
               {"lost", profile.lost},
               {"notices", Json::array()},
               {"units", Json::object()}};
  for (const record::Notice& notice : profile.notices) head["notices"].push_back(notice.text);
  for (const MetricInfo& metric : profile.metrics()) head["units"][metric.name] = metric.unit;
  if (profile.settings.mode == Mode::kSurvey) head["timelines"] = timelines_json(profile);
  if (profile.processes.size() > 1) head["ranks"] = ranks_json(profile);
  head.update(more_keys);
  if (profile.trials) add_trials_json(head, *profile.trials);
  if (const std::optional<MemoryAnswer> memory = explain_memory(profile))
    head["memory"] = memory_json(profile, *memory);
  add_step_json(head, analyzer);
  if (groups_by_caller(by)) head["tree"] = tree_json(call_tree_of(profile, by));
  std::string text = text_of(head);
  text.pop_back();
  out << text << ",\n\"launches\":[";
  write_launches(out, analyzer);
  out << "]";
  write_groups(out, analyzer, "kernels", groups_by_caller(by) ? by : GroupBy::kKernel);
  write_groups(out, analyzer, "kinds", GroupBy::kKind);
  out << "}\n";
}

}  // namespace

Json number(std::optional<double> value) {
  constexpr double kLargestExact = 9e15;
  if (!value) return nullptr;
  return *value == std::floor(*value) && std::abs(*value) < kLargestExact ? Json(static_cast<std::int64_t>(*value))
                                                                          : Json(*value);
}

std::string text_of(const Json& value) { return value.dump(-1, ' ', true, Json::error_handler_t::replace); }

void write_json(std::ostream& out, const Analyzer& analyzer, GroupBy by) {
  write_profile(out, analyzer, by, Json::object());
}

void write_rerun_json(std::ostream& out, const Analyzer& analyzer, const OutputCheck& outputs,
                      const std::optional<Diff>& diff, std::span<const SweepRow> sweep) {
  constexpr std::array<std::string_view, 4> kAgreements = {"exact", "within-tolerance", "varies", "differs"};
  const bool match = outputs.agreement == Agreement::kExact || outputs.agreement == Agreement::kWithinTolerance;
  write_profile(out, analyzer, GroupBy::kKind,
                {{"outputs_match", outputs.agreement == Agreement::kVaries ? Json() : Json(match)},
                 {"outputs",
                  {{"agreement", kAgreements.at(static_cast<std::size_t>(outputs.agreement))},
                   {"differences", outputs.differences},
                   {"first_difference", outputs.first ? Json(place_of(*outputs.first)) : Json()},
                   {"message", words_of(outputs)}}},
                 {"diff", diff ? diff_json(*diff) : Json()},
                 {"sweep", sweep_json(sweep)}});
}

}  // namespace warpscope::render
