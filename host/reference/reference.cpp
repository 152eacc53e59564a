#include "reference/reference.hpp"

#include <algorithm>

#include "reference/hit.hpp"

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
  if (worth_a_map) test_area(seed, {region.x0, region.z0, width, height}, rule, map.data(), width);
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

void test_area(int64_t seed, const Region& area, Rule rule, uint8_t* chunks, size_t pitch) {
  if (!rule.is_bedrock) {
    for (int64_t row = 0; row < area.height; ++row) {
      for (int64_t column = 0; column < area.width; ++column)
        chunks[row * pitch + column] = is_slime(seed, area.x0 + column, area.z0 + row, rule);
    }
    return;
  }
  BedrockChunks all;
  for (int64_t z = area.z0; z < area.z0 + area.height; ++z) {
    for (int64_t x = area.x0; x < area.x0 + area.width; ++x) all.add(x, z);
  }
  const std::vector<uint8_t> slime = all.test();
  for (int64_t row = 0; row < area.height; ++row)
    std::copy_n(&slime[row * area.width], area.width, chunks + row * pitch);
}

int32_t score_in_bedrock(const Stencil& stencil, int64_t x, int64_t z) {
  BedrockChunks all;
  for (const Cell& cell : stencil.cells) all.add(x + cell.dx, z + cell.dz);
  const std::vector<uint8_t> slime = all.test();
  int32_t sum = 0;
  for (size_t i = 0; i < slime.size(); ++i) sum += slime[i] * stencil.cells[i].weight;
  return sum;
}

std::vector<Point> group_at(int64_t seed, int64_t x, int64_t z, Rule rule) {
  if (!is_slime(seed, x, z, rule)) return {};
  std::vector<Point> group = {{x, z}};
  for (size_t next = 0; next < group.size(); ++next) {
    for (const Point step : {Point{-1, 0}, Point{0, -1}, Point{1, 0}, Point{0, 1}}) {
      const Point chunk{group[next].x + step.x, group[next].z + step.z};
      if (std::ranges::count(group, chunk) != 0 || !is_slime(seed, chunk.x, chunk.z, rule))
        continue;
      if (std::pair(chunk.x, chunk.z) < std::pair(x, z)) return {};
      group.push_back(chunk);
    }
  }
  return group;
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
