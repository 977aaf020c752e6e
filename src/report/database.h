#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "model/records.h"

struct sqlite3;
struct sqlite3_stmt;

namespace warpscope::report {

constexpr std::int64_t kApplicationId = 0x57535250;  // "WSRP"

// One SQL statement. Every function throws Error with SQLite's message.
class Statement {
 public:
  Statement(sqlite3* database, const std::string& sql);

  template <class... Values>
  void run(const Values&... values) {
    column_ = 0;
    (bind(values), ...);
    next_row();
  }

  bool next_row();
  // Reads the row's next columns.
  template <class... Values>
  void read(Values&... values) {
    (get(values), ...);
  }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  void bind(std::int64_t value);
  void bind(std::string_view text);
  void bind(const std::string& text) { bind(std::string_view(text)); }
  void bind(const Bytes& blob);
  void bind(std::nullopt_t);
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind(std::nullopt);
  }
  template <class T>
  void bind(const T& value) {
    bind(static_cast<std::int64_t>(value));
  }

  void get(std::int64_t& value);
  void get(std::string& text);
  void get(Bytes& blob);
  bool skip_null();
  template <class T>
  void get(std::optional<T>& value) {
    skip_null() ? value.reset() : get(value.emplace());
  }
  template <class T>
  void get(T& value) {
    std::int64_t number = 0;
    get(number);
    value = static_cast<T>(number);
  }

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
  int column_ = 0;
};

class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  Database(const std::filesystem::path& path, Access access);

  void execute(const std::string& sql);
  [[nodiscard]] Statement query(const std::string& sql) const { return {database_.get(), sql}; }
  // A statement whose `run` adds one row.
  [[nodiscard]] Statement insert_into(const std::string& table) const;

 private:
  struct Close {
    void operator()(sqlite3* database) const noexcept;
  };

  std::unique_ptr<sqlite3, Close> database_;
};

}  // namespace warpscope::report
