#include "render/text/brief.h"

#include <fmt/format.h>

#include <sstream>

#include "analysis/totals/call_tree.h"
#include "view/changes.h"
#include "view/comparisons.h"
#include "view/findings.h"  // words_of for a verdict
#include "view/idle_time.h"
#include "view/memory.h"
#include "view/phrases.h"
#include "view/quantity.h"
#include "view/survey_steps.h"
#include "view/trials.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
constexpr std::size_t kLongestBriefName = 64;

// The lines come in order of their worth.
void print_what_fits(std::ostream& out, const std::vector<std::string>& lines) {
  constexpr std::size_t kLongestLine = 700;
  constexpr std::string_view kMore = "Leave out --brief for the rest.\n";
  std::size_t bytes = kMore.size();
  for (const std::string& line : lines) {
    const std::string clean = shortened(printable(line), kLongestLine);
    if ((bytes += clean.size() + 1) > kMostBriefBytes) {
      out << kMore;
      return;
    }
    out << clean << '\n';
  }
}

void add_step(std::vector<std::string>& lines, const Analyzer& analyzer, const StepAdvice& advice) {
  constexpr std::size_t kMostLines = 5;
  const Profile& profile = analyzer.profile();
  lines = overview_of(profile, advice);
  for (std::size_t index = 0; index < std::min(kTopChanges, advice.changes.size()); ++index) {
    const Change& change = advice.changes[index];
    lines.push_back(fmt::format("{}. [{}] {}: {}. {}", index + 1, change.rule, place_of(change),
                                saving_of(change, advice), message_of(change)));
  }
  if (advice.changes.empty()) lines.push_back(words_for_no_change(analyzer.selection()));
  std::ranges::move(outlook_of(profile, advice), std::back_inserter(lines));
  for (const std::string& note : shortfalls_of(profile, advice)) lines.push_back("Note: " + note);
  for (const StepAdvice::Line& line : std::span(advice.lines).first(std::min(kMostLines, advice.lines.size()))) {
    lines.push_back(fmt::format("{} at {} ({})", say_time(line.time_ns), describe(line.frame),
                                shortened(line.costliest_operator, kLongestBriefName)));
  }
}

void add_trials(std::vector<std::string>& lines, const Trials& trials) {
  lines = answer_of(trials);
  std::istringstream code(trials.best_code);
  for (std::string line; std::getline(code, line);) lines.push_back(line);
  std::ranges::move(notes_of(trials), std::back_inserter(lines));
  if (!trials.compares_commands) std::ranges::transform(trials.trials, std::back_inserter(lines), sentence_on);
}

void add_memory(std::vector<std::string>& lines, const Profile& profile, const MemoryAnswer& answer) {
  constexpr std::size_t kMostLines = 8;
  lines = overview_of(profile, answer);
  for (std::size_t index = 0; const MemoryChange& change : answer.changes)
    lines.push_back(fmt::format("{}. {}. {}", ++index, heading_of(change), message_of(change)));
  for (const MemoryPart& part : parts_of(answer))
    lines.push_back(fmt::format("{}: {}", say_bytes(part.bytes), part.words));
  for (const MemoryLine& line : std::span(answer.lines).first(std::min(kMostLines, answer.lines.size()))) {
    if (line.site->users_frame() != nullptr)
      lines.push_back(
          fmt::format("{} of {} at {}", say_bytes(line.bytes), words_of(line.role), line.site->users_line()));
  }
  for (const std::string& note : notes_of(profile, answer)) lines.push_back("Note: " + note);
}

