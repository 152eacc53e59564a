#include "record/sqlite.hpp"

#include <fmt/format.h>

#include <cstring>

namespace slimelab::host {

Database::Database(const fs::path& file, bool create) : file_(file) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(fs::absolute(file).c_str(), &handle,
                      SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(handle);
  check(status);
}

void Database::damaged(std::string_view how) const {
  throw BadInput(
      fmt::format("the journal {} is damaged ({}); start the search again", file_.string(), how));
}

int Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return status;
  if (status == SQLITE_BUSY) {
    throw BadInput(fmt::format("{} is in use by another slimelab; wait for it or stop it",
                               file_.parent_path().string()));
  }
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) {
    damaged(sqlite3_errmsg(handle_.get()));
  }
  const int cause = sqlite3_system_errno(handle_.get());
  throw std::runtime_error(fmt::format(
      "cannot write the journal {}: {}", file_.string(),
      cause != 0 && status == SQLITE_IOERR ? std::strerror(cause) : sqlite3_errstr(status)));
}

Database::Statement::Statement(const Database& database, const char* sql) : database_(database) {
  sqlite3_stmt* handle = nullptr;
  database.check(sqlite3_prepare_v2(database.handle_.get(), sql, -1, &handle, nullptr));
  handle_.reset(handle);
}

void Database::Statement::bind(int64_t value) {
  database_.check(sqlite3_bind_int64(handle_.get(), ++bound_, value));
}

void Database::Statement::bind(std::string_view bytes) {
  database_.check(
      sqlite3_bind_blob64(handle_.get(), ++bound_, bytes.data(), bytes.size(), SQLITE_STATIC));
}

bool Database::Statement::step() {
  return database_.check(sqlite3_step(handle_.get())) == SQLITE_ROW;
}

int64_t Database::Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

std::string_view Database::Statement::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

}  // namespace slimelab::host
