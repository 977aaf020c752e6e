#pragma once

#include <memory>
#include <set>
#include <span>
#include <variant>

#include "base/basics.h"
#include "model/launch.h"
#include "model/reasons.h"

// GPU work as the program asked for it, in a form that can be issued again.
namespace warpscope {

struct LoadedCubin;

struct KernelFunction {
  std::string name;  // Mangled.
  Handle handle = 0;
  Handle module = 0;
  std::uint32_t registers = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t local_bytes = 0;
  bool debug_build = false;
  bool prints = false;
  bool uses_heap = false;
  bool launches_kernels = false;
  std::uint32_t barriers = 0;
  std::uint64_t code_hash = 0;
  Reason hazard;  // Why no launch of it can be replayed, if none can.
  struct Parameter {
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    bool may_be_pointer = false;  // By its type. A struct is not one, whatever it holds.
  };
  std::vector<Parameter> parameters;

  std::shared_ptr<const LoadedCubin> cubin;  // Null if it was not seen.
  std::vector<Address> variables;            // Where those of the cubin are, in its order.

  // Whose it is, by the evidence at its first launch. model/frameworks/framework.h defines the two flags.
  std::string binary;
  bool is_built_by_library = false;
  bool is_editable = true;
};

struct KernelWork {
  std::shared_ptr<const KernelFunction> function;
  LaunchShape shape;
  Bytes arguments;
  std::vector<std::uint32_t> argument_offsets;  // Empty if the program passed one packed buffer.
  Bytes attributes;                             // The driver's launch attributes.
  bool has_unknown_attribute = false;
  CallSiteId captured_at = 0;  // For a node of a graph.
};

struct FillWork {
  Address to = 0;
  std::uint64_t pitch = 0;
  std::uint64_t width = 0;  // In elements.
  std::uint64_t height = 1;
  std::uint32_t value = 0;
  std::uint32_t element_bytes = 1;
};

struct CopySide {
  Address address = 0;
  std::uint64_t pitch = 0;
  std::uint64_t rows_per_slice = 0;
  bool on_host = false;  // Pageable, pinned or managed.
};

struct CopyWork {
  CopySide to;
  CopySide from;
  std::uint64_t width_bytes = 0;
  std::uint64_t height = 1;
  std::uint64_t depth = 1;

  [[nodiscard]] std::uint64_t bytes() const { return width_bytes * height * depth; }
};

using Work = std::variant<KernelWork, FillWork, CopyWork>;

struct Operation {
  Work work;
  std::uint32_t graph_node = 0;             // The index that the trace gives this node within its graph.
  std::optional<LaunchId> row;              // Set if it is a launch to measure.
  std::optional<LaunchId> passed_over_row;  // Set if it is selected, but only to be timed.
  // Nothing that ran before it in the program can be replayed before it, so no replay can give it their cache.
  bool lacks_predecessors = false;
  // Filled in when the trace reports it, which may be before or after the operation joins a window.
  std::shared_ptr<std::optional<Timing>> timing = std::make_shared<std::optional<Timing>>();

  [[nodiscard]] const KernelWork* kernel() const { return std::get_if<KernelWork>(&work); }
  [[nodiscard]] std::optional<LaunchId> any_row() const { return row ? row : passed_over_row; }
  [[nodiscard]] bool is_download() const {
    const auto* copy = std::get_if<CopyWork>(&work);
    return copy != nullptr && copy->to.on_host;
  }
  [[nodiscard]] std::uint64_t duration_ns() const { return *timing ? (*timing)->duration_ns() : 0; }
};

Variant variant_of(const KernelWork& kernel);
Duration time_in_program(std::span<const Operation> operations);
// Takes these rows from the operations that have them.
void clear_rows(std::span<Operation> operations, const std::set<LaunchId>& rows);

}  // namespace warpscope
