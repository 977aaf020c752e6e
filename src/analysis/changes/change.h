#pragma once

#include "analysis/rules/finding.h"

// What each rule about a step can find. view/changes.cpp puts it into words.
namespace warpscope {

struct UnfusedChain {
  std::size_t launches = 0;
  std::vector<std::string> operators;  // Of the forward pass, each once.
  bool is_attention = false;
};

struct HostSync {
  std::size_t waits = 0;
  bool is_explicit = false;  // The program asked for the wait itself, and no operator did.
};

struct LaunchBound {
  std::size_t launches = 0;
  double mean_kernel_ns = 0;
  bool is_one_line = false;
  bool is_generation = false;  // By transformers' generate().
};

struct HostBound {
  bool was_sampled = false;  // If not, the line is that of the call which ended the host's work.
  bool is_in_cudnn = false;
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

// A finding about a kernel of the user's own.
struct KernelFault {
  std::string kernel;
  Finding finding;
};

using ChangeFacts = std::variant<MisalignedMatmul, Fp32Matmul, UnfusedChain, LayoutConversion, HostSync, LaunchBound,
                                 HostBound, PageableCopy, ExposedCommunication, KernelFault>;

// Something that the user can change at one line, and what that would save in each step.
struct Change {
  std::string rule;
  std::vector<Frame> stack;  // From that line outwards. Empty if the line is not known.
  double costs_ns = 0;       // What the work that it is about takes now.
  double saves_ns = 0;
  ChangeFacts facts;
  const Framework* framework = nullptr;  // Whose words the remedy is in. Null for plain CUDA.
};

}  // namespace warpscope
