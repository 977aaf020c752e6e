#include "render/json/memory_json.h"

#include <nlohmann/json.hpp>

#include "render/json/step_json.h"
#include "view/memory.h"

namespace warpscope::render {

using namespace warpscope::view;

namespace {

Json with_place(const CallSite& site, const Json& more) {
  Json entry = frame_json(site.users_frame());
  entry.update(more);
  entry["stack"] = stack_json(site);
  return entry;
}

}  // namespace

Json memory_json(const Profile& profile, const MemoryAnswer& answer) {
  const MemoryUse& use = *answer.use;
  Json memory = {{"pid", profile.processes[answer.gpu->process].pid},
                 {"device", answer.gpu->info.ordinal},
                 {"peak_bytes", answer.peak_bytes},
                 {"moment", answer.is_of_failure() ? "out-of-memory" : "peak"},
                 {"used_bytes", use.capacity_bytes > 0 ? Json(answer.used_bytes) : Json()},
                 {"capacity_bytes", use.capacity_bytes > 0 ? Json(use.capacity_bytes) : Json()},
                 {"parts", Json::object()},
                 {"lines", Json::array()},
                 {"changes", Json::array()},
                 {"out_of_memory", nullptr},
                 {"notes", notes_of(profile, answer)}};
  for (const MemoryPart& part : parts_of(answer)) memory["parts"][std::string(part.key)] = part.bytes;
  for (const MemoryLine& line : answer.lines)
    memory["lines"].push_back(
        with_place(*line.site, {{"bytes", line.bytes}, {"blocks", line.blocks}, {"holds", key_of(line.role)}}));
  for (const MemoryChange& change : answer.changes) {
    Json& entry = memory["changes"].emplace_back(
        with_place({change.stack},
                   {{"rule", rule_of(change)}, {"frees_bytes", change.frees_bytes}, {"message", message_of(change)}}));
    if (change.rule == MemoryChange::Rule::kGrowth)
      entry.update({{"bytes_per_step", change.bytes_per_step}, {"full_at_step", change.full_at_step}});
  }
  if (use.failure.count > 0) {
    memory["out_of_memory"] =
        with_place(profile.call_sites[use.failure.site], {{"count", use.failure.count},
                                                          {"requested_bytes", use.failure.requested_bytes},
                                                          {"by_fragmentation", failed_by_fragmentation(use)}});
  }
  return memory;
}

}  // namespace warpscope::render
