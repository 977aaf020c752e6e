#pragma once

#include <boost/pfr/core.hpp>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "base/error.h"

// A binary form for plain structs, field by field. Both ends are the same build on the same host, so it has no
// version and no byte order.
namespace warpscope::spool {

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class Encoder {
 public:
  // It appends to these.
  explicit Encoder(std::string& bytes) : bytes_(bytes) {}

  template <class T>
  void put(const T& value) {
    if constexpr (Scalar<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [this](const auto& field) { this->put(field); });
    }
  }
  void put(const std::string& text) {
    put(std::uint64_t{text.size()});
    bytes_ += text;
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put(std::uint64_t{items.size()});
    if constexpr (Scalar<T>) {
      if (!items.empty()) bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
    } else {
      for (const T& item : items) put(item);
    }
  }
  template <class Key, class Value>
  void put(const std::map<Key, Value>& items) {
    put(std::uint64_t{items.size()});
    for (const auto& [key, value] : items) {
      put(key);
      put(value);
    }
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class... Types>
  void put(const std::variant<Types...>& value) {
    put(static_cast<std::uint8_t>(value.index()));
    std::visit([this](const auto& held) { this->put(held); }, value);
  }

 private:
  std::string& bytes_;
};

// Never allocates for more items than the input could hold, so a damaged length is refused at once.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void get(T& value) {
    if constexpr (Scalar<T>) {
      std::memcpy(&value, next(sizeof value).data(), sizeof value);
    } else if constexpr (!std::is_empty_v<T>) {
      boost::pfr::for_each_field(value, [this](auto& field) { this->get(field); });
    }
  }
  void get(bool& value) { value = next(1).front() != 0; }
  void get(std::string& text) { text = next(length()); }
  template <class T>
  void get(std::vector<T>& items) {
    const std::uint64_t count = length();
    if constexpr (Scalar<T>) {
      const std::string_view raw = next(count * sizeof(T));
      items.resize(count);
      if (count > 0) std::memcpy(items.data(), raw.data(), raw.size());
    } else {
      for (std::uint64_t index = 0; index < count; ++index) get(items.emplace_back());
    }
  }
  template <class Key, class Value>
  void get(std::map<Key, Value>& items) {
    for (std::uint64_t left = length(); left > 0; --left) {
      Key key{};
      get(key);
      get(items[std::move(key)]);
    }
  }
  template <class T>
  void get(std::optional<T>& value) {
    if (next(1).front() != 0) get(value.emplace());
  }
  template <class... Types>
  void get(std::variant<Types...>& value) {
    const auto wanted = static_cast<std::uint8_t>(next(1).front());
    if (wanted >= sizeof...(Types)) throw Error("a record is of an unknown kind");
    std::size_t index = 0;
    ((index++ == wanted ? get(value.template emplace<Types>()) : void()), ...);
  }

 private:
  std::string_view next(std::uint64_t count) {
    if (count > rest_.size()) throw Error("a record is shorter than its content");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  std::uint64_t length() {
    std::uint64_t count = 0;
    get(count);
    if (count > rest_.size()) throw Error("a record is shorter than its content");
    return count;
  }

  std::string_view rest_;
};

template <class T>
std::string encode(const T& value) {
  std::string bytes;
  Encoder(bytes).put(value);
  return bytes;
}

template <class T>
T decode(std::string_view bytes) {
  T value{};
  Decoder(bytes).get(value);
  return value;
}

}  // namespace warpscope::spool
