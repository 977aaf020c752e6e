// Each recipe, written into a real program at the places that the probe finds in it.
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "recipes/source_edits.h"
#include "support.h"
#include "trials/probe_log.h"

namespace warpscope::test {
namespace {

class WrittenRecipes : public CommandTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    if (!kCanLoadCupti) GTEST_SKIP() << "the plain build has run these slow programs";
    write("program.py", read_file(in_source("tests/programs/to_try.py")));
  }

  // The edits are what is tested here, and compiling would take a minute.
  [[nodiscard]] Result python(const std::string& arguments) const {
    return shell(fmt::format("TORCHDYNAMO_DISABLE={} {} {}", arguments.find("compiled") == std::string::npos ? 1 : 0,
                             GetParam(), arguments));
  }

  [[nodiscard]] trials::ProbeLog probe(const std::string& arguments) const {
    std::filesystem::remove_all(path("logs"));
    std::filesystem::create_directories(path("logs"));
    const std::map<std::string, std::string> variables = {{"PYTHONPATH", trials::install_probe(path("probe"))},
                                                          {trials::kProbeLogsVariable, path("logs")}};
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    const Result result = python("program.py " + arguments);
    for (const auto& [name, value] : variables) unsetenv(name.c_str());
    EXPECT_EQ(result.status, 0) << result;
    plain_output_ = result.out;
    return trials::ProbeFollower(path("logs")).poll();
  }

  // `effects` has, for each recipe, what the program prints only once it is written in.
  void expect_effects(const ProgramFacts& facts, const std::string& arguments,
                      const std::map<std::string, std::string>& effects) const {
    Words names;
    for (const auto& [name, effect] : effects) names.push_back(name);
    const Combination recipes = recipes_for(facts, {}, names);
    ASSERT_THAT(recipes, SizeIs(names.size()));
    write("edited.py",
          edited_files(recipes, facts, [](const std::string& file) { return read_file(file); }).at(path("program.py")));
    const Result result = python("edited.py " + arguments);
    for (const auto& [name, effect] : effects) {
      EXPECT_THAT(plain_output_, Not(HasSubstr(effect))) << name;
      EXPECT_THAT(result.out, HasSubstr(effect)) << name << result;
    }
    write("paste.py", lines_to_paste(recipes, facts));
    EXPECT_EQ(python("-m py_compile paste.py").status, 0) << lines_to_paste(recipes, facts);
  }

 private:
  mutable std::string plain_output_;
};

class InEachPyTorch : public WrittenRecipes {};

TEST_P(InEachPyTorch, ATrainingLoopTakesAllOfThemAtOnce) {
  // As an editor on Windows saves it, with a character of several bytes before a keyword that is replaced.
  const std::string text = boost::replace_all_copy(read_file(path("program.py")), "\n", "\r\n");
  write("program.py", "\xEF\xBB\xBF" + boost::replace_all_copy(text, "batch_size=2", "batch_size=len('é.')"));
  const trials::ProbeLog log = probe("train 6");
  EXPECT_EQ(log.unit, "optimizer");
  EXPECT_THAT(log.marks, SizeIs(6));
  EXPECT_THAT(log.values, SizeIs(4));
  expect_effects(log.facts, "train 2",
                 {{"tf32", "[precision=high]"},
                  {"bf16", "[computes_in=torch.bfloat16]"},
                  {"loader-workers", "[pins=True]"},
                  {"no-cudnn-attention", "[cudnn_attention=False]"},
                  {"fused-optimizer", "[fused=True]"},
                  {"cudnn-benchmark", "[benchmark=True]"},
                  {"compile", "[compiled=True]"},
                  {"gc-freeze", "[frozen=True]"},
                  {"expandable-segments", "[allocator=expandable_segments:True]"}});
}

TEST_P(InEachPyTorch, TheProbeBreaksNoCompiledGraph) { EXPECT_THAT(probe("compiled 6").marks, SizeIs(6)); }

TEST_P(InEachPyTorch, BytecodeIsKeptBesideTheProbeAndNeverOutlivesItsSource) {
  write("program.py", "import helper");
  write("helper.py", "from warpscope_log import send_values\nsend_values([1])");
  EXPECT_THAT(probe("").values, ElementsAre(1));
  EXPECT_EQ(shell("find . -name 'helper.*.pyc' | cut -d/ -f2,3").out, "probe/bytecode\n");
  write("helper.py", "from warpscope_log import send_values\nsend_values([22])");
  EXPECT_THAT(probe("").values, ElementsAre(22));
}

