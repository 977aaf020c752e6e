#pragma once

#include <array>
#include <span>

#include "sites/pytorch_abi.h"

namespace warpscope {

// A PyTorch operator that a thread is inside. It is a copy, because an operator may free its inputs before it launches
// a kernel. It has a fixed size, because one is filled in for every operator that the program runs.
struct OpenOperator {
  struct Input {
    Address storage;  // 0 for anything but a dense tensor.
    std::size_t rank;
    std::array<std::int64_t, 7> sizes;

    [[nodiscard]] std::span<const std::int64_t> shape() const { return {sizes.data(), rank}; }
  };

  const pytorch::Record* record;  // Only to know its end by.
  bool is_backward;               // It is a node of the backward pass, or the engine's work around one.
  bool is_engine;
  std::uint64_t autograd_key;
  std::uint64_t last_work;  // The number that `CallSites::note_work` was last given inside it, or 0.
  std::size_t name_length;
  std::array<char, 128> name_letters;
  std::size_t input_count;
  std::array<Input, 8> first_inputs;

  [[nodiscard]] std::string_view name() const { return {name_letters.data(), name_length}; }
  [[nodiscard]] std::span<const Input> inputs() const { return {first_inputs.data(), input_count}; }
};

// These four are about the calling thread.

// From the outermost in.
std::span<OpenOperator> open_operators();
bool is_in_backward_pass();
// Null if operators are nested too deeply.
const OpenOperator* open_operator(const pytorch::Library& library, const pytorch::Record& record, bool with_inputs);
// The result holds until the next operator opens. Null if this one was not open here.
const OpenOperator* close_operator(const pytorch::Record& record);

}  // namespace warpscope
