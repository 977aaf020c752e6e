#pragma once

#include "analysis/rules/finding.h"
#include "analysis/timeline/simulator.h"

// What each rule about a step can find. view/changes.cpp puts it into words.
namespace warpscope {

struct UnfusedChain {
  std::size_t launches = 0;
  std::vector<std::string> operators;  // Of the forward pass, each once.
  bool is_attention = false;
  std::string caller;  // Set if the chain lies in this function and in others that it calls.
};

// Chains all over a model, which one call of a compiler would fuse.
struct UncompiledModel {
  std::size_t launches = 0;
  std::size_t functions = 0;
};

// Products run on the tensor cores in TF32, on tensors of twice the size that they need.
struct WideTensors {
  double products_ns = 0;
};

// An operator is far slower than another way of writing the same thing.
struct SlowOperator {
  enum class Kind : std::uint8_t { kRepeatedIndices, kPatchConvolution, kGatherAndScatter };
  Kind kind = Kind::kRepeatedIndices;
};

struct HostSync {
  std::size_t waits = 0;
  bool is_explicit = false;        // The program asked for the wait itself, and no operator did.
  std::vector<Frame> later_lines;  // They wait again before any work is launched, so the saving needs them gone too.
};

struct LaunchBound {
  std::size_t launches = 0;
  double mean_kernel_ns = 0;
  bool is_loop_of_user = false;  // As against one call that launches them all.
  bool is_generation = false;    // By transformers' generate().
};

// The GPU idles while the host does something else.
struct HostBound {
  HostActivity activity = HostActivity::kOwnWork;
  bool was_sampled = false;  // If not, the line is that of the call which ended the host's work.
  bool is_in_cudnn = false;
  std::string_view remedy;                      // Empty unless the frames that the host was found in decide it.
  double once_in_steps = 0;                     // 0 if it comes in every step.
  std::vector<std::string> changing_constants;  // Of the Triton kernel that is being compiled.
};

struct PageableCopy {
  double bytes = 0;
  double bytes_per_second = 0;
  bool has_uploads = false;
  bool has_downloads = false;
};

struct ExposedCommunication {
  std::size_t collectives = 0;
  std::string_view own_remedy;  // That of the program's way of training in parallel, if it has one.
};

// An optimizer that passes over its parameters once for each operation of its formula.
struct UnfusedOptimizer {
  std::size_t launches = 0;
  std::string_view remedy;
};

// Activations are computed again to save memory, though the GPU has room for them.
struct NeedlessRecomputation {
  double most_bytes = 0;  // That they would take.
  double free_bytes = 0;
};

// A finding about a kernel of the user's own.
struct KernelFault {
  std::string kernel;
  Finding finding;
};

using ChangeFacts = std::variant<MisalignedMatmul, Fp32Matmul, UnfusedChain, LayoutConversion, HostSync, LaunchBound,
                                 HostBound, PageableCopy, ExposedCommunication, UnfusedOptimizer, NeedlessRecomputation,
                                 KernelFault, UncompiledModel, SlowOperator, WideTensors>;

// Something that the user can change at one line, and what that would save in each step.
struct Change {
  std::string rule;
  std::vector<Frame> stack;   // From that line outwards. Empty if the line is not known.
  double costs_ns = 0;        // What the work that it is about takes now.
  Edits edits;                // What it does to the step.
  double rare_stalls_ns = 0;  // What it also saves in other steps, on average.
  double saves_ns = 0;        // By the simulator, with that added.
  ChangeFacts facts;
  const Framework* framework = nullptr;  // Whose words the remedy is in. Null for plain CUDA.

  // If its line lies in an installed package, the innermost line of the user's own files that leads there.
  [[nodiscard]] const Frame* caller_outside_packages() const;
};

}  // namespace warpscope
