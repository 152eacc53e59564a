#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace slimelab::host {

/// A file on disk, or in TMPDIR if that is set. It has no name, and so cannot be left behind.
class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void write(size_t offset, std::span<const std::byte> bytes) const;
  void read(size_t offset, std::span<std::byte> bytes) const;

 private:
  [[noreturn]] void fail() const;

  std::string folder_;
  int fd_;
};

}  // namespace slimelab::host
