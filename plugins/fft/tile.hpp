// The steps of the FFT method that look at one value of a tile, for host and device.
//
// The scores of all anchors are the correlation of the slime bitmap with the stencil. That is a
// convolution with the mirrored stencil, and so a product of two spectra. A transform wraps around,
// which spoils the anchors whose stencil leaves the tile, so tiles overlap by that much.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "slimelab/query.hpp"
#include "slimelab/tile_grid.hpp"

namespace slimelab::fft {

/// A value this close below the threshold, or above it, is a peak and is scored exactly.
inline constexpr float kPeakMargin = 0.25F;

/// The sides of a transform, in chunks. Both are powers of two.
struct Shape {
  uint32_t width = 0, height = 0;

  /// Transforms work in place, and a row's spectrum takes two reals more than the row.
  SLIMELAB_HD uint32_t pitch() const { return width + 2; }
  SLIMELAB_HD size_t reals() const { return size_t{pitch()} * height; }
  SLIMELAB_HD size_t chunks() const { return size_t{width} * height; }

  bool operator==(const Shape&) const = default;
};

/// A tile of one world. Its bitmap starts at its first anchor.
struct Tile {
  int64_t seed;
  Region anchors;
};

/// The tiles of a query: all those of its first seed, then those of the next.
struct TileList {
  TileGrid grid;
  View<SeedRun> seeds;

  SLIMELAB_HD Tile operator[](uint64_t index) const {
    return {seed_at(seeds, index / grid.size()), grid[index % grid.size()]};
  }
};

/// Draws a cell into the stencil's image: mirrored, and divided by what the transforms multiply.
template <class Real>
SLIMELAB_HD void draw(const Cell& cell, Shape shape, Real* image) {
  const uint32_t column = (shape.width - cell.dx) % shape.width;
  const uint32_t row = (shape.height - cell.dz) % shape.height;
  image[size_t{row} * shape.pitch() + column] = cell.weight / static_cast<Real>(shape.chunks());
}

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  SLIMELAB_HD Complex operator*(Complex other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
};

/// Reals that hold a spectrum.
template <class Real>
SLIMELAB_HD Complex<Real>* as_spectrum(Real* reals) {
  return reinterpret_cast<Complex<Real>*>(reals);
}

/// Every score is a whole number, so a value's distance from the nearest one is rounding error.
/// What is not a number counts as the worst there is.
template <class Real>
SLIMELAB_HD float rounding_error(Real value) {
  const auto distance = static_cast<float>(std::abs(value - std::rint(value)));
  return distance < 0.5F ? distance : 0.5F;
}

/// What one stencil's peaks are checked against.
struct PeakCheck {
  View<Cell> cells;
  int32_t threshold;
  uint32_t stencil;
  Salt salt{};

  template <class Real>
  SLIMELAB_HD bool is_peak(Real value) const {
    return value >= static_cast<Real>(threshold) - kPeakMargin;
  }
};

}  // namespace slimelab::fft
