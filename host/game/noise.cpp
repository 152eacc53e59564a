#include "game/noise.hpp"

#include <md5.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace slimelab::host {
namespace {

uint64_t mixed_bits(uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

constexpr std::array<std::array<double, 3>, 16> kGradients = {{{1, 1, 0},
                                                               {-1, 1, 0},
                                                               {1, -1, 0},
                                                               {-1, -1, 0},
                                                               {1, 0, 1},
                                                               {-1, 0, 1},
                                                               {1, 0, -1},
                                                               {-1, 0, -1},
                                                               {0, 1, 1},
                                                               {0, -1, 1},
                                                               {0, 1, -1},
                                                               {0, -1, -1},
                                                               {1, 1, 0},
                                                               {0, -1, 1},
                                                               {-1, 1, 0},
                                                               {0, -1, -1}}};

/// A coordinate, as a corner of the lattice and the way on from there.
struct OnLattice {
  uint32_t corner;
  double fraction, eased;

  explicit OnLattice(double value) {
    const auto cut = static_cast<int64_t>(value);
    const int64_t floor = cut - (value < static_cast<double>(cut) ? 1 : 0);
    corner = static_cast<uint32_t>(floor);
    const double t = fraction = value - static_cast<double>(floor);
    eased = t * t * t * (t * (6 * t - 15) + 10);
  }

  double blend(double first, double second) const { return first + eased * (second - first); }
};

}  // namespace

Xoroshiro Xoroshiro::of_world(int64_t seed) {
  const uint64_t start = static_cast<uint64_t>(seed) ^ 0x6A09E667F3BCC909;
  return {mixed_bits(start), mixed_bits(start + 0x9E3779B97F4A7C15)};
}

uint64_t Xoroshiro::next() {
  const uint64_t output = std::rotl(low_ + high_, 17) + low_;
  const uint64_t both = low_ ^ high_;
  low_ = std::rotl(low_, 49) ^ both ^ both << 21;
  high_ = std::rotl(both, 28);
  return output;
}

double Xoroshiro::unit() {
  return static_cast<double>(next() >> 11) * 0x1p-53;
}

uint32_t Xoroshiro::below(uint32_t limit) {
  while (true) {
    const uint64_t product = (next() & UINT32_MAX) * limit;
    const auto low = static_cast<uint32_t>(product);
    if (low >= limit || low >= (0 - limit) % limit) return product >> 32;
  }
}

Xoroshiro::Fork Xoroshiro::fork() {
  const uint64_t first = next();
  return {first, next()};
}

Xoroshiro Xoroshiro::Fork::child(const std::string& name) const {
  std::array<uint64_t, 2> digest{};
  MD5_CTX context;
  MD5Init(&context);
  MD5Update(&context, reinterpret_cast<const uint8_t*>(name.data()), name.size());
  MD5Final(reinterpret_cast<uint8_t*>(digest.data()), &context);
  return {low ^ __builtin_bswap64(digest[0]), high ^ __builtin_bswap64(digest[1])};
}

Perlin::Perlin(Xoroshiro random) {
  for (double& offset : offsets_) offset = 256 * random.unit();
  std::iota(order_.begin(), order_.end(), 0);
  for (uint32_t i = 0; i < order_.size(); ++i)
    std::swap(order_[i], order_[i + random.below(256 - i)]);
}

double Perlin::at(double x, double y, double z) const {
  const OnLattice a(x + offsets_[0]);
  const OnLattice b(y + offsets_[1]);
  const OnLattice c(z + offsets_[2]);
  const auto along_z = [&](uint32_t i, uint32_t j) {
    const uint32_t line = order_[(order_[(a.corner + i) % 256] + b.corner + j) % 256] + c.corner;
    const auto corner = [&](uint32_t k) {
      const auto& [east, up, south] = kGradients[order_[(line + k) % 256] % 16];
      return east * (a.fraction - i) + up * (b.fraction - j) + south * (c.fraction - k);
    };
    return c.blend(corner(0), corner(1));
  };
  return a.blend(b.blend(along_z(0, 0), along_z(0, 1)), b.blend(along_z(1, 0), along_z(1, 1)));
}

Noise::Noise(const Xoroshiro::Fork& world, const std::string& name, int first_octave,
             std::initializer_list<double> amplitudes) {
  const auto count = static_cast<int>(amplitudes.size());
  int used = count;  // the first amplitude is never 0
  while (amplitudes.begin()[used - 1] == 0) --used;
  const double gain = 5.0 / 3 * used / (used + 1) / ((1 << count) - 1);

  Xoroshiro random = world.child("minecraft:" + name);
  for (const double scale : {1.0, 337.0 / 331}) {
    const Xoroshiro::Fork fork = random.fork();
    for (int i = 0; i < count; ++i) {
      const double amplitude = amplitudes.begin()[i];
      if (amplitude == 0) continue;
      octaves_.push_back({Perlin(fork.child("octave_" + std::to_string(first_octave + i))),
                          std::ldexp(scale, first_octave + i),
                          std::ldexp(gain * amplitude, count - 1 - i)});
    }
  }
}

double Noise::at(double x, double y, double z) const {
  double sum = 0;
  for (const auto& [perlin, frequency, weight] : octaves_)
    sum += weight * perlin.at(x * frequency, y * frequency, z * frequency);
  return sum;
}

}  // namespace slimelab::host
