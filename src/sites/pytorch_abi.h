#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/basics.h"

// PyTorch's RecordFunction hook, used without PyTorch's headers, its profiler or the GIL.
namespace warpscope::pytorch {

// at::RecordScope.
enum class Scope : std::uint8_t { kOperator = 0, kBackwardNode = 1, kLabel = 7 };

// c10::IValue.
struct Value {
  Address payload;
  std::uint32_t tag;
};

// at::RecordFunction. PyTorch owns it, and it is valid only within a callback.
class Record {
 public:
  Record() = delete;

  [[nodiscard]] Scope scope() const;
  // An asynchronous record, such as that of a collective, outlasts the code that began it.
  [[nodiscard]] bool is_asynchronous() const;
  // Equal for a forward operator and its node in the backward pass. 0 if the record is neither.
  [[nodiscard]] std::uint64_t autograd_key() const;
  // Only at the start, in a callback that asked for them.
  [[nodiscard]] std::span<const Value> inputs() const;
  // Only at the end, in a callback that asked for them.
  [[nodiscard]] std::span<const Value> outputs() const;
};

// at::ObserverContext. PyTorch keeps it from a record's start to its end, and then deletes it.
struct Context {
  virtual ~Context() = default;
};

// Both functions run on the program's threads, and must not throw.
struct Callback {
  std::unique_ptr<Context> (*start)(const Record&);
  void (*end)(const Record&, Context*);
  std::initializer_list<Scope> scopes;
  bool needs_inputs = false;
  bool needs_outputs = false;
};

struct Tensor {
  Address storage = 0;  // Views of one tensor share it. It is only compared, never read.
  std::span<const std::int64_t> sizes;
};

// The libtorch that the program has loaded. Thread-safe.
class Library {
 public:
  using CallbackHandle = std::uint64_t;

  // Nothing if the program has not loaded it. Throws Error if its structs are not laid out as expected. This takes the
  // loader's lock.
  static std::optional<Library> find();

  // The callback is called on every thread.
  [[nodiscard]] CallbackHandle add(const Callback& callback) const;
  void remove(CallbackHandle handle) const { remove_(handle); }

  [[nodiscard]] std::string_view name_of(const Record& record) const { return name_of_(&record); }
  // Nothing unless the value is a dense tensor. It only reads memory: asking PyTorch for the sizes of a symbolic tensor
  // would specialise the graph that is being compiled, and asking for those of a subclass would run Python.
  [[nodiscard]] std::optional<Tensor> tensor_in(const Value& value) const;

 private:
  struct RawCallback;
  explicit Library(void* library);
  void check_records(void* library) const;
  void locate_sizes(void* library);

  CallbackHandle (*add_)(RawCallback);
  void (*remove_)(CallbackHandle);
  const char* (*name_of_)(const Record*);
  Address dense_tensor_vtable_ = 0;
  std::size_t sizes_offset_ = 0;
};

}  // namespace warpscope::pytorch
