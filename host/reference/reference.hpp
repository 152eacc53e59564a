// The plain reference: the game's rule, spelt as Java spells it. It shares no code with the SDK or
// with any scanner, and everything is checked against it.
#pragma once

#include <cstdint>
#include <vector>

#include "game/regions.hpp"
#include "reference/bedrock_rule.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host::reference {

class JavaRandom {
 public:
  explicit JavaRandom(uint64_t seed) : state_((seed ^ 0x5DEECE66D) & kMask) {}

  /// Java rejects a draw when an int overflows. Here the sum is 64 bits wide, where it cannot.
  int64_t next_int(int64_t bound) {
    while (true) {
      state_ = (state_ * 0x5DEECE66D + 0xB) & kMask;
      const auto bits = static_cast<int64_t>(state_ >> 17);
      const int64_t value = bits % bound;
      if (bits - value + (bound - 1) <= INT32_MAX) return value;
    }
  }

 private:
  static constexpr uint64_t kMask = (uint64_t{1} << 48) - 1;
  uint64_t state_;
};

inline int64_t java_int(int64_t value) {
  return static_cast<int32_t>(value);
}

inline bool is_slime(int64_t seed, int64_t x, int64_t z, Rule rule = {}) {
  if (rule.is_bedrock) return is_slime_in_bedrock(x, z);
  const int64_t terms = java_int(java_int(x * x) * 4987142) + java_int(x * 5947611) +
                        java_int(z * z) * 4392871 + java_int(z * 389711);
  const uint64_t sum = static_cast<uint64_t>(seed) + static_cast<uint64_t>(terms);
  return JavaRandom(sum ^ static_cast<uint64_t>(int64_t{rule.salt})).next_int(10) == 0;
}

/// Writes 1 for each slime chunk of an area and 0 for the others, in rows that lie `pitch` apart.
void test_area(int64_t seed, const Region& area, Rule rule, uint8_t* chunks, size_t pitch);

/// The chunks of the group whose anchor is (x, z), if there is one.
std::vector<Point> group_at(int64_t seed, int64_t x, int64_t z, Rule rule);

int32_t score_in_bedrock(const Stencil& stencil, int64_t x, int64_t z);

inline int32_t score(const Stencil& stencil, int64_t seed, int64_t x, int64_t z, Rule rule = {}) {
  if (stencil.is_for_groups()) return static_cast<int32_t>(group_at(seed, x, z, rule).size());
  if (rule.is_bedrock) return score_in_bedrock(stencil, x, z);
  int32_t sum = 0;
  for (const Cell& cell : stencil.cells) {
    sum += cell.weight * int32_t{is_slime(seed, x + cell.dx, z + cell.dz, rule)};
  }
  return sum;
}

/// Every hit of a small query, in the order of hit_key().
std::vector<Hit> hits(const Query& query);

}  // namespace slimelab::host::reference
