// The adapter for libraries of kernels, and the remedies for programs that use CUDA directly.
#include "model/frameworks/cuda_libraries.h"

#include "model/frameworks/framework.h"

namespace warpscope {

const Framework kCudaLibraries = {
    .packages = {"cuda", "numpy"},
    .binaries = {"/libcublas.", "/libcublas-", "/libcublasLt", "/libcudnn.", "/libcudnn_", "/libcufft.", "/libcurand.",
                 "/libcusolver.", "/libcusparse.", "/libcusparseLt.", "/libcutensor.", "/libnccl.", "/libnvinfer.",
                 "/libnvjpeg.", "/flash_attn_2_cuda.", "/flash_attn_3", "/vllm_flash_attn/"},
    // The libraries that are only headers, and the kernels of those that can be linked statically.
    .reserved_names = {"cub::",
                       "thrust::",
                       "cutlass::",
                       "flash::",
                       "cudnn::",
                       "cublasLt::",
                       "cudnn_generated_",
                       "nvjet_",
                       "internal::gemvx::",
                       "gemv2T_kernel",
                       "gemv2N_kernel",
                       "splitKreduce_kernel",
                       "sm70_xmma_",
                       "sm75_xmma_",
                       "sm80_xmma_",
                       "sm86_xmma_",
                       "sm89_xmma_",
                       "sm90_xmma_",
                       "cutlass3x_sm",
                       "volta_sgemm_",
                       "ampere_sgemm_",
                       "ampere_dgemm_",
                       "turing_fp16_s",
                       "ampere_fp16_s",
                       "ampere_bf16_s"},
    .remedies = {
        .fuse = "Do their work in one kernel.",
        .fuse_attention = "call a fused attention, such as cuDNN's, with the same mask, scale and dropout.",
        .avoid_waits = "Wait only where the host needs a result, and then once for many.",
        .join_launches = "Give one launch the work of many, or capture them in a CUDA graph.",
        .replay_launches = "Give one launch the work of many, or capture them in a CUDA graph.",
        .move_host_work = "Do that work on the GPU, before the loop, or on another thread.",
        .pin_upload = "Allocate the source once with cudaMallocHost. cudaMemcpyAsync then returns before it has read "
                      "the source, so wait for the stream before you write there again.",
        .pin_download = "Allocate the destination once with cudaMallocHost. cudaMemcpyAsync then returns before the "
                        "data has arrived, so wait for the stream before you read it.",
        .allow_tf32_in_products = "allow TF32: with cuBLAS, cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH).",
        .allow_tf32_in_convolutions = "allow TF32: with cuDNN, give the convolution the math type CUDNN_DEFAULT_MATH.",
        .keep_channels_last = "Keep the tensors in NHWC throughout.",
        .use_newer_attention =
            "Call FlashAttention 3 or cuDNN's attention in its place. FlashAttention 3 has no dropout.",
        .hide_communication = "Run them on a stream of their own, beside work that does not need their results.",
        .keep_allocations = "Allocate the memory once, before the loop, and use it again.",
        .save_checkpoints = "Save less often, or copy the state to the host and write it on another thread.",
        .stop_growth = "Free each block once it has been used, or allocate one before the loop and use it again."}};

bool is_nvidias_library(std::string_view path) { return has_any(path, kCudaLibraries.binaries); }

bool is_collective(std::string_view kernel) {
  return has_any(kernel, {"ncclDevKernel", "ncclKernel", "ncclSym", "nvshmem", "mscclKernel",
                          // vLLM's and DeepEP's.
                          "cross_device_reduce_", "N7deep_ep",
                          // Those of PyTorch's symmetric memory.
                          "N4c10d16symmetric_memory", "one_shot_all_reduce", "two_shot_all_reduce", "multimem_all_",
                          "multimem_one_shot_"});
}

bool is_matrix_product(std::string_view kernel) {
  return has_any(kernel, {"gemm", "gemv", "nvjet", "xmma", "triton_tem_", "fprop", "dgrad", "wgrad"});
}

bool is_layout_conversion(std::string_view kernel) {
  return has_any(kernel, {"nchwToNhwc", "nhwcToNchw", "ncdhwToNdhwc", "ndhwcToNcdhw"});
}

bool is_softmax(std::string_view kernel) { return has_any(kernel, {"softmax", "SoftMax"}); }

bool is_light_on_each_element(std::string_view kernel) {
  return is_softmax(kernel) || has_any(kernel, {"elementwise_kernel", "reduce_kernel", "dropout_kernel", "cupy_"});
}

// The newer kernels take no FP32, so there is nothing better for the FP32 form of the memory-efficient one.
bool is_ampere_attention(std::string_view kernel) {
  return has_any(kernel, {"flash_fwd", "flash_bwd_dq_dk_dv", "fmha_cutlass"}) &&
         !has_any(kernel, {"fmha_cutlassF_f32", "fmha_cutlassB_f32"});
}

bool is_written_for_ampere(std::string_view kernel) {
  return is_ampere_attention(kernel) || has_any(kernel, {"sm80_", "_sm80", "cutlass_80_", "cutlass_75_", "ampere_"});
}

ProductName::ProductName(std::string_view kernel)
    : is_convolution(has_any(kernel, {"fprop", "dgrad", "wgrad", "convolve"})),
      has_fp32_inputs(has_any(kernel, {"sgemm", "_ffma", "f32f32_f32f32", "f32f32_tf32", "tf32", "s1688gemm_"}) &&
                      !has_any(kernel, {"f16", "fp16", "bfloat16", "__half"})),
      is_fp64_or_vector(has_any(kernel, {"dgemm", "f64", "gemv"})),
      names_fma_pipe(has_any(kernel, {"sgemm", "_ffma"})),
      names_tensor_cores(has_any(kernel, {"tensorop", "tf32"})),
      names_narrow_loads(has_any(kernel, {"align1", "align2"}) ? !has_any(kernel, {"align16"})
                                                               : !has_fp32_inputs && has_any(kernel, {"align4"})) {}

}  // namespace warpscope
