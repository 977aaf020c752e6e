#include "run/graph_order.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warpscope::run {

void sort_graph_nodes(record::StepFound& found) {
  std::vector<StepCall>& calls = found.step.calls;
  std::vector<std::uint32_t> order(calls.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto first = order.begin(); first != order.end();) {
    StepCall& leader = calls[*first];
    // The nodes of one launch share its time on the host.
    const auto end = std::find_if(first + 1, order.end(), [&](std::uint32_t index) {
      return calls[index].host_start_ns != leader.host_start_ns;
    });
    std::ranges::stable_sort(first, end, {}, [&](std::uint32_t index) { return calls[index].start_ns; });
    std::swap(leader.host_work, calls[*first].host_work);
    first = end;
  }

  std::vector<std::uint32_t> places(calls.size());
  for (std::uint32_t place = 0; place < order.size(); ++place) places[order[place]] = place;
  std::vector<StepCall> sorted;
  sorted.reserve(calls.size());
  for (const std::uint32_t index : order) {
    StepCall& call = sorted.emplace_back(std::move(calls[index]));
    for (std::uint32_t& source : call.reads_from) source = places.at(source);
    std::erase_if(call.reads_from, [&](std::uint32_t source) { return source >= places[index]; });
  }
  calls = std::move(sorted);
  for (record::StepKernel& kernel : found.kernels) kernel.call = places.at(kernel.call);
}

}  // namespace warpscope::run
