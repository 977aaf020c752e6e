#pragma once

#include <nlohmann/json.hpp>

#include "analysis/changes/step_advice.h"
#include "analysis/memory/memory_answer.h"
#include "render/json/json.h"

// The data of the page. web/data.ts describes it.
namespace warpscope::render {

// What the parts of one page refer to each other by. It points into the analyzer's profile.
class PageIndex {
 public:
  explicit PageIndex(const Analyzer& whole);

  // -1 if there is none.
  [[nodiscard]] int line_of(const Frame* frame) const;
  [[nodiscard]] int line_of(CallSiteId site) const {
    return lines_of_site[site].empty() ? -1 : lines_of_site[site].front();
  }
  [[nodiscard]] std::size_t kind_of(const Launch& launch) const {
    return kinds_by_launch_[static_cast<std::size_t>(&launch - profile.launches.data())];
  }

  const Analyzer& analyzer;
  const Profile& profile;
  const std::vector<Group> kinds;
  const std::vector<std::string> labels;        // Of the kinds.
  std::vector<const Frame*> lines;              // The user's own, of all call sites.
  std::vector<std::vector<int>> lines_of_site;  // The innermost first, and each once.

 private:
  std::map<std::pair<std::string_view, std::uint32_t>, int> line_numbers_;
  std::vector<std::size_t> kinds_by_launch_;
};

// A kind's row is always there. Its details are parsed only when it is opened, and so come as text of their own.
struct KindsData {
  Json rows = Json::array();
  Json roofline;                     // Of all of them together.
  std::vector<std::string> details;  // Of the first ones, as long as there is room.
};
KindsData kinds_data(const PageIndex& index);

Json lines_data(const PageIndex& index);
Json flame_data(const PageIndex& index);
Json step_data(const PageIndex& index, const StepAdvice& advice);
// Null if nothing in the report has a place in time.
Json timeline_data(const PageIndex& index);
Json ranks_data(const PageIndex& index);
Json memory_data(const Profile& profile, const MemoryAnswer& answer);
Json diff_data(const Diff& diff);

}  // namespace warpscope::render
