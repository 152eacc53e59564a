// Whole files.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace slimelab::host {

namespace fs = std::filesystem;

inline constexpr size_t kMebibyte = 1 << 20;

/// The bytes of a file that the user named at `location`. A larger one than `limit` is refused.
std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location = {});

/// Writes a file under a temporary name and then renames it, so that it is whole or absent, even
/// after a power cut.
void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write);
void write_file(const fs::path& file, std::string_view bytes);

/// What changes whenever a file is written or replaced.
struct FileStamp {
  uint64_t inode;
  int64_t size, seconds, nanoseconds;

  bool operator==(const FileStamp&) const = default;
};

std::optional<FileStamp> stamp_of(const fs::path& file);

/// Gives `take` the file's bytes until it returns false. Returns false, having done nothing, unless
/// the file still has that stamp.
bool copy_unless_changed(const fs::path& file, const FileStamp& stamp,
                         const std::function<bool(std::string_view)>& take);

}  // namespace slimelab::host
