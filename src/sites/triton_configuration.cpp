#include "sites/triton_configuration.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "sites/python_symbol.h"

// Triton lets go of the GIL while it launches. The containers that are read here belong to the frame alone, and the
// functions that read them neither allocate nor change a count of references, so they need no GIL.

namespace warpscope {
namespace {

// All of this but None and the type of cells is in CPython's stable interface.
struct Objects {
  PythonObject dict_type = python_symbol<PythonObject>("PyDict_Type");
  PythonObject list_type = python_symbol<PythonObject>("PyList_Type");
  PythonObject tuple_type = python_symbol<PythonObject>("PyTuple_Type");
  PythonObject long_type = python_symbol<PythonObject>("PyLong_Type");
  PythonObject bool_type = python_symbol<PythonObject>("PyBool_Type");
  PythonObject string_type = python_symbol<PythonObject>("PyUnicode_Type");
  PythonObject float_type = python_symbol<PythonObject>("PyFloat_Type");
  PythonObject none = python_symbol<PythonObject>("_Py_NoneStruct");
  double (*as_double)(PythonObject) = python_symbol<decltype(as_double)>("PyFloat_AsDouble");
  PythonObject cell_type = python_symbol<PythonObject>("PyCell_Type");
  int (*dict_next)(PythonObject, ssize_t*, PythonObject*,
                   PythonObject*) = python_symbol<decltype(dict_next)>("PyDict_Next");
  ssize_t (*list_size)(PythonObject) = python_symbol<decltype(list_size)>("PyList_Size");
  PythonObject (*list_item)(PythonObject, ssize_t) = python_symbol<decltype(list_item)>("PyList_GetItem");
  ssize_t (*tuple_size)(PythonObject) = python_symbol<decltype(tuple_size)>("PyTuple_Size");
  PythonObject (*tuple_item)(PythonObject, ssize_t) = python_symbol<decltype(tuple_item)>("PyTuple_GetItem");
  long long (*as_long)(PythonObject, int*) = python_symbol<decltype(as_long)>("PyLong_AsLongLongAndOverflow");
};

// An object begins with its count of references and its type.
bool has_type(PythonObject object, PythonObject type) {
  return object != nullptr && static_cast<PythonObject*>(object)[1] == type;
}

class LaunchFrame {
 public:
  LaunchFrame(const PythonStacks& stacks, std::size_t depth) : python_(stacks), locals_(stacks.locals(depth)) {}

  [[nodiscard]] Configuration read() const {
    Configuration found;
    PythonObject kinds = local("specialization", objects_.list_type);
    each_number(local("bound_args", objects_.dict_type), [&](ssize_t place, std::string name, std::int64_t value) {
      // Triton also makes a constant of any argument that is 1. Those that were declared so are written in capitals.
      const bool is_by_chance = value == 1 && name.find_first_of("abcdefghijklmnopqrstuvwxyz") != std::string::npos;
      if (is_constant(kinds, place) && !is_by_chance) found.push_back({std::move(name), value});
    });
    each_number(local("kwargs", objects_.dict_type), [&](ssize_t /*place*/, std::string name, std::int64_t value) {
      if (name == "num_warps" || name == "num_stages" || name == "maxnreg" || (name == "num_ctas" && value > 1))
        found.push_back({std::move(name), value});
    });
    return found;
  }

  [[nodiscard]] std::vector<TritonArgument> arguments() const {
    std::vector<TritonArgument> found;
    PythonObject kinds = local("specialization", objects_.list_type);
    if (kinds == nullptr) return found;
    each_entry(local("bound_args", objects_.dict_type), [&](ssize_t place, PythonObject name, PythonObject /*value*/) {
      found.push_back(argument(text_of(name), text_of(part_of_kind(kinds, place, 0)), part_of_kind(kinds, place, 1)));
    });
    each_entry(local("kwargs", objects_.dict_type), [&](ssize_t /*place*/, PythonObject name, PythonObject value) {
      if (std::ranges::count(found, text_of(name), &TritonArgument::name) == 0)
        found.push_back(argument(text_of(name), "option", value));
    });
    return found;
  }

