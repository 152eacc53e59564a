#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>

namespace slimelab::host {
namespace {

/// Takes a file or a folder.
bool flush_to_disk(const fs::path& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  const bool is_flushed = fsync(fd) == 0 || errno == EINVAL;  // some file systems cannot
  close(fd);
  return is_flushed;
}

}  // namespace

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

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path draft = file.string() + ".part";
  try {
    std::ofstream out(draft, std::ios::binary);
    if (out) write(out);
    out.close();
    if (!out || !flush_to_disk(draft)) {
      throw std::runtime_error(
          fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
    }
    fs::rename(draft, file);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  flush_to_disk(absolute(file).parent_path());
}

void write_file(const fs::path& file, std::string_view bytes) {
  write_file(file, [&](std::ostream& out) { out << bytes; });
}

std::optional<FileStamp> stamp_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return std::nullopt;
  return FileStamp{status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace slimelab::host
