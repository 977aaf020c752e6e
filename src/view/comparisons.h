#pragma once

#include "analysis/compare/diff.h"
#include "analysis/compare/ranks.h"
#include "view/short_names.h"

// What comparisons of two runs, and of a job's ranks, say.
namespace warpscope::view {

std::vector<std::string> notes_of(const Diff& diff);
// The step, if there is one. Then the total before and after, and the time that was added, removed and changed, largest
// first.
std::vector<std::string> answer_of(const Diff& diff);

// "old -> new" if the two sides have different names.
std::string title_of(const KernelDiff& kernel);
// "143 us +-1%", or "n/a".
std::string time_of(const KernelDiff::Side& side);
std::string_view words_of(Outcome outcome);
std::string_view words_of(Match::By match);
// Whether its verdicts, findings and metrics are shown beside its row.
bool deserves_details(const KernelDiff& kernel);

// The heads and the rows of the table that compares two versions by line. Without `lists_all`, it has the few lines
// that changed most.
std::vector<std::string> heads_of_lines();
std::vector<std::vector<std::string>> rows_of_lines(const KernelDiff& kernel, bool lists_all);

std::string evidence_of(const RankComparison::Straggler& straggler);
// A sentence for each straggler, or one that says that there is none.
std::vector<std::string> conclusions_of(const Profile& profile, const RankComparison& comparison);

// A line of the table of differences: a kind that was matched, added or removed.
struct DiffRow {
  NameAndShape kind;
  double difference_ns = 0;
  bool is_real = true;
  std::vector<std::string> cells;  // The launches, the time of each before and after, and the result.
  const KernelDiff* matched = nullptr;
  std::vector<std::string>
      details;  // Of one that was added or removed: its line, its verdict, and what took its place.
};

// Real changes first, by the time that they add or save.
std::vector<DiffRow> rows_of(const Diff& diff);

}  // namespace warpscope::view
