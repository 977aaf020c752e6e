#pragma once

#include "analysis/memory/memory_answer.h"

// What the pages of `memory` say.
namespace warpscope::view {

struct MemoryPart {
  std::string_view key;  // For scripts.
  std::string_view words;
  std::uint64_t bytes = 0;
};

std::string say_bytes(std::uint64_t bytes);
std::string_view key_of(MemoryRole role);
std::string_view words_of(MemoryRole role);

// Those that are not empty. They add up to the used bytes.
std::vector<MemoryPart> parts_of(const MemoryAnswer& answer);

// The sentences that the answer begins with, and those that it ends with.
std::vector<std::string> overview_of(const Profile& profile, const MemoryAnswer& answer);
std::vector<std::string> notes_of(const Profile& profile, const MemoryAnswer& answer);

std::string_view rule_of(const MemoryChange& change);
// "[rule] train.py:41 step: frees up to 1.2 GB"
std::string heading_of(const MemoryChange& change);
std::string message_of(const MemoryChange& change);

// The user's lines from the outermost in, and last the role.
std::vector<std::string> path_of(const MemoryLine& holder);

}  // namespace warpscope::view
