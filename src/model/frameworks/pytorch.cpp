// The adapters for PyTorch and for Inductor, the compiler behind torch.compile.
#include "model/frameworks/pytorch.h"

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <utility>

#include "model/frameworks/framework.h"

namespace warpscope {

namespace {

constexpr std::string_view kLoader = "/torch/utils/data/dataloader.py";

// The cache can lie anywhere. A file in it is named by "c" and 51 digits of base 32, in a folder named by the first
// two.
bool is_in_inductors_cache(std::string_view path) {
  constexpr std::size_t kLength = std::string_view("/xx/c.py").size() + 51;
  if (path.size() < kLength || !path.ends_with(".py")) return false;
  const std::string_view end = path.substr(path.size() - kLength);
  return end[0] == '/' && end.substr(3, 2) == "/c" && end.substr(1, 2) == end.substr(5, 2) &&
         end.find_first_not_of("abcdefghijklmnopqrstuvwxyz234567", 5) == kLength - 3;
}

}  // namespace

const Framework kPyTorch = {
    .packages = {"torch"},
    .source_folders = {"/torch/nn/modules/", "/torch/nn/functional.py", "/torch/nn/parallel/", "/torch/nn/attention/",
                       "/torch/nn/utils/", "/torch/nn/init.py", "/torch/autograd/", "/torch/optim/", "/torch/amp/",
                       "/torch/cuda/", "/torch/distributed/", "/torch/fx/", "/torch/jit/", "/torch/utils/data/",
                       "/torch/utils/checkpoint.py", "/torch/utils/_", "/torch/functional.py", "/torch/overrides.py",
                       "/torch/_"},
    // torch_geometric writes its layers' loops into temporary files.
    .generated_frames = {{"/torch_geometric.nn.", ""}},
    .set_up_frames = {{"/torch/nn/init.py", ""},
                      {"/torch/nn/modules/module.py", "_apply"},
                      {"/torch/nn/modules/module.py", "load_state_dict"}},
    .loading_frames = {{kLoader, ""}},
    .saving_frames = {{"/torch/serialization.py", "save"}, {"/torch/distributed/checkpoint/state_dict_saver.py", ""}},
    .author = Author::kFramework,
    // libtorch_python is not among them: it launches the user's Triton kernels within a compiled graph.
    .binaries = {"/libtorch_cuda.", "/libtorch_cuda_linalg."},
    .reserved_names = {"at::native::"},
    .operator_prefix = "aten::",
    .remedies = {
        .fuse = "Put this code in a function with @torch.compile.",
        .compile_model =
            "Call .compile() once on this model, before the loop. The first steps then take up to minutes, "
            "a new shape may compile again, and results differ in their rounding.",
        .fuse_attention = "call F.scaled_dot_product_attention(q, k, v), and pass it your mask, scale and dropout as "
                          "attn_mask (or is_causal), scale and dropout_p.",
        .avoid_waits = "Keep values on the GPU as tensors, and read them (.item(), .cpu(), if, print) once in many "
                       "steps. Make constants before the loop.",
        .join_launches =
            "Do the work in one call: stack the tensors, or use the torch._foreach_ functions or a fused optimizer.",
        .replay_launches = "Compile this call with torch.compile(mode=\"reduce-overhead\"), which replays it as a CUDA "
                           "graph, or use a larger batch. It records a graph for each shape, and each call overwrites "
                           "the outputs of the last, so clone those that you keep.",
        .move_host_work =
            "Do that work on the GPU, before the loop, or in other processes, such as a DataLoader's workers.",
        .pin_upload = "Keep the source in pinned memory, with DataLoader(pin_memory=True) or one .pin_memory() before "
                      "the loop. With non_blocking=True the copy also overlaps the host's work, but then wait for it, "
                      "as with a torch.cuda.Event, before you write to the source again.",
        .pin_download =
            "Make the destination once with torch.empty(..., pin_memory=True), and fill it with .copy_(). Each copy "
            "overwrites the last. If you add non_blocking=True, call torch.cuda.synchronize() before you read it.",
        .allow_tf32_in_products =
            "call torch.set_float32_matmul_precision(\"high\") once, or use torch.autocast with bfloat16.",
        .allow_tf32_in_convolutions = "set torch.backends.cudnn.allow_tf32 = True for the convolutions.",
        .use_half_precision = "Run the forward pass and the loss under torch.autocast(\"cuda\", dtype=torch.bfloat16).",
        .keep_channels_last =
            "Call .to(memory_format=torch.channels_last) once on the model, and on its input. For volumes it is "
            "channels_last_3d. A .view() of a convolution's output must then become .reshape().",
        .use_newer_attention =
            "From PyTorch 2.6, call it under sdpa_kernel([SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION, "
            "SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH], set_priority=True), which prefers cuDNN's attention "
            "wherever that takes the inputs. cuDNN plans each new shape, so this pays only if the shapes repeat.",
        .hide_communication = "Start them with async_op=True, and call wait() on the result only where it is needed.",
        .keep_allocations =
            "If this is torch.cuda.empty_cache(), remove it. Otherwise the sizes of tensors keep changing, or the GPU "
            "is nearly full. Set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True before the program starts.",
        .save_checkpoints = "Save less often. Or call torch.distributed.checkpoint.async_save, which copies the state "
                            "to the host and writes it in the background, in a format of its own.",
        .stop_growth = "If something keeps these tensors, as a list or a running total of losses does, it keeps their "
                       "graphs too. Keep .item() or .detach().cpu() in their place."}};

const Framework kInductor = {
    .generated_frames = {{"/torchinductor_", ""}, {"/torch_compile_debug/", ""}, {"<string>", "launcher"}},
    .is_generated_file = is_in_inductors_cache,
    .set_up_frames = {{"/torch/_dynamo/convert_frame.py", ""}, {"/torch/_inductor/compile_fx.py", "compile_fx_inner"}},
    .autotuning_frames = {{"/torch/_inductor/runtime/benchmarking.py", ""}},
    .compiling_frames = {{"/torch/_dynamo/convert_frame.py", ""}, {"/torch/_inductor/compile_fx.py", ""}},
    .author = Author::kFramework,
    .generated_names = {"triton_poi_", "triton_red_", "triton_per_", "triton_tem_", "triton_for_", "triton_spl_",
                        "triton_unk_"},
    // Code that was compiled ahead of time has no Python frames.
    .launching_binaries = {".wrapper.so"},
    .launching_frames = {{"/torch/_inductor/", ""}},
    .remedies = {.stop_recompiling = "Run with TORCH_LOGS=recompiles to see which guard fails. If it is a size, pass "
                                     "dynamic=True to torch.compile. If it is a Python number, pass it as a tensor."}};

constinit const std::string_view kCudnnPlanRemedy =
    "Pad the inputs to a few fixed shapes. For attention, torch.backends.cuda.enable_cudnn_sdp(False) chooses kernels "
    "that need no plan.";

std::optional<MatmulSizes> matmul_sizes_of(const CallSite& site) {
  const std::string_view name = site.operator_name();
  const bool adds = starts_with_any(name, {"aten::addmm", "aten::baddbmm", "aten::_addmm_activation"});
  const std::size_t first = adds ? 1 : 0;
  if ((!adds && name != "aten::mm" && name != "aten::bmm") || site.shapes.size() < first + 2) return std::nullopt;
  const std::vector<std::int64_t>& left = site.shapes[first];
  const std::vector<std::int64_t>& right = site.shapes[first + 1];
  if (left.size() < 2 || right.size() != left.size()) return std::nullopt;
  return MatmulSizes{left.size() > 2 ? static_cast<double>(left.front()) : 1, left.end()[-2], right.back(),
                     left.back()};
}

bool is_unbatched_product(const CallSite& site) {
  return site.operator_name() == "aten::mm" || site.operator_name() == "aten::addmm";
}

bool is_in_aten_operator(const CallSite& site) { return site.operator_name().starts_with(kPyTorch.operator_prefix); }

bool is_in_cudnn_operator(const CallSite& site) { return has_any(site.operator_name(), {"cudnn"}); }

// The backward operator is the same for every rank, so there the shapes or the forward frames must tell.
bool is_one_dimensional_convolution(const CallSite& site) {
  const auto names_it = [](const std::string& name) {
    return name == "aten::conv1d" || name == "aten::conv_transpose1d";
  };
  const bool has_rank_three = is_in_aten_operator(site) && !site.shapes.empty() && site.shapes.front().size() == 3;
  return std::ranges::any_of(site.operators, names_it) || has_rank_three ||
         has_frame(site.frames, {{"/torch/nn/modules/conv.py", "Conv1d._conv_forward"},
                                 {"/torch/nn/modules/conv.py", "ConvTranspose1d.forward"}});
}

bool is_waiting_for_backward(const Frame& innermost) { return matches(innermost, {"/torch/autograd/", ""}); }

std::string_view short_operator_name(std::string_view name) {
  return name.starts_with(kPyTorch.operator_prefix) ? name.substr(kPyTorch.operator_prefix.size()) : name;
}

std::string_view single_operator_for(std::span<const std::string> operators) {
  const auto has = [&](std::string_view name) { return std::ranges::count(operators, name) > 0; };
  if (has("aten::tanh") && has("aten::pow")) return "If this is GELU, F.gelu(x, approximate=\"tanh\") is one kernel.";
  if (has("aten::erf")) return "If this is GELU, F.gelu(x) is one kernel.";
  if (has("aten::mean") && (has("aten::rsqrt") || has("aten::sqrt")))
    return "If this is a normalisation, F.layer_norm is one kernel, and so is F.rms_norm from PyTorch 2.9.";
  if (has("aten::exp") && has("aten::sum")) return "If this is a softmax, torch.softmax is one kernel.";
  return "";
}

std::string_view parallel_training_remedy(std::span<const Frame> frames) {
  if (has_frame(frames, {{"/torch/distributed/fsdp/", ""}, {"/torch/distributed/_composable/fsdp/", ""}}))
    return "Keep the parameters gathered after the forward pass (reshard_after_forward=False, or SHARD_GRAD_OP in the "
           "older FSDP), which takes more memory. Or reduce the gradients in bfloat16 (reduce_dtype), which lowers "
           "their precision.";
  if (has_frame(frames, {{"/torch/nn/parallel/distributed.py", ""}}))
    return "Accumulate gradients under DDP's no_sync, which makes the batch of each optimizer step larger. Or register "
           "bf16_compress_hook, which lowers the gradients' precision.";
  return "";
}

bool is_part_of_compound_call(const CallSite& site) {
  const auto has_loop = [](const std::string& name) {
    return starts_with_any(name, {"aten::lstm", "aten::gru", "aten::rnn_", "aten::linalg_"});
  };
  const std::span<const Frame> inner(site.frames.begin(), std::ranges::find_if(site.frames, is_users_frame));
  return site.is_backward || std::ranges::any_of(site.operators, has_loop) ||
         has_frame(inner, {{"/torch/autograd/", ""}, {"/torch/nn/modules/", ""}});
}

// Adam's formula, one operation at a time, reads or writes 18 tensors of a parameter's size. The fused kernel reads
// four and writes three. Older versions have the same functions for AdamW.
FusedOptimizer fused_optimizer_for(const CallSite& site) {
  if (!has_frame(site.frames, {{"/torch/optim/adam", "_tensor_adam"}, {"/torch/optim/adam", "_tensor_adamw"}}))
    return {};
  return {
      "Pass fused=True to the optimizer when you make it, in place of any foreach argument. Its results then "
      "differ only in their rounding.",
      7.0 / 18, site.operator_name().starts_with("aten::_foreach_addcdiv")};
}

std::vector<std::string> modules_of(const CallSite& site) {
  constexpr std::string_view kMethod = ".forward";
  std::vector<std::string> modules;
  bool is_within_call = false;
  for (const Frame& frame : boost::adaptors::reverse(site.frames)) {
    // Decorators and hooks can lie between a module's call and its forward. An autograd function has a forward too.
    is_within_call |= matches(frame, {"/torch/nn/modules/module.py", "_call_impl"});
    if (!frame.function.ends_with(kMethod) || !std::exchange(is_within_call, false)) continue;
    modules.push_back(frame.function.substr(0, frame.function.size() - kMethod.size()));
  }
  return modules;
}

Phase phase_of(const CallSite& site) {
  // A reentrant checkpoint recomputes within its own node of the backward graph, and then runs further nodes.
  const auto node = std::find_if(site.operators.rbegin(), site.operators.rend(), [](const std::string& name) {
    return has_any(name, {"Backward", "AccumulateGrad"});
  });
  const bool is_reentrant = node != site.operators.rend() && node->ends_with("CheckpointFunctionBackward");
  if (is_reentrant || has_frame(site.frames, {{"/torch/utils/checkpoint.py", "recompute_fn"}}))
    return Phase::kRecomputation;
  if (site.is_backward) return Phase::kBackward;
  const auto optimizer = std::ranges::find_if(site.frames, [](const Frame& frame) {
    return matches(frame, {"/torch/optim/", ""});
  });
  // Under Lightning, and with L-BFGS, the optimizer runs the whole forward pass as its closure.
  const bool is_in_closure =
      has_frame({site.frames.begin(), optimizer}, {{"", "closure"}, {"/torch/nn/modules/module.py", "_call_impl"}});
  return optimizer != site.frames.end() && !is_in_closure ? Phase::kOptimizer : Phase::kForward;
}

static std::span<const Frame> frames_outside(const CallSite& site, const FramePattern& pattern) {
  const auto outermost = std::find_if(site.frames.rbegin(), site.frames.rend(),
                                      [&](const Frame& frame) { return matches(frame, pattern); });
  return {outermost.base(), site.frames.end()};
}

std::span<const Frame> frames_outside_checkpoints(const CallSite& site) {
  return frames_outside(site, {"/torch/utils/checkpoint.py", ""});
}

const std::string_view kRecomputationRemedy =
    "Call the layers without torch.utils.checkpoint, or in transformers turn gradient_checkpointing off. The results "
    "do not change.";

std::span<const Frame> frames_outside_modules(const CallSite& site) {
  return frames_outside(site, {"/torch/nn/modules/module.py", "_call_impl"});
}

bool makes_weights(const CallSite& site) {
  return has_frame(site.frames, kPyTorch.set_up_frames) || has_frame(site.frames, kTransformers.set_up_frames) ||
         has_frame(site.frames, {{"/torch/nn/modules/", "__init__"}, {"/transformers/pytorch_utils.py", "__init__"}});
}

bool converts_tensor(const CallSite& site) { return std::ranges::count(site.operators, "aten::_to_copy") > 0; }

bool is_only_for_contiguous_tensors(std::string_view kernel) {
  return kernel.starts_with("_ZN2at6native") && has_any(kernel, {"vectorized_"});
}

std::string_view data_loader_remedy(std::span<const Frame> frames) {
  if (has_frame(frames, {{kLoader, "__init__"}, {kLoader, "_shutdown_workers"}}))
    return "It starts its workers anew for each pass over the data. Pass persistent_workers=True.";
  if (has_frame(frames, {{kLoader, "_get_data"}}))
    return "Its workers cannot keep up. Raise num_workers as far as the host has cores, or make each sample cheaper to "
           "load.";
  return "It loads each batch in this process. Pass num_workers=4 or more, so that other processes load ahead. Each "
         "then has its own copy of the dataset and its own random seed.";
}

}  // namespace warpscope
