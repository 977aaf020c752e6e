#include <fmt/format.h>

#include "analysis/timeline/gaps.h"
#include "render/html/page_parts.h"
#include "view/changes.h"  // words_of for a cause
#include "view/findings.h"
#include "view/idle_time.h"
#include "view/pages.h"
#include "view/quantity.h"
#include "view/short_names.h"
#include "view/survey_steps.h"

namespace warpscope::render {
using namespace warpscope::view;
namespace {

constexpr std::size_t kMostTimelineItems = 200'000;
constexpr std::size_t kMostTrackPoints = 60'000;  // Of all tracks together.

// In the order of a process's lanes.
enum class LaneType : std::uint8_t { kRanges, kHost, kStream, kIdle };
// web/data.ts has the same numbers.
enum class ItemType : std::uint8_t { kKernel, kCopy, kRange, kCall, kWait, kHostWork, kPause, kGap };

class TimelineBuilder {
 public:
  explicit TimelineBuilder(const PageIndex& index) : index_(index), profile_(index.profile) {}

  void add_survey(std::uint32_t gpu) {
    for (const Launch& launch : profile_.launches) {
      if (launch.gpu != gpu || !is_on_timeline(launch)) continue;
      add_kernel(launch, launch.timing->start_ns, launch.timing->end_ns);
      if (launch.site.called_ns > 0)
        add(gpu, LaneType::kHost, 0,
            {launch.site.called_ns, 0, ItemType::kCall, index_.kind_of(launch), launch.site.call_site});
    }
    for (const TimelineEvent& event : profile_.gpus[gpu].events) {
      Item item{event.start_ns, event.end_ns - event.start_ns, ItemType::kCopy, name(name_of(event.kind))};
      if (event.kind == EventKind::kNvtx) {
        add(gpu, LaneType::kRanges, event.lane, {item.start_ns, item.length_ns, ItemType::kRange, name(event.name)});
      } else if (event.kind == EventKind::kHostWork) {
        add_host_work(gpu, {event.start_ns, event.end_ns, true, event.call_site});
      } else if (is_on_host(event.kind)) {
        item.type = event.kind == EventKind::kWait ? ItemType::kWait : ItemType::kPause;
        item.site = event.call_site;
        add(gpu, LaneType::kHost, 0, item);
      } else {
        add(gpu, LaneType::kStream, event.lane, item);
      }
    }
    const std::optional<SurveyGaps> gaps = gaps_in_survey(profile_, gpu);
    if (gaps) {
      add_gaps(gpu, gaps->all);
      if (const std::optional<SurveySteps> steps = steps_in_survey(profile_, gpu, gaps->all)) add_rounds(gpu, *steps);
    }
    add_usage(gpu, gaps);
  }

  void add_step(const Step& step) {
    for (const HostStretch& stretch : host_stretches_of(profile_, step)) {
      if (stretch.is_own_work) add_host_work(step.gpu, stretch);
    }
    std::uint64_t reached_ns = step.host_start_ns;
    for (const StepCall& call : step.calls) {
      const Launch* launch = profile_.find_launch(call.launch);
      // The nodes of a graph share one call.
      if (call.host_end_ns > reached_ns) add(step.gpu, LaneType::kHost, 0, host_item(call, launch));
      reached_ns = std::max(reached_ns, call.host_end_ns);
      if (call.end_ns == 0) continue;
      if (launch != nullptr) {
        add_kernel(*launch, call.start_ns, call.end_ns);
      } else {
        add(step.gpu, LaneType::kStream, kCopiesLane,
            {call.start_ns, call.duration_ns(), ItemType::kCopy, name(name_of(call)), call.site});
      }
    }
    add_gaps(step.gpu, gaps_of(profile_, step));
  }

