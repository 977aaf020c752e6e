// Runs a scripted program on the fake driver, which loads the collector as the real one does. It prints its outcome,
// then what the fakes saw.
//   scripted_program NAME [STEPS [FUNCTION]]     FUNCTION is a call of the profiler's that is made to fail.
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <thread>

#include "fakes/script.h"

namespace warpscope::fake {

namespace {

using namespace std::chrono_literals;

// The collector gives the counters back from its own thread, a while after their last use.
bool counters_come_back() {
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  while (counters_are_held() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(10ms);
  return !counters_are_held();
}

int run(const std::vector<std::string>& words) {
  if (cuInit(0) != CUDA_SUCCESS) return 1;
  if (words.size() > 2) fail_next(words[2], Failure::kErrorCode);
  const Outcome outcome = run_program(programs().at(words.at(0)), words.size() > 1 ? std::stoi(words[1]) : 0);
  for (const auto& [label, content] : outcome.buffers)
    std::cout << label << ": " << content.front() << " " << content.back() << '\n';
  for (const std::string& call : outcome.failed_calls) std::cout << call << '\n';
  for (const std::string& violation : violations()) std::cout << violation << '\n';
  if (!failed_function().empty() && !counters_come_back()) std::cout << "the counters are still held\n";
  return 0;
}

}  // namespace
}  // namespace warpscope::fake

int main(int count, char** words) try {
  return warpscope::fake::run({words + 1, words + count});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
