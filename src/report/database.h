#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/basics.h"

struct sqlite3;
struct sqlite3_stmt;

namespace warpscope::report {

constexpr std::int64_t kApplicationId = 0x57535250;  // "WSRP"

// One SQL statement, whose columns and parameters go by name. Every function throws Error with SQLite's message.
class Statement {
 public:
  Statement(sqlite3* database, const std::string& sql);

  // Runs it as far as its next row, or to its end.
  bool next_row();
  // Folds the type and value of each column of the current row into a hash.
  [[nodiscard]] std::uint64_t hash_row(std::uint64_t hash) const;

  template <class Value>
  void read(std::string_view column, Value& value) {
    column_ = position_of(column);
    get(value);
  }
  // Sets the parameter of this name for the next run.
  template <class Value>
  void write(std::string_view parameter, const Value& value) {
    column_ = position_of(parameter);
    bind(value);
  }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  [[nodiscard]] int position_of(std::string_view name) const;

  void bind(std::int64_t value);
  void bind(std::string_view text);
  void bind(const std::string& text) { bind(std::string_view(text)); }
  void bind(const Bytes& blob);
  void bind(std::nullopt_t);
  template <class T>
  void bind(const std::optional<T>& value) {
    if (value) {
      bind(*value);
    } else {
      bind(std::nullopt);
    }
  }
  template <class T>
  void bind(const T& value) {
    bind(static_cast<std::int64_t>(value));
  }

  void get(std::int64_t& value);
  void get(std::string& text);
  void get(Bytes& blob);
  [[nodiscard]] bool is_null() const;
  template <class T>
  void get(std::optional<T>& value) {
    value.reset();
    if (!is_null()) get(value.emplace());
  }
  template <class T>
  void get(T& value) {
    std::int64_t number = 0;
    get(number);
    value = static_cast<T>(number);
  }

  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
  std::map<std::string, int, std::less<>> positions_;
  int column_ = 0;
};

// These two are the `column` of the lists in columns.h.
class RowReader {
 public:
  explicit RowReader(Statement query) : query_(std::move(query)) {}
  bool next() { return query_.next_row(); }
  template <class Value>
  void operator()(std::string_view column, Value& value) {
    query_.read(column, value);
  }

 private:
  Statement query_;
};

class RowWriter {
 public:
  explicit RowWriter(Statement insert) : insert_(std::move(insert)) {}
  template <class Value>
  void operator()(std::string_view column, const Value& value) {
    insert_.write(column, value);
  }
  void add_row() { insert_.next_row(); }

 private:
  Statement insert_;
};

class Database {
 public:
  enum class Access : std::uint8_t { kRead, kWrite };

  Database(const std::filesystem::path& path, Access access);

  void execute(const std::string& sql);
  [[nodiscard]] RowReader query(const std::string& sql) const { return RowReader({database_.get(), sql}); }
  [[nodiscard]] std::uint64_t hash_of_rows(const std::string& sql, std::uint64_t hash) const;
  [[nodiscard]] RowWriter insert_into(const std::string& table) const;

 private:
  struct Close {
    void operator()(sqlite3* database) const noexcept;
  };

  std::unique_ptr<sqlite3, Close> database_;
};

}  // namespace warpscope::report
