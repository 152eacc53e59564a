// Perlin noise, at many places at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace slimelab::host {

inline constexpr size_t kMostSamples = 40;  ///< a chunk's columns, in whole vectors

/// A number for each of some places.
struct alignas(64) Samples : std::array<double, kMostSamples> {};

/// It is fastest if they lie close together.
struct Places {
  const Samples &x, &y, &z;
  size_t count;
};

class Perlin {
 public:
  /// `order` is a permutation.
  Perlin(const std::array<double, 3>& offsets, const std::array<uint8_t, 256>& order);

  /// Adds `weight` times the noise at `frequency` times each place.
  void add_to(Samples& sums, const Places& places, double frequency, double weight) const;

  const std::array<double, 3>& offsets() const { return offsets_; }

  /// Those of a cube's corners, a byte each: corner (i, j, k) has the byte 4 i + 2 j + k.
  uint64_t gradients_at(uint8_t x, uint8_t y, uint8_t z) const {
    uint64_t all = 0;
    for (size_t edge = 0; edge < 4; ++edge) {
      const size_t line = order_[order_[x + edge / 2] + edge % 2 + y];
      uint16_t two = 0;
      std::memcpy(&two, &gradients_[line + z], sizeof two);
      all |= uint64_t{two} << 16 * edge;
    }
    return all;
  }

 private:
  std::array<double, 3> offsets_;
  std::array<uint8_t, 512> order_, gradients_;  ///< twice over, so that no index needs to wrap
};

}  // namespace slimelab::host
