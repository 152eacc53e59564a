#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

namespace slimelab::host {

std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block;
  const bool is_too_large = static_cast<size_t>(stamp_of(file).value_or(FileStamp{}).size) > limit;
  while (in && !is_too_large && bytes.size() <= limit) {
    in.read(block.data(), block.size());
    bytes.append(block.data(), in.gcount());
  }
  if (is_too_large || bytes.size() > limit) {
    throw BadInputAt(location, fmt::format("{} is larger than the limit of {} MiB", file.string(),
                                           limit / kMebibyte));
  }
  if (!in.eof()) {
    throw BadInputAt(location,
                     fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  }
  return bytes;
}

std::optional<FileStamp> stamp_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileStamp{status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

bool copy_unless_changed(const fs::path& file, const FileStamp& stamp,
                         const std::function<bool(std::string_view)>& take) {
  std::ifstream in(file, std::ios::binary);
  if (!in || stamp_of(file) != stamp) return false;
  std::string block(kMebibyte / 4, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0 &&
         take({block.data(), static_cast<size_t>(in.gcount())})) {
  }
  if (in.bad())
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  return true;
}

}  // namespace slimelab::host
