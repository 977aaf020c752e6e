#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpscope {

// One of the NVTX ranges that PyTorch puts around its operators:
//   aten::mm, seq = 7, op_id = 31, sizes = [[8, 4], [4, 2]], input_op_ids = [(29,0), (0,-1)]
struct OperatorRange {
  std::string name;
  std::optional<std::int64_t> sequence;  // A node of the backward pass has that of its forward operator.
  std::int64_t id = 0;
  std::vector<std::vector<std::int64_t>> shapes;
  std::vector<std::int64_t> producers;  // The operators that made its inputs.

  // These three are noted while it is open.
  bool is_ours = false;  // The collector turned these ranges on, so they are hidden from the program's own.
  int other_ranges_inside = 0;
  std::optional<std::uint64_t> last_work;

  [[nodiscard]] bool is_backward() const {
    return name.starts_with("autograd::engine") || name.find("Backward") != std::string::npos;
  }
};

// Nothing if the text is not of that form.
std::optional<OperatorRange> parse_operator_range(std::string_view text);

// The calling thread's open operators, from the outermost in.
std::span<OperatorRange> open_operators();
inline bool is_in_operator() { return !open_operators().empty(); }
void open_operator(OperatorRange range);
OperatorRange close_operator();

}  // namespace warpscope
