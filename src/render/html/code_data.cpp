#include "render/html/page_parts.h"
#include "view/changes.h"
#include "view/idle_time.h"
#include "view/source_rows.h"

namespace warpscope::render {
using namespace warpscope::view;
namespace {

struct FlameNode {
  std::uint64_t total_ns = 0;
  std::map<int, FlameNode> lines;
  std::map<std::size_t, std::uint64_t> kinds;
};

Json flame_json(const FlameNode& node, int line) {
  Json children = Json::array();
  for (const auto& [inner, child] : node.lines) children.push_back(flame_json(child, inner));
  for (const auto& [kind, total_ns] : node.kinds) children.push_back({{"kind", kind}, {"ns", total_ns}});
  return {{"line", line}, {"ns", node.total_ns}, {"children", std::move(children)}};
}

// The kind that a finding about one kernel is in: the largest of that name.
int kind_with_fault(const PageIndex& index, const Change& change) {
  const auto* fault = std::get_if<KernelFault>(&change.facts);
  const auto found = fault == nullptr ? index.kinds.end() : std::ranges::find(index.kinds, fault->kernel, &Group::name);
  return found != index.kinds.end() ? static_cast<int>(found - index.kinds.begin()) : -1;
}

}  // namespace

Json lines_data(const PageIndex& index) {
  const std::uint32_t lines_around = context_lines_to_share(index.profile);
  std::vector<std::map<std::size_t, std::pair<std::uint64_t, std::uint64_t>>> kinds(index.lines.size());
  for (const Launch& launch : index.profile.launches) {
    for (const int line : index.lines_of_site[launch.site.call_site]) {
      auto& [total_ns, launches] = kinds[line][index.kind_of(launch)];
      total_ns += launch.gpu_time_ns();
      launches += launch.stands_for;
    }
  }
  SourceText text(index.profile);
  Json lines = Json::array();
  for (std::size_t at = 0; at < index.lines.size(); ++at) {
    const Frame& frame = *index.lines[at];
    Json& line = lines.emplace_back(Json{{"place", describe(frame)},
                                         {"path", frame.file},
                                         {"number", frame.line},
                                         {"text", Json::array()},
                                         {"kinds", Json::array()}});
    for (std::uint32_t step = 0; step <= 2 * lines_around && frame.line > 0; ++step) {
      const std::uint32_t number = frame.line + step - lines_around;
      if (const std::optional<std::string> words = text.at({frame.file, number}))
        line["text"].push_back({number, *words});
    }
    for (const auto& [kind, totals] : kinds[at]) line["kinds"].push_back({kind, totals.first, totals.second});
  }
  return lines;
}

Json flame_data(const PageIndex& index) {
  constexpr std::size_t kDeepest = 64;
  if (index.lines.empty()) return nullptr;
  FlameNode root;
  for (const Launch& launch : index.profile.launches) {
    const std::vector<int>& lines = index.lines_of_site[launch.site.call_site];
    FlameNode* node = &root;
    node->total_ns += launch.gpu_time_ns();
    for (std::size_t depth = std::min(lines.size(), kDeepest); depth-- > 0;) {
      node = &node->lines[lines[depth]];
      node->total_ns += launch.gpu_time_ns();
    }
    node->kinds[index.kind_of(launch)] += launch.gpu_time_ns();
  }
  return root.total_ns > 0 ? flame_json(root, -1) : Json();
}

Json step_data(const PageIndex& index, const StepAdvice& advice) {
  const StepTime& time = advice.time;
  Json step = {{"overview", overview_of(index.profile, advice)},
               {"outlook", outlook_of(index.profile, advice)},
               {"notes", shortfalls_of(index.profile, advice)},
               {"ns", time.wall_ns},
               {"parts", Json::array()},
               {"idle", Json::array()},
               {"changes", Json::array()}};
  for (const auto& [name, part_ns] : {std::pair{"Kernels", time.kernel_ns},
                                      {"Copies", time.copy_ns},
                                      {"Communication", time.communication_ns},
                                      {"Idle", time.idle_ns}})
    step["parts"].push_back({name, part_ns});
  for (const IdleTime& idle : time.idle)
    step["idle"].push_back({{"cause", cause_of(index.profile, idle.cause, idle.site)},
                            {"line", index.line_of(idle.site)},
                            {"ns", idle.time_ns},
                            {"gaps", say_gaps(idle)},
                            {"isRare", idle.once_in_steps > 0}});
  for (const Change& change : advice.changes) {
    // The stack of a fault in a kernel begins with the kernel's own line, which is no call site.
    int line = -1;
    for (auto frame = change.stack.begin(); line < 0 && frame != change.stack.end(); ++frame)
      line = index.line_of(&*frame);
    const auto* fault = std::get_if<KernelFault>(&change.facts);
    step["changes"].push_back({{"rule", change.rule},
                               {"place", place_of(change)},
                               {"line", line},
                               {"kind", kind_with_fault(index, change)},
                               {"placeInKernel", fault != nullptr ? place_of(fault->finding.line) : ""},
                               {"saving", saving_of(change, advice)},
                               {"share", change.saves_ns / std::max(time.wall_ns, 1.0)},
                               {"message", message_of(change)}});
  }
  return step;
}

}  // namespace warpscope::render
