// Whole files.
#pragma once

#include <filesystem>
#include <string>

#include "base/errors.hpp"

namespace slimelab::host {

namespace fs = std::filesystem;

inline constexpr size_t kMebibyte = 1 << 20;

/// The bytes of a file that the user named at `location`. A larger one than `limit` is refused.
std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location = {});

}  // namespace slimelab::host
