#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "base/process.h"

namespace warpscope::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

std::string in_build(const std::string& path);
std::string in_source(const std::string& path);
inline std::string program(const std::string& name) { return in_build("programs/" + name); }
inline std::string fixture(const std::string& name) { return in_source("tests/fixtures/" + name + ".wsrep"); }

// The words of an environment variable, with spaces between them, or else those of the fallback.
Words words_in_variable(const char* name, const std::string& fallback = "");

struct Result {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const;
  // The rows of CSV output, as scripts read them: by position, leaving out the lines that begin with "==".
  [[nodiscard]] std::vector<Words> csv() const;
};
std::ostream& operator<<(std::ostream& out, const Result& result);

// A test that runs commands in an empty folder of its own.
class CommandTest : public testing::Test {
 protected:
  // In the command, `warpscope` is the one that was built.
  [[nodiscard]] Result shell(const std::string& command) const;
  // The same, with the fake driver and CUPTI in place of NVIDIA's.
  [[nodiscard]] Result shell_on_fakes(const std::string& command) const {
    return shell("export FAKE_GPU=$PPID WARPSCOPE_CUPTI=libcuda.so.1 LD_LIBRARY_PATH=" + in_build("tests/fakes") +
                 "; " + command);
  }
  [[nodiscard]] Result warpscope(const Words& arguments) const;
  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() / "work" / name; }
  void write(const std::string& name, const std::string& content) const;

 private:
  TemporaryFolder folder_;
};

// The count of instructions in --set quick, on the GPUs that the tests run on.
constexpr const char* kQuickInstructions = "TPC.TriageCompute.sm__inst_executed_realtime.sum";

bool has_gpu();

// CUPTI loads its host library with RTLD_DEEPBIND, which AddressSanitizer refuses.
#ifdef WARPSCOPE_SANITIZED
constexpr bool kCanLoadCupti = false;
#else
constexpr bool kCanLoadCupti = true;
#endif
#define WARPSCOPE_NEEDS_CUPTI() \
  if (!kCanLoadCupti) GTEST_SKIP() << "CUPTI does not run under AddressSanitizer"

class GpuTest : public CommandTest {
 protected:
  void SetUp() override {
    WARPSCOPE_NEEDS_CUPTI();
    if (!has_gpu()) GTEST_SKIP() << "there is no GPU";
  }
  // The launches of a run that must succeed.
  [[nodiscard]] Json launches(Words arguments) const;
};

// The first entry of a JSON list of launches whose kernel has this name.
Json named(const Json& launches, const std::string& kernel);
// The first finding of this rule, or null.
Json finding(const Json& launch, const std::string& rule);
std::ptrdiff_t count_unmeasured(const Json& launches);
std::string first_rule(const Json& launch);
double metric(const Json& launch, const std::string& name);
// The number that follows some words in a text.
double number_after(const std::string& text, const std::string& words);

}  // namespace warpscope::test
