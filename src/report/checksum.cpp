#include "report/checksum.h"

#include <fmt/format.h>

namespace warpscope::report {

std::string checksum_of(const Database& database) {
  std::uint64_t hash =
      database.hash_of_rows(fmt::format("SELECT * FROM settings WHERE key != '{}' ORDER BY rowid", kChecksumKey), 0);
  for (const char* table : {"processes", "gpus", "kernels", "metrics", "launches", "call_sites", "steps", "step_calls",
                            "host_stalls", "earlier_loops", "modules", "instructions", "launch_sources", "samples",
                            "counts", "series", "events", "sources", "notices"})
    hash = database.hash_of_rows(fmt::format("SELECT * FROM {} ORDER BY rowid", table), hash);
  return fmt::format("{:016x}", hash);
}

}  // namespace warpscope::report
