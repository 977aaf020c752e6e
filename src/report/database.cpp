#include "report/database.h"

#include <sqlite3.h>

#include "base/error.h"
#include "base/hash.h"

namespace warpscope::report {
namespace {

void check(sqlite3* database, int result) {
  if (result == SQLITE_NOMEM) throw std::bad_alloc();
  if (result != SQLITE_OK) throw Error(sqlite3_errmsg(database));
}

}  // namespace

void Statement::Finalize::operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }

Statement::Statement(sqlite3* database, const std::string& sql) {
  sqlite3_stmt* prepared = nullptr;
  check(database, sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, nullptr));
  statement_.reset(prepared);
  for (int at = 0; at < sqlite3_column_count(prepared); ++at) positions_[sqlite3_column_name(prepared, at)] = at;
  // A parameter's name begins with a colon.
  for (int at = 1; at <= sqlite3_bind_parameter_count(prepared); ++at)
    positions_[sqlite3_bind_parameter_name(prepared, at) + 1] = at;
}

int Statement::position_of(std::string_view name) const {
  const auto found = positions_.find(name);
  if (found == positions_.end()) throw Error("a table has no column " + std::string(name));
  return found->second;
}

bool Statement::next_row() {
  if (sqlite3_step(statement_.get()) == SQLITE_ROW) return true;
  check(sqlite3_db_handle(statement_.get()), sqlite3_reset(statement_.get()));
  return false;
}

std::uint64_t Statement::hash_row(std::uint64_t hash) const {
  sqlite3_stmt* row = statement_.get();
  for (int column = 0; column < sqlite3_column_count(row); ++column) {
    const int type = sqlite3_column_type(row, column);
    hash = mix_hash(hash, type);
    if (type == SQLITE_INTEGER) {
      hash = mix_hash(hash, sqlite3_column_int64(row, column));
    } else {
      const auto* start = static_cast<const std::uint8_t*>(sqlite3_column_blob(row, column));
      hash = mix_hash(hash, hash_of(std::span(start, sqlite3_column_bytes(row, column))));
    }
  }
  return hash;
}

void Statement::bind(std::int64_t value) { sqlite3_bind_int64(statement_.get(), column_, value); }

void Statement::bind(std::string_view text) {
  check(sqlite3_db_handle(statement_.get()),
        sqlite3_bind_text64(statement_.get(), column_, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(const Bytes& blob) {
  check(sqlite3_db_handle(statement_.get()),
        sqlite3_bind_blob64(statement_.get(), column_, blob.data(), blob.size(), SQLITE_TRANSIENT));
}

void Statement::bind(std::nullopt_t /*nothing*/) { sqlite3_bind_null(statement_.get(), column_); }

void Statement::get(std::int64_t& value) { value = sqlite3_column_int64(statement_.get(), column_); }

void Statement::get(std::string& text) {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column_));
  if (sqlite3_errcode(sqlite3_db_handle(statement_.get())) == SQLITE_NOMEM) throw std::bad_alloc();
  text.assign(start, start + sqlite3_column_bytes(statement_.get(), column_));
}

void Statement::get(Bytes& blob) {
  const auto* start = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_.get(), column_));
  if (sqlite3_errcode(sqlite3_db_handle(statement_.get())) == SQLITE_NOMEM) throw std::bad_alloc();
  blob.assign(start, start + sqlite3_column_bytes(statement_.get(), column_));
}

bool Statement::is_null() const { return sqlite3_column_type(statement_.get(), column_) == SQLITE_NULL; }

void Database::Close::operator()(sqlite3* database) const noexcept { sqlite3_close_v2(database); }

Database::Database(const std::filesystem::path& path, Access access) {
  sqlite3* opened = nullptr;
  // An absolute path cannot be mistaken for ":memory:" or a "file:" address. Reports are written under another name and
  // never changed, so they need no locks, which many cluster file systems lack.
  const int result = sqlite3_open_v2(
      absolute(path).c_str(), &opened,
      SQLITE_OPEN_NOMUTEX | (access == Access::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE), "unix-none");
  database_.reset(opened);
  check(opened, result);
  if (access == Access::kWrite) return;
  // Reports come from strangers, and a view in place of a table could compute for ever.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_drop_modules(opened, nullptr);
}

void Database::execute(const std::string& sql) {
  check(database_.get(), sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::uint64_t Database::hash_of_rows(const std::string& sql, std::uint64_t hash) const {
  for (Statement rows(database_.get(), sql); rows.next_row();) hash = rows.hash_row(hash);
  return hash;
}

RowWriter Database::insert_into(const std::string& table) const {
  RowReader columns = query("SELECT group_concat(':' || name) AS parameters FROM pragma_table_info('" + table + "')");
  std::string parameters;
  if (columns.next()) columns("parameters", parameters);
  return RowWriter({database_.get(), "INSERT INTO " + table + " VALUES (" + parameters + ")"});
}

}  // namespace warpscope::report
