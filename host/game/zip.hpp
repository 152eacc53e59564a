// The small files inside a zip, which may itself be of any size.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/files.hpp"

namespace slimelab::host {

inline bool is_zip(std::string_view start) {
  return start.starts_with("PK\3\4") || start.starts_with("PK\5\6");
}

class Zip {
 public:
  static constexpr size_t kMostEntries = 1'000'000;

  /// Lists the entries for which `is_wanted` holds. Throws BadInput with the cause.
  Zip(const fs::path& file, bool (*is_wanted)(const fs::path& entry));

  /// Their paths, each with where it lies in the zip.
  const auto& entries() const { return entries_; }

  /// Throws BadInput for damage, or for more than `limit` bytes.
  std::string read(const fs::path& entry, size_t limit) const;

 private:
  [[noreturn]] void fail(const std::string& cause) const;

  fs::path file_;
  std::unique_ptr<void, int (*)(void*)> handle_;
  std::map<fs::path, uint64_t> entries_;
};

}  // namespace slimelab::host
