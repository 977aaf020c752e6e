#include "render/html/page_parts.h"
#include "view/memory.h"

namespace warpscope::render {
using namespace warpscope::view;

Json memory_data(const Profile& profile, const MemoryAnswer& answer) {
  const MemoryUse& use = *answer.use;
  Json memory = {{"overview", overview_of(profile, answer)},
                 {"notes", notes_of(profile, answer)},
                 {"usedBytes", answer.used_bytes},
                 {"momentNs", answer.moment->time_ns},
                 {"parts", Json::array()},
                 {"lines", Json::array()},
                 {"stacks", Json::array()},
                 {"changes", Json::array()},
                 {"samples", Json::array()}};
  for (const MemoryPart& part : parts_of(answer)) memory["parts"].push_back({part.words, part.bytes});
  for (const MemoryLine& line : answer.lines)
    memory["lines"].push_back({line.site->users_line(), words_of(line.role), line.bytes, line.blocks});
  std::map<std::vector<std::string>, std::uint64_t> stacks;
  for (const MemoryLine& holder : answer.holders) stacks[path_of(holder)] += holder.bytes;
  for (const auto& [path, bytes] : stacks) memory["stacks"].push_back({{"path", path}, {"bytes", bytes}});
  for (const MemoryChange& change : answer.changes)
    memory["changes"].push_back({{"heading", heading_of(change)}, {"message", message_of(change)}});
  for (const MemoryUse::Sample& sample : use.samples)
    memory["samples"].push_back({sample.time_ns, sample.live_bytes, sample.used_bytes});
  return memory;
}

}  // namespace warpscope::render
