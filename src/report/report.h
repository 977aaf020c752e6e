#pragma once

#include <filesystem>

#include "model/profile.h"

namespace warpscope::report {

constexpr std::int64_t kFormatVersion = 1;
constexpr const char* kExtension = ".wsrep";

// Writes beside `path` and renames, so that an existing report is replaced only by a complete one. Throws Error.
void write(const Profile& profile, const std::filesystem::path& path);

// Throws UsageError if the file is missing, damaged or something else. It is never changed.
Profile read(const std::filesystem::path& path);

}  // namespace warpscope::report
