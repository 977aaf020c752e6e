#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

// Hashes that are stored in reports, so they are the same in every build.
namespace warpscope {

// Folds one more word into a hash.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  const std::uint64_t product = (hash + word + 1) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 29U);
}

inline std::uint64_t hash_of(std::span<const std::uint8_t> bytes) {
  std::uint64_t hash = bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    hash = mix_hash(hash, word);
  }
  return hash;
}

inline std::uint64_t hash_of(std::string_view text) {
  return hash_of(std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
}

}  // namespace warpscope
