#include "sites/operator_ranges.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace warpscope {
namespace {
// A plain pointer, because exit handlers make calls after thread-local objects are destroyed. Null while none is open.
thread_local std::vector<OperatorRange>* this_threads_operators = nullptr;

std::optional<std::int64_t> number_at(std::string_view text, std::size_t at) {
  std::int64_t number = 0;
  if (at >= text.size() || std::from_chars(&text[at], text.data() + text.size(), number).ec != std::errc{})
    return std::nullopt;
  return number;
}

// The text after a field's name. Empty if there is no such field.
std::string_view field_of(std::string_view text, std::string_view name) {
  const std::size_t at = text.find(name);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + name.size());
}

// A list of tensors is one level deeper, and gives an empty shape.
std::vector<std::vector<std::int64_t>> shapes_in(std::string_view list) {
  std::vector<std::vector<std::int64_t>> shapes;
  int depth = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (list[at] == '[' && ++depth == 2) shapes.emplace_back();
    if (list[at] == ']' && --depth == 0) break;
    if (depth != 2 || (list[at] != '[' && list[at] != ' ')) continue;
    if (const std::optional<std::int64_t> size = number_at(list, at + 1)) shapes.back().push_back(*size);
  }
  return shapes;
}
}  // namespace

std::optional<OperatorRange> parse_operator_range(std::string_view text) {
  const std::optional<std::int64_t> id = number_at(field_of(text, ", op_id = "), 0);
  if (!id) return std::nullopt;
  OperatorRange range{std::string(text.substr(0, std::min(text.find(", seq = "), text.find(", op_id = ")))),
                      number_at(field_of(text, ", seq = "), 0), *id, shapes_in(field_of(text, ", sizes = "))};
  const std::string_view inputs = field_of(text, ", input_op_ids = ");
  for (std::size_t at = inputs.find('('); at != std::string_view::npos; at = inputs.find('(', at + 1)) {
    if (const std::int64_t producer = number_at(inputs, at + 1).value_or(0); producer > 0)
      range.producers.push_back(producer);
  }
  return range;
}

std::span<OperatorRange> open_operators() {
  return this_threads_operators != nullptr ? *this_threads_operators : std::span<OperatorRange>();
}

void open_operator(OperatorRange range) {
  if (this_threads_operators == nullptr) this_threads_operators = new std::vector<OperatorRange>;
  this_threads_operators->push_back(std::move(range));
}

OperatorRange close_operator() {
  OperatorRange closed = std::move(this_threads_operators->back());
  this_threads_operators->pop_back();
  if (this_threads_operators->empty()) delete std::exchange(this_threads_operators, nullptr);
  return closed;
}

}  // namespace warpscope
