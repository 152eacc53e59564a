#include "record/gzip.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <cstring>

namespace slimelab::host {

void write_gzip_copy(const fs::path& from, const fs::path& to) {
  LineReader lines(from);
  std::unique_ptr<gzFile_s, int (*)(gzFile)> out(gzopen(to.c_str(), "wb4e"), gzclose);
  bool is_written = out != nullptr;
  for (std::optional<std::string> line; is_written && (line = lines.next());)
    is_written = gzputs(out.get(), line->c_str()) >= 0;
  if (!is_written || gzclose(out.release()) != Z_OK)
    throw std::runtime_error(fmt::format("cannot write {}: {}", to.string(), std::strerror(errno)));
}

LineReader::LineReader(const fs::path& file)
    : path_(file), file_(gzopen(file.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw BadInput(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
}

std::optional<std::string> LineReader::next() {
  constexpr size_t kLongestLine = 8 * kMebibyte;
  std::string line;
  std::array<char, 256> piece;
  while (!line.ends_with('\n') && gzgets(file_.get(), piece.data(), piece.size()) != nullptr) {
    line += piece.data();
    if (line.size() > kLongestLine || piece[0] == '\0')
      throw BadInput(path_.string() + " is damaged: it is not lines of text");
  }
  int status = Z_OK;
  const char* cause = gzerror(file_.get(), &status);
  if (status != Z_OK) throw BadInput(fmt::format("a file of hits is damaged: {}", cause));
  return line.empty() ? std::nullopt : std::optional(line);
}

}  // namespace slimelab::host
