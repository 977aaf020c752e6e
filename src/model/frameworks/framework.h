#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "model/call_site.h"
#include "model/launch.h"
#include "model/names.h"

// What warpscope knows of each framework and library lies in its adapter, which is one file of this folder. Other code
// asks the functions here, and holds no names of its own.
namespace warpscope {

// Who wrote a kernel, which decides what its user can change.
enum class Author : std::uint8_t {
  kCuda,      // The user, in CUDA C++ or anything else but Triton.
  kTriton,    // The user, in Triton.
  kLibrary,   // cuBLAS, cuDNN, CUTLASS or FlashAttention.
  kFramework  // PyTorch's own kernels, and those that Inductor, XLA and CuPy make.
};

// How each change is written in one framework, as whole sentences unless noted. Plain CUDA's words stand in for any
// that are left empty.
struct Remedies {
  std::string_view fuse;
  std::string_view compile_model;
  std::string_view fuse_attention;  // The end of a sentence.
  std::string_view avoid_waits;
  std::string_view join_launches;    // For a loop of a few lines.
  std::string_view replay_launches;  // For a call that launches many kernels.
  std::string_view move_host_work;
  std::string_view pin_upload;
  std::string_view pin_download;
  std::string_view allow_tf32_in_products;  // These two are the ends of sentences.
  std::string_view allow_tf32_in_convolutions;
  std::string_view use_half_precision;
  std::string_view keep_channels_last;
  std::string_view use_newer_attention;
  std::string_view hide_communication;
  std::string_view stop_recompiling;
  std::string_view keep_allocations;
  std::string_view save_checkpoints;
  std::string_view stop_growth;  // Of memory.
};

// Frames whose file contains the first text, and whose function ends with the second.
struct FramePattern {
  std::string_view file;
  std::string_view function;
};

// An adapter. It has no destructor, so that it can be used while the process exits.
struct Framework {
  using Texts = std::initializer_list<std::string_view>;
  using Frames = std::initializer_list<FramePattern>;

  // Its frames, which are never the user's line.
  Texts packages;        // Installed Python packages.
  Texts source_folders;  // Parts of paths that are its own also where it runs from a checkout of its source.
  Frames generated_frames;
  bool (*is_generated_file)(std::string_view path) = nullptr;  // For names that no pattern can tell.
  Frames set_up_frames;                                        // It is initialising or loading weights, or compiling.
  Frames autotuning_frames;                                    // It is timing a candidate.
  Frames compiling_frames;
  Frames loading_frames;  // It is fetching the next batch.
  Frames saving_frames;   // It is writing a checkpoint.

  // Its kernels.
  Author author = Author::kLibrary;
  Texts binaries;  // Parts of paths. These launch only the framework's own kernels.
  // The starts of qualified names that are its own wherever they were compiled, such as a namespace of its headers.
  Texts reserved_names;
  // The starts of the names that it gives to what it compiles at run time. They count only if it launched the kernel.
  Texts generated_names;
  Texts launching_binaries;
  Frames launching_frames;
  std::string_view operator_prefix;

  Texts pooling_binaries;  // Parts of paths. These take memory from the driver for a pool of their own.

  Remedies remedies;
};

extern const Framework kCudaLibraries;
extern const Framework kPyTorch;
extern const Framework kInductor;
extern const Framework kTriton;
extern const Framework kJax;
extern const Framework kCuPy;
extern const Framework kNumba;
extern const Framework kTransformers;

[[nodiscard]] bool matches(const Frame& frame, const FramePattern& pattern);
[[nodiscard]] bool has_frame(std::span<const Frame> frames, Framework::Frames patterns);

// Whether a Python frame lies in a framework, or in code that one has generated.
[[nodiscard]] bool is_frameworks_frame(const Frame& frame);
[[nodiscard]] bool is_setting_up(std::span<const Frame> frames);
[[nodiscard]] bool is_autotuning(std::span<const Frame> frames);

// Whether a binary takes memory from the driver for a pool of its own.
[[nodiscard]] bool keeps_a_pool(std::string_view binary);

// The framework whose compiler the frames are in. Null if there is none.
[[nodiscard]] const Framework* framework_compiling(std::span<const Frame> frames);

// What the host is doing in these frames. A framework's own frames say more than the thread's state, which is `seen`: a
// compiler may be waiting for its child, and a loader for a file.
[[nodiscard]] HostActivity activity_in(std::span<const Frame> frames, HostActivity seen = HostActivity::kOwnWork);

// What is not known to be a library's is the user's. `has_python_lines` is about the kernel's line table.
[[nodiscard]] Author author_of(const KernelNames& kernel, const CallSite& site, bool has_python_lines = false);
// Whether the program's author can edit the kernel.
[[nodiscard]] bool is_users_own(const KernelNames& kernel, const CallSite& site);
// Whether a library both wrote and compiled all of the kernel. That is stricter than not being the user's own: a Thrust
// kernel in the user's binary runs the user's functor, which may do anything with its pointers.
[[nodiscard]] bool is_built_by_library(const KernelNames& kernel, const CallSite& site);

// The framework through which the user's code asked for the kernel, and in whose words a remedy must be. Null if
// neither of the two shows one.
[[nodiscard]] const Framework* framework_calling(const KernelNames& kernel, const CallSite& site);
// One of the remedies, in plain CUDA's words if the framework is null or has none of its own.
[[nodiscard]] std::string_view remedy_in(const Framework* framework, std::string_view Remedies::*remedy);

}  // namespace warpscope
