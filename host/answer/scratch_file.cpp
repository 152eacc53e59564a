#include "answer/scratch_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>

namespace slimelab::host {
namespace {

[[noreturn]] void fail_on_disk() {
  throw std::system_error(errno, std::generic_category(),
                          "cannot sort the hits on disk (TMPDIR names the folder for that)");
}

}  // namespace

ScratchFile::ScratchFile() {
  std::string name = std::filesystem::temp_directory_path() / "slimelab-XXXXXX";
  fd_ = mkostemp(name.data(), O_CLOEXEC);
  if (fd_ < 0) fail_on_disk();
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() {
  close(fd_);
}

void ScratchFile::append(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(fd_, bytes.data(), bytes.size());
    if (written < 0) fail_on_disk();
    bytes = bytes.subspan(written);
  }
}

void ScratchFile::read(size_t offset, std::span<std::byte> bytes) const {
  if (pread(fd_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) fail_on_disk();
}

}  // namespace slimelab::host
