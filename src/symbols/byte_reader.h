#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/error.h"

namespace warpscope {

using ByteView = std::span<const std::uint8_t>;

// Reads little-endian fields of a cubin, and throws Error at any that lies outside it.
class ByteReader {
 public:
  explicit ByteReader(ByteView bytes, std::uint64_t at = 0) : bytes_(bytes), at_(at) {}

  [[nodiscard]] std::uint64_t position() const { return at_; }
  [[nodiscard]] bool at_end() const { return at_ >= bytes_.size(); }

  ByteView take(std::uint64_t count) {
    if (at_ > bytes_.size() || count > bytes_.size() - at_) throw Error("the cubin is cut short or damaged");
    at_ += count;
    return bytes_.subspan(at_ - count, count);
  }

  template <class T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view text() {
    const std::uint64_t start = at_;
    while (read<char>() != '\0') {
    }
    return {reinterpret_cast<const char*>(&bytes_[start]), at_ - start - 1};
  }

  std::uint64_t leb128(bool is_signed = false) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = read<std::uint8_t>();
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if ((byte & 0x80U) != 0) continue;
      const bool negative = is_signed && (byte & 0x40U) != 0 && shift + 7 < 64;
      return negative ? value | ~std::uint64_t{0} << (shift + 7) : value;
    }
    throw Error("the cubin has a number that is too long");
  }

 private:
  ByteView bytes_;
  std::uint64_t at_;
};

}  // namespace warpscope
