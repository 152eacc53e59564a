#pragma once

#include <cstddef>
#include <span>

namespace slimelab::host {

/// A file in TMPDIR that has no name, and so cannot be left behind.
class ScratchFile {
 public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  void append(std::span<const std::byte> bytes) const;
  void read(size_t offset, std::span<std::byte> bytes) const;

 private:
  int fd_;
};

}  // namespace slimelab::host
