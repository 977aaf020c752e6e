// Runs a scripted program on the fake driver, which loads the collector as the real one does. It prints its outcome,
// then what the fakes saw.
//   scripted_program NAME [STEPS [FUNCTION]]
// With FUNCTION, the profiler's first call of that name fails, and the program stays until the counters are free.
#include <unistd.h>

#include <chrono>
#include <iostream>
#include <thread>

#include "fakes/script.h"

namespace warpscope::fake {

namespace {

using namespace std::chrono_literals;

bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 20s;
  while (!condition() && std::chrono::steady_clock::now() < deadline) std::this_thread::sleep_for(10ms);
  return condition();
}

int run(const std::vector<std::string>& words) {
  if (cuInit(0) != CUDA_SUCCESS) return 1;
  if (words.size() > 2) fail_next(words[2], Failure::kErrorCode);
  const Outcome outcome = run_program(programs().at(words.at(0)), words.size() > 1 ? std::stoi(words[1]) : 0);
  for (const auto& [label, content] : outcome.buffers)
    std::cout << label << ": " << content.front() << " " << content.back() << '\n';
  for (const std::string& call : outcome.failed_calls) std::cout << call << '\n';
  for (const std::string& violation : violations()) std::cout << violation << '\n';
  // The collector gives the counters back from its own thread, a while after their last use.
  if (words.size() > 2 && !comes_true([] { return !counters_are_held(); }))
    std::cout << "the counters are still held\n";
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
