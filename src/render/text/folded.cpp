#include "render/text/folded.h"

#include <fmt/format.h>

#include "analysis/totals/call_tree.h"
#include "view/memory.h"
#include "view/values.h"

namespace warpscope::render {

using namespace warpscope::view;

void write_folded(std::ostream& out, const Profile& profile, GroupBy by) {
  const auto frame = [](const std::string& text) {
    std::string clean = printable(text);
    std::ranges::replace(clean, ';', ',');
    return clean;
  };
  std::map<std::string, std::uint64_t> stacks;
  for (const MemoryLine& holder : explain_memory(profile).value_or(MemoryAnswer{}).holders) {
    std::string stack;
    for (const std::string& name : path_of(holder)) stack += (stack.empty() ? "" : ";") + frame(name);
    stacks[stack] += holder.bytes;
  }
  const bool has_only_times = profile.settings.mode == Mode::kSurvey || profile.settings.mode == Mode::kAdvise;
  if (has_only_times && !groups_by_caller(by)) by = GroupBy::kLine;
  for (const Launch& launch : profile.launches) {
    if (groups_by_caller(by)) {
      std::string stack;
      for (const std::string& name : path_of(profile, launch, by)) stack += frame(name) + ";";
      stacks[stack + frame(profile.names_of(launch).function)] += launch.gpu_time_ns();
      continue;
    }
    const SourceProfile source = source_profile_of(profile, launch).value_or(SourceProfile{});
    for (const InstructionProfile& each : source.instructions) {
      if (each.samples == 0) continue;
      std::string stack;
      for (const SourceLine& line : each.code.lines)
        stack.insert(0, fmt::format(";{}:{}", frame(file_name_of(line)), line.line));
      stack.insert(0, frame(profile.names_of(launch).templated));
      for (const auto& [reason, count] : each.stalls) stacks[stack + ";" + frame(reason)] += count;
    }
  }
  for (const auto& [stack, samples] : stacks) out << fmt::format("{} {}\n", stack, samples);
}

}  // namespace warpscope::render