std::string brief_row(const Analyzer& analyzer, const Group& group, const std::string& label, bool with_advice) {
  const Analysis analysis = analyzer.analyse(*group.typical);
  std::string row = fmt::format("{:.1f}% {}", 100 * group.share, label);
  if (group.total_ns > 0)
    row += fmt::format(", {} in {}", say_time(group.total_ns),
                       group.count == 1 ? "1 launch" : fmt::format("{} launches", group.count));
  const Frame* frame = analyzer.profile().site_of(*group.typical).users_frame();
  if (frame != nullptr && describe(*frame) != group.name) row += ", from " + describe(*frame);
  if (group.samples > 0 && analysis.source && !analysis.source->lines.empty())
    row += ", mostly at " + place_of(analysis.source->lines.front().line);
  if (group.typical->not_measured)
    return row + ". No counters" + (with_advice ? ": " + group.typical->not_measured.text + "." : ".");
  const Verdict& verdict = analysis.diagnosis.verdict;
  if (const std::string words = words_of(verdict); !words.empty()) row += ". " + words + ".";
  if (with_advice && verdict.lead) row += fmt::format(" [{}] {}", verdict.lead->rule, phrase(*verdict.lead).message);
  return row;
}

void add_groups(std::vector<std::string>& lines, const Analyzer& analyzer, GroupBy by) {
  constexpr std::size_t kMostRows = 12;
  constexpr std::size_t kRowsWithAdvice = 4;
  const Profile& profile = analyzer.profile();
  if (profile.processes.size() > 1) lines = conclusions_of(profile, compare_ranks(profile));
  for (const Gpu& gpu : std::span(profile.gpus).first(std::min<std::size_t>(profile.gpus.size(), 1))) {
    if (gpu.usage && !gpu.usage->misses_work)
      lines.push_back(fmt::format("The GPU is idle for {} of {}.",
                                  say_percent(ratio(gpu.usage->idle_ns, gpu.usage->span_ns)),
                                  say_time(gpu.usage->span_ns)));
    if (const std::optional<SurveyGaps> gaps = gaps_in_survey(profile, 0)) {
      if (const std::optional<SurveySteps> steps = steps_in_survey(profile, 0, gaps->all))
        std::ranges::move(sentences_on(profile, *steps), std::back_inserter(lines));
      std::ranges::move(shares_of_idle_time(profile, gaps->all), std::back_inserter(lines));
    }
  }
  const std::vector<Group> groups = group_launches(profile, by);
  const std::vector<std::string> labels = row_labels(analyzer.profile(), groups, kLongestBriefName);
  for (std::size_t index = 0; index < std::min(kMostRows, groups.size()); ++index)
    lines.push_back(brief_row(analyzer, groups[index], labels[index], index < kRowsWithAdvice));
  if (groups.size() > kMostRows)
    lines.push_back(fmt::format("{} smaller ones are left out.", groups.size() - kMostRows));
}
}  // namespace

void print_brief(std::ostream& out, const Analyzer& analyzer, const PageRequest& request) {
  std::vector<std::string> lines;
  if (content_of(analyzer.profile(), request) == Content::kTrials) {
    add_trials(lines, analyzer.profile().trials.value());
  } else if (const std::optional<MemoryAnswer> memory = explain_memory(analyzer.profile())) {
    add_memory(lines, analyzer.profile(), *memory);
  } else if (const std::optional<StepAdvice> advice = advise_on_step(analyzer);
             advice && !request.asks_for_groups && !groups_by_caller(request.group_by)) {
    add_step(lines, analyzer, *advice);
  } else {
    add_groups(lines, analyzer, request.group_by);
  }
  print_what_fits(out, lines);
}

void print_brief(std::ostream& out, const Diff& diff) {
  std::vector<std::string> lines = answer_of(diff);
  for (const std::string& note : notes_of(diff)) lines.push_back("Note: " + note + ".");
  for (const DiffRow& row : rows_of(diff)) {
    if (row.matched == nullptr || deserves_details(*row.matched))
      lines.push_back(fmt::format("{} {}: {}", say_difference(row.difference_ns),
                                  short_names({row.kind.name}, kLongestBriefName).front(), row.cells.back()));
  }
  print_what_fits(out, lines);
}

}  // namespace warpscope::render
