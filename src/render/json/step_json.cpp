#include "render/json/step_json.h"

#include <nlohmann/json.hpp>

#include "view/changes.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {
Json frames_json(std::span<const Frame> frames) {
  Json list = Json::array();
  for (const Frame& frame : frames) list.push_back(frame_json(&frame));
  return list;
}

std::int64_t whole_number(double value) { return std::llround(value); }

Json lines_json(const std::optional<StepAdvice::Lines>& lines) {
  if (!lines) return nullptr;
  Json data = frame_json(&lines->first);
  data["last_line"] = lines->last_line;
  return data;
}

Json time_json(const Profile& profile, const StepAdvice& advice) {
  const StepTime& time = advice.time;
  Json step = {{"wall_ns", whole_number(time.wall_ns)},
               {"gpu_busy_ns", whole_number(time.busy_ns())},
               {"launches", advice.launches},
               {"attributed_share", advice.attributed_share},
               {"kernel_ns", whole_number(time.kernel_ns)},
               {"copy_ns", whole_number(time.copy_ns)},
               {"communication_ns", whole_number(time.communication_ns)},
               {"idle_ns", whole_number(time.idle_ns)},
               {"host_ns", whole_number(advice.host_ns)},
               {"repeats", time.step->repeats},
               {"steps_timed", time.step->steps_timed},
               {"steps_watched", time.step->steps_watched},
               {"typical_ns", whole_number(time.typical_ns())},
               {"measured_share", advice.measured_share},
               {"pid", profile.processes[profile.gpus[time.step->gpu].process].pid},
               {"saved_together_ns", whole_number(advice.saved_together_ns)},
               {"floor_without_host_ns", whole_number(advice.floor_without_host_ns)},
               {"floor_at_roofs_ns", advice.floor_at_roofs_ns ? Json(whole_number(*advice.floor_at_roofs_ns)) : Json()},
               {"used_bytes", time.step->capacity_bytes > 0 ? Json(time.step->used_bytes) : Json()},
               {"capacity_bytes", time.step->capacity_bytes > 0 ? Json(time.step->capacity_bytes) : Json()},
               {"phases_ns", Json::object()},
               {"body", lines_json(advice.body)},
               {"earlier_loops", Json::array()},
               {"arithmetic", nullptr},
               {"dram", nullptr},
               {"idle", Json::array()},
               {"outlook", outlook_of(profile, advice)},
               {"notes", shortfalls_of(profile, advice)}};
  for (const auto& [phase, time_ns] : advice.phases_ns) step["phases_ns"][words_of(phase)] = whole_number(time_ns);
  for (const StepAdvice::OtherLoop& loop : advice.earlier_loops)
    step["earlier_loops"].push_back({{"body", lines_json(loop.body)}, {"time_ns", whole_number(loop.time_ns)}});
  if (advice.arithmetic)
    step["arithmetic"] = {
        {"name", advice.arithmetic->name}, {"flops", advice.arithmetic->amount}, {"peak", advice.arithmetic->peak}};
  if (advice.dram) step["dram"] = {{"bytes", whole_number(advice.dram->amount)}, {"peak", advice.dram->peak}};
  for (const IdleTime& idle : time.idle) {
    Json& entry = step["idle"].emplace_back(frame_json(profile.call_sites[idle.site].users_frame()));
    entry.update(cause_json(profile, idle.cause, idle.site));
    entry.update({{"idle_ns", whole_number(idle.time_ns)},
                  {"gaps", idle.gaps},
                  {"once_in_steps", idle.once_in_steps > 0 ? Json(idle.once_in_steps) : Json()}});
  }
  return step;
}
}  // namespace

Json frame_json(const Frame* frame) {
  if (frame == nullptr) return {{"file", nullptr}, {"line", nullptr}, {"function", nullptr}, {"path", nullptr}};
  return {{"file", file_name_of({frame->file})},
          {"line", frame->line > 0 ? Json(frame->line) : Json()},
          {"function", frame->function},
          {"path", frame->file}};
}

Json change_json(const Change& change) {
  Json entry = {{"rule", change.rule}};
  entry.update(frame_json(change.stack.empty() ? nullptr : change.stack.data()));
  entry.update({{"saves_ns", whole_number(change.saves_ns)},
                {"message", message_of(change)},
                {"stack", frames_json(change.stack)}});
  return entry;
}

Json cause_json(const Profile& profile, IdleCause cause, CallSiteId site) {
  constexpr std::array<std::string_view, kIdleCauses> kCauses = {"host-work", "wait", "launching", "queued", "unknown"};
  constexpr std::array<std::string_view, kHostActivities> kActivities = {
      "other",     "other", "garbage-collection", "compiling", "data-loader",  "checkpoint",
      "allocator", "files", "other-thread",       "sleep",     "other-process"};
  const auto activity = static_cast<std::size_t>(profile.call_sites[site].activity);
  return {{"cause", kCauses.at(static_cast<std::size_t>(cause))},
          {"activity", cause == IdleCause::kHostWork ? Json(kActivities.at(activity)) : Json()}};
}

Json stack_json(const CallSite& site) {
  const Frame* own = site.users_frame();
  return frames_json(
      std::span(site.frames).subspan(own != nullptr ? static_cast<std::size_t>(own - site.frames.data()) : 0));
}

void add_step_json(Json& head, const Analyzer& analyzer) {
  const std::optional<StepAdvice> advice = advise_on_step(analyzer);
  if (!advice) return;
  head.update({{"step", time_json(analyzer.profile(), *advice)}, {"changes", Json::array()}, {"lines", Json::array()}});
  for (const Change& change : advice->changes) head["changes"].push_back(change_json(change));
  for (const StepAdvice::Line& line : advice->lines) {
    head["lines"]
        .emplace_back(frame_json(&line.frame))
        .update({{"total_ns", whole_number(line.time_ns)},
                 {"backward_ns", whole_number(line.backward_ns)},
                 {"launches", line.launches},
                 {"operator", line.costliest_operator}});
  }
}

Json tree_json(const CallTree& tree) {
  Json children = Json::array();
  for (const CallTree& child : tree.children) children.push_back(tree_json(child));
  return {
      {"name", tree.name}, {"total_ns", tree.total_ns}, {"launches", tree.launches}, {"children", std::move(children)}};
}

}  // namespace warpscope::render
