// Files compressed by gzip.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/files.hpp"

struct gzFile_s;

namespace slimelab::host {

/// Writes a compressed copy of a file, which may itself be compressed.
void write_gzip_copy(const fs::path& from, const fs::path& to);

/// Reads a file that is plain or compressed.
class LineReader {
 public:
  explicit LineReader(const fs::path& file);

  /// The next line, with its end. Throws BadInput if the file is damaged.
  std::optional<std::string> next();

 private:
  fs::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace slimelab::host
