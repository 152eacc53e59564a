#include "os/files.hpp"

#include <aio.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace slimelab::host {
namespace {

[[noreturn]] void cannot(const char* verb, const fs::path& file) {
  const char* cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot {} {}: {}", verb, file.string(), cause));
}

/// Takes a file or a folder.
bool flush_to_disk(const fs::path& path) {
  const int fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (fd < 0) return false;
  const bool is_flushed = fsync(fd) == 0 || errno == EINVAL;  // some file systems cannot
  close(fd);
  return is_flushed;
}

/// Makes an empty file beside `file`, under a name that no other file has.
fs::path new_draft(const fs::path& file) {
  for (int number = 1;; ++number) {
    fs::path draft =
        fmt::format("{}{}.part", file.string(), number == 1 ? "" : fmt::format(".{}", number));
    const int fd = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd >= 0 && close(fd) == 0) return draft;
    if (errno != EEXIST) cannot("write", file);
  }
}

/// Flushes a large file in the background while it is written, which leaves little for the end.
class EagerFileBuffer : public std::filebuf {
 public:
  explicit EagerFileBuffer(const fs::path& file) {
    const bool is_made = open(file, std::ios::out | std::ios::binary) != nullptr;
    flush_.aio_fildes = is_made ? ::open(file.c_str(), O_WRONLY | O_CLOEXEC) : -1;
    flush_.aio_sigevent.sigev_notify = SIGEV_NONE;
  }

  ~EagerFileBuffer() override {
    await_flush();
    if (flush_.aio_fildes >= 0) ::close(flush_.aio_fildes);
  }

  /// Returns whether every flush so far has succeeded. The system tells of a failure only once.
  bool await_flush() {
    const aiocb* flushes = &flush_;
    while (aio_error(&flush_) == EINPROGRESS) aio_suspend(&flushes, 1, nullptr);
    if (aio_error(&flush_) == 0 || aio_error(&flush_) == EINVAL) return true;
    errno = aio_error(&flush_);
    return false;
  }

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    if ((unflushed_ += size) > 16 * kMebibyte && aio_error(&flush_) == 0) {
      aio_fsync(O_DSYNC, &flush_);
      unflushed_ = 0;
    }
    return std::filebuf::xsputn(bytes, size);
  }

  aiocb flush_{};
  size_t unflushed_ = 0;
};

}  // namespace

void write_file(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  const fs::path draft = new_draft(file);
  try {
    EagerFileBuffer buffer(draft);
    std::ostream out(&buffer);
    if (buffer.is_open()) write(out);
    if (buffer.close() == nullptr || !out || !buffer.await_flush() || !flush_to_disk(draft))
      cannot("write", file);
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
  return FileStamp{static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                   status.st_ctim.tv_nsec};
}

bool copy_unless_changed(const fs::path& file, const FileStamp& stamp,
                         const std::function<bool(std::string_view)>& take) {
  std::ifstream in(file, std::ios::binary);
  if (!in || stamp_of(file) != stamp) return false;
  std::string block(kMebibyte / 4, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0 &&
         take({block.data(), static_cast<size_t>(in.gcount())})) {
  }
  if (in.bad()) cannot("read", file);
  return true;
}

bool can_write_in(const fs::path& folder) {
  return is_directory(folder) && access(folder.c_str(), W_OK) == 0;
}

fs::path make_temporary_folder() {
  std::string name = fs::temp_directory_path() / "slimelab-XXXXXX";
  if (mkdtemp(name.data()) != nullptr) return name;
  cannot("make", name);
}

}  // namespace slimelab::host
