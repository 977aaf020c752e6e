// warpscope-runner STEM: the second process, in which a collector has launches replayed on copies of their memory.
#include <sys/resource.h>

#include "runner/runner.h"

namespace warpscope::runner {
namespace {

[[noreturn]] void serve(const std::string& stem) {
  // A crash must not leave the program's data in a core file.
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  CollectorLink link(stem);
  std::optional<Runner> runner;
  try {
    for (;;) {
      const Batch batch = link.next_batch();
      if (!runner) runner.emplace(link, batch);
      runner->run(batch);
      link.reply({RunnerReply::Done{}});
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
