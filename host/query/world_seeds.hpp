// From the 48 bits that decide slime chunks to the 64 of a world's seed.
#pragma once

#include <cstdint>
#include <vector>

namespace slimelab::host {

struct WorldSeed {
  int64_t seed;
  bool is_from_text;  ///< it fits 32 bits, as a hashed text does; otherwise the game can draw it

  const char* origin() const { return is_from_text ? "text" : "random"; }
};

/// Those with the same low 48 bits as `seed`, one from text first. There is about one.
std::vector<WorldSeed> world_seeds_of(int64_t seed);

}  // namespace slimelab::host
