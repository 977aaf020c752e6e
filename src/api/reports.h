#pragma once

#include "analysis/compare/diff.h"
#include "api/options.h"

// Working with reports, which needs no GPU.
namespace warpscope::api {

// The file that a name means: itself, or the name with our extension.
std::filesystem::path find_report(const std::string& name);

// Reads a report, and keeps the launches that pass the filters.
Profile open_report(const std::string& name, const LaunchFilters& filters, Observer& observer);
// Keeps the launches of the kernels with the most time. Their shares stay those of the whole.
void keep_top(Profile& profile, std::uint64_t most);

// Returns the path that was written, which has a number in it if `path` was taken.
std::filesystem::path save_report(const Profile& profile, const std::filesystem::path& path, IfTaken if_taken);
// Joins the reports of a job's ranks.
Profile merge_reports(const std::vector<std::string>& names, const LaunchFilters& filters, Observer& observer);

// The profile must outlive the result. The observer hears what was lost, and what is asked for but was not collected.
Analyzer analyse(const Profile& profile, const ShowOptions& options, Observer& observer);

// If both are the same object, only the pairs are compared.
Diff diff(const Profile& before, const Profile& after, const ShowOptions& options, const std::vector<Pairing>& pairs);
// Of two reruns, whose kernels may have different names.
Diff diff_with_captured(const Profile& captured, const Profile& swapped, const ShowOptions& options);
// Whether some kernel could be compared, and neither it nor the total is really slower by more than `limit`, where 0.05
// is 5%. The observer hears of each reason for a no as an error.
bool passes_gate(const Diff& diff, double limit, Observer& observer);

}  // namespace warpscope::api