  Json take() {
    // Hosts have clocks of their own, so each begins at 0. A step begins with its first call. A survey begins with the
    // GPU's first work, as the times in its text do.
    const bool is_survey = profile_.steps.empty();
    std::map<std::string, std::uint64_t> origins;
    for (const Item& item : items_) {
      if (is_survey ? item.type > ItemType::kCopy : item.type == ItemType::kPause) continue;
      std::uint64_t& origin = origins.try_emplace(host_of(item.gpu), item.start_ns).first->second;
      origin = std::min(origin, item.start_ns);
    }
    std::erase_if(items_, [&](const Item& item) {
      return !origins.contains(host_of(item.gpu)) || item.start_ns + item.length_ns < origins.at(host_of(item.gpu));
    });
    if (items_.empty()) return nullptr;
    if (origins.size() > 1)
      notes_.emplace_back("Each host's times begin at its own first event, since their clocks differ.");
    for (Item& item : items_) {
      const std::uint64_t origin_ns = origins.at(host_of(item.gpu));
      item.length_ns -= origin_ns - std::min(origin_ns, item.start_ns);
      item.start_ns -= std::min(origin_ns, item.start_ns);
    }
    std::ranges::stable_sort(items_, {}, &Item::start_ns);
    if (items_.size() > kMostTimelineItems) {
      notes_.push_back(fmt::format("The timeline ends at {}, which leaves out {} items. --trace has them.",
                                   say_time(items_[kMostTimelineItems].start_ns),
                                   say_count(static_cast<double>(items_.size() - kMostTimelineItems))));
      items_.resize(kMostTimelineItems);
    }

    Json lanes = Json::array();
    std::map<LaneKey, std::size_t> places;
    for (const Item& item : items_) places[item.lane];
    for (auto& [key, place] : places) {
      place = lanes.size();
      lanes.push_back({{"process", std::get<0>(key)}, {"name", name_of_lane(key)}});
    }
    Json items = Json::array();
    for (const Item& item : items_) {
      for (const std::uint64_t field :
           {std::uint64_t{places.at(item.lane)}, item.start_ns, item.length_ns, static_cast<std::uint64_t>(item.type),
            std::uint64_t{item.what}, std::uint64_t{item.site}})
        items.push_back(field);
    }
    for (Json& gap : longest_) gap["start"] = gap["start"].get<std::uint64_t>() - origins[host_of(gap["gpu"])];
    for (Json& steps : steps_) {
      for (Json& round : steps["rounds"]) round[1] = round[1].get<std::uint64_t>() - origins[host_of(steps["gpu"])];
    }
    return {{"lanes", lanes},
            {"items", std::move(items)},
            {"names", names_},
            {"sites", index_.lines_of_site},
            {"frames", frames_of_gaps_without_lines()},
            {"tracks", tracks(origins)},
            {"facts", facts_},
            {"longestGaps", longest_},
            {"steps", std::move(steps_)},
            {"notes", notes_}};
  }

 private:
  static constexpr std::uint64_t kCopiesLane = UINT64_MAX;
  using LaneKey =
      std::tuple<std::uint32_t, std::uint32_t, LaneType, std::uint64_t>;  // The process, and the GPU from 1.
  struct Item {
    std::uint64_t start_ns = 0;
    std::uint64_t length_ns = 0;
    ItemType type = ItemType::kKernel;
    std::size_t what = 0;  // A kind, or else a name.
    CallSiteId site = 0;
    std::uint32_t gpu = 0;
    LaneKey lane;
  };

  void add(std::uint32_t gpu, LaneType type, std::uint64_t number, Item item) {
    item.gpu = gpu;
    item.lane = {profile_.gpus[gpu].process, type >= LaneType::kStream ? gpu + 1 : 0, type, number};
    items_.push_back(item);
  }

  void add_kernel(const Launch& launch, std::uint64_t start_ns, std::uint64_t end_ns) {
    add(launch.gpu, LaneType::kStream, launch.timing ? launch.timing->stream : 0,
        {start_ns, end_ns - start_ns, ItemType::kKernel, index_.kind_of(launch), launch.site.call_site});
  }

