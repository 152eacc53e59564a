// Whole files, and their hashes.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace slimelab::host {

namespace fs = std::filesystem;

inline constexpr size_t kMebibyte = 1 << 20;

/// The bytes of a file that the user named at `place`. A larger one than `limit` is refused.
std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location = {});

/// Writes a file under a temporary name and then renames it, so that it is whole or absent.
void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write);
void write_file(const fs::path& file, std::string_view bytes);

/// XXH3 with 128 bits, in hex, as xxh128sum prints it.
std::string hash_of(std::string_view bytes);

/// The file of the running program.
fs::path program_file();

/// The installation, package or build folder: the one that holds bin/.
fs::path program_root();

/// A path or other word as it must be typed in a shell.
std::string shell_word(const std::string& word);

}  // namespace slimelab::host
