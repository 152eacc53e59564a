#include "game/save_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include <fmt/format.h>
#include <minizip/unzip.h>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kLargestSaveFile = 16 * kMebibyte;

bool may_say_something(const fs::path& entry) {
  const auto endings = {".dat", ".dat_old", ".properties", ".yml", ".txt"};
  return *entry.begin() != "__MACOSX" &&
         std::ranges::count(endings, entry.extension().string()) > 0;
}

std::string start_of(const fs::path& file) {
  std::string start(4, '\0');
  if (is_regular_file(file))
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return start;
}

}  // namespace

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
  refuse("cannot read the zip {}: {}", file_.string(), cause);
}

SaveFiles::SaveFiles(const fs::path& named) : named_(named) {
  if (is_zip(start_of(named))) zip_.emplace(named, may_say_something);
}

std::optional<fs::path> SaveFiles::entry_of(const fs::path& file) const {
  const fs::path entry = file.lexically_normal().lexically_relative(named_);
  return zip_ && !entry.empty() && *entry.begin() != ".." ? std::optional(entry) : std::nullopt;
}

bool SaveFiles::has(const fs::path& file) const {
  std::error_code unreadable;
  const auto entry = entry_of(file);
  return entry && zip_ ? zip_->entries().contains(*entry) : exists(file, unreadable);
}

std::string SaveFiles::read(const fs::path& file) const {
  const auto entry = entry_of(file);
  return entry && zip_ ? zip_->read(*entry, kLargestSaveFile) : read_file(file, kLargestSaveFile);
}

std::string SaveFiles::text_of(const fs::path& file) const {
  return has(file) ? decode(read(file), file) : "";
}

std::vector<fs::path> SaveFiles::names_in(const fs::path& folder) const {
  std::vector<fs::path> names;
  if (!zip_ || !entry_of(folder)) {
    std::error_code unreadable;
    for (const auto& item : fs::directory_iterator(folder, unreadable))
      names.push_back(item.path().filename());
    return names;
  }
  for (const auto& [entry, offset] : zip_->entries()) {
    const fs::path below = (named_ / entry).lexically_relative(folder);
    if (!below.empty()) names.push_back(*below.begin());
  }
  return names;
}

fs::path SaveFiles::in_any_case(const fs::path& folder, const fs::path& name) const {
  fs::path path = folder;
  for (const fs::path& step : name) {
    const std::vector<fs::path> names = names_in(path);
    auto found = std::ranges::find(names, step);
    if (found == names.end())
      found = std::ranges::find(names, lower(step.string()),
                                [](const fs::path& one) { return lower(one.string()); });
    path /= found != names.end() ? *found : step;
  }
  return path;
}

std::vector<fs::path> SaveFiles::shallowest_with(const fs::path& name) const {
  std::map<ptrdiff_t, std::vector<fs::path>> by_depth;
  for (const auto& [entry, offset] : zip_.value().entries()) {
    if (entry.filename() == name)
      by_depth[std::distance(entry.begin(), entry.end())].push_back((named_ / entry).parent_path());
  }
  return by_depth.empty() ? std::vector<fs::path>() : by_depth.begin()->second;
}

}  // namespace slimelab::host