  void add_host_work(std::uint32_t gpu, const HostStretch& stretch) {
    add(gpu, LaneType::kHost, 0,
        {stretch.start_ns, stretch.length_ns(), ItemType::kHostWork,
         name(cause_of(profile_, IdleCause::kHostWork, stretch.site)), stretch.site});
  }

  void add_gaps(std::uint32_t gpu, const std::vector<Gap>& gaps) {
    for (const Gap& gap : gaps) {
      if (gap.length_ns >= kShortestDrawnGapNs)
        add(gpu, LaneType::kIdle, 0,
            {gap.start_ns, gap.length_ns, ItemType::kGap, name(cause_of(profile_, gap.cause, gap.site)), gap.site});
    }
  }

  void add_rounds(std::uint32_t gpu, const SurveySteps& steps) {
    Json rounds = Json::array();
    for (const SurveySteps::Round& round : steps.rounds)
      rounds.push_back({round.number, round.start_ns, round.length_ns});
    Json slowest = Json::array();
    for (const SurveySteps::Slow& slow : steps.slowest)
      slowest.push_back({slow.round.number, difference_of(profile_, slow)});
    steps_.push_back({{"gpu", gpu},
                      {"process", profile_.gpus[gpu].process},
                      {"summary", summary_of(profile_, steps)},
                      {"rounds", std::move(rounds)},
                      {"slowest", std::move(slowest)}});
  }

  // The figures and the gaps that the text lists.
  void add_usage(std::uint32_t gpu, const std::optional<SurveyGaps>& gaps) {
    const std::optional<GpuUsage>& usage = profile_.gpus[gpu].usage;
    if (!usage) return;
    const std::string whose = label_of(profile_.processes[profile_.gpus[gpu].process]);
    const std::string idle = usage->misses_work ? fmt::format("n/a ({})", kWhyNoIdleTime)
                                                : fmt::format("{}, busy {}", say_time(usage->idle_ns),
                                                              say_percent(1 - ratio(usage->idle_ns, usage->span_ns)));
    facts_.push_back({profile_.gpus[gpu].process, fmt::format("{}, device {}: {} in all, idle {}, copies {}.", whose,
                                                              profile_.gpus[gpu].info.ordinal, say_time(usage->span_ns),
                                                              idle, say_time(usage->copy_ns))});
    if (!gaps) {
      notes_.emplace_back(
          "Some of the GPU's work is not in this report, so an empty stretch need not be idle, and no gaps are "
          "marked.");
      notes_.erase(std::unique(notes_.begin(), notes_.end()), notes_.end());
      return;
    }
    for (std::size_t index = 0; index < usage->longest_gaps.size(); ++index) {
      const GpuUsage::Gap& gap = usage->longest_gaps[index];
      const Gap& part = gaps->longest[index];
      if (part.length_ns == 0) continue;
      constexpr std::size_t kLongestNeighbour = 48;
      const std::vector<std::string> around =
          short_names({KernelNames(gap.after).templated, KernelNames(gap.before).templated}, kLongestNeighbour);
      longest_.push_back({{"gpu", gpu},
                          {"process", profile_.gpus[gpu].process},
                          {"start", part.start_ns},
                          {"cause", cause_of(profile_, part.cause, part.site)},
                          {"line", index_.line_of(part.site)},
                          {"ns", gap.length_ns},
                          {"after", around[0]},
                          {"before", around[1]}});
    }
  }

  Item host_item(const StepCall& call, const Launch* launch) {
    Item item{call.host_start_ns, call.host_end_ns - call.host_start_ns, ItemType::kCall, 0, call.site};
    item.what = launch != nullptr ? index_.kind_of(*launch) : name(name_of(call));
    if (launch == nullptr) item.type = call.kind == StepCall::Kind::kWait ? ItemType::kWait : ItemType::kCopy;
    if (call.kind == StepCall::Kind::kOutside) item.type = ItemType::kPause;
    return item;
  }

