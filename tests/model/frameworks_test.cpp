// What the adapters and the table of GPUs say.
#include "analysis/metrics/peaks.h"
#include "model/frameworks/cuda_libraries.h"
#include "model/frameworks/framework.h"
#include "model/frameworks/pytorch.h"
#include "model/rated_speeds.h"
#include "support.h"
#include "view/phrases.h"

namespace warpscope::test {
namespace {

KernelNames launched_by(const std::string& binary, const std::string& symbol) {
  KernelNames names(symbol);
  names.binary = binary;
  return names;
}

TEST(ProductNames, TakeTheTypeOfTheInputsBeforeThatOfTheSums) {
  EXPECT_TRUE(ProductName("_Z25implicit_convolveNd_sgemmIfLi3ELi1024EEvv").has_fp32_inputs);
  EXPECT_FALSE(ProductName("_Z25implicit_convolveNd_sgemmI13__nv_bfloat16Li3ELi1024EEvv").has_fp32_inputs);
  EXPECT_FALSE(ProductName("_Z23implicit_convolve_sgemmI6__halfS0_Li128EEvv").has_fp32_inputs);
}

TEST(UsersFrames, AreNotThoseOfACheckoutOfPyTorchOrOfInductorsCache) {
  const auto is_users = [](const std::string& file) { return is_users_frame({file, 1, "forward"}); };
  const std::string hash = "cabcdefghijklmnopqrstuvwxyz234567abcdefghijklmnopqrs";
  for (const std::string& file : Words{"/src/pytorch/torch/nn/modules/linear.py", "/src/pytorch/torch/_tensor.py",
                                       "/scratch/cache/ab/" + hash + ".py"})
    EXPECT_FALSE(is_users(file)) << file;
  for (const std::string& file :
       Words{"/src/project/torch/train.py", "/src/project/torch/nn/blocks.py", "/scratch/cache/xy/" + hash + ".py"})
    EXPECT_TRUE(is_users(file)) << file;
}

TEST(Ownership, AUsersKernelStaysTheirsWhateverItsNameAndParameters) {
  for (const char* symbol :
       {"_Z5naivePKN6thrust7complexIfEEPS1_", "_Z5naivePKN7cutlass6half_tEPS0_", "_Z19compare_with_cublasPKfPf",
        "_Z5naiveIN3c104HalfEEvPT_", "_Z11sgemm_naivePf", "_Z14my_flash_fwd_kPf"}) {
    for (const char* binary : {"/work/a.out", ""}) {
      EXPECT_EQ(author_of(launched_by(binary, symbol), {}), Author::kCuda) << symbol;
      EXPECT_FALSE(is_built_by_library(launched_by(binary, symbol), {})) << symbol;
    }
  }
}

TEST(Ownership, ALibrarysKernelIsKnownByTheBinaryThatLaunchesIt) {
  const KernelNames kernel = launched_by("/usr/lib/libcublasLt.so.13", "_Z11scal_kernelPf");
  EXPECT_EQ(author_of(kernel, {}), Author::kLibrary);
  EXPECT_TRUE(is_built_by_library(kernel, {}));
}

TEST(Ownership, AHeaderLibrarysKernelCannotBeEditedButMayRunTheUsersCode) {
  const KernelNames kernel = launched_by("/work/a.out", "_ZN3cub6detail8for_each13static_kernelI5MyAddEEvT_");
  EXPECT_FALSE(is_users_own(kernel, {}));
  EXPECT_FALSE(is_built_by_library(kernel, {}));
}

TEST(Ownership, AGeneratedNameCountsOnlyIfItsFrameworkLaunchedIt) {
  const CallSite compiled{.frames = {{"/site-packages/torch/_inductor/output_code.py", 1, "__call__"}}};
  const std::string launcher = "/site-packages/torch/lib/libtorch_python.so";
  EXPECT_TRUE(is_built_by_library(launched_by(launcher, "triton_poi_fused_add_0"), compiled));
  EXPECT_FALSE(is_built_by_library(launched_by(launcher, "my_kernel_0"), compiled));
  EXPECT_FALSE(is_built_by_library(launched_by("/work/a.out", "cupy_add"), {}));
}

TEST(LibraryNames, SayWhatTheKernelDoes) {
  EXPECT_FALSE(ProductName("turing_fp16_s1688gemm_fp16_256x128_ldg8_f2f_nn").has_fp32_inputs);
  EXPECT_TRUE(ProductName("ampere_sgemm_128x64_nn").has_fp32_inputs);
  EXPECT_TRUE(ProductName("sm90_xmma_fprop_implicit_gemm_f32f32_tf32f32").is_convolution);
  EXPECT_TRUE(is_ampere_attention("fmha_cutlassF_bf16_aligned_64x64_rf_sm80"));
  EXPECT_FALSE(is_ampere_attention("fmha_cutlassF_f32_aligned_64x64_rf_sm80"));
  for (const char* symbol : {"_ZN4vllm26cross_device_reduce_1stageI6__halfLi2EEEvv", "_ZN7deep_ep9intranode8dispatchEv",
                             "_Z26one_shot_all_reduce_kernelv"})
    EXPECT_TRUE(is_collective(symbol)) << symbol;
}

TEST(Remedies, AreInTheWordsOfTheFrameworkThatWasCalled) {
  const auto tf32 = [](const Framework* framework, bool is_convolution) {
    Fp32Matmul facts;
    facts.framework = framework;
    facts.has_products = !is_convolution;
    facts.has_convolutions = is_convolution;
    return view::phrase(facts, Author::kLibrary).message;
  };
  EXPECT_THAT(tf32(&kPyTorch, false), HasSubstr("set_float32_matmul_precision"));
  EXPECT_THAT(tf32(&kPyTorch, true), testing::AllOf(HasSubstr("cudnn.allow_tf32"), Not(HasSubstr("matmul_precision"))));
  EXPECT_THAT(tf32(&kJax, false), HasSubstr("jax.default_matmul_precision"));
  EXPECT_THAT(tf32(&kCuPy, false), HasSubstr("CUPY_TF32=1"));
  EXPECT_THAT(tf32(nullptr, false), HasSubstr("cublasSetMathMode"));
}

TEST(Remedies, SayWhatKeepsTheResultsRight) {
  const auto said = [](const Framework* framework, std::string_view Remedies::*remedy) {
    return std::string(remedy_in(framework, remedy));
  };
  EXPECT_THAT(said(&kPyTorch, &Remedies::pin_upload), HasSubstr("before you write to the source again"));
  EXPECT_THAT(said(&kPyTorch, &Remedies::pin_download), HasSubstr("synchronize() before you read"));
  EXPECT_THAT(said(nullptr, &Remedies::pin_download), HasSubstr("wait for the stream before you read"));
  EXPECT_THAT(said(&kPyTorch, &Remedies::fuse_attention), HasSubstr("mask, scale and dropout"));
  EXPECT_THAT(said(&kPyTorch, &Remedies::use_newer_attention), HasSubstr("SDPBackend.MATH], set_priority=True"));
  EXPECT_THAT(said(&kPyTorch, &Remedies::keep_channels_last), HasSubstr(".reshape()"));
  EXPECT_THAT(said(&kPyTorch, &Remedies::replay_launches), HasSubstr("overwrites"));
  EXPECT_THAT(std::string(single_operator_for(Words{"aten::mean", "aten::rsqrt"})), HasSubstr("from PyTorch 2.9"));
}

TEST(Remedies, AreOfferedOnlyWhereTheyApply) {
  EXPECT_TRUE(is_one_dimensional_convolution({.operators = {"aten::conv1d", "aten::cudnn_convolution"}}));
  EXPECT_FALSE(is_one_dimensional_convolution({.operators = {"aten::conv2d", "aten::cudnn_convolution"}}));
  const auto for_collectives = [](const std::string& file) {
    return std::string(parallel_training_remedy(std::vector<Frame>{{file, 1, "forward"}}));
  };
  EXPECT_THAT(for_collectives("/site-packages/torch/nn/parallel/distributed.py"),
              testing::ContainsRegex("no_sync.*larger.*precision"));
  EXPECT_THAT(for_collectives("/site-packages/torch/distributed/fsdp/_fully_shard.py"),
              HasSubstr("reshard_after_forward"));
  EXPECT_EQ(for_collectives("/work/serve.py"), "");
}

Gpu gpu_of(const std::string& name, std::int64_t capability, std::int64_t sms, std::int64_t megahertz) {
  Gpu gpu;
  gpu.info.name = "NVIDIA " + name;
  gpu.info.attributes = {{"compute_capability_major", capability / 10},
                         {"compute_capability_minor", capability % 10},
                         {"multiprocessor_count", sms},
                         {"clock_rate", 1000 * megahertz}};
  return gpu;
}

// The figures are the makers' dense TFLOP/s, with 16-bit inputs and FP32 sums, at the boost clock.
TEST(Peaks, AreTheRatedOnes) {
  for (const auto& [gpu, teraflops] : {std::pair(gpu_of("GeForce RTX 3090", 86, 82, 1695), 71.0),
                                       {gpu_of("GeForce RTX 4090", 89, 128, 2520), 165.2},
                                       {gpu_of("GeForce RTX 5090", 120, 170, 2407), 209.5},
                                       {gpu_of("L40", 89, 142, 2490), 181},
                                       {gpu_of("L40S", 89, 142, 2520), 366},
                                       {gpu_of("H20", 90, 78, 1980), 148},
                                       {gpu_of("H200", 90, 132, 1830), 989},
                                       {gpu_of("A100-SXM4-80GB", 80, 108, 1410), 312}}) {
    EXPECT_NEAR(tensor_peak(gpu) / 1e12, teraflops, teraflops / 100) << gpu.info.name;
  }
  EXPECT_NEAR(fp32_peak(gpu_of("A100-SXM4-80GB", 80, 108, 1410).info), 19.5e12, 0.1e12);
}

TEST(Phases, LeaveAClosureOutOfTheOptimizerThatCallsIt) {
  const Frame wrapper{"/site-packages/torch/optim/optimizer.py", 1, "wrapper"};
  const Frame module{"/site-packages/torch/nn/modules/module.py", 1, "Module._call_impl"};
  EXPECT_EQ(phase_of({{{"/work/muon.py", 1, "Muon.step"}, wrapper}}), Phase::kOptimizer);
  EXPECT_EQ(phase_of({{{"/work/train.py", 1, "train.<locals>.closure"}, wrapper}}), Phase::kForward);
  EXPECT_EQ(phase_of({{{"/work/model.py", 1, "Model.forward"}, module, wrapper}}), Phase::kForward);
}

TEST(Peaks, GiveWayToACalibrationThatContradictsThem) {
  Gpu gpu = gpu_of("H100 with slowed tensor cores", 90, 132, 1830);
  gpu.ceilings["Tensor FP16"] = 300e12;
  EXPECT_DOUBLE_EQ(tensor_peak(gpu), 300e12);
}

TEST(Peaks, OfTheBusFollowItsLink) {
  Gpu gpu = gpu_of("T4", 75, 40, 1590);
  EXPECT_NEAR(bus_rate(gpu), 12e9, 1e9);
  gpu.info.attributes[kLinkRateAttribute] = 8'000'000'000;  // Eight lanes of PCIe 3.
  EXPECT_NEAR(bus_rate(gpu), 6e9, 0.5e9);
}

}  // namespace
}  // namespace warpscope::test
