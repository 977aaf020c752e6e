#include "sites/pytorch_abi.h"

#include <dlfcn.h>

#include <array>
#include <cstring>
#include <string>

#include "base/error.h"

namespace warpscope::pytorch {
namespace {
// Offsets in at::RecordFunction, from PyTorch 2.4 to 2.14 with the C++11 ABI. `check_records` confirms them.
constexpr std::size_t kCallbacksOffset = 8;
constexpr std::size_t kThreadOffset = 88;
constexpr std::size_t kScopeOffset = 96;
constexpr std::size_t kNeedsInputsOffset = 97;
constexpr std::size_t kNeedsOutputsOffset = 98;
constexpr std::size_t kSequenceOffset = 200;
constexpr std::size_t kInputsOffset = 208;
constexpr std::size_t kOutputsOffset = 280;
constexpr std::size_t kForwardThreadOffset = 304;
constexpr std::size_t kAsynchronousOffset = 320;
constexpr std::size_t kDebugHandleOffset = 328;

// In c10::TensorImpl, the storage follows the vtable and the reference counts.
constexpr std::size_t kStorageOffset = 16;
// A tensor with more dimensions has a pointer to its sizes in their place.
constexpr std::size_t kMostInlineSizes = 5;
constexpr std::uint32_t kTensorTag = 1;

template <class Field>
Field field_at(const void* object, std::size_t offset) {
  Field field;
  std::memcpy(&field, static_cast<const char*>(object) + offset, sizeof field);  // NOLINT(bugprone-sizeof-expression)
  return field;
}

template <class Pointer>
Pointer symbol(void* library, const char* name) {
  void* found = dlsym(library, name);
  if (found == nullptr) throw Error(std::string("it lacks ") + name);
  return reinterpret_cast<Pointer>(found);
}
}  // namespace

// at::RecordFunctionCallback.
struct Library::RawCallback {
  explicit RawCallback(const Callback& callback)
      : start(callback.start),
        end(callback.end),
        needs_inputs(callback.needs_inputs),
        needs_outputs(callback.needs_outputs) {
    for (const Scope scope : callback.scopes) scopes.at(static_cast<std::size_t>(scope)) = true;
  }

