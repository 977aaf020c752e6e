#include "sites/call_sites.h"

#include <pthread.h>

#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/threads.h"
#include "model/frameworks/framework.h"
#include "model/frameworks/jax.h"
#include "model/frameworks/pytorch.h"
#include "model/frameworks/triton.h"
#include "sites/operator_hook.h"
#include "sites/triton_configuration.h"

namespace warpscope {
namespace {
// The maps of operators and tensors are limited to this size. One step needs far fewer.
constexpr std::size_t kMostOperatorsKept = 200'000;

}  // namespace

CallSites& CallSites::instance() {
  static auto* const kSites = [] {
    // Another thread may hold the lock at a fork, and would not be there in the child to let go of it.
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] { instance().mutex_.unlock(); });
    return new CallSites;
  }();
  return *kSites;
}

CallSites::Stack::Stack(std::vector<Frame> innermost_first)
    : frames(std::move(innermost_first)),
      is_autotuning(warpscope::is_autotuning(frames)),
      is_in_optimizer(phase_of({.frames = frames}) == Phase::kOptimizer),
      triton_depth(depth_of_triton_launch(frames)) {
  // By lines, since the interpreter rewrites its instructions as it warms up.
  for (const Frame& frame : frames) hash = mix_hash(hash + hash_of(frame.file), frame.line + frame.address);
  is_set_up = is_autotuning || is_setting_up(frames);
}

const CallSites::Stack* CallSites::intern(std::uint64_t fingerprint, const std::function<std::vector<Frame>()>& read) {
  if (const auto known = stacks_.find(fingerprint); known != stacks_.end()) return &known->second;
  if (fingerprint == 0 || stacks_.size() >= kMostSites) return nullptr;
  return &stacks_.emplace(fingerprint, read()).first->second;
}

const CallSites::Stack* CallSites::python_stack(Address thread, PythonStacks::Access access) {
  return intern(python_.fingerprint(thread, access),
                [&] { return python_.frames_at(python_.places(thread, access), access); });
}

const CallSites::Stack* CallSites::own_stack() {
  static thread_local const std::uint64_t kThisThread = thread_id();
  if (python_.version().empty()) {
    launching_thread_ = {kThisThread};
    const std::vector<Address>& addresses = native_.current();
    return intern(std::accumulate(addresses.begin(), addresses.end(), std::uint64_t{0}, mix_hash),
                  [&] { return frames_at(addresses); });
  }
  const Address thread = python_.this_thread();
  const Stack* stack = python_stack(thread, PythonStacks::Access::kOwnThread);
  if (stack != nullptr && !is_in_backward_pass()) {
    launching_thread_ = {kThisThread, thread};
    caller_of_backward_.reset();
  }
  return stack;
}

// The forward operator's stack. What has none, such as adding up gradients, goes to the line that called backward. That
// thread is waiting for this one, so its frames stand still.
const CallSites::Stack* CallSites::origin_of_backward() {
  const std::span<const OpenOperator> operators = open_operators();
  for (std::size_t depth = operators.size(); depth > 0; --depth) {
    const OpenOperator& open = operators[depth - 1];
    if (!open.is_backward) continue;
    for (const auto& stacks : forward_stacks_) {
      if (const auto forward = stacks.find(open.autograd_key); forward != stacks.end()) return forward->second;
    }
  }
  if (!caller_of_backward_) {
    const Stack* stack = python_stack(launching_thread_.python_state, PythonStacks::Access::kOtherThread);
    const bool is_waiting =
        stack != nullptr && !stack->frames.empty() && is_waiting_for_backward(stack->frames.front());
    caller_of_backward_ = is_waiting ? stack : nullptr;
  }
  return *caller_of_backward_;
}

CallSiteId CallSites::site_for(const Stack* own, const Stack* origin, std::span<const OpenOperator> operators,
                               std::string_view operation, Configuration configuration) {
  std::uint64_t key =
      mix_hash(mix_hash(own != nullptr ? own->hash : 0, origin != nullptr ? origin->hash : 0), hash_of(operation));
  for (const auto& [name, value] : configuration)
    key = mix_hash(key + hash_of(name), static_cast<std::uint64_t>(value));
  for (const OpenOperator& open : operators) key = mix_hash(key, hash_of(open.name()));
  const auto inputs = operators.empty() ? std::span<const OpenOperator::Input>() : operators.back().inputs();
  for (const OpenOperator::Input& input : inputs) {
    const std::span<const std::int64_t> shape = input.shape();
    key = std::accumulate(shape.begin(), shape.end(), mix_hash(key, shape.size()), mix_hash);
  }
  if (const auto known = site_ids_.find(key); known != site_ids_.end()) return known->second;
  if (sites_.size() >= kMostSites) return 0;

  CallSite site{.is_backward = origin != nullptr, .configuration = std::move(configuration)};
  for (const Stack* stack : {own, origin}) {
    if (stack != nullptr) site.frames.insert(site.frames.end(), stack->frames.begin(), stack->frames.end());
  }
  for (const OpenOperator& open : operators) {
    if (!open.is_engine) site.operators.emplace_back(open.name());
  }
  if (!operation.empty()) site.operators.emplace_back(operation);
  for (const OpenOperator::Input& input : inputs) site.shapes.emplace_back(input.shape().begin(), input.shape().end());
  sites_.push_back(std::move(site));
  return site_ids_[key] = static_cast<CallSiteId>(sites_.size() - 1);
}

