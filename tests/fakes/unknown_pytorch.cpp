// Stands in for a libtorch_cpu.so whose records are laid out in a way that the collector does not know.
#include <cstdint>
#include <cstdlib>
#include <cstring>

// Defines a function under the mangled name that PyTorch exports it by.
// NOLINTBEGIN(bugprone-macro-parentheses): it makes declarations.
#define PYTORCH_FUNCTION(declaration, symbol)             \
  [[gnu::visibility("default")]] declaration asm(symbol); \
  declaration

// NOLINTEND(bugprone-macro-parentheses)

// A hook that was added all the same would read those records.
PYTORCH_FUNCTION(void add_global_callback(), "_ZN2at17addGlobalCallbackENS_22RecordFunctionCallbackE") { std::abort(); }
PYTORCH_FUNCTION(std::uint64_t add_thread_callback(), "_ZN2at22addThreadLocalCallbackENS_22RecordFunctionCallbackE") {
  return 1;
}
PYTORCH_FUNCTION(void remove_callback(), "_ZN2at14removeCallbackEm") {}
PYTORCH_FUNCTION(const char* name_of_record(), "_ZNK2at14RecordFunction4nameEv") { return ""; }
PYTORCH_FUNCTION(void construct_record(void* record), "_ZN2at14RecordFunctionC1ENS_11RecordScopeE") {
  std::memset(record, 0, 512);
}
PYTORCH_FUNCTION(void destroy_record(), "_ZN2at14RecordFunctionD1Ev") {}
PYTORCH_FUNCTION(std::uint64_t current_thread(), "_ZN2at14RecordFunction15currentThreadIdEv") { return 1; }
PYTORCH_FUNCTION(bool records_are_enabled(), "_ZN2at23isRecordFunctionEnabledEv") { return true; }
PYTORCH_FUNCTION(void enable_records(), "_ZN2at20enableRecordFunctionEb") {}
