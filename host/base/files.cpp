#include "base/files.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "base/text.hpp"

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
    throw BadInput(location, fmt::format("{} is larger than the limit of {} MiB", file.string(),
                                         limit / kMebibyte));
  }
  if (!in.eof()) {
    throw BadInput(location,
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

std::string hash_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path program_file() {
  static const fs::path file = fs::read_symlink("/proc/self/exe");
  return file;
}

fs::path program_root() {
  return program_file().parent_path().parent_path();
}

std::string shell_word(const std::string& word) {
  const auto is_safe = [](unsigned char c) {
    return std::isalnum(c) || std::strchr("_-+=,./:", c);
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), is_safe)) return word;
  return "'" + replaced(word, "'", "'\\''") + "'";
}

}  // namespace slimelab::host
