#include "runner/output_checker.h"

#include <cmath>

#include "base/hash.h"

namespace warpscope::runner {
namespace {

constexpr Duration kLongestRead = std::chrono::minutes(1);
// Most of the memory is equal, and is passed over in runs of this size.
constexpr std::size_t kRunBytes = 4096;

OutputDifference placed(const OutputChecker::Piece& piece, std::uint64_t offset, const JobKernel& kernel) {
  OutputDifference difference{.address = piece.address + offset, .variable = piece.variable, .offset = offset};
  if (!piece.variable.empty()) return difference;
  for (const auto& [index, pointer] : pointers_among(kernel)) {
    if (pointer < piece.address || pointer > difference.address) continue;
    if (difference.parameter && difference.address - pointer >= difference.offset) continue;
    difference.parameter = index;
    difference.offset = difference.address - pointer;
  }
  return difference;
}

}  // namespace

void OutputChecker::for_each_difference(const Piece& piece, std::size_t element_bytes, const Visit& visit) const {
  const Bytes uniform(kRunBytes, piece.every_byte.value_or(0));
  device_.read({piece.address, piece.expected.bytes}, kLongestRead, [&](Address address, ByteView found) {
    for (std::size_t run = 0; run < found.size(); run += kRunBytes) {
      const std::uint64_t offset = address - piece.address + run;
      const std::size_t bytes = std::min(kRunBytes, found.size() - run);
      const std::uint8_t* captured = piece.every_byte ? uniform.data() : &store_[piece.expected.offset + offset];
      if (std::memcmp(captured, &found[run], bytes) == 0) continue;
      for (std::size_t at = 0; at < bytes; at += element_bytes) {
        std::uint64_t captured_bits = 0;
        std::uint64_t found_bits = 0;
        std::memcpy(&captured_bits, captured + at, std::min(element_bytes, bytes - at));
        std::memcpy(&found_bits, &found[run + at], std::min(element_bytes, bytes - at));
        if (captured_bits != found_bits) visit(offset + at, captured_bits, found_bits);
      }
    }
  });
}

OutputChecker::Result OutputChecker::compare(const JobKernel& kernel, const std::optional<Tolerance>& tolerance) const {
  Result result{{.tolerance = tolerance}};
  OutputCheck& check = result.check;
  const ElementType type = tolerance.value_or(Tolerance{}).type;
  for (const Piece& piece : pieces_) {
    double summed_size = 0;
    std::uint64_t finite = 0;
    if (tolerance) {
      for_each_difference(piece, bytes_of(type), [&](std::uint64_t, std::uint64_t captured_bits, std::uint64_t) {
        const double size = std::abs(value_of_element(captured_bits, type));
        if (!std::isfinite(size)) return;
        summed_size += size;
        ++finite;
      });
    }
    const double mean_size = finite > 0 ? summed_size / static_cast<double>(finite) : 0;

    for_each_difference(piece, bytes_of(type),
                        [&](std::uint64_t offset, std::uint64_t captured_bits, std::uint64_t found_bits) {
                          result.fingerprint = mix_hash(result.fingerprint + offset, found_bits);
                          check.agreement = Agreement::kWithinTolerance;
                          if (tolerance) {
                            const double captured = value_of_element(captured_bits, type);
                            const double found = value_of_element(found_bits, type);
                            if (captured == found || (std::isnan(captured) && std::isnan(found))) return;
                            const double share = std::abs(found - captured) / std::max(std::abs(captured), mean_size);
                            if (share <= tolerance->share) {
                              check.largest_share = std::max(check.largest_share, share);
                              return;
                            }
                          }
                          if (check.differences++ > 0) return;
                          OutputDifference& first = check.first.emplace(placed(piece, offset, kernel));
                          first.captured_bits = captured_bits;
                          first.found_bits = found_bits;
                        });
  }
  if (check.differences > 0) check.agreement = Agreement::kDiffers;
  return result;
}

Span OutputChecker::written_part_of(Span blanked) const {
  Span written;
  const Piece blank{.address = blanked.address, .expected = {0, blanked.bytes}, .every_byte = CheckedRun::kBlankByte};
  for_each_difference(blank, sizeof(Address), [&](std::uint64_t offset, std::uint64_t, std::uint64_t) {
    if (written.bytes == 0) written.address = blanked.address + offset;
    written.bytes = blanked.address + std::min(blanked.bytes, offset + sizeof(Address)) - written.address;
  });
  return written;
}

}  // namespace warpscope::runner
