#pragma once

#include "base/files.h"
#include "model/profile.h"

namespace warpscope::report {

constexpr std::int64_t kFormatVersion = 3;
// Scripts that were written for NVIDIA's profiler use this one.
constexpr std::string_view kForeignExtension = ".ncu-rep";
constexpr const char* kExtension = ".wsrep";

// An existing report is replaced only by a complete one. Returns the name that it got, or throws Error.
std::filesystem::path write(const Profile& profile, const std::filesystem::path& path,
                            IfTaken if_taken = IfTaken::kReplace);

// Throws UsageError if the file is missing, damaged or something else. It is never changed.
Profile read(const std::filesystem::path& path);

}  // namespace warpscope::report
