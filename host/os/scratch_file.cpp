#include "os/scratch_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

namespace slimelab::host {
namespace {

/// /tmp is memory on many systems, and the hits come here because they do not fit in memory.
std::string scratch_folder() {
  if (const char* chosen = std::getenv("TMPDIR"); chosen != nullptr && *chosen != '\0')
    return chosen;
  for (const char* folder : {"/var/tmp", "/tmp", "."}) {
    struct statfs system {};
    if (statfs(folder, &system) != 0 || access(folder, W_OK) != 0) continue;
    if (system.f_type != TMPFS_MAGIC && system.f_type != RAMFS_MAGIC) return folder;
  }
  return "/tmp";
}

}  // namespace

void ScratchFile::fail() const {
  const int cause = errno;
  throw std::system_error(
      cause, std::generic_category(),
      "cannot sort the hits in the folder " + folder_ + " (TMPDIR names another)");
}

ScratchFile::ScratchFile() : folder_(scratch_folder()) {
  std::string name = folder_ + "/slimelab-XXXXXX";
  fd_ = mkostemp(name.data(), O_CLOEXEC);
  if (fd_ < 0) fail();
  unlink(name.c_str());
}

ScratchFile::~ScratchFile() {
  close(fd_);
}

void ScratchFile::write(size_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(fd_, bytes.data(), bytes.size(), offset);
    if (written < 0) fail();
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void ScratchFile::read(size_t offset, std::span<std::byte> bytes) const {
  if (pread(fd_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) fail();
}

}  // namespace slimelab::host
