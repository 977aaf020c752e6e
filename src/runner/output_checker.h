#pragma once

#include "engine/copies/messages.h"
#include "symbols/byte_reader.h"

namespace warpscope::runner {

// Compares the memory that a job has left with what a capture holds.
class OutputChecker {
 public:
  // One allocation or variable.
  struct Piece {
    Address address = 0;
    std::string variable;
    Stored expected;
    std::optional<std::uint8_t> every_byte;
  };

  struct Result {
    OutputCheck check;
    std::uint64_t fingerprint = 0;  // Of all that differs at all. Two runs with the same results have the same.
  };

  OutputChecker(Device& device, ByteView store, std::vector<Piece> pieces)
      : device_(device), store_(store), pieces_(std::move(pieces)) {}

  // The first difference is placed by the pointers among the kernel's parameters.
  [[nodiscard]] Result compare(const JobKernel& kernel, const std::optional<Tolerance>& tolerance) const;
  // From the first to the last byte of the span that is no longer blank. Empty if all are.
  [[nodiscard]] Span written_part_of(Span blanked) const;

 private:
  using Visit = std::function<void(std::uint64_t offset, std::uint64_t captured_bits, std::uint64_t found_bits)>;

  void for_each_difference(const Piece& piece, std::size_t element_bytes, const Visit& visit) const;

  Device& device_;
  ByteView store_;
  std::vector<Piece> pieces_;
};

}  // namespace warpscope::runner
