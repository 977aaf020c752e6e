#include "analysis/totals/call_tree.h"

#include <fmt/format.h>

#include "model/frameworks/pytorch.h"

namespace warpscope {
namespace {
void sort_largest_first(CallTree& tree) {
  std::ranges::stable_sort(tree.children, std::greater{}, &CallTree::total_ns);
  for (CallTree& child : tree.children) sort_largest_first(child);
}
}  // namespace

std::vector<std::string> path_of(const Profile& profile, const Launch& launch, GroupBy by) {
  constexpr std::size_t kDeepest = 128;
  const CallSite& site = profile.site_of(launch);
  std::vector<std::string> path;
  if (by == GroupBy::kNvtx) {
    for (const NvtxRange& range : launch.site.nvtx) path.push_back(nvtx_label({.nvtx = {range}}));
    if (path.empty()) path = {nvtx_label(launch.site)};
  } else if (by == GroupBy::kModule) {
    path = modules_of(site);
    if (path.empty()) path = {"(no module)"};
  } else if (by == GroupBy::kOperator) {
    path = site.operators.empty() ? std::vector<std::string>{"(no operator)"} : site.operators;
  } else {
    for (const Frame* frame : site.users_frames()) {
      path.push_back(by == GroupBy::kLine ? describe(*frame)
                                          : fmt::format("{} ({})", frame->function, file_name_of({frame->file})));
    }
    std::ranges::reverse(path);
    if (path.empty()) path = {"(no line)"};
  }
  if (path.size() > kDeepest) path.erase(path.begin(), path.end() - kDeepest);
  return path;
}

CallTree call_tree_of(const Profile& profile, GroupBy by) {
  CallTree root;
  for (const Launch& launch : profile.launches) {
    CallTree* node = &root;
    const auto count = [&] {
      node->total_ns += launch.gpu_time_ns();
      node->launches += launch.stands_for;
    };
    count();
    for (std::string& name : path_of(profile, launch, by)) {
      const auto child = std::find_if(node->children.rbegin(), node->children.rend(),
                                      [&](const CallTree& each) { return each.name == name; });
      node = child != node->children.rend() ? &*child : &node->children.emplace_back(CallTree{std::move(name)});
      count();
    }
  }
  sort_largest_first(root);
  return root;
}

}  // namespace warpscope
