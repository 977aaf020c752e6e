#include "render/text/live_page.h"

#include <fmt/format.h>

#include "view/idle_time.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

std::string live_name_of(const Profile& profile, const LiveFigures::OfGpu& own) {
  const Gpu& gpu = profile.gpus[own.gpu];
  return fmt::format("device {} of {}", gpu.info.ordinal, label_of(profile.processes[gpu.process]));
}

LiveSection live_gpus(const LiveFigures& figures) {
  LiveSection section{fmt::format("{:>9} {:>6} {:>10}  GPU", "Step", "Busy", "Launches/s")};
  for (const LiveFigures::OfGpu& own : figures.gpus) {
    section.rows.push_back(
        fmt::format("{:>9} {:>6} {:>10}  {}", own.steps > 0 ? say_time(ratio(own.span_ns, own.steps)) : "none yet",
                    own.busy_share ? say_percent(*own.busy_share) : "n/a",
                    say_count(std::round(1e9 * ratio(own.launches, own.span_ns))), live_name_of(figures.profile, own)));
  }
  return section;
}

LiveSection live_stalls(const LiveFigures& figures) {
  const LiveFigures::OfGpu& own = figures.gpus.front();
  LiveSection section{fmt::format("{:>9}  Stalls{}", "Of time",
                                  figures.gpus.size() > 1 ? " on " + live_name_of(figures.profile, own) : "")};
  if (!own.busy_share) section.rows.push_back(fmt::format("{:>9}  {}", "n/a", kWhyNoIdleTime));
  for (const IdleTime& idle : own.idle) {
    section.rows.push_back(fmt::format("{:>9}  {}", say_percent(idle.time_ns / static_cast<double>(own.span_ns)),
                                       cause_and_line_of(figures.profile, idle.cause, idle.site)));
  }
  return section;
}

LiveSection live_costliest(const Profile& profile, GroupBy by, std::string_view what) {
  constexpr std::size_t kMostRows = 200;
  constexpr std::size_t kLongestName = 120;
  std::vector<Group> groups = group_launches(profile, by);
  groups.resize(std::min(groups.size(), kMostRows));
  const std::vector<std::string> labels = row_labels(profile, groups, kLongestName);
  LiveSection section{fmt::format("{:>9} {:>9}  {}", "Of work", "Each", what)};
  for (std::size_t index = 0; const Group& group : groups) {
    section.rows.push_back(fmt::format("{:>9} {:>9}  {}", say_percent(group.share),
                                       say_time(ratio(group.total_ns, group.count)), labels[index++]));
  }
  return section;
}

}  // namespace

std::vector<LiveSection> live_sections_of(const LiveFigures& figures) {
  if (figures.gpus.empty()) return {{"Waiting for work on a GPU."}};
  return {live_gpus(figures), live_stalls(figures), live_costliest(figures.profile, GroupBy::kLine, "Lines"),
          live_costliest(figures.profile, GroupBy::kKernel, "Kernels")};
}

std::vector<LiveSection> cut_to_height(std::vector<LiveSection> sections, std::size_t lines) {
  sections.resize(std::min(sections.size(), (lines + 1) / 2));
  std::vector<std::size_t> kept(sections.size());
  std::size_t left = lines - sections.size();
  for (std::size_t row = 0; row < lines; ++row) {
    for (std::size_t index = 0; index < sections.size() && left > 0; ++index) {
      if (row >= sections[index].rows.size()) continue;
      ++kept[index];
      --left;
    }
  }
  for (std::size_t index = 0; index < sections.size(); ++index) sections[index].rows.resize(kept[index]);
  return sections;
}

}  // namespace warpscope::render
