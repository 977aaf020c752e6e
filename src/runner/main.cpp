// warpscope-runner STEM: the second process, in which a collector has launches replayed on copies of their memory.
#include <sys/resource.h>

#include "runner/runner.h"

namespace warpscope::runner {
namespace {

// A pipe or a socket that stayed open here would not end when the program closes it.
void close_inherited_files() {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : descriptors) {
    if (descriptor > kStoreDescriptor) close(descriptor);
  }
}

[[noreturn]] void serve(const std::string& stem) {
  close_inherited_files();
  // A crash must not leave the program's data in a core file.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  CollectorLink link(stem);
  std::optional<Runner> runner;
  try {
    for (;;) {
      const Batch batch = link.next_batch();
      if (!runner) runner.emplace(link, batch);
      link.reply({runner->run(batch)});
    }
  } catch (const nvidia::AddressTaken&) {
    link.end_with({RunnerReply::AddressTaken{}});
  } catch (...) {
    link.end_with({RunnerReply::Failed{current_failure()}});
  }
}

}  // namespace
}  // namespace warpscope::runner

int main(int count, char** words) try {
  if (count == 2) warpscope::runner::serve(words[1]);
  return 2;
} catch (const std::exception&) {
  return 1;  // It has no way to reach the collector.
}
