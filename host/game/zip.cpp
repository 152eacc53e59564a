#include "game/zip.hpp"

#include <fmt/format.h>
#include <minizip/unzip.h>

#include <array>

#include "base/text.hpp"

namespace slimelab::host {

Zip::Zip(const fs::path& file, bool (*is_wanted)(const fs::path& entry))
    : file_(file), handle_(unzOpen64(file.c_str()), unzClose) {
  unz_global_info64 whole{};
  if (unzGetGlobalInfo64(handle_.get(), &whole) != UNZ_OK)
    fail("its list of files cannot be read; it may have been cut short");
  if (whole.number_entry > kMostEntries) fail("it has more than the limit of a million files");
  for (uint64_t index = 0; index < whole.number_entry; ++index) {
    std::array<char, 1024> name{};
    if ((index == 0 ? unzGoToFirstFile : unzGoToNextFile)(handle_.get()) != UNZ_OK ||
        unzGetCurrentFileInfo64(handle_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0,
                                nullptr, 0) != UNZ_OK)
      fail("its list of files is broken");
    // Some of Windows' programs write their own separator.
    const fs::path entry =
        fs::path(replaced(name.data(), "\\", "/")).relative_path().lexically_normal();
    if (!entry.empty() && *entry.begin() != ".." && is_wanted(entry))
      entries_[entry] = unzGetOffset64(handle_.get());
  }
}

std::string Zip::read(const fs::path& entry, size_t limit) const {
  const std::string name = in_quotes(entry.string());
  unz_file_info64 about{};
  if (unzSetOffset64(handle_.get(), entries_.at(entry)) != UNZ_OK ||
      unzGetCurrentFileInfo64(handle_.get(), &about, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
    fail("its list of files is broken");
  if (about.uncompressed_size > limit)
    fail(fmt::format("{} is larger than the limit of {} MiB", name, limit / kMebibyte));
  if (about.flag % 2 != 0 || unzOpenCurrentFile(handle_.get()) != UNZ_OK)
    fail(name + " has a password or an unusual compression; unpack the zip, and name the folder");
  std::string bytes(about.uncompressed_size, '\0');
  const int size = unzReadCurrentFile(handle_.get(), bytes.data(), bytes.size());
  if (unzCloseCurrentFile(handle_.get()) != UNZ_OK || size != std::ssize(bytes))
    fail(name + " is broken");
  return bytes;
}

void Zip::fail(const std::string& cause) const {
  throw BadInput(fmt::format("cannot read the zip {}: {}", file_.string(), cause));
}

}  // namespace slimelab::host
