// Changes that follow from PyTorch's operators and what each reads.
#include "analysis/traced_loop.h"
#include "support.h"
#include "view/changes.h"

namespace warpscope::test {
namespace {

using Shapes = std::vector<std::vector<std::int64_t>>;

TracedLoop::Work work_of(const std::string& name, const Shapes& shapes, std::uint64_t gpu_us,
                         std::vector<std::uint32_t> reads_from = {}) {
  return {gpu_us, 0, "_ZN2at6native6kernelEv", {.operators = {name}, .shapes = shapes}, std::move(reads_from)};
}

// On an H100.
std::vector<Change> changes_of(const std::function<void(TracedLoop&)>& body) {
  TracedLoop loop(body);
  loop.profile.gpus[0].info = {.attributes = {{"compute_capability_major", 9},
                                              {"compute_capability_minor", 0},
                                              {"multiprocessor_count", 132},
                                              {"clock_rate", 1'980'000},
                                              {"memory_clock_rate", 2'619'000},
                                              {"global_memory_bus_width", 5120}}};
  return loop.advice().changes;
}

Words rules_of(const std::vector<Change>& changes) {
  Words rules;
  for (const Change& change : changes) rules.push_back(change.rule);
  return rules;
}

TEST(Indexing, IsToBeChangedOnlyIfItsBackwardPassIsSlow) {
  const auto taking = [](std::uint64_t gpu_us) {
    TracedLoop::Work work = work_of("aten::_index_put_impl_", {{5000, 128}, {100'000, 128}}, gpu_us);
    work.kernel = "_ZN2at6native24indexing_backward_kernelEv";
    work.site.is_backward = true;
    return changes_of([&](TracedLoop& program) { program.launch(4, work); });
  };
  EXPECT_THAT(rules_of(taking(20'000)), ElementsAre("repeated-indices"));
  EXPECT_THAT(taking(200), IsEmpty());
}

TEST(Convolutions, AreProductsOnlyIfTheirWindowIsTheirInput) {
  const auto with = [](const Shapes& shapes, std::uint64_t gpu_us) {
    return changes_of(
        [&](TracedLoop& program) { program.launch(4, work_of("aten::cudnn_convolution", shapes, gpu_us)); });
  };
  const Shapes patches = {{16384, 3, 2, 14, 14}, {1024, 3, 2, 14, 14}};
  EXPECT_THAT(rules_of(with(patches, 1500)), ElementsAre("patch-convolution"));
  EXPECT_THAT(with(patches, 150), IsEmpty());
  EXPECT_THAT(with({{64, 3, 224, 224}, {1024, 3, 14, 14}}, 1500), IsEmpty());
}

TEST(Scatters, AreASparseProductOnlyOfRowsThatWereAtMostScaled) {
  const auto with = [](const std::string& between, std::int64_t edges) {
    return changes_of([&](TracedLoop& program) {
      program.launch(1, work_of("aten::index_select", {{1000, 64}, {edges}}, 1000));
      program.launch(2, work_of(between, {{edges, 64}}, 2000, {0}));
      program.launch(3, work_of("aten::scatter_add_", {{1000, 64}, {edges, 64}, {edges, 64}}, 3000, {1}));
    });
  };
  const Change change = with("aten::mul", 20'000).at(0);
  EXPECT_EQ(change.rule, "gather-scatter");
  EXPECT_NEAR(change.saves_ns, 5000 * kMicrosecond, 10 * kMicrosecond);
  EXPECT_THAT(with("aten::relu", 20'000), IsEmpty());
  EXPECT_THAT(with("aten::mul", 1000), IsEmpty());
}

TEST(Tf32Products, AreToHaveSixteenBitsUnlessThatWouldChangeTheAttention) {
  const auto beside = [](const std::string& other) {
    TracedLoop::Work product = work_of("aten::mm", {}, 1000);
    product.kernel = "sm90_xmma_gemm_f32f32_tf32f32_f32_nn_n";
    return changes_of([&](TracedLoop& program) {
      program.launch(1, product);
      program.launch(2, work_of(other, {}, 1000));
    });
  };
  EXPECT_THAT(rules_of(beside("aten::relu")), ElementsAre("half-precision"));
  EXPECT_THAT(beside("aten::scaled_dot_product_attention"), IsEmpty());
}

void launch_chain(TracedLoop& program, const std::vector<Frame>& frames, std::uint32_t first_call,
                  bool reads_earlier = false) {
  TracedLoop::Work work = work_of("aten::mul", {}, 1000);
  work.kernel = "_ZN2at6native29vectorized_elementwise_kernelEv";
  work.site.frames = frames;
  if (reads_earlier) work.reads_from = {first_call - 1};
  program.launch(9, work);
  work.reads_from = {first_call};
  program.launch(9, work);
}

TEST(Chains, ReachIntoAFunctionsHelpers) {
  const std::vector<Change> changes = changes_of([](TracedLoop& program) {
    launch_chain(program, {{"/work/a.py", 2, "laplacian"}, {"/work/a.py", 5, "update"}}, 0);
    launch_chain(program, {{"/work/a.py", 5, "update"}}, 2, true);
  });
  ASSERT_THAT(changes, SizeIs(1));
  EXPECT_NEAR(changes[0].saves_ns, 3000 * kMicrosecond, 10 * kMicrosecond);
  EXPECT_THAT(view::message_of(changes[0]), HasSubstr("They lie in update and"));
}

TEST(Chains, AllOverAModelAreOneChangeAtItsCall) {
  const auto in_modules = [](std::uint32_t count) {
    return changes_of([&](TracedLoop& program) {
      for (std::uint32_t index = 0; index < count; ++index) {
        launch_chain(program,
                     {{"/work/model.py", index + 1, "Part" + std::to_string(index) + ".forward"},
                      {"/site-packages/torch/nn/modules/module.py", 1, "Module._call_impl"}},
                     2 * index);
      }
    });
  };
  const Change whole = in_modules(5).at(0);
  EXPECT_EQ(whole.rule, "uncompiled-model");
  EXPECT_EQ(whole.stack.at(0).file, "/work/train.py");
  EXPECT_NEAR(whole.saves_ns, 5000 * kMicrosecond, 20 * kMicrosecond);
  EXPECT_THAT(rules_of(in_modules(2)), ElementsAre("unfused-chain", "unfused-chain"));
}

}  // namespace
}  // namespace warpscope::test