 private:
  [[nodiscard]] TritonArgument argument(std::string name, std::string type, PythonObject value) const {
    TritonArgument found{std::move(name), std::move(type), text_of(value), has_type(value, objects_.string_type)};
    if (value == objects_.none) found.value = "null";
    if (has_type(value, objects_.float_type) && std::isfinite(objects_.as_double(value)))
      found.value = fmt::format("{:.17e}", objects_.as_double(value));
    if (const std::optional<std::int64_t> number = number_in(value))
      found.value = has_type(value, objects_.bool_type) ? fmt::to_string(*number != 0) : fmt::to_string(*number);
    return found;
  }

  [[nodiscard]] std::optional<std::int64_t> number_in(PythonObject value) const {
    if (!has_type(value, objects_.long_type) && !has_type(value, objects_.bool_type)) return std::nullopt;
    int overflow = 0;
    const std::int64_t number = objects_.as_long(value, &overflow);
    return overflow == 0 ? std::optional(number) : std::nullopt;
  }

  [[nodiscard]] std::string text_of(PythonObject object) const {
    return has_type(object, objects_.string_type) ? python_.text(reinterpret_cast<Address>(object)) : "";
  }

  [[nodiscard]] PythonObject local(std::string_view name, PythonObject type) const {
    constexpr Address kTagBits = 3;
    const auto* slot = reinterpret_cast<const Address*>(locals_.values);
    for (const Address tuple : {locals_.names, locals_.cell_names}) {
      auto* const names = reinterpret_cast<PythonObject>(tuple);
      for (ssize_t at = 0; has_type(names, objects_.tuple_type) && at < objects_.tuple_size(names); ++at, ++slot) {
        if (text_of(objects_.tuple_item(names, at)) != name) continue;
        auto* value = reinterpret_cast<PythonObject>(*slot & ~kTagBits);
        // A variable that a nested function or a comprehension uses lies in a cell, after the cell's two-word header.
        if (has_type(value, objects_.cell_type)) value = static_cast<PythonObject*>(value)[2];
        if (has_type(value, type)) return value;
      }
    }
    return nullptr;
  }

  // `kinds` has a tuple for each argument: the name of its type, and what the kernel is specialised on.
  [[nodiscard]] PythonObject part_of_kind(PythonObject kinds, ssize_t place, ssize_t part) const {
    PythonObject kind =
        kinds != nullptr && place < objects_.list_size(kinds) ? objects_.list_item(kinds, place) : nullptr;
    return has_type(kind, objects_.tuple_type) && objects_.tuple_size(kind) > part ? objects_.tuple_item(kind, part)
                                                                                   : nullptr;
  }

  [[nodiscard]] bool is_constant(PythonObject kinds, ssize_t place) const {
    return text_of(part_of_kind(kinds, place, 0)) == "constexpr";
  }

  void each_entry(PythonObject dict, const std::function<void(ssize_t, PythonObject, PythonObject)>& visit) const {
    PythonObject key = nullptr;
    PythonObject value = nullptr;
    for (ssize_t cursor = 0, place = 0; dict != nullptr && objects_.dict_next(dict, &cursor, &key, &value) != 0;
         ++place)
      visit(place, key, value);
  }

  void each_number(PythonObject dict, const std::function<void(ssize_t, std::string, std::int64_t)>& visit) const {
    each_entry(dict, [&](ssize_t place, PythonObject key, PythonObject value) {
      if (const std::optional<std::int64_t> number = number_in(value)) visit(place, text_of(key), *number);
    });
  }

  static const Objects& objects() {
    static const Objects kObjects;
    return kObjects;
  }

  const Objects& objects_ = objects();
  const PythonStacks& python_;
  const PythonStacks::Locals locals_;
};

}  // namespace

Configuration triton_configuration(const PythonStacks& stacks, std::size_t depth) {
  return LaunchFrame(stacks, depth).read();
}

std::vector<TritonArgument> triton_arguments(const PythonStacks& stacks, std::size_t depth) {
  return LaunchFrame(stacks, depth).arguments();
}

}  // namespace warpscope
