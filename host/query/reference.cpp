#include "query/reference.hpp"

#include <algorithm>
#include <climits>

#include "query/hit.hpp"

namespace slimelab::reference {
namespace {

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

int64_t java_int(int64_t value) {
  return static_cast<int32_t>(value);
}

/// Adds the hits of one stencil in one world, testing each chunk once.
void add_hits(const Region& region, const Stencil& stencil, uint32_t index, int64_t seed,
              std::vector<Hit>& found) {
  const int64_t width = region.width + stencil.width - 1;
  const int64_t height = region.height + stencil.height - 1;
  const bool worth_a_map =
      static_cast<double>(width) * height < area(region) * stencil.cells.size();
  std::vector<uint8_t> map(worth_a_map ? width * height : 0);
  for (size_t i = 0; i < map.size(); ++i) {
    map[i] = is_slime(seed, region.x0 + i % width, region.z0 + i / width);
  }
  for (int64_t row = 0; row < region.height; ++row) {
    for (int64_t column = 0; column < region.width; ++column) {
      const auto x = static_cast<int32_t>(region.x0 + column);
      const auto z = static_cast<int32_t>(region.z0 + row);
      int32_t sum = 0;
      if (worth_a_map) {
        for (const Cell& c : stencil.cells) {
          sum += c.weight * map[(row + c.dz) * width + column + c.dx];
        }
      } else {
        sum = score(stencil, seed, x, z);
      }
      if (sum >= stencil.threshold) found.push_back({seed, x, z, sum, index});
    }
  }
}

}  // namespace

bool is_slime(int64_t seed, int64_t x, int64_t z) {
  const int64_t terms = java_int(java_int(x * x) * 4987142) + java_int(x * 5947611) +
                        java_int(z * z) * 4392871 + java_int(z * 389711);
  const uint64_t sum = static_cast<uint64_t>(seed) + static_cast<uint64_t>(terms);
  return JavaRandom(sum ^ 987234911).next_int(10) == 0;
}

int32_t score(const Stencil& stencil, int64_t seed, int64_t x, int64_t z) {
  int32_t sum = 0;
  for (const Cell& cell : stencil.cells) {
    sum += is_slime(seed, x + cell.dx, z + cell.dz) ? cell.weight : 0;
  }
  return sum;
}

std::vector<Hit> hits(const Query& query) {
  std::vector<Hit> found;
  for (uint64_t i = 0; i < query.seeds.size(); ++i) {
    for (uint32_t s = 0; s < query.stencils.size(); ++s) {
      add_hits(query.region, query.stencils[s], s, query.seeds[i], found);
    }
  }
  std::sort(found.begin(), found.end(), hit_before);
  return found;
}

}  // namespace slimelab::reference
