#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/call_site.h"

// What PyTorch's operators and frames say of a launch.
namespace warpscope {

// The sizes of a matrix product, from its operator's shapes.
struct MatmulSizes {
  double batch = 1;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  [[nodiscard]] double flops() const {
    return 2 * batch * static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
  }
};
[[nodiscard]] std::optional<MatmulSizes> matmul_sizes_of(const CallSite& site);
[[nodiscard]] bool is_unbatched_product(const CallSite& site);
[[nodiscard]] bool is_in_aten_operator(const CallSite& site);
[[nodiscard]] bool is_in_cudnn_operator(const CallSite& site);
// PyTorch runs these as 2-D convolutions, but their tensors have no channels-last form.
[[nodiscard]] bool is_one_dimensional_convolution(const CallSite& site);

// Whether a thread whose innermost frame this is has called backward, and waits for it.
[[nodiscard]] bool is_waiting_for_backward(const Frame& innermost);

// "mm" for "aten::mm".
[[nodiscard]] std::string_view short_operator_name(std::string_view name);
// A sentence that names the one operator which does the work of these. Empty if there is none.
[[nodiscard]] std::string_view single_operator_for(std::span<const std::string> operators);
// The remedy for exposed collectives, if the frames show a way of training in parallel that has one of its own.
[[nodiscard]] std::string_view parallel_training_remedy(std::span<const Frame> frames);
// Whether PyTorch chooses this kernel, by its mangled name, only for tensors that it can read in order.
[[nodiscard]] bool is_only_for_contiguous_tensors(std::string_view kernel);

// What to change if the host was found in these frames of a DataLoader.
[[nodiscard]] std::string_view data_loader_remedy(std::span<const Frame> frames);

// Whether it is the kernel that adds up the gradient of x[indices]. Its name is mangled.
[[nodiscard]] bool is_backward_of_indexing(std::string_view kernel, const CallSite& site);
// The product that a forward convolution is, if its window is as large as its input.
[[nodiscard]] std::optional<MatmulSizes> product_in_convolution(const CallSite& site);
[[nodiscard]] bool is_in_fused_attention(const CallSite& site);
[[nodiscard]] bool gathers_rows(const CallSite& site);
[[nodiscard]] bool scales_elements(const CallSite& site);
// If the operator adds the rows of one matrix into those of another, how many go into each on average. Otherwise 0.
[[nodiscard]] std::int64_t rows_added_to_each(const CallSite& site);
// What to write in place of each of those three.
extern const std::string_view kRepeatedIndicesRemedy;
extern const std::string_view kPatchConvolutionRemedy;
extern const std::string_view kSparseProductRemedy;

// Whether a launch is one of many that a single call of the user's makes: of backward, of a module, or of an operator
// with a loop inside.
[[nodiscard]] bool is_part_of_compound_call(const CallSite& site);

// What a launch becomes if its optimizer is fused.
struct FusedOptimizer {
  std::string_view remedy;  // Empty if the launch is of no optimizer that can be.
  double share_of_traffic = 1;
  bool is_in_kept_launch = false;
};
[[nodiscard]] FusedOptimizer fused_optimizer_for(const CallSite& site);

// The classes of the nn.Modules that a launch is made within, from the outermost in. Before Python 3.11 a frame does
// not name its class, and there are none.
[[nodiscard]] std::vector<std::string> modules_of(const CallSite& site);

// The parts of a training step.
enum class Phase : std::uint8_t { kForward, kRecomputation, kBackward, kOptimizer };
[[nodiscard]] Phase phase_of(const CallSite& site);
// The frames outside the outermost one of torch.utils.checkpoint, or all if there is none.
[[nodiscard]] std::span<const Frame> frames_outside_checkpoints(const CallSite& site);
extern const std::string_view kRecomputationRemedy;

// A part of the path of the binary that holds PyTorch's CUDA allocator.
constexpr std::string_view kPyTorchsAllocator = "/libc10_cuda.";
// The frames outside the outermost call of an nn.Module, or all if there is none.
[[nodiscard]] std::span<const Frame> frames_outside_modules(const CallSite& site);
// Whether it builds a model, loads one or moves one to the GPU.
[[nodiscard]] bool makes_weights(const CallSite& site);
// Whether it makes a copy of a tensor with another type or device, as .float() does.
[[nodiscard]] bool converts_tensor(const CallSite& site);

// The remedy for the time that cuDNN takes over each new shape.
extern const std::string_view kCudnnPlanRemedy;

}  // namespace warpscope
