// Files that must survive a crash, and what the system knows of them.
#pragma once

#include <array>
#include <functional>
#include <iosfwd>
#include <optional>

#include "base/files.hpp"

namespace slimelab::host {

/// Writes a file under a temporary name and then renames it, so that it is whole or absent, even
/// after a power cut.
void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write);
void write_file(const fs::path& file, std::string_view bytes);

bool can_write_in(const fs::path& folder);

/// Makes a new folder for temporary files.
fs::path make_temporary_folder();

/// What changes whenever a file is written or replaced.
using FileStamp = std::array<int64_t, 4>;

std::optional<FileStamp> stamp_of(const fs::path& file);

/// Gives `take` the file's bytes until it returns false. Returns false, having done nothing, unless
/// the file still has that stamp.
bool copy_unless_changed(const fs::path& file, const FileStamp& stamp,
                         const std::function<bool(std::string_view)>& take);

}  // namespace slimelab::host
