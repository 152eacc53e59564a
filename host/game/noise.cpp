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

Perlin drawn_perlin(Xoroshiro random) {
  std::array<double, 3> offsets{};
  for (double& offset : offsets) offset = 256 * random.unit();
  std::array<uint8_t, 256> order{};
  std::iota(order.begin(), order.end(), 0);
  for (uint32_t i = 0; i < order.size(); ++i) std::swap(order[i], order[i + random.below(256 - i)]);
  return {offsets, order};
}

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
      octaves_.push_back({drawn_perlin(fork.child("octave_" + std::to_string(first_octave + i))),
                          std::ldexp(scale, first_octave + i),
                          std::ldexp(gain * amplitude, count - 1 - i)});
    }
  }
}

Samples Noise::at(const Places& places) const {
  Samples sums{};
  for (const auto& [perlin, frequency, weight] : octaves_)
    perlin.add_to(sums, places, frequency, weight);
  return sums;
}

}  // namespace slimelab::host
