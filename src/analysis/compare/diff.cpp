#include "analysis/compare/diff.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/memory/memory_answer.h"

namespace warpscope {
namespace {

// The most comparable first: replays from a cold cache, the counters' own duration, the time in the program.
enum class Basis : std::uint8_t { kRepeats, kMeasured, kInProgram };

std::vector<KernelDiff::Change> changed_metrics(const std::vector<Table>& before, const std::vector<Table>& after) {
  constexpr double kLeastChange = 0.05;
  constexpr double kLeastPoints = 2;
  std::vector<KernelDiff::Change> changed;
  std::set<std::pair<std::string, std::string>> seen;
  for (const Table& table : before) {
    const auto other = std::ranges::find(after, table.title, &Table::title);
    if (other == after.end()) continue;
    for (const Row& row : table.rows) {
      const auto twin = std::ranges::find(other->rows, row.label, &Row::label);
      if (twin == other->rows.end() || !row.value || !twin->value) continue;
      const double step = std::abs(*twin->value - *row.value);
      if (step <= kLeastChange * std::abs(*row.value) || (row.unit == "%" && step < kLeastPoints) || step < 0.1)
        continue;
      if (seen.emplace(row.label, row.unit).second) changed.push_back({row.label, row.unit, *row.value, *twin->value});
    }
  }
  return changed;
}

std::vector<std::string> rules_only_in(const Diagnosis& one, const Diagnosis& other) {
  std::vector<std::string> rules;
  for (const Finding& finding : one.findings) {
    if (finding.rank != Rank::kCaveat && std::ranges::count(other.findings, finding.rule, &Finding::rule) == 0 &&
        std::ranges::count(rules, finding.rule) == 0) {
      rules.push_back(finding.rule);
    }
  }
  return rules;
}

bool collected_alike(const Profile& before, const Profile& after) {
  return before.settings.sections == after.settings.sections;
}

// In a window of more than 16 kernels, release 0.1.0 could give one launch the repeats of another.
bool has_foreign_repeats(const Profile& profile, const Launch& launch) {
  constexpr std::size_t kMostThatWereRight = 16;
  return !profile.settings.command_of_format_1.empty() && profile.launches.size() > kMostThatWereRight &&
         !launch.repeats_ns.empty();
}

// Nothing unless every launch that was measured has such a time.
std::optional<Times> times_of(const Profile& profile, const Group& group, Basis basis) {
  if (basis == Basis::kInProgram) {
    const Times times = times_in_program(group.launches);
    return times.count > 0 ? std::optional(times) : std::nullopt;
  }
  std::vector<double> values;
  for (const Launch* launch : group.launches) {
    // One measured launch says less of the many that it stands for than their own times do.
    if (launch->stands_for > 1 || launch->is_passed_over()) return std::nullopt;
    if (basis == Basis::kRepeats) {
      // Launches in long windows are not repeated, and the rest need not be typical of them.
      if (launch->repeats_ns.empty() && !launch->not_measured) return std::nullopt;
      if (has_foreign_repeats(profile, *launch)) return std::nullopt;
      values.insert(values.end(), launch->repeats_ns.begin(), launch->repeats_ns.end());
    } else if (const std::optional<double> time_ns = LaunchView(profile, *launch)[Metric::kDuration]) {
      values.push_back(*time_ns);
    }
  }
  if (values.empty()) return std::nullopt;
  Times times{.count = values.size()};
  const auto count = static_cast<double>(values.size());
  for (const double value : values) times.mean_ns += value / count;
  for (const double value : values) times.deviation_ns += (value - times.mean_ns) * (value - times.mean_ns) / count;
  times.deviation_ns = std::sqrt(times.deviation_ns);
  return times;
}

// What a whole run can differ by, however many launches it averages. Clocks follow the GPU's power and heat, and memory
// is placed anew. Only traced repeats are free of the neighbours' cache and of the counters' own start and stop.
double least_spread_ns(double time_ns, Basis basis) {
  constexpr double kLeastShare = 0.03;
  constexpr double kLeastOfRepeatsNs = 400;
  constexpr double kLeastNs = 750;
  return std::max(kLeastShare * time_ns, basis == Basis::kRepeats ? kLeastOfRepeatsNs : kLeastNs);
}

void set_times(KernelDiff::Side& side, const Times& times, Basis basis) {
  constexpr double kStandardErrors = 2;
  side.time_ns = times.mean_ns;
  const double of_mean_ns = kStandardErrors * times.deviation_ns /
                            std::sqrt(static_cast<double>(std::max<std::uint64_t>(times.count, 2) - 1));
  side.spread_ns = std::max(of_mean_ns, least_spread_ns(times.mean_ns, basis));
}

KernelDiff compare_match(const Analyzer& before, const Analyzer& after, const Match& match, Diff& whole) {
  const Analysis old_one = before.analyse(*match.before.typical);
  const Analysis new_one = after.analyse(*match.after.typical);
  const auto side_of = [](const Group& group, const Analysis& analysis) {
    return KernelDiff::Side{group.name, describe(group.typical->shape), group.count, 0, 0, analysis.diagnosis.verdict};
  };
  KernelDiff diff{{}, side_of(match.before, old_one), side_of(match.after, new_one), match.by};

  for (const Basis basis : {Basis::kRepeats, Basis::kMeasured, Basis::kInProgram}) {
    const std::optional<Times> old_times = times_of(before.profile(), match.before, basis);
    const std::optional<Times> new_times = times_of(after.profile(), match.after, basis);
    if (!old_times || !new_times || (basis != Basis::kInProgram && whole.different_cache_control)) continue;
    whole.has_times_of_replays |= basis != Basis::kInProgram;
    set_times(diff.before, *old_times, basis);
    set_times(diff.after, *new_times, basis);
    // A pair is two versions of one kernel, however often each was launched.
    const auto new_count = static_cast<double>(whole.different_spans ? 1 : diff.after.launches);
    const double old_count =
        whole.different_spans || match.by == Match::By::kPair ? new_count : static_cast<double>(diff.before.launches);
    static_cast<TimeChange&>(diff) = change_of(old_count * diff.before.time_ns, new_count * diff.after.time_ns,
                                               old_count * diff.before.spread_ns + new_count * diff.after.spread_ns);
    break;
  }

  diff.lines = compare_lines(old_one, diff.before.time_ns, new_one, diff.after.time_ns);
  diff.metrics = changed_metrics(before.tables(old_one), after.tables(new_one));
  // A finding that one report had no data for has not come or gone.
  if (collected_alike(before.profile(), after.profile()) &&
      match.before.typical->not_measured.code == match.after.typical->not_measured.code) {
    diff.findings_gone = rules_only_in(old_one.diagnosis, new_one.diagnosis);
    diff.findings_new = rules_only_in(new_one.diagnosis, old_one.diagnosis);
  }
  return diff;
}

std::optional<TimeChange> compare_totals(const Profile& before, const Profile& after) {
  std::array<double, 2> totals_ns{};
  double spread_ns = 0;
  for (std::size_t side = 0; const Profile* profile : {&before, &after}) {
    double& total_ns = totals_ns.at(side++);
    total_ns = static_cast<double>(profile->settings.unlisted_ns);
    for (const Launch& launch : profile->launches) total_ns += static_cast<double>(launch.gpu_time_ns());
    if (total_ns == 0) return std::nullopt;
    spread_ns += least_spread_ns(total_ns, Basis::kInProgram);
  }
  return change_of(totals_ns[0], totals_ns[1], spread_ns);
}

// A report of `advise` has one traced round, whose times follow the GPU's clock of that moment and differ by a tenth
// from run to run. Its replays agree within a percent. So its total is the sum of its kinds, each by its replay.
TimeChange sum_of_kinds(const Diff& diff) {
  double before_ns = 0;
  double after_ns = 0;
  for (const KernelDiff& kernel : diff.kernels) {
    before_ns += kernel.before.time_ns * static_cast<double>(kernel.before.launches);
    after_ns += kernel.after.time_ns * static_cast<double>(kernel.after.launches);
  }
  for (const Diff::Unmatched& kind : diff.removed) before_ns += static_cast<double>(kind.total_ns);
  for (const Diff::Unmatched& kind : diff.added) after_ns += static_cast<double>(kind.total_ns);
  return change_of(before_ns, after_ns,
                   least_spread_ns(before_ns, Basis::kMeasured) + least_spread_ns(after_ns, Basis::kMeasured));
}

std::vector<Diff::Unmatched> listed(const std::vector<Group>& kinds, const Analyzer& report, Basis basis) {
  std::vector<Diff::Unmatched> list;
  list.reserve(kinds.size());
  for (const Group& kind : kinds) {
    const Frame* line = report.profile().site_of(*kind.typical).users_frame();
    const std::optional<Times> times =
        basis == Basis::kInProgram ? std::nullopt : times_of(report.profile(), kind, basis);
    list.push_back({kind.name, describe(kind.typical->shape), kind.count,
                    times ? static_cast<std::uint64_t>(std::llround(times->mean_ns * static_cast<double>(kind.count)))
                          : kind.total_ns,
                    line != nullptr ? std::optional(*line) : std::nullopt,
                    report.analyse(*kind.typical).diagnosis.verdict});
  }
  return list;
}

void find_counterparts(Diff::Unmatched& kind, const std::vector<Diff::Unmatched>& others) {
  constexpr std::size_t kMostNamed = 5;
  for (const bool needs_same_line : {true, false}) {
    if (!kind.line || !kind.counterparts.empty()) return;
    for (const Diff::Unmatched& other : others) {
      const bool is_there = other.line && (!needs_same_line || other.line->line == kind.line->line) &&
                            is_same_function(*other.line, *kind.line);
      if (is_there && std::ranges::count(kind.counterparts, other.name) == 0) kind.counterparts.push_back(other.name);
      if (kind.counterparts.size() == kMostNamed) return;
    }
  }
}

// A report of `advise` has one step. Another kind of report has the same work only if it is of one marked step.
bool is_step_against_run(const Profile& before, const Profile& after, const Matching& matching) {
  return (before.settings.mode == Mode::kAdvise) != (after.settings.mode == Mode::kAdvise) &&
         std::ranges::none_of(matching.matches,
                              [](const Match& match) { return match.before.count == match.after.count; });
}

Diff compare_settings(const Profile& before, const Profile& after) {
  Diff diff;
  if (!before.gpus.empty() && !after.gpus.empty() && before.gpus[0].info.name != after.gpus[0].info.name) {
    diff.different_gpus = {before.gpus[0].info.name, after.gpus[0].info.name};
  }
  diff.different_metrics =
      !collected_alike(before, after) || before.settings.typed_metrics != after.settings.typed_metrics;
  diff.are_both_of_advise = before.settings.mode == Mode::kAdvise && after.settings.mode == Mode::kAdvise;
  const std::optional<MemoryAnswer> old_memory = explain_memory(before);
  const std::optional<MemoryAnswer> new_memory = explain_memory(after);
  if (old_memory && new_memory) diff.peak_bytes = {old_memory->peak_bytes, new_memory->peak_bytes};
  diff.newly_out_of_memory = diff.peak_bytes && new_memory->is_of_failure() && !old_memory->is_of_failure();
  diff.different_cache_control = before.settings.evict_cache != after.settings.evict_cache;
  return diff;
}

}  // namespace

Diff compare(const Analyzer& before, const Analyzer& after, const std::vector<Pairing>& pairs) {
  Diff diff = compare_settings(before.profile(), after.profile());
  const Matching matching = match_launches(before.profile(), after.profile(), pairs, &before == &after);
  const std::optional<StepAdvice> old_step = advise_on_step(before);
  const std::optional<StepAdvice> new_step = advise_on_step(after);
  if (&before != &after && old_step && new_step)
    diff.step = compare_steps(before.profile(), *old_step, after.profile(), *new_step);
  diff.different_spans = diff.step ? diff.step->obstacle == StepDiff::Obstacle::kOtherLoop
                                   : is_step_against_run(before.profile(), after.profile(), matching);
  for (const Match& match : matching.matches) diff.kernels.push_back(compare_match(before, after, match, diff));
  std::ranges::stable_sort(diff.kernels, std::greater{}, [](const KernelDiff& each) {
    return std::pair(each.is_real(), std::abs(each.after_ns - each.before_ns));
  });
  if (&before == &after) return diff;

  // A kind that --top could have left out is not much larger than all that it did leave out.
  const auto certain = [&](std::vector<Group> kinds, const Profile& other) {
    const auto may_be_unlisted = [&](const Group& kind) {
      return other.settings.unlisted_ns > 0 && kind.total_ns <= 2 * other.settings.unlisted_ns;
    };
    diff.leaves_out_unlisted |= std::erase_if(kinds, may_be_unlisted) > 0;
    return kinds;
  };
  const Basis basis = diff.are_both_of_advise ? Basis::kMeasured : Basis::kInProgram;
  diff.removed = listed(certain(matching.only_before, after.profile()), before, basis);
  diff.added = listed(certain(matching.only_after, before.profile()), after, basis);
  for (Diff::Unmatched& kind : diff.removed) find_counterparts(kind, diff.added);
  for (Diff::Unmatched& kind : diff.added) find_counterparts(kind, diff.removed);
  if (!diff.different_spans)
    diff.total = diff.are_both_of_advise ? sum_of_kinds(diff) : compare_totals(before.profile(), after.profile());
  return diff;
}

}  // namespace warpscope