// The host queues 40 steps at once, and a stand-in for the GPU takes 50 ms over each.
TEST_P(InEachPyTorch, StepsAreTimedByTheGpusClock) {
  write("program.py", R"(import time, types, warpscope_steps
class Event:
    made = done = 0
    def __init__(self, enable_timing): self.number = Event.made = Event.made + 1
    def record(self, stream): pass
    def query(self): return self.number <= Event.done
    def elapsed_time(self, later): return 50.0 * (later.number - self.number)
cuda = types.SimpleNamespace(Event=Event, is_current_stream_capturing=bool, current_stream=str, max_memory_reserved=lambda _: 7)
clock = warpscope_steps.StepClock(types.SimpleNamespace(cuda=cuda), "call", types.SimpleNamespace(type="cuda"))
for step in range(40):
    time.sleep(0.003)
    Event.done = step // 2
    clock.end_step()
)");
  const trials::ProbeLog log = probe("");
  EXPECT_THAT(log.marks, SizeIs(19));
  EXPECT_EQ(trials::timing_of(log.marks).value_or(trials::RunTiming{}).step_ns, 50e6);
  EXPECT_EQ(log.memory_bytes, 7U);
}

class InTheFrameworks : public WrittenRecipes {};

TEST_P(InTheFrameworks, TheAlternativesForATrainingLoopApply) {
  expect_effects(probe("train 3").facts, "train 2",
                 {{"pin-memory", "[pins=True]"},
                  {"compile-graphs", "[compiled=True]"},
                  {"channels-last", "[channels_last=True]"},
                  {"cudnn-attention", "[first_attention=CUDNN_ATTENTION]"}});
}

TEST_P(InTheFrameworks, AModelThatALoopMakesAnewIsChangedInsideThatLoop) {
  const trials::ProbeLog log = probe("infer 5");
  EXPECT_EQ(log.unit, "call");
  EXPECT_THAT(log.values, SizeIs(1));
  expect_effects(log.facts, "infer 2", {{"half", "[weights=torch.float16]"}});
}

TEST_P(InTheFrameworks, ALoopWithNoOptimizerStillTrainsAndUnpackedArgumentsCanBeReplaced) {
  const ProgramFacts facts = probe("by_hand 5").facts;
  EXPECT_THAT(recipes_for(facts, {}, Words{"half"}), IsEmpty());
  expect_effects(facts, "by_hand 2", {{"loader-workers", "[pins=True]"}});
}

TEST_P(InTheFrameworks, GenerateIsTimedByTheTokenAndTakesAStaticCache) {
  const trials::ProbeLog log = probe("generate 20");
  EXPECT_EQ(log.unit, "token");
  expect_effects(log.facts, "generate 2", {{"static-cache", "[cache=StaticCache]"}});
}

TEST_P(InTheFrameworks, TrainersAreChangedThroughTheirOwnArguments) {
  const ProgramFacts facts = probe("hugging_face 2").facts;
  expect_effects(facts, "hugging_face 1",
                 {{"bf16", "[bf16=True]"},
                  {"fused-optimizer", "[optim=adamw_torch_fused]"},
                  {"loader-workers", "[workers=" + code_of({"loop", {}, "{workers}"}, facts) + "]"}});
  expect_effects(probe("lightning 2").facts, "lightning 1",
                 {{"bf16", "[computes_in=torch.bfloat16]"}, {"channels-last", "[channels_last=True]"}});
}

TEST_P(InTheFrameworks, JaxAndCuPyGetTheirSettingsBeforeTheyAreImported) {
  // CuPy has no build for the CPU.
  ASSERT_EQ(shell("mkdir cupy").status, 0);
  write("cupy/__init__.py", "import os\nprint(os.getenv('CUPY_TF32'), os.getenv('CUPY_ACCELERATORS'), end='.')");
  write("program.py",
        "from __future__ import annotations\nimport cupy\ntry:\n\timport jax\nfinally:\n\tpass\n"
        "print(float(jax.numpy.ones(3).sum()), jax.config.jax_default_matmul_precision)\n"
        "import os; print(os.getenv('XLA_FLAGS'))");
  const trials::ProbeLog log = probe("");
  EXPECT_THAT(log.values, ElementsAre(3.0));
  expect_effects(log.facts, "",
                 {{"cupy-tf32", "1 cu"},
                  {"cupy-cutensor", "cutensor,cub."},
                  {"jax-bf16-products", "3.0 BF16_BF16_F32"},
                  {"jax-cublas", "triton_gemm=false"}});
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(InEachPyTorch);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(InTheFrameworks);
INSTANTIATE_TEST_SUITE_P(All, InEachPyTorch, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_PYTORCHES")));
INSTANTIATE_TEST_SUITE_P(All, InTheFrameworks, testing::ValuesIn(words_in_variable("WARPSCOPE_TEST_FRAMEWORKS")));

}  // namespace
}  // namespace warpscope::test
