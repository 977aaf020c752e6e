#pragma once

#include <string>

#include "report/database.h"

namespace warpscope::report {

// The key of the setting that holds it.
constexpr const char* kChecksumKey = "checksum";

// Of every value in the report's own tables but that setting. It does not depend on how SQLite lays them out, so a
// user may add indexes, views and tables, or vacuum the file.
std::string checksum_of(const Database& database);

}  // namespace warpscope::report
