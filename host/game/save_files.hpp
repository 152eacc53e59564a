// The files of a save, on a disk or in a zip. A zip counts as a folder of its own name.
#pragma once

#include <optional>
#include <vector>

#include "game/zip.hpp"

namespace slimelab::host {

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
