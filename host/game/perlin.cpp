// Each lane of a vector samples one place. It rounds exactly as a plain loop over doubles would, so
// the noise is the same on every CPU, provided that the compiler fuses no multiplication and sum.
//
// A gradient's components are 0, 1 or -1. Twice that is a double with no bits but its highest two,
// so a gradient fits a byte, and a shift and a mask unpack a component. Only the look-up of those
// bytes goes place by place, and most octaves are so coarse that one look-up serves all places.
#include "game/perlin.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "game/perlin.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::host::HWY_NAMESPACE {

// The compiler's own vectors, as Highway 1.0 has no doubles for WebAssembly.
constexpr size_t kLanes = HWY_MIN(HWY_MAX_BYTES, 64) / sizeof(double);
constexpr size_t kMostVectors = kMostSamples / kLanes;
using Doubles [[gnu::vector_size(8 * kLanes), gnu::may_alias]] = double;
using Words [[gnu::vector_size(8 * kLanes), gnu::may_alias]] = uint64_t;

/// A coordinate, as a corner of the lattice and the way on from there.
struct OnLattice {
  Words corner;  ///< modulo 256
  Doubles fraction;
};

HWY_INLINE OnLattice on_lattice(Doubles value) {
  constexpr double kRounder = 0x1.8p52;  // a sum with it is whole, and has that in its low bits
  const Doubles nearest = value + kRounder - kRounder;
  const Doubles floor = value < nearest ? nearest - 1 : nearest;
  return {reinterpret_cast<Words>(floor + kRounder) & 255, value - floor};
}

HWY_INLINE Doubles blend(Doubles t, Doubles first, Doubles second) {
  return first + t * t * t * (t * (6 * t - 15) + 10) * (second - first);
}

HWY_INLINE Doubles twice_the_noise(Words gradients, const Doubles (&way)[3]) {
  const auto corner = [&](int i, int j, int k) HWY_ATTR {
    const auto along = [&](int axis) HWY_ATTR {
      const int shift = 56 - 8 * (4 * i + 2 * j + k) + 2 * axis;
      return reinterpret_cast<Doubles>(gradients << shift & uint64_t{3} << 62);
    };
    return along(0) * (way[0] - i) + along(1) * (way[1] - j) + along(2) * (way[2] - k);
  };
  const auto along_z = [&](int i, int j)
                           HWY_ATTR { return blend(way[2], corner(i, j, 0), corner(i, j, 1)); };
  return blend(way[0], blend(way[1], along_z(0, 0), along_z(0, 1)),
               blend(way[1], along_z(1, 0), along_z(1, 1)));
}

HWY_FLATTEN void add_perlin(const Perlin& perlin, Samples& sums, const Places& places,
                            double frequency, double weight) {
  const size_t vectors = (places.count + kLanes - 1) / kLanes;
  const Samples* const coordinates[] = {&places.x, &places.y, &places.z};
  Doubles ways[kMostVectors][3];
  Words cubes[kMostVectors] = {};
  for (size_t i = 0; i < vectors; ++i) {
    Words cube{};
    for (int axis = 0; axis < 3; ++axis) {
      const Doubles place = reinterpret_cast<const Doubles*>(coordinates[axis])[i];
      const OnLattice on = on_lattice(place * frequency + perlin.offsets()[axis]);
      ways[i][axis] = on.fraction;
      cube |= on.corner << 8 * axis;
    }
    cubes[i] = cube;
  }

  const auto look_up = [&](uint64_t cube) {
    return perlin.gradients_at(cube, cube >> 8, cube >> 16);
  };
  const auto add = [&](size_t i, Words gradients) HWY_ATTR {
    reinterpret_cast<Doubles*>(&sums)[i] += weight / 2 * twice_the_noise(gradients, ways[i]);
  };
  auto* const by_place = reinterpret_cast<uint64_t*>(cubes);
  uint64_t differences = 0;
  for (size_t place = 0; place < places.count; ++place)
    differences |= by_place[place] ^ by_place[0];
  if (differences == 0) {
    const Words gradients = Words{} + look_up(by_place[0]);
    for (size_t i = 0; i < vectors; ++i) add(i, gradients);
  } else {
    for (size_t place = 0; place < places.count; ++place)
      by_place[place] = look_up(by_place[place]);
    for (size_t i = 0; i < vectors; ++i) add(i, cubes[i]);
  }
}

}  // namespace slimelab::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::host {

HWY_EXPORT(add_perlin);

Perlin::Perlin(const std::array<double, 3>& offsets, const std::array<uint8_t, 256>& order)
    : offsets_(offsets) {
  static constexpr std::array<uint8_t, 16> kGradients = [] {
    const char* signs = "++0 -+0 +-0 --0 +0+ -0+ +0- -0- 0++ 0-+ 0+- 0-- ++0 0-+ -+0 0-- ";
    std::array<uint8_t, 16> bytes{};
    for (int i = 0; i < 64; ++i)
      bytes[i / 4] = bytes[i / 4] << 2 | (signs[i] == '+' ? 1 : signs[i] == '-' ? 3 : 0);
    return bytes;
  }();
  for (size_t i = 0; i < 256; ++i) {
    order_[i] = order_[i + 256] = order[i];
    gradients_[i] = gradients_[i + 256] = kGradients[order[i] % 16];
  }
}

void Perlin::add_to(Samples& sums, const Places& places, double frequency, double weight) const {
  HWY_DYNAMIC_DISPATCH(add_perlin)(*this, sums, places, frequency, weight);
}

}  // namespace slimelab::host
#endif
