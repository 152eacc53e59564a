#include "os/facilities.hpp"

#include <fcntl.h>
#include <hwy/contrib/sort/vqsort.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cstdlib>
#include <string>
#include <system_error>

#include "os/task_group.hpp"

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

/// It has no name, and so cannot be left behind.
class ScratchFile : public Scratch {
 public:
  ScratchFile() {
    std::string name = folder_ + "/slimelab-XXXXXX";
    fd_ = mkostemp(name.data(), O_CLOEXEC);
    if (fd_ < 0) fail();
    unlink(name.c_str());
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() override { close(fd_); }

  void write(size_t offset, std::span<const std::byte> bytes) const override {
    while (!bytes.empty()) {
      const ssize_t written = pwrite(fd_, bytes.data(), bytes.size(), offset);
      if (written < 0) fail();
      bytes = bytes.subspan(written);
      offset += written;
    }
  }

  void read(size_t offset, std::span<std::byte> bytes) const override {
    if (pread(fd_, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) fail();
  }

 private:
  [[noreturn]] void fail() const {
    const int cause = errno;
    throw std::system_error(
        cause, std::generic_category(),
        "cannot sort the hits in the folder " + folder_ + " (TMPDIR names another)");
  }

  std::string folder_ = scratch_folder();
  int fd_;
};

}  // namespace

Facilities machine_facilities() {
  return {[](uint32_t threads) -> std::unique_ptr<Tasks> {
            return std::make_unique<TaskGroup>(threads);
          },
          []() -> std::unique_ptr<Scratch> { return std::make_unique<ScratchFile>(); },
          [](std::span<uint64_t> numbers) {
            hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
          }};
}

}  // namespace slimelab::host
