// Hits as a worker sends them and a journal stores them (see docs/formats.md): a few bytes each, as
// those of one batch differ in few bits.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::host {

class PackedHits {
 public:
  static constexpr size_t kMost = 1 << 16;

  /// Takes any hits, true or not, up to kMost.
  explicit PackedHits(std::span<const Hit> hits);
  PackedHits() : PackedHits(std::span<const Hit>()) {}

  /// Nothing, if the bytes are not packed hits.
  static std::optional<PackedHits> of_bytes(std::string bytes);

  const std::string& bytes() const { return bytes_; }
  size_t size() const;

  /// Those from `first` on, and `most` at most.
  std::vector<Hit> unpacked(size_t first = 0, size_t most = kMost) const;

 private:
  std::string bytes_;
};

}  // namespace slimelab::host
