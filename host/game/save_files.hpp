// The files of a save, on a disk or in a zip. A zip counts as a folder of its own name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace slimelab::host {

// The small files inside a zip, which may itself be of any size.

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

class SaveFiles {
 public:
  /// Opens `named`, an absolute path, if that is a zip.
  explicit SaveFiles(const fs::path& named);

  bool has(const fs::path& file) const;
  std::string read(const fs::path& file) const;

  /// The text of a file of settings, which is empty if there is no such file.
  std::string text_of(const fs::path& file) const;

  /// `folder / name`, in the letter case that it has if that is another, as Windows allows.
  fs::path in_any_case(const fs::path& folder, const fs::path& name) const;

  bool is_in_zip() const { return zip_.has_value(); }

  /// The folders of the zip that have a file of that name, and lie least deep.
  std::vector<fs::path> shallowest_with(const fs::path& name) const;

 private:
  /// Its name in the zip, if it lies there.
  std::optional<fs::path> entry_of(const fs::path& file) const;
  std::vector<fs::path> names_in(const fs::path& folder) const;

  fs::path named_;
  std::optional<Zip> zip_;
};

}  // namespace slimelab::host
