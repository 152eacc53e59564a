// Just enough of SQLite for the journal.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string_view>

#include "base/files.hpp"

namespace slimelab::host {

/// A failure throws with a message for the user: BadInput if the file is damaged or in use.
class Database {
 public:
  Database(const fs::path& file, bool create);

  class Statement {
   public:
    /// Moves to the next row, and says whether there is one.
    bool step();
    int64_t integer(int column) const;
    std::string_view bytes(int column) const;

   private:
    friend class Database;
    Statement(const Database& database, const char* sql);
    void bind(int64_t value);
    void bind(std::string_view bytes);

    const Database& database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_{nullptr, sqlite3_finalize};
    int bound_ = 0;
  };

  /// Bytes among the arguments must outlive the statement.
  template <class... Arguments>
  Statement select(const char* sql, const Arguments&... arguments) const {
    Statement statement(*this, sql);
    (statement.bind(arguments), ...);
    return statement;
  }

  template <class... Arguments>
  void run(const char* sql, const Arguments&... arguments) const {
    for (Statement statement = select(sql, arguments...); statement.step();) {
    }
  }

  [[noreturn]] void damaged(std::string_view how) const;

 private:
  int check(int status) const;

  fs::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close};
};

}  // namespace slimelab::host