  decltype(Callback::start) start;
  decltype(Callback::end) end;
  double sampling_probability = 1;
  std::array<bool, 10> scopes{};
  bool needs_inputs;
  bool needs_outputs;
  bool needs_ids = false;
};

Scope Record::scope() const { return field_at<Scope>(this, kScopeOffset); }
bool Record::is_asynchronous() const { return field_at<bool>(this, kAsynchronousOffset); }

// Each thread counts its own sequence numbers, and PyTorch numbers its threads from 1.
std::uint64_t Record::autograd_key() const {
  constexpr unsigned kSequenceBits = 44;
  const auto sequence = field_at<std::int64_t>(this, kSequenceOffset);
  const auto thread =
      field_at<std::uint64_t>(this, scope() == Scope::kBackwardNode ? kForwardThreadOffset : kThreadOffset);
  return sequence < 0 ? 0 : thread << kSequenceBits ^ static_cast<std::uint64_t>(sequence);
}

std::span<const Value> Record::inputs() const {
  return {field_at<const Value*>(this, kInputsOffset), field_at<std::size_t>(this, kInputsOffset + sizeof(Address))};
}

std::span<const Value> Record::outputs() const {
  return {field_at<const Value*>(this, kOutputsOffset), field_at<const Value*>(this, kOutputsOffset + sizeof(Address))};
}

std::optional<Library> Library::find() {
  void* library = dlopen("libtorch_cpu.so", RTLD_LAZY | RTLD_NOLOAD);
  return library != nullptr ? std::optional(Library(library)) : std::nullopt;
}

Library::Library(void* library)
    : add_(symbol<decltype(add_)>(library, "_ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE")),
      remove_(symbol<decltype(remove_)>(library, "_ZN2at14removeCallbackEm")),
      name_of_(symbol<decltype(name_of_)>(library, "_ZNK2at14RecordFunction4nameEv")) {
  check_records(library);
  locate_sizes(library);
}

// Has PyTorch construct a record for a callback that only this thread has, and looks for each field's known first
// value. The record is never started, so no callback runs, ours or the program's.
void Library::check_records(void* library) const {
  const auto add_for_thread =
      symbol<decltype(add_)>(library, "_ZN2at22addThreadLocalCallbackENS_22RecordFunctionCallbackE");
  const auto construct = symbol<void (*)(void*, Scope)>(library, "_ZN2at14RecordFunctionC1ENS_11RecordScopeE");
  const auto destroy = symbol<void (*)(void*)>(library, "_ZN2at14RecordFunctionD1Ev");
  const auto this_thread = symbol<std::uint64_t (*)()>(library, "_ZN2at14RecordFunction15currentThreadIdEv");
  const auto is_enabled = symbol<bool (*)()>(library, "_ZN2at23isRecordFunctionEnabledEv");
  const auto enable = symbol<void (*)(bool)>(library, "_ZN2at20enableRecordFunctionEb");

  const Callback probe{[](const Record&) { return std::unique_ptr<Context>(); },
                       [](const Record&, Context*) {},
                       {Scope::kLabel},
                       true,
                       true};
  alignas(std::max_align_t) std::array<std::uint8_t, 4096> memory{};
  memory.fill(0xA5);
  const void* record = memory.data();
  const bool was_enabled = is_enabled();
  enable(true);
  const CallbackHandle handle = add_for_thread(RawCallback(probe));
  construct(memory.data(), Scope::kLabel);
  const auto word = [&](std::size_t offset) { return field_at<std::int64_t>(record, offset); };
  const auto byte = [&](std::size_t offset) { return field_at<std::uint8_t>(record, offset); };
  // The second word of the list of callbacks begins with its length.
  const bool is_as_expected = field_at<std::uint32_t>(record, kCallbacksOffset + sizeof(Address)) > 0 &&
                              field_at<std::uint64_t>(record, kThreadOffset) == this_thread() &&
                              field_at<Scope>(record, kScopeOffset) == Scope::kLabel && byte(kNeedsInputsOffset) == 1 &&
                              byte(kNeedsOutputsOffset) == 1 && word(kSequenceOffset) == -1 &&
                              word(kInputsOffset) == 0 && word(kInputsOffset + sizeof(Address)) == 0 &&
                              word(kOutputsOffset) == 0 && word(kOutputsOffset + sizeof(Address)) == 0 &&
                              word(kForwardThreadOffset) == 0 && byte(kAsynchronousOffset) == 0 &&
                              word(kDebugHandleOffset) == -1;
  destroy(memory.data());
  remove_(handle);
  enable(was_enabled);
  if (!is_as_expected) throw Error("its RecordFunction has another layout");
}

// The place of a tensor's sizes differs between versions. The undefined tensor shows it: PyTorch's stable C interface
// points at its sizes, which are {0} and follow their count.
void Library::locate_sizes(void* library) {
  constexpr std::size_t kLargestTensorBytes = 512;
  const auto sizes_of = symbol<int (*)(void**, const std::int64_t**)>(library, "aoti_torch_get_sizes");
  auto* undefined = symbol<void*>(library, "_ZN3c1019UndefinedTensorImpl10_singletonE");
  // Objects point past the vtable's first two words.
  dense_tensor_vtable_ = symbol<Address>(library, "_ZTVN3c1010TensorImplE") + 2 * sizeof(Address);
  const std::int64_t* sizes = nullptr;
  const bool is_answered = sizes_of(&undefined, &sizes) == 0;
  sizes_offset_ = reinterpret_cast<Address>(sizes) - reinterpret_cast<Address>(undefined);
  if (!is_answered || sizes_offset_ <= kStorageOffset || sizes_offset_ > kLargestTensorBytes || sizes[-1] != 1 ||
      sizes[0] != 0)
    throw Error("its tensors have another layout");
}

Library::CallbackHandle Library::add(const Callback& callback) const { return add_(RawCallback(callback)); }

std::optional<Tensor> Library::tensor_in(const Value& value) const {
  const auto* tensor = reinterpret_cast<const char*>(value.payload);
  if (value.tag != kTensorTag || field_at<Address>(tensor, 0) != dense_tensor_vtable_) return std::nullopt;
  const auto rank = field_at<std::size_t>(tensor, sizes_offset_ - sizeof(std::size_t));
  const auto* sizes = rank <= kMostInlineSizes ? reinterpret_cast<const std::int64_t*>(tensor + sizes_offset_)
                                               : field_at<const std::int64_t*>(tensor, sizes_offset_);
  return Tensor{field_at<Address>(tensor, kStorageOffset), {sizes, rank}};
}

}  // namespace warpscope::pytorch
