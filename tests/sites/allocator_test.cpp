// `memory` on PyTorch's own CPU builds, whose tensors here count as those of the fake GPU.
#include <fmt/format.h>

#include "support.h"

namespace warpscope::test {
namespace {

class Tensors : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "an interpreter cannot load a library that was built with AddressSanitizer";
  }
  static std::string script() { return in_source("tests/programs/memory_faults.py"); }
  // The preloaded library must get the C++ library that lies beside the interpreter, since PyTorch needs that one.
  static std::string command(const std::string& fault, int megabytes) {
    return fmt::format("env LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$(dirname {0})/../lib LD_PRELOAD={1} {0} {2} {3} {4}",
                       GetParam(), in_build("tests/fakes/tensor_allocator/libc10_cuda.so"), script(), fault, megabytes);
  }
  [[nodiscard]] Json memory_of(const std::string& fault, int megabytes = 1024) {
    last_ = shell_on_fakes("warpscope memory --json " + command(fault, megabytes));
    return last_.json()["memory"];
  }
  [[nodiscard]] int line_marked(const std::string& mark) const {
    return std::stoi(shell("grep -n '# " + mark + "$' " + script()).out);
  }

  Result last_;
};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Tensors);

TEST_P(Tensors, HaveTheAllocatorsPeakTheirLinesAndTheirRoles) {
  const Json memory = memory_of("none");
  EXPECT_EQ(memory["peak_bytes"], number_after(last_.err, "peak ")) << last_;
  EXPECT_THAT(memory["changes"], IsEmpty());
  std::map<std::string, int> first_lines;
  for (const Json& line : memory["lines"]) first_lines.try_emplace(line["holds"], line["line"]);
  EXPECT_EQ(first_lines["weights"], line_marked("weights"));
  EXPECT_EQ(first_lines["activations"], line_marked("activations"));
  EXPECT_EQ(first_lines["optimizer_state"], line_marked("optimizer"));
  constexpr int kWeightBytes = 4 * (12 * 65 * 64 + 65 * 8);
  EXPECT_NEAR(memory["parts"]["weights"].get<double>(), kWeightBytes, 64);
  EXPECT_NEAR(memory["parts"]["optimizer_state"].get<double>(), 2 * kWeightBytes, 0.01 * kWeightBytes);
}

TEST_P(Tensors, HaveTheSamePeakAfterAnAttach) {
  const Result result = shell_on_fakes(command("endless", 1024) +
                                       " >peak & until [ -s peak ] || ! kill -0 $!; do sleep 0.1; done; warpscope "
                                       "memory --json --duration 1.5 --pid $!; kill $!; cat peak >&2");
  const Json memory = result.json()["memory"];
  EXPECT_EQ(memory["peak_bytes"], number_after(result.err, "peak ")) << result;
  EXPECT_GT(memory["parts"]["earlier_tensors"], 0);
  EXPECT_EQ(memory["lines"][0]["line"], line_marked("activations"));
  EXPECT_THAT(memory["changes"], IsEmpty());
}

class PlantedTensors : public Tensors {};
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(PlantedTensors);

TEST_P(PlantedTensors, AreNamedFirstOnTheirLines) {
  for (const auto& [fault, rule] :
       {std::pair{"kept-graph", "growing-memory"}, {"no-no-grad", "unused-graph"}, {"wide-copy", "large-copy"}}) {
    const Json changes = memory_of(fault)["changes"];
    ASSERT_THAT(changes, Not(IsEmpty())) << fault;
    EXPECT_EQ(changes[0]["rule"], rule);
    EXPECT_EQ(changes[0]["line"], line_marked(fault)) << fault;
  }
}

TEST_P(PlantedTensors, ThatDoNotFitSayWhoAskedAndLeaveTheErrorAsItIs) {
  const Json failure = memory_of("too-large")["out_of_memory"];
  EXPECT_EQ(last_.status, 1);
  EXPECT_THAT(last_.err, HasSubstr("bad_alloc"));
  EXPECT_EQ(failure["requested_bytes"], std::uint64_t{512} * 64 * 4 << 20U);
  EXPECT_EQ(failure["stack"][1]["line"], line_marked("too-large"));
  EXPECT_EQ(failure["by_fragmentation"], false);
}

TEST_P(PlantedTensors, GrowUntilTheStepThatWasForetold) {
  const Json growth = memory_of("kept-graph", 64)["changes"].at(0);
  // Each step keeps the input and the 12 layers' outputs of 64 rows, and the head's.
  constexpr double kBytesInStep = 4.0 * 64 * (13 * 64 + 8);
  EXPECT_NEAR(growth["bytes_per_step"].get<double>(), kBytesInStep, 0.15 * kBytesInStep);
  EXPECT_NEAR(growth["frees_bytes"].get<double>(), 40 * kBytesInStep, 0.15 * 40 * kBytesInStep);
  EXPECT_NEAR(growth["full_at_step"].get<double>(), (64 << 20) / kBytesInStep, 0.15 * (64 << 20) / kBytesInStep);
}

Words pytorches() { return words_in_variable("WARPSCOPE_TEST_PYTORCHES"); }
Words newest_pytorch() { return pytorches().empty() ? Words{} : Words{pytorches().back()}; }

INSTANTIATE_TEST_SUITE_P(Each, Tensors, testing::ValuesIn(pytorches()));
INSTANTIATE_TEST_SUITE_P(Newest, PlantedTensors, testing::ValuesIn(newest_pytorch()));

}  // namespace
}  // namespace warpscope::test
