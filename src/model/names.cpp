#include "model/names.h"

#include <cxxabi.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cstdlib>
#include <memory>

namespace warpscope {
namespace {

// With -rdc, a static kernel's symbol gets "__nv_static_N_", N letters that name its file, and "_" before it.
std::string without_file_prefix(const std::string& symbol) {
  constexpr std::string_view kPrefix = "__nv_static_";
  if (!symbol.starts_with(kPrefix)) return symbol;
  std::size_t letters = 0;
  const char* end = std::from_chars(symbol.data() + kPrefix.size(), symbol.data() + symbol.size(), letters).ptr;
  const std::size_t start = static_cast<std::size_t>(end - symbol.data()) + std::min(letters, symbol.size()) + 2;
  return start < symbol.size() ? symbol.substr(start) : symbol;
}

// numba puts a version and a long hash into each name as "[abi:...]".
std::string without_tags(std::string text) {
  for (std::size_t at = text.find("[abi:"); at != std::string::npos; at = text.find("[abi:", at)) {
    const std::size_t end = text.find(']', at);
    text.erase(at, end == std::string::npos ? end : end + 1 - at);
  }
  return text;
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;  // The demangler would read a kernel named "f" as the type float.
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                    std::free);
  if (!text) return symbol;
  // Scripts know this spelling, and some cut a name at its first bracket.
  return boost::replace_all_copy(without_tags(text.get()), "(anonymous namespace)", "<unnamed>");
}

// Where the bracketed group that ends `text` begins, or its size if there is none.
std::size_t start_of_last_group(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text.size();
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    if (text[at] == close) ++depth;
    if (text[at] == open && --depth == 0) return at;
  }
  return text.size();
}

// The demangler gives up on very long symbols. This reads the identifiers of the nested name, and no more.
std::string qualified_name_in(std::string_view symbol) {
  std::string name;
  std::size_t at = symbol.find_first_not_of("_ZNL");
  while (at < symbol.size()) {
    const std::size_t digits_end = symbol.find_first_not_of("0123456789", at);
    if (digits_end == at || digits_end == std::string_view::npos || digits_end - at > 4) break;
    const std::size_t length = std::stoul(std::string(symbol.substr(at, digits_end - at)));
    name.append(name.empty() ? "" : "::").append(symbol.substr(digits_end, length));
    at = digits_end + length;
  }
  return name.empty() ? std::string(symbol) : name;
}

}  // namespace

KernelNames::KernelNames(std::string symbol) : mangled(std::move(symbol)) {
  const std::string own_symbol = without_file_prefix(mangled);
  demangled = demangle(own_symbol);
  if (demangled == own_symbol) {
    const bool is_mangled = own_symbol.starts_with("_Z");
    qualified = is_mangled ? qualified_name_in(own_symbol) : own_symbol;
    function = templated = is_mangled ? qualified.substr(qualified.rfind(':') + 1) : qualified;
    return;
  }

  const std::size_t parameters = start_of_last_group(demangled, '(', ')');
  const std::string head = demangled.substr(0, parameters);
  const std::size_t arguments = start_of_last_group(head, '<', '>');
  qualified = head.substr(0, arguments);
  const std::size_t separator = qualified.find_last_of(": ");
  const std::size_t start = separator == std::string::npos ? 0 : separator + 1;
  function = qualified.substr(start);
  templated = head.substr(start);
  qualified.erase(0, qualified.rfind(' ') + 1);  // A template's symbol has its return type.

  // Scripts know pointers as "const float *", which the GNU demangler writes "float const*".
  std::string list = demangled.substr(parameters);
  constexpr std::string_view kConstPointer = " const*";
  for (std::size_t at = list.find(kConstPointer); at != std::string::npos; at = list.find(kConstPointer, at + 1)) {
    const std::size_t before = list.find_last_of("(,<>*)", at);
    if (before == std::string::npos || (list[before] != '(' && list[before] != ',')) continue;
    list.replace(at, kConstPointer.size(), "*");
    list.insert(before + (list[before] == ',' ? 2 : 1), "const ");
  }
  boost::replace_all(list, "*", " *");
  boost::replace_all(list, "* *", "**");
  demangled = head + list;
}

const std::string& KernelNames::in(NameBase base) const {
  if (base == NameBase::kFunction) return function;
  return base == NameBase::kDemangled ? demangled : mangled;
}

std::vector<bool> possible_pointers(const std::string& symbol, std::size_t parameters) {
  const std::string text = demangle(without_file_prefix(symbol));
  std::vector<bool> pointers;
  int depth = 0;
  for (std::size_t at = start_of_last_group(text, '(', ')'); at < text.size(); ++at) {
    const char letter = text[at];
    if (depth == 1 && (letter == ',' || letter == ')')) pointers.push_back(text[at - 1] == '*');
    if (letter == '(' || letter == '<') ++depth;
    if (letter == ')' || letter == '>') --depth;
  }
  if (pointers.size() != parameters) pointers.assign(parameters, true);
  return pointers;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

}  // namespace warpscope
