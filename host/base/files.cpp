#include "base/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <array>
#include <cstring>
#include <fstream>

namespace slimelab::host {

std::string read_file(const fs::path& file, size_t limit, const SourceLocation& location) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block;
  while (in && bytes.size() <= limit) {
    in.read(block.data(), block.size());
    bytes.append(block.data(), in.gcount());
  }
  if (bytes.size() > limit) {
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
  std::ofstream out(draft, std::ios::binary);
  if (out) write(out);
  out.close();
  if (!out) {
    const std::string cause = std::strerror(errno);
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw std::runtime_error(fmt::format("cannot write {}: {}", file.string(), cause));
  }
  fs::rename(draft, file);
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