  std::size_t name(std::string_view text) {
    constexpr std::size_t kLongestRange = 200;
    const auto [entry, is_new] = name_places_.try_emplace(shortened(std::string(text), kLongestRange), names_.size());
    if (is_new) names_.push_back(entry->first);
    return entry->second;
  }

  [[nodiscard]] const std::string& host_of(std::uint32_t gpu) const {
    return profile_.processes[profile_.gpus[gpu].process].host;
  }

  // By site. They are all that can be said of where such a gap comes from.
  [[nodiscard]] Json frames_of_gaps_without_lines() const {
    constexpr std::size_t kMostFrames = 6;
    Json by_site = Json::object();
    for (const Item& item : items_) {
      if (item.type != ItemType::kGap || index_.line_of(item.site) >= 0 || by_site.contains(std::to_string(item.site)))
        continue;
      const std::vector<Frame>& frames = profile_.call_sites[item.site].frames;
      Json& words = by_site[std::to_string(item.site)] = Json::array();
      for (const Frame& frame : std::span(frames).first(std::min(kMostFrames, frames.size())))
        words.push_back(describe(frame).empty() ? file_name_of({frame.file}) : describe(frame));
    }
    return by_site;
  }

  // Only a process with several GPUs needs to say which.
  [[nodiscard]] std::string device_of(std::uint32_t gpu) const {
    const bool has_several = std::ranges::count(profile_.gpus, profile_.gpus[gpu].process, &Gpu::process) > 1;
    return has_several ? fmt::format("GPU {} ", profile_.gpus[gpu].info.ordinal) : "";
  }

  [[nodiscard]] std::string name_of_lane(const LaneKey& key) const {
    const auto [process, gpu, type, number] = key;
    if (type == LaneType::kRanges) return number == 0 ? "NVTX ranges" : fmt::format("NVTX, thread {}", number);
    if (type == LaneType::kHost) return "Host";
    if (type == LaneType::kIdle) return device_of(gpu - 1) + "Idle";
    return device_of(gpu - 1) + (number == kCopiesLane ? "Copies" : fmt::format("Stream {}", number));
  }

  [[nodiscard]] Json tracks(const std::map<std::string, std::uint64_t>& origins) const {
    std::size_t count = 0;
    for (const Gpu& gpu : profile_.gpus) count += gpu.tracks.size();
    Json tracks = Json::array();
    for (std::uint32_t gpu = 0; gpu < profile_.gpus.size(); ++gpu) {
      if (!origins.contains(host_of(gpu))) continue;
      for (const auto& [metric, track] : profile_.gpus[gpu].tracks) {
        Json points = Json::array();
        for (const TimedValue& point : thinned(track, std::max<std::size_t>(kMostTrackPoints / count, 2))) {
          points.push_back(point.time_ns - std::min(point.time_ns, origins.at(host_of(gpu))));
          points.push_back(std::isnan(point.value) ? Json() : Json(std::llround(point.value)));
        }
        const std::string unit(unit_counted_by(metric) ? name_of(*unit_counted_by(metric))
                                                       : metric.substr(0, metric.find('.')));
        tracks.push_back({{"process", profile_.gpus[gpu].process},
                          {"name", device_of(gpu) + (unit.starts_with("the ") ? unit.substr(4) : unit)},
                          {"points", std::move(points)}});
      }
    }
    return tracks;
  }

  const PageIndex& index_;
  const Profile& profile_;
  std::vector<Item> items_;
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> name_places_;
  std::vector<std::string> notes_;
  Json facts_ = Json::array();
  Json longest_ = Json::array();
  Json steps_ = Json::array();
};

}  // namespace

Json timeline_data(const PageIndex& index) {
  TimelineBuilder builder(index);
  for (const Step& step : index.profile.steps) builder.add_step(step);
  if (index.profile.settings.mode == Mode::kSurvey) {
    for (std::uint32_t gpu = 0; gpu < index.profile.gpus.size(); ++gpu) builder.add_survey(gpu);
  }
  return builder.take();
}

}  // namespace warpscope::render
