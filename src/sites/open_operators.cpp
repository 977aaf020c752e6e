#include "sites/open_operators.h"

#include <algorithm>

namespace warpscope {
namespace {
// Plain data, because exit handlers make calls after thread-local objects are destroyed.
struct OperatorStack {
  std::size_t depth;
  std::array<OpenOperator, 32> entries;
};
thread_local OperatorStack this_threads_operators;

void copy_inputs(const pytorch::Library& library, std::span<const pytorch::Value> values, OpenOperator& into) {
  into.input_count = std::min(values.size(), into.first_inputs.size());
  for (std::size_t index = 0; index < into.input_count; ++index) {
    const pytorch::Tensor tensor = library.tensor_in(values[index]).value_or(pytorch::Tensor{});
    OpenOperator::Input& input = into.first_inputs[index];
    input.storage = tensor.storage;
    input.rank = tensor.sizes.size() <= input.sizes.size() ? tensor.sizes.size() : 0;
    std::copy_n(tensor.sizes.begin(), input.rank, input.sizes.begin());
  }
}
}  // namespace

std::span<OpenOperator> open_operators() {
  OperatorStack& stack = this_threads_operators;
  return {stack.entries.data(), stack.depth};
}

bool is_in_backward_pass() { return std::ranges::any_of(open_operators(), &OpenOperator::is_backward); }

const OpenOperator* open_operator(const pytorch::Library& library, const pytorch::Record& record, bool with_inputs) {
  OperatorStack& stack = this_threads_operators;
  if (stack.depth == stack.entries.size()) return nullptr;
  OpenOperator& opened = stack.entries[stack.depth];
  const std::string_view name = library.name_of(record);
  const bool is_node = record.scope() == pytorch::Scope::kBackwardNode;
  opened.record = &record;
  opened.is_engine = name.starts_with("autograd::engine");
  opened.is_backward = is_node || opened.is_engine;
  opened.autograd_key = record.autograd_key();
  opened.last_work = 0;
  opened.name_length = name.copy(opened.name_letters.data(), opened.name_letters.size());
  copy_inputs(library, with_inputs ? record.inputs() : std::span<const pytorch::Value>(), opened);
  // The engine's record outlasts that of its node, and adds up the node's gradients afterwards.
  if (is_node && stack.depth > 0 && stack.entries[stack.depth - 1].is_engine)
    stack.entries[stack.depth - 1].autograd_key = opened.autograd_key;
  ++stack.depth;
  return &opened;
}

// An operator that ended on another thread is still listed here, and goes with the one around it.
const OpenOperator* close_operator(const pytorch::Record& record) {
  OperatorStack& stack = this_threads_operators;
  for (std::size_t index = stack.depth; index-- > 0;) {
    const OpenOperator& closed = stack.entries[index];
    if (closed.record != &record) continue;
    if (index > 0 && closed.last_work != 0) stack.entries[index - 1].last_work = closed.last_work;
    stack.depth = index;
    return &closed;
  }
  return nullptr;
}

}  // namespace warpscope
