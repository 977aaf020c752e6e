// Triton kernels in place of a captured one. Triton itself compiles them, which needs no GPU.
#include "analysis/compare/suggested_variants.h"
#include "rerun/triton_compiler.h"
#include "support.h"
#include "symbols/cubin.h"

namespace warpscope::test {
namespace {

constexpr const char* kProgram = R"(import a_package_that_is_not_here
import triton
import triton.language as tl

SCALE: tl.constexpr = tl.constexpr(2)

@triton.jit
def scaled(values):
    return values * SCALE

@triton.autotune([triton.Config({"BLOCK": 64})], key=[])
@triton.jit
def total(sums, x, size, BLOCK: tl.constexpr, SEM: tl.constexpr, TYPE: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(sums, tl.sum(scaled(tl.load(x + at, mask=at < size).to(TYPE))), sem=SEM)

open("the program ran", "w")
)";

class TritonEdits : public CommandTest {
 protected:
  void SetUp() override {
    if (shell("python3 -c 'import triton'").status != 0) GTEST_SKIP() << "python3 has no Triton";
    write("edit.py", kProgram);
    launch_.before.steps.push_back({JobKernel{.name = "total"}});
    launch_.triton_arguments = {{"sums", "*fp32", "D", true},
                                {"x", "*fp32", "D", true},
                                {"size", "i32", "", true},
                                {"BLOCK", "constexpr", "1024"},
                                {"SEM", "constexpr", "acq_rel", true},
                                {"TYPE", "constexpr", ""},
                                {"num_warps", "option", "8"}};
  }

  Bytes compile(const Words& macros) {
    swap_ = {.file = path("edit.py"), .macros = macros};
    const DeviceInfo gpu{.attributes = {{"compute_capability_major", 9}, {"compute_capability_minor", 0}}};
    return rerun::compile_triton(swap_, launch_, gpu, path(""));
  }
  [[nodiscard]] const rerun::Swap& swap() const { return swap_; }

 private:
  SavedLaunch launch_;
  rerun::Swap swap_;
};

TEST_F(TritonEdits, KeepTheCapturedSettingsUnlessTheyAreGivenAndRunNoneOfTheProgram) {
  const Bytes captured = compile({"TYPE=tl.float32"});
  EXPECT_THAT(Cubin(captured).symbols(), Contains(testing::Field(&Cubin::Symbol::name, "total")));
  EXPECT_EQ(swap().block, (Dim3{256, 1, 1}));
  EXPECT_GT(swap().shared_bytes, 0U);
  EXPECT_NE(compile({"TYPE=tl.float32", "SEM=relaxed"}), captured);
  compile({"TYPE=tl.float32", "num_warps=1"});
  EXPECT_EQ(swap().block, (Dim3{32, 1, 1}));
  EXPECT_EQ(swap().shared_bytes, 0U);
  EXPECT_FALSE(std::filesystem::exists("the program ran"));
}

TEST_F(TritonEdits, NameAConstantThatIsMissingOrUnknown) {
  testing::internal::CaptureStderr();
  EXPECT_THROW(compile({}), Error);
  EXPECT_THROW(compile({"TYPE=tl.float32", "BLOK=2"}), Error);
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::AllOf(HasSubstr("-D TYPE=VALUE"), HasSubstr("BLOK is no tl.constexpr")));
}

TEST(TritonGrids, FollowEachChangedConstantAlongEachAxis) {
  const Configuration constants = {{"ROWS", 4}, {"COLUMNS", 64}};
  EXPECT_THAT(rerun::grids_for({100, 1, 1}, constants, Words{"ROWS=4", "num_warps=2"}), ElementsAre(Dim3{100, 1, 1}));
  EXPECT_THAT(rerun::grids_for({100, 1, 1}, constants, Words{"ROWS=32"}), ElementsAre(Dim3{13, 1, 1}, Dim3{100, 1, 1}));
  EXPECT_THAT(rerun::grids_for({10, 6, 1}, constants, Words{"COLUMNS=32"}),
              ElementsAre(Dim3{10, 6, 1}, Dim3{20, 6, 1}, Dim3{10, 12, 1}));
}

TEST(TritonSweeps, ChangeConstantsAndNeverTheBlock) {
  const std::vector<Finding> findings = {{.rule = "tiny-blocks"}, {.rule = "low-occupancy"}};
  Words settings;
  for (const SweepRow& row : triton_variants_suggested_by(findings, {.block = {512, 1, 1}}, {{"ROWS", 1}}))
    settings.push_back(row.settings.at(0).first + "=" + row.settings.at(0).second);
  EXPECT_THAT(settings, ElementsAre("ROWS=4", "ROWS=16", "num_warps=8", "num_warps=32"));
}

}  // namespace
}  // namespace warpscope::test
