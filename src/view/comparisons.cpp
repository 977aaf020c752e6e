#include "view/comparisons.h"

#include <fmt/format.h>

#include "view/changes.h"
#include "view/findings.h"
#include "view/memory.h"
#include "view/quantity.h"
#include "view/values.h"

namespace warpscope::view {

namespace {

std::string headline_of(std::string_view subject, const TimeChange& timed) {
  return fmt::format("{}: {} -> {} ({:+.1f}%, {})", subject, say_time(timed.before_ns), say_time(timed.after_ns),
                     100 * timed.change.value_or(0), words_of(timed.outcome));
}

std::vector<std::string> answer_of(const StepDiff& step) {
  constexpr std::size_t kMostChanges = 3;
  std::vector<std::string> lines;
  if (step.change) {
    std::vector<std::string> parts;
    for (const StepDiff::Part& part : step.parts) {
      if (part.before_ns + part.after_ns > 0)
        parts.push_back(fmt::format("{} {} -> {}", part.name, say_time(part.before_ns), say_time(part.after_ns)));
    }
    lines = {headline_of("Step", step), fmt::format("Its parts: {}", fmt::join(parts, ", "))};
  } else if (step.obstacle == StepDiff::Obstacle::kOtherLoop) {
    lines = {fmt::format(
        "The steps are not compared, since they may be of two different loops: the main kernels run {} in the old "
        "step, and {} in the new one. Mark the step with cudaProfilerStart and cudaProfilerStop to choose it.",
        say_how_often(step.rounds_before), say_how_often(step.rounds_after))};
  } else {
    lines = {
        "The steps are not compared, since one of them could not be timed undisturbed. Run a loop of 20 steps or "
        "more."};
  }
  for (const auto& [label, changes] :
       {std::pair{"No longer advised", &step.changes_gone}, {"Newly advised", &step.changes_new}}) {
    for (const Change& change : std::span(*changes).first(std::min(kMostChanges, changes->size())))
      lines.push_back(fmt::format("{}: [{}] {}", label, change.rule, place_of(change)));
  }
  return lines;
}

}  // namespace

std::vector<std::string> notes_of(const Diff& diff) {
  std::vector<std::string> notes;
  if (diff.different_gpus)
    notes.push_back(fmt::format("the reports come from different GPUs ({} and {})", diff.different_gpus->first,
                                diff.different_gpus->second));
  if (diff.different_metrics)
    notes.emplace_back("the reports hold different metrics, and only those that they share are compared");
  if (diff.different_cache_control)
    notes.emplace_back("the reports differ in --cache-control, so times in the program are compared");
  if (diff.different_spans)
    notes.emplace_back(
        "the reports hold different amounts of the program's work, such as one step and many, so each change is that "
        "of one launch");
  if (diff.total && diff.are_both_of_advise && !diff.step)
    notes.emplace_back("only the launches that pass the filters are compared, and not the step");
  if (diff.total && !diff.are_both_of_advise && diff.has_times_of_replays)
    notes.emplace_back(
        "the total is that of the program's own run, and kinds are compared by their replays, which vary less");
  if (diff.leaves_out_unlisted) notes.emplace_back("kernels that --top left out of one report count only in the total");
  return notes;
}

std::vector<std::string> answer_of(const Diff& diff) {
  std::vector<std::string> lines = diff.step ? answer_of(*diff.step) : std::vector<std::string>{};
  if (diff.peak_bytes) {
    const auto [before, after] = *diff.peak_bytes;
    lines.push_back(fmt::format("Peak of live memory: {} -> {} ({:+.1f}%){}", say_bytes(before), say_bytes(after),
                                100 * (ratio(after, before) - 1),
                                diff.newly_out_of_memory ? ", and the new run is out of memory" : ""));
  }
  if (!diff.total) return lines;
  lines.push_back(headline_of(diff.are_both_of_advise ? "Kernels, each timed alone" : "Total GPU time", *diff.total));
  struct Part {
    std::string_view what;
    double time_ns = 0;
    std::size_t kinds = 0;
  };
  std::vector<Part> parts = {
      {"Added", 0, diff.added.size()}, {"Removed", 0, diff.removed.size()}, {"Slower"}, {"Faster"}};
  for (const Diff::Unmatched& kind : diff.added) parts[0].time_ns += static_cast<double>(kind.total_ns);
  for (const Diff::Unmatched& kind : diff.removed) parts[1].time_ns -= static_cast<double>(kind.total_ns);
  for (const KernelDiff& kernel : diff.kernels) {
    if (!kernel.is_real()) continue;
    Part& part = parts[kernel.outcome == Outcome::kSlower ? 2 : 3];
    part.time_ns += kernel.after_ns - kernel.before_ns;
    ++part.kinds;
  }
  std::erase_if(parts, [](const Part& part) { return part.kinds == 0; });
  std::ranges::stable_sort(parts, std::greater{}, [](const Part& part) { return std::abs(part.time_ns); });
  for (const Part& part : parts)
    lines.push_back(fmt::format("{}: {} in {} {} of launch", part.what, say_difference(part.time_ns), part.kinds,
                                part.kinds == 1 ? "kind" : "kinds"));
  if (parts.empty()) lines.emplace_back("No kind of launch really changed.");
  return lines;
}

std::string title_of(const KernelDiff& kernel) {
  return kernel.before.name == kernel.after.name ? kernel.after.name : kernel.before.name + " -> " + kernel.after.name;
}

std::string time_of(const KernelDiff::Side& side) {
  if (side.time_ns <= 0) return "n/a";
  return fmt::format("{} +-{}", say_time(side.time_ns), say_percent(side.spread_ns / side.time_ns));
}

std::string_view words_of(Outcome outcome) {
  constexpr std::array<std::string_view, 4> kWords = {"no time", "within the spread", "faster", "slower"};
  return kWords.at(static_cast<std::size_t>(outcome));
}

std::string_view words_of(Match::By match) {
  constexpr std::array<std::string_view, 3> kWords = {"name and shape", "name", "pair"};
  return kWords.at(static_cast<std::size_t>(match));
}

bool deserves_details(const KernelDiff& kernel) { return kernel.is_real() || kernel.matched_by == Match::By::kPair; }

std::vector<std::string> heads_of_lines() { return {"Change", "Old", "New", "Executed", "Line", "Source"}; }

std::vector<std::vector<std::string>> rows_of_lines(const KernelDiff& kernel, bool lists_all) {
  constexpr std::size_t kMostRows = 6;
  constexpr std::size_t kLongestSource = 80;
  constexpr double kLeastShare = 0.02;
  const double least_ns = kLeastShare * std::max(kernel.before.time_ns, kernel.after.time_ns);
  std::vector<std::vector<std::string>> rows;
  for (const LineDiff& line : kernel.lines) {
    if (!lists_all && (rows.size() == kMostRows || std::abs(line.difference_ns()) < least_ns)) break;
    const auto cells_of = [](const std::optional<LineDiff::Side>& side) {
      return side ? std::array{say_time(side->time_ns), say_count(static_cast<double>(side->executed)),
                               place_of(side->line)}
                  : std::array<std::string, 3>{"", "none", "none"};
    };
    const auto [old_time, old_executed, old_place] = cells_of(line.before);
    const auto [new_time, new_executed, new_place] = cells_of(line.after);
    const auto change = [](const std::string& before, const std::string& after) {
      return before == after ? after : fmt::format("{} -> {}", before, after);
    };
    rows.push_back({say_difference(line.difference_ns()), old_time, new_time, change(old_executed, new_executed),
                    change(old_place, new_place), shortened(line.text, kLongestSource)});
  }
  return rows;
}

std::string evidence_of(const RankComparison::Straggler& straggler) {
  using enum RankComparison::Straggler::Cause;
  constexpr std::size_t kLongestName = 60;
  if (straggler.cause == kArrivesLast) {
    return fmt::format(
        "it spends {} less in collectives than a typical rank, so it arrives last. Its kernels take no longer: look at "
        "its host",
        say_time(straggler.lag_ns));
  }
  const std::string lag =
      fmt::format("its kernels take {} ({}) longer than a typical rank's", say_time(straggler.lag_ns),
                  say_percent(straggler.lag_ns / std::max(straggler.usual_ns, 1.0)));
  if (straggler.cause == kAllKernels)
    return lag +
           ". All its kernels are slower: look at its GPU's clock, heat and other users, and at the size of its batch";

  std::vector<std::string> names;
  for (const RankComparison::Straggler::Part& part : straggler.kernels) names.push_back(part.kernel);
  names = short_names(names, kLongestName);
  for (std::size_t index = 0; index < names.size(); ++index)
    names[index] = say_time(straggler.kernels[index].lag_ns) + " in " + names[index];
  return fmt::format("{}{} {}", lag,
                     straggler.cause == kExtraKernels ? ". It runs kernels that a typical rank does not:" : ", with",
                     fmt::join(names, ", "));
}

std::vector<std::string> conclusions_of(const Profile& profile, const RankComparison& comparison) {
  if (comparison.stragglers.empty()) return {"No rank stands out."};
  std::vector<std::string> lines;
  lines.reserve(comparison.stragglers.size());
  for (const RankComparison::Straggler& straggler : comparison.stragglers)
    lines.push_back(
        fmt::format("Straggler: {}: {}.", label_of(profile.processes[straggler.process]), evidence_of(straggler)));
  return lines;
}

std::vector<DiffRow> rows_of(const Diff& diff) {
  std::vector<DiffRow> rows;
  for (const KernelDiff& kernel : diff.kernels) {
    const std::uint64_t old_count = kernel.before.launches;
    const std::uint64_t new_count = kernel.after.launches;
    std::string result = kernel.change ? fmt::format("{:+.1f}%, ", 100 * *kernel.change) : "";
    result += words_of(kernel.outcome);
    if (kernel.matched_by == Match::By::kName) result += ", new shape";
    rows.push_back({{title_of(kernel), kernel.after.shape},
                    kernel.after_ns - kernel.before_ns,
                    kernel.is_real(),
                    {old_count == new_count ? std::to_string(new_count) : fmt::format("{} -> {}", old_count, new_count),
                     time_of(kernel.before), time_of(kernel.after), result},
                    &kernel});
  }
  const auto size_of = [&](const Diff::Unmatched& kind) {
    return ratio(kind.total_ns, diff.different_spans ? kind.launches : 1);
  };
  const auto each = [](const Diff::Unmatched& kind) {
    return kind.total_ns > 0 ? say_time(ratio(kind.total_ns, kind.launches)) : "n/a";
  };
  const auto details = [](const Diff::Unmatched& kind, std::string_view relation) {
    constexpr std::size_t kLongestName = 60;
    std::vector<std::string> sentences;
    if (kind.line) sentences.push_back(fmt::format("Launched from {}.", describe(*kind.line)));
    if (const std::string verdict = words_of(kind.verdict); !verdict.empty()) sentences.push_back(verdict + ".");
    if (!kind.counterparts.empty())
      sentences.push_back(
          fmt::format("{} {}.", relation, fmt::join(short_names(kind.counterparts, kLongestName), ", ")));
    return sentences;
  };
  for (const Diff::Unmatched& kind : diff.removed)
    rows.push_back({{kind.name, kind.shape},
                    -size_of(kind),
                    true,
                    {std::to_string(kind.launches), each(kind), "", "removed"},
                    nullptr,
                    details(kind, "That code now launches")});
  for (const Diff::Unmatched& kind : diff.added)
    rows.push_back({{kind.name, kind.shape},
                    size_of(kind),
                    true,
                    {std::to_string(kind.launches), "", each(kind), "added"},
                    nullptr,
                    details(kind, "That code launched")});
  std::ranges::stable_sort(rows, std::greater{},
                           [](const DiffRow& row) { return std::pair(row.is_real, std::abs(row.difference_ns)); });
  return rows;
}

}  // namespace warpscope::view
