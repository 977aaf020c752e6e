#include "sites/operator_hook.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "sites/call_sites.h"
#include "sites/open_operators.h"

namespace warpscope {
namespace {
using pytorch::Context;
using pytorch::Record;
using pytorch::Scope;

// It lives for good, since PyTorch's threads may run operators while the process exits.
struct Hook {
  // Set once, before any callback is added. So callbacks read it without the lock.
  std::optional<pytorch::Library> library;
  std::atomic<bool> is_search_over = false;
  std::atomic<const LabelListener*> label_listener = nullptr;

  std::mutex mutex;
  std::string refusal;
  bool is_exiting = false;
  OperatorDetail wanted = OperatorDetail::kNone;
  OperatorDetail in_effect = OperatorDetail::kNone;
  std::optional<pytorch::Library::CallbackHandle> operator_callback;
  std::optional<pytorch::Library::CallbackHandle> label_callback;

  // Gives PyTorch the callbacks that are wanted. Needs the lock.
  void apply();
};

Hook& hook() {
  static auto* const kHook = [] {
    pthread_atfork([] { hook().mutex.lock(); }, [] { hook().mutex.unlock(); },
                   [] {
                     // A data loader's worker launches nothing, and must not pay for the hook.
                     hook().wanted = OperatorDetail::kNone;
                     hook().label_listener = nullptr;
                     hook().apply();
                     hook().mutex.unlock();
                   });
    return new Hook;
  }();
  return *kHook;
}

template <bool kWithInputs>
std::unique_ptr<Context> operator_started(const Record& record) noexcept {
  const OpenOperator* opened = open_operator(*hook().library, record, kWithInputs);
  if (opened != nullptr && opened->autograd_key != 0 && !opened->is_backward)
    CallSites::instance().note_forward(opened->autograd_key);
  return nullptr;
}

void operator_ended(const Record& record, Context* /*context*/) noexcept { close_operator(record); }

void operator_ended_with_outputs(const Record& record, Context* /*context*/) noexcept {
  const OpenOperator* closed = close_operator(record);
  if (closed == nullptr) return;
  for (const pytorch::Value& value : record.outputs()) {
    const std::optional<pytorch::Tensor> output = hook().library->tensor_in(value);
    if (!output || output->storage == 0) continue;
    // A view keeps the writer of the tensor that it is a view of.
    const bool is_view = closed->last_work == 0 &&
                         std::ranges::count(closed->inputs(), output->storage, &OpenOperator::Input::storage) > 0;
    if (!is_view) CallSites::instance().note_writer(output->storage, closed->last_work);
  }
}

struct OpenLabel final : Context {
  const LabelListener* listener = nullptr;
  std::uint64_t token = 0;
};

std::unique_ptr<Context> label_started(const Record& record) noexcept {
  const LabelListener* listener = hook().label_listener;
  if (listener == nullptr || record.is_asynchronous()) return nullptr;
  std::unique_ptr<OpenLabel> label(new (std::nothrow) OpenLabel);
  if (!label) return nullptr;
  label->listener = listener;
  label->token = listener->opened(hook().library->name_of(record));
  return label;
}

void label_ended(const Record& /*record*/, Context* context) noexcept {
  const auto* label = static_cast<const OpenLabel*>(context);
  if (label != nullptr) label->listener->closed(label->token);
}

void Hook::apply() {
  if (!library || is_exiting) return;
  if (wanted != in_effect) {
    if (operator_callback) library->remove(*std::exchange(operator_callback, std::nullopt));
    const bool with_inputs = wanted >= OperatorDetail::kShapes;
    const bool with_outputs = wanted == OperatorDetail::kDataFlow;
    if (wanted != OperatorDetail::kNone) {
      operator_callback = library->add({with_inputs ? operator_started<true> : operator_started<false>,
                                        with_outputs ? operator_ended_with_outputs : operator_ended,
                                        {Scope::kOperator, Scope::kBackwardNode},
                                        with_inputs,
                                        with_outputs});
    }
    in_effect = wanted;
  }
  const bool wants_labels = label_listener != nullptr;
  if (wants_labels && !label_callback) label_callback = library->add({label_started, label_ended, {Scope::kLabel}});
  if (!wants_labels && label_callback) library->remove(*std::exchange(label_callback, std::nullopt));
}
}  // namespace

void look_for_pytorch() {
  Hook& state = hook();
  if (state.is_search_over) return;
  std::optional<pytorch::Library> library;
  std::string refusal;
  try {
    library = pytorch::Library::find();
    if (!library) return;
  } catch (const Error& error) {
    refusal = error.what();
  }
  const std::lock_guard lock(state.mutex);
  if (state.is_search_over.exchange(true)) return;
  state.library = library;
  state.refusal = std::move(refusal);
  // PyTorch destroys its list of callbacks at exit. That list exists by now, so this handler runs first.
  std::atexit([] {
    const std::lock_guard exiting(hook().mutex);
    hook().is_exiting = true;
  });
  state.apply();
}

void want_operators(OperatorDetail detail) {
  const std::lock_guard lock(hook().mutex);
  hook().wanted = detail;
  hook().apply();
}

void want_labels(const LabelListener* listener) {
  const std::lock_guard lock(hook().mutex);
  hook().label_listener = listener;
  hook().apply();
}

std::string why_no_operators() {
  const std::lock_guard lock(hook().mutex);
  return hook().refusal;
}

}  // namespace warpscope
