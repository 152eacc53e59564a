// The noises from which Java Edition makes its climate.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "game/perlin.hpp"

namespace slimelab::host {

class Xoroshiro {
 public:
  Xoroshiro(uint64_t low, uint64_t high) : low_(low), high_(high) {}

  static Xoroshiro of_world(int64_t seed);

  uint64_t next();
  double unit();
  uint32_t below(uint32_t limit);

  /// Its next two outputs, from which generators are made by name.
  struct Fork {
    uint64_t low, high;

    Xoroshiro child(const std::string& name) const;
  };
  Fork fork();

 private:
  uint64_t low_, high_;
};

/// Two sums of octaves, at slightly different scales.
class Noise {
 public:
  Noise(const Xoroshiro::Fork& world, const std::string& name, int first_octave,
        std::initializer_list<double> amplitudes);

  Samples at(const Places& places) const;

 private:
  struct Octave {
    Perlin perlin;
    double frequency, weight;
  };

  std::vector<Octave> octaves_;
};

}  // namespace slimelab::host
