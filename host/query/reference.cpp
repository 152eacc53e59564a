#include "query/reference.hpp"

#include <algorithm>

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

std::vector<Hit> hits(const Query& query, Rule rule) {
  std::vector<Hit> found;
  for (uint64_t i = 0; i < query.seeds.size(); ++i) {
    for (uint32_t s = 0; s < query.stencils.size(); ++s) {
      add_hits(query.region, query.stencils[s], s, query.seeds[i], rule, found);
    }
  }
  std::sort(found.begin(), found.end(), hit_before);
  return found;
}

}  // namespace slimelab::host::reference
