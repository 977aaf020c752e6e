#include "sites/call_sites.h"

#include <pthread.h>

#include <numeric>

#include "base/hash.h"
#include "sites/operator_switch.h"
#include "sites/triton_configuration.h"

namespace warpscope {
namespace {
// Both maps by operator are emptied at this size. One step needs far fewer.
constexpr std::size_t kMostOperatorsKept = 200'000;

bool is_set_up_frame(const Frame& frame) {
  constexpr std::pair<std::string_view, std::string_view> kPlaces[] = {
      {"/torch/nn/init.py", ""},
      {"/torch/nn/modules/module.py", "_apply"},
      {"/torch/nn/modules/module.py", "load_state_dict"},
      {"/torch/_dynamo/convert_frame.py", ""},
      {"/torch/_inductor/compile_fx.py", "compile_fx_inner"},

      {".py", "from_pretrained"}};
  return std::ranges::any_of(kPlaces, [&](const auto& place) {
    return frame.file.ends_with(place.first) && frame.function.ends_with(place.second);
  });
}

// XLA puts a range such as "Thunk:#hlo_op=fusion.1,name=...#" around each operation.
std::string_view operation_of_xla(const NvtxStack& nvtx) {
  constexpr std::string_view kField = "hlo_op=";
  for (std::size_t depth = nvtx.size(); depth > 0; --depth) {
    const auto& range = nvtx[depth - 1];
    const std::size_t at = range.name.find(kField);
    if (at == std::string::npos) continue;
    const std::string_view rest = std::string_view(range.name).substr(at + kField.size());
    return rest.substr(0, rest.find_first_of(",#"));
  }
  return {};
}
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

const CallSites::Stack* CallSites::intern(std::uint64_t fingerprint, const std::function<std::vector<Frame>()>& read) {
  if (const auto known = stacks_.find(fingerprint); known != stacks_.end()) return &known->second;
  if (fingerprint == 0 || stacks_.size() >= kMostSites) return nullptr;
  Stack stack{read()};
  // By lines, since the interpreter rewrites its instructions as it warms up.
  for (const Frame& frame : stack.frames)
    stack.hash = mix_hash(stack.hash + hash_of(frame.file), frame.line + frame.address);
  stack.is_autotuning = is_autotuning(stack.frames);
  stack.is_set_up = stack.is_autotuning || std::ranges::any_of(stack.frames, is_set_up_frame);
  stack.triton_depth = depth_of_triton_launch(stack.frames);
  return &stacks_.emplace(fingerprint, std::move(stack)).first->second;
}

const CallSites::Stack* CallSites::python_stack(Address thread, PythonStacks::Access access) {
  return intern(python_.fingerprint(thread, access), [&] { return python_.frames(thread, access); });
}

const CallSites::Stack* CallSites::own_stack() {
  if (python_.version().empty()) {
    const std::vector<Address>& addresses = native_.current();
    return intern(std::accumulate(addresses.begin(), addresses.end(), std::uint64_t{0}, mix_hash),
                  [&] { return frames_at(addresses); });
  }
  const Address thread = python_.this_thread();
  const Stack* stack = python_stack(thread, PythonStacks::Access::kOwnThread);
  if (stack != nullptr && std::ranges::none_of(open_operators(), &OperatorRange::is_backward)) {
    last_python_thread_ = thread;
    caller_of_backward_.reset();
  }
  return stack;
}

// The forward operator's stack. What has none, such as adding up gradients, goes to the line that called backward. That
// thread is waiting for this one, so its frames stand still.
const CallSites::Stack* CallSites::origin_of_backward() {
  const std::span<const OperatorRange> operators = open_operators();
  for (std::size_t depth = operators.size(); depth > 0; --depth) {
    const OperatorRange& range = operators[depth - 1];
    const auto forward =
        range.is_backward() && range.sequence ? forward_stacks_.find(*range.sequence) : forward_stacks_.end();
    if (forward != forward_stacks_.end()) return forward->second;
  }
  if (!caller_of_backward_) {
    const Stack* stack = python_stack(last_python_thread_, PythonStacks::Access::kOtherThread);
    const bool is_waiting = stack != nullptr && !stack->frames.empty() &&
                            stack->frames.front().file.find("/torch/autograd/") != std::string::npos;
    caller_of_backward_ = is_waiting ? stack : nullptr;
  }
  return *caller_of_backward_;
}

CallSiteId CallSites::site_for(const Stack* own, const Stack* origin, std::span<const OperatorRange> operators,
                               std::string_view operation, Configuration configuration) {
  std::uint64_t key =
      mix_hash(mix_hash(own != nullptr ? own->hash : 0, origin != nullptr ? origin->hash : 0), hash_of(operation));
  for (const auto& [name, value] : configuration)
    key = mix_hash(key + hash_of(name), static_cast<std::uint64_t>(value));
  for (const OperatorRange& range : operators) key = mix_hash(key, hash_of(range.name));
  for (const std::vector<std::int64_t>& shape :
       operators.empty() ? std::span<const std::vector<std::int64_t>>() : operators.back().shapes) {
    key = std::accumulate(shape.begin(), shape.end(), mix_hash(key, shape.size()), mix_hash);
  }
  if (const auto known = site_ids_.find(key); known != site_ids_.end()) return known->second;
  if (sites_.size() >= kMostSites) return 0;

  CallSite site{.is_backward = origin != nullptr, .configuration = std::move(configuration)};
  for (const Stack* stack : {own, origin}) {
    if (stack != nullptr) site.frames.insert(site.frames.end(), stack->frames.begin(), stack->frames.end());
  }
  for (const OperatorRange& range : operators) {
    if (!range.name.starts_with("autograd::engine")) site.operators.push_back(range.name);
  }
  if (!operation.empty()) site.operators.emplace_back(operation);
  if (!operators.empty()) site.shapes = operators.back().shapes;
  sites_.push_back(std::move(site));
  return site_ids_[key] = static_cast<CallSiteId>(sites_.size() - 1);
}

CallSites::Found CallSites::current(const NvtxStack& nvtx) {
  renew_operator_request();
  const std::lock_guard lock(mutex_);
  const Stack* own = own_stack();
  const bool may_be_backward = own == nullptr || std::ranges::any_of(open_operators(), &OperatorRange::is_backward);
  const Stack* origin = may_be_backward && python_.can_read() ? origin_of_backward() : nullptr;
  Configuration configuration;
  if (own != nullptr && own->triton_depth) configuration = triton_configuration(python_, *own->triton_depth);
  return {site_for(own, origin, open_operators(), operation_of_xla(nvtx), std::move(configuration)),
          own != nullptr ? own->hash : 0, own != nullptr && own->is_set_up};
}

std::uint64_t CallSites::own_stack_hash() {
  const std::lock_guard lock(mutex_);
  const Stack* own = own_stack();
  return own != nullptr ? own->hash : 0;
}

bool CallSites::is_in_autotuner() {
  if (!python_.can_read()) return false;
  const std::lock_guard lock(mutex_);
  const Stack* own = python_stack(python_.this_thread(), PythonStacks::Access::kOwnThread);
  return own != nullptr && own->is_autotuning;
}

CallSiteId CallSites::sample_python() {
  const std::lock_guard lock(mutex_);
  const Stack* stack = python_stack(last_python_thread_, PythonStacks::Access::kOtherThread);
  return stack != nullptr ? site_for(stack, nullptr, {}, {}, {}) : 0;
}

const CallSite& CallSites::at(CallSiteId id) {
  const std::lock_guard lock(mutex_);
  return sites_.at(id);
}

std::string CallSites::shortfall() const {
  if (!python_.version().empty() && !python_.can_read())
    return "launches have no Python lines, because the frames of Python " + python_.version() +
           " cannot be read. Use CPython 3.9 to 3.14";
  if (program_has_own_profiler())
    return "the program started a profiler of PyTorch's, so later launches lack their operators and the forward lines "
           "of backward kernels";
  return "";
}

bool CallSites::range_pushed(std::string_view text) {
  std::optional<OperatorRange> range = parse_operator_range(text);
  if (!range) {
    if (is_in_operator()) ++open_operators().back().other_ranges_inside;
    return false;
  }
  range->is_ours = operator_detail() != OperatorDetail::kNone;
  const bool is_ours = range->is_ours;
  // The engine's range outlasts that of its node, and adds up the node's gradients afterwards.
  if (range->is_backward() && is_in_operator() && open_operators().back().is_backward() && range->sequence)
    open_operators().back().sequence = range->sequence;
  open_operator(std::move(*range));

  const std::optional<std::int64_t> sequence = open_operators().back().sequence;
  if (sequence && python_.can_read() && std::ranges::none_of(open_operators(), &OperatorRange::is_backward)) {
    // Operators that make no node carry the number of the next that does, so the last to carry it is the one.
    const std::lock_guard lock(mutex_);
    if (forward_stacks_.size() >= kMostOperatorsKept)
      std::erase_if(forward_stacks_,
                    [&](const auto& entry) { return entry.first + std::int64_t{kMostOperatorsKept / 2} < *sequence; });
    if (const Stack* stack = own_stack()) forward_stacks_[*sequence] = stack;
  }
  return is_ours;
}

std::vector<std::uint64_t> CallSites::writers_of(const OperatorRange& range) const {
  constexpr std::size_t kMostWriters = 8;
  std::vector<std::uint64_t> work;
  for (const std::int64_t producer : range.producers) {
    const auto writers = writers_.find(producer);
    if (writers != writers_.end() && work.size() < kMostWriters)
      work.insert(work.end(), writers->second.begin(), writers->second.end());
  }
  return work;
}

bool CallSites::range_popped() {
  if (!is_in_operator()) return false;
  if (int& others = open_operators().back().other_ranges_inside; others > 0) {
    --others;
    return false;
  }
  const OperatorRange closed = close_operator();
  if (closed.last_work && is_in_operator()) open_operators().back().last_work = closed.last_work;
  if (closed.last_work || !closed.producers.empty()) {
    const std::lock_guard lock(mutex_);
    if (writers_.size() >= kMostOperatorsKept) writers_.clear();
    // An operator with no work of its own, such as a view, passes on its input.
    writers_[closed.id] = closed.last_work ? std::vector{*closed.last_work} : writers_of(closed);
  }
  if (!is_in_operator()) renew_operator_request();
  return closed.is_ours;
}

std::vector<std::uint64_t> CallSites::note_work(std::uint64_t number) {
  const std::span<OperatorRange> operators = open_operators();
  if (operators.empty()) return {};
  operators.back().last_work = number;
  const std::lock_guard lock(mutex_);
  return writers_of(operators.back());
}

}  // namespace warpscope
