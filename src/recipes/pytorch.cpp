// The recipes for PyTorch, and for the trainers and generators that are built on it.
#include "recipes/recipe.h"

namespace warpscope {
namespace {
using enum Addition::Form;

// These three changes can each be written in several ways.
Recipe bfloat16(Recipe::Names needs, std::vector<Addition> additions) {
  return {.name = "bf16",
          .summary = "bfloat16 autocast",
          .group = "precision",
          .often_gains_much = true,
          .rules = {"fp32-matmul", "half-precision"},
          .needs = std::move(needs),
          .pays_if = {"on_gpu", "has_float32_weights", "!uses_autocast"},
          .additions = std::move(additions)};
}

// Each worker would give all the samples of an iterable dataset again.
Recipe loader_workers(std::vector<Addition> additions) {
  return {.name = "loader-workers",
          .summary = "more loader workers, and pinned batches",
          .group = "loader",
          .alters_numerics = false,
          .rules = {"data-loader", "pageable-copy"},
          .needs = {"has_indexed_loader"},
          .pays_if = {"has_spare_cores"},
          .additions = std::move(additions)};
}

Recipe fused_optimizer(Recipe::Names needs, std::vector<Addition> additions) {
  needs.emplace_back("can_fuse_optimizer");
  return {.name = "fused-optimizer",
          .summary = "one kernel for the optimizer's formula",
          .rules = {"unfused-optimizer"},
          .needs = std::move(needs),
          .additions = std::move(additions)};
}
}  // namespace

std::vector<Recipe> pytorch_recipes() {
  const Addition autocast{"model_call", kContext, R"(torch.autocast("{device}", dtype=torch.bfloat16))", "torch"};
  return {{.name = "tf32",
           .summary = "TF32 in float32 matrix products",
           .group = "precision",
           .often_gains_much = true,
           .rules = {"fp32-matmul"},
           .pays_if = {"on_gpu", "has_float32_weights", "!uses_autocast", "!allows_tf32"},
           .additions = {{"loop", kLine, R"(torch.set_float32_matmul_precision("high"))", "torch"}}},
          loader_workers({{"loader", kKeyword, "num_workers={workers}"}, {"loader", kKeyword, "pin_memory=True"}}),
          // Around a whole training loop, autocast would go on using its copies of the first step's weights.
          bfloat16({"calls_model_directly"}, {autocast}),
          bfloat16({"!trains"}, {autocast}),
          {.name = "half",
           .summary = "float16 weights for inference",
           .group = "precision",
           .often_gains_much = true,
           .rules = {"fp32-matmul"},
           .needs = {"!trains"},
           .pays_if = {"on_gpu", "has_float32_weights"},
           .additions = {{"model", kLine, "{model}.half()"},
                         {"model_call", kContext, R"(torch.autocast("{device}", dtype=torch.float16))", "torch"}}},
          {.name = "no-cudnn-attention",
           .summary = "attention kernels that plan no shapes",
           .group = "attention",
           .rules = {"host-bound", "launch-bound"},
           .pays_if = {"on_gpu", "has_attention", "allows_cudnn_attention"},
           .additions = {{"loop", kLine, "torch.backends.cuda.enable_cudnn_sdp(False)", "torch"}}},
          fused_optimizer({"!optimizer_sets_foreach"}, {{"optimizer", kKeyword, "fused=True"}}),
          fused_optimizer({}, {{"optimizer", kKeyword, "fused=True"}, {"optimizer", kKeyword, "foreach=None"}}),
          {.name = "channels-last",
           .summary = "the layout that cuDNN's convolutions use",
           .rules = {"layout-conversion"},
           .pays_if = {"has_convolutions"},
           .additions = {{"model", kLine, "{model}.to(memory_format=torch.channels_last)", "torch"}}},
          {.name = "cudnn-benchmark",
           .summary = "cuDNN times its kernels for each shape",
           .pays_if = {"on_gpu", "has_convolutions", "!uses_cudnn_benchmark"},
           .additions = {{"loop", kLine, "torch.backends.cudnn.benchmark = True", "torch"}}},
          {.name = "compile",
           .summary = "torch.compile of the model",
           .group = "compile",
           .compiles = true,
           .often_gains_much = true,
           .rules = {"uncompiled-model", "unfused-chain"},
           .pays_if = {"!is_compiled", "!generates"},
           .additions = {{"model", kLine, "{model}.compile()"}}},
          {.name = "compile-graphs",
           .summary = "torch.compile with CUDA graphs",
           .group = "compile",
           .compiles = true,
           .often_gains_much = true,
           .rules = {"launch-bound"},
           .pays_if = {"on_gpu", "!is_compiled", "!generates"},
           .additions = {{"model", kLine, R"({model}.compile(mode="reduce-overhead"))"}}},
          {.name = "cudnn-attention",
           .summary = "cuDNN's attention wherever it takes the inputs",
           .group = "attention",
           .rules = {"attention-backend"},
           .pays_if = {"on_gpu", "has_attention", "!generates"},
           .additions = {{"model_call", kLine, "from torch.nn.attention import SDPBackend, sdpa_kernel"},
                         {"model_call", kContext,
                          "sdpa_kernel([SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION, "
                          "SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH], set_priority=True)"}}},
          {.name = "pin-memory",
           .summary = "pinned batches",
           .group = "loader",
           .alters_numerics = false,
           .rules = {"pageable-copy"},
           .pays_if = {"on_gpu", "!loader_pins", "!has_spare_cores"},
           .additions = {{"loader", kKeyword, "pin_memory=True"}}},
          {.name = "gc-freeze",
           .summary = "the garbage collector skips what start-up made",
           .alters_numerics = false,
           .rules = {"garbage-collection"},
           .additions = {{"loop", kLine, "gc.freeze()", "gc"}}},
          {.name = "expandable-segments",
           .summary = "an allocator that suits changing shapes",
           .alters_numerics = false,
           .rules = {"allocator"},
           .pays_if = {"on_gpu"},
           .additions = {{"import torch", kLine,
                          R"(os.environ.setdefault("PYTORCH_CUDA_ALLOC_CONF", "expandable_segments:True"))", "os"}}}};
}

std::vector<Recipe> trainer_recipes() {
  return {bfloat16({}, {{"training_arguments", kKeyword, "bf16=True"}}),
          bfloat16({}, {{"lightning_trainer", kKeyword, R"(precision="bf16-mixed")"}}),
          loader_workers({{"training_arguments", kKeyword, "dataloader_num_workers={workers}"}}),
          fused_optimizer({"optimizer_is_adamw"}, {{"training_arguments", kKeyword, R"(optim="adamw_torch_fused")"}}),
          {.name = "static-cache",
           .summary = "generate() compiles the model and replays CUDA graphs",
           .group = "compile",
           .compiles = true,
           .often_gains_much = true,
           .rules = {"launch-bound", "host-bound", "unfused-chain"},
           .pays_if = {"on_gpu", "!trains"},
           .additions = {{"generate", kKeyword, R"(cache_implementation="static")"}}}};
}

}  // namespace warpscope
