// The adapter for Hugging Face's transformers. It claims no frames: its lines are where its user's choices take effect.
#include "model/frameworks/transformers.h"

#include "model/frameworks/framework.h"

namespace warpscope {

const Framework kTransformers = {
    .set_up_frames = {{".py", "from_pretrained"}},
    .saving_frames = {{"/transformers/", "save_pretrained"},
                      {"/transformers/trainer.py", "_save_checkpoint"},
                      {"/safetensors/", "save_file"}},
    .remedies = {.compile_model = "Pass torch_compile=True to TrainingArguments. The first steps then take up to "
                                  "minutes, a new shape may compile again, and results differ in their rounding.",
                 .fuse_attention = "load the model with attn_implementation=\"sdpa\".",
                 .replay_launches = "Pass cache_implementation=\"static\" to generate(), which then compiles the model "
                                    "and replays it as a CUDA graph, or use a larger batch."}};

bool is_in_transformers_model(std::span<const Frame> frames) {
  return !frames.empty() && matches(frames.front(), {"/transformers/models/", ""});
}

bool is_in_trainer(std::span<const Frame> frames) {
  return !frames.empty() && matches(frames.front(), {"/transformers/trainer.py", ""});
}

bool is_generating(std::span<const Frame> frames) {
  return has_frame(frames, {{"/transformers/generation/utils.py", ""}});
}

}  // namespace warpscope
