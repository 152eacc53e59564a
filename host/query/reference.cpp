#include "query/reference.hpp"

#include <algorithm>
#include <array>
#include <random>

#include "query/hit.hpp"

namespace slimelab::host::reference {
namespace {

/// Adds the hits of one stencil in one world, testing each chunk once.
void add_hits(const Region& region, const Stencil& stencil, uint32_t index, int64_t seed, Rule rule,
              std::vector<Hit>& found) {
  const int64_t width = region.width + stencil.width - 1;
  const int64_t height = region.height + stencil.height - 1;
  const bool worth_a_map =
      static_cast<double>(width) * height < area(region) * stencil.cells.size();
  std::vector<uint8_t> map(worth_a_map ? width * height : 0);
  for (size_t i = 0; i < map.size(); ++i) {
    map[i] = is_slime(seed, region.x0 + i % width, region.z0 + i / width, rule);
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
        sum = score(stencil, seed, x, z, rule);
      }
      if (sum >= stencil.threshold) found.push_back({seed, x, z, sum, index});
    }
  }
}

}  // namespace

// The first output of std::mt19937, without the 623 others that it would work out.
bool is_slime_in_bedrock(int64_t x, int64_t z) {
  using Twister = std::mt19937;
  std::array<uint32_t, Twister::shift_size + 1> state;
  state[0] = static_cast<uint32_t>(x * 0x1F1F1F1F ^ z);
  for (uint32_t i = 1; i < state.size(); ++i)
    state[i] = Twister::initialization_multiplier * (state[i - 1] ^ state[i - 1] >> 30) + i;
  const uint32_t mixed = (state[0] & 0x80000000) | (state[1] & 0x7FFFFFFF);
  uint32_t value = state.back() ^ mixed >> 1 ^ (mixed % 2 != 0 ? Twister::xor_mask : 0);
  value ^= value >> Twister::tempering_u;
  value ^= value << Twister::tempering_s & Twister::tempering_b;
  value ^= value << Twister::tempering_t & Twister::tempering_c;
  return (value ^ value >> Twister::tempering_l) % 10 == 0;
}

std::vector<Hit> hits(const Query& query) {
  std::vector<Hit> found;
  for (uint64_t i = 0; i < query.seeds.size(); ++i) {
    for (uint32_t s = 0; s < query.stencils.size(); ++s) {
      add_hits(query.region, query.stencils[s], s, query.seeds[i], query.rule(), found);
    }
  }
  std::sort(found.begin(), found.end(), hit_before);
  return found;
}

}  // namespace slimelab::host::reference