CallSites::Found CallSites::current(const NvtxStack& nvtx) {
  const std::lock_guard lock(mutex_);
  const Stack* own = own_stack();
  const bool may_be_backward = own == nullptr || is_in_backward_pass();
  const Stack* origin = may_be_backward && python_.can_read() ? origin_of_backward() : nullptr;
  Configuration configuration;
  if (own != nullptr && own->triton_depth) configuration = triton_configuration(python_, *own->triton_depth);
  return {site_for(own, origin, open_operators(), xla_operation_in(nvtx), std::move(configuration)),
          own != nullptr ? own->hash : 0, own != nullptr && own->is_set_up, own != nullptr && own->is_in_optimizer,
          origin != nullptr};
}

bool CallSites::is_in_autotuner() {
  if (!python_.can_read()) return false;
  const std::lock_guard lock(mutex_);
  const Stack* own = python_stack(python_.this_thread(), PythonStacks::Access::kOwnThread);
  return own != nullptr && own->is_autotuning;
}

CallSites::Thread CallSites::launching_thread() {
  const std::lock_guard lock(mutex_);
  return launching_thread_;
}

CallSiteId CallSites::site_of_sample(const std::vector<Frame>& frames, HostActivity activity) {
  // A sample can fall on any line of any library, and must leave room for the sites of launches.
  constexpr std::size_t kMostSampledSites = kMostSites / 10;
  const Stack sampled(frames);
  const std::lock_guard lock(mutex_);
  const Stack* stack = frames.empty() ? own_stack() : &sampled;
  const std::uint64_t key = mix_hash(stack != nullptr ? stack->hash : 0, static_cast<std::uint64_t>(activity));
  if (const auto known = site_ids_.find(key); known != site_ids_.end()) return known->second;
  if (sampled_sites_ >= kMostSampledSites) return 0;
  ++sampled_sites_;
  sites_.push_back({.frames = stack != nullptr ? stack->frames : frames, .activity = activity});
  return site_ids_[key] = static_cast<CallSiteId>(sites_.size() - 1);
}

const CallSite& CallSites::at(CallSiteId id) {
  const std::lock_guard lock(mutex_);
  return sites_.at(id);
}

std::string CallSites::shortfall() const {
  if (!python_.version().empty() && !python_.can_read())
    return "launches have no Python lines, because the frames of Python " + python_.version() +
           " cannot be read. Use CPython 3.9 to 3.15";
  if (const std::string why = why_no_operators(); !why.empty())
    return "launches have no operators, shapes or forward lines, because this build of PyTorch is not known (" + why +
           "). Use PyTorch 2.4 to 2.14 with the C++11 ABI, which its wheels have from 2.7 on";
  return "";
}

// Operators that make no node carry the key of the next that does, so the last to carry it is the one. Checkpointing
// and higher derivatives run forward operators within the backward pass, and those count too.
void CallSites::note_forward(std::uint64_t autograd_key) noexcept try {
  if (!python_.can_read()) return;
  const std::lock_guard lock(mutex_);
  const Stack* stack = own_stack();
  if (stack == nullptr && is_in_backward_pass()) stack = origin_of_backward();
  if (stack == nullptr) return;
  if (forward_stacks_[0].size() >= kMostOperatorsKept) forward_stacks_[1] = std::exchange(forward_stacks_[0], {});
  forward_stacks_[0][autograd_key] = stack;
} catch (const std::exception&) {
  // The backward kernels are then charged to the line that calls backward.
}

void CallSites::note_writer(Address storage, std::uint64_t work) noexcept try {
  const std::lock_guard lock(mutex_);
  if (writers_.size() >= kMostOperatorsKept) writers_.clear();
  writers_[storage] = work;
} catch (const std::exception&) {
  // The tensor's readers then have no known source.
}

std::vector<std::uint64_t> CallSites::note_work(std::uint64_t number) {
  const std::span<OpenOperator> operators = open_operators();
  if (operators.empty()) return {};
  operators.back().last_work = number;
  const std::lock_guard lock(mutex_);
  std::vector<std::uint64_t> writers;
  for (const OpenOperator::Input& input : operators.back().inputs()) {
    if (const auto writer = writers_.find(input.storage); writer != writers_.end() && writer->second != 0)
      writers.push_back(writer->second);
  }
  return writers;
}

}  // namespace warpscope
