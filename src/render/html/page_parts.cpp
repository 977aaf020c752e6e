#include "render/html/page_parts.h"

#include "view/short_names.h"

namespace warpscope::render {
using namespace warpscope::view;
namespace {
constexpr std::size_t kLongestLabel = 110;

// A frame with no line is known by its function.
std::pair<std::string_view, std::uint32_t> line_key(const Frame& frame) {
  return {frame.line > 0 ? frame.file : frame.function, frame.line};
}
}  // namespace

PageIndex::PageIndex(const Analyzer& whole)
    : analyzer(whole),
      profile(whole.profile()),
      kinds(group_launches(profile, GroupBy::kKind)),
      labels(row_labels(profile, kinds, kLongestLabel)),
      kinds_by_launch_(profile.launches.size()) {
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const Launch* launch : kinds[kind].launches)
      kinds_by_launch_[static_cast<std::size_t>(launch - profile.launches.data())] = kind;
  }
  for (const CallSite& site : profile.call_sites) {
    std::vector<int>& own = lines_of_site.emplace_back();
    for (const Frame* frame : site.users_frames()) {
      const auto [entry, is_new] = line_numbers_.try_emplace(line_key(*frame), static_cast<int>(lines.size()));
      if (is_new) lines.push_back(frame);
      if (std::ranges::count(own, entry->second) == 0) own.push_back(entry->second);
    }
  }
}

int PageIndex::line_of(const Frame* frame) const {
  const auto found = frame == nullptr ? line_numbers_.end() : line_numbers_.find(line_key(*frame));
  return found != line_numbers_.end() ? found->second : -1;
}

}  // namespace warpscope::render
