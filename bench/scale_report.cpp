// Makes large reports out of a small recorded one, for the benchmarks that need no GPU.
//   scale_report REPORT LAUNCHES KERNELS RANKS STEM    writes STEM.0.wsrep and so on
#include <fmt/format.h>

#include "report/report.h"

int main(int count, char** words) try {
  using namespace warpscope;
  if (count != 6) throw Error("usage: scale_report REPORT LAUNCHES KERNELS RANKS STEM");
  Profile profile = report::read(words[1]);
  const std::vector<Launch> models = profile.launches;
  const std::size_t kernels = std::stoul(words[3]);
  profile.launches.resize(std::stoul(words[2]));
  for (std::size_t id = 0; id < profile.launches.size(); ++id) {
    Launch& launch = profile.launches[id] = models.at(id % kernels % models.size());
    launch.id = id;
    launch.kernel = profile.add_kernel(fmt::format("{}_{}", profile.names_of(launch).function, id % kernels));
  }
  for (std::int64_t rank = 0; rank < std::stol(words[4]); ++rank) {
    profile.processes.at(0).rank = rank;
    report::write(profile, fmt::format("{}.{}.wsrep", words[5], rank));
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
