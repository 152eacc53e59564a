#include "base/files.hpp"

#include <array>
#include <cstring>
#include <fstream>

namespace slimelab::host {

std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block;
  std::error_code has_no_size;
  const bool is_too_large = file_size(file, has_no_size) > limit && !has_no_size;
  while (in && !is_too_large && bytes.size() <= limit) {
    in.read(block.data(), block.size());
    bytes.append(block.data(), in.gcount());
  }
  if (is_too_large || bytes.size() > limit)
    location.refuse("{} is larger than the limit of {} MiB", file.string(), limit / kMebibyte);
  if (!in.eof()) location.refuse("cannot read {}: {}", file.string(), std::strerror(errno));
  return bytes;
}

}  // namespace slimelab::host
