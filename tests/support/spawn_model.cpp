#include "support/spawn_model.hpp"

#include <cmath>
#include <numeric>

namespace slimelab::test::model {
namespace {

constexpr int64_t kNear = int64_t{24} * 24, kFar = int64_t{128} * 128;

/// For each floor, the percent of the usual slimes at each block.
using Chunk = std::vector<std::array<int64_t, 256>>;
using Chunks = std::map<std::pair<int64_t, int64_t>, Chunk>;

Chunks slime_chunks(const SpawnFarm& farm, int64_t seed, const Where& where) {
  host::Biomes biomes(seed, farm.terrain.value_or(host::Terrain{}));
  Chunks chunks;
  Where{{seed}, where.x0 - 9, where.z0 - 9, where.width + 18, where.height + 18}.for_each(
      [&](int64_t, int64_t x, int64_t z) {
        if (!host::reference::is_slime(seed, x, z, farm.rule)) return;
        for (const int64_t y : farm.floors) {
          auto& floor = chunks[{x, z}].emplace_back();
          for (int64_t i = 0; i < 256; ++i)
            floor[i] =
                farm.terrain
                    ? host::slime_percent(biomes.of_block(16 * x + i / 16, y, 16 * z + i % 16))
                    : 100;
        }
      });
  return chunks;
}

/// For each height. The blocks of a floor are added up by their squared distance from the player's
/// column.
std::vector<int64_t> scores_from(const SpawnFarm& farm, const Chunks& chunks, int64_t x,
                                 int64_t z) {
  std::vector<int64_t> percents(farm.highest_stand - farm.lowest_stand + 1);
  for (size_t floor = 0; floor < farm.floors.size(); ++floor) {
    std::vector<int64_t> within(kFar + 1);
    for (const auto& [at, chunk] : chunks) {
      if (std::hypot(16 * at.first + 8 - (x + 0.5), 16 * at.second + 8 - (z + 0.5)) >=
              16 * std::min<int64_t>(farm.spawn_range, 8) ||
          std::max(std::abs(at.first - (x >> 4)), std::abs(at.second - (z >> 4))) >
              farm.simulation_distance)
        continue;
      for (int64_t i = 0; i < 256; ++i) {
        const int64_t dx = 16 * at.first + i / 16 - x;
        const int64_t dz = 16 * at.second + i % 16 - z;
        if (dx * dx + dz * dz <= kFar) within[dx * dx + dz * dz] += chunk[floor][i];
      }
    }
    std::partial_sum(within.begin(), within.end(), within.begin());
    const auto up_to = [&](int64_t squared) { return squared < 0 ? 0 : within[squared]; };
    for (int64_t y = farm.lowest_stand; y <= farm.highest_stand; ++y) {
      const int64_t dy = y - farm.floors[floor];
      percents[y - farm.lowest_stand] +=
          up_to(std::min(kFar, farm.despawn_range * farm.despawn_range) - dy * dy) -
          up_to(kNear - dy * dy);
    }
  }
  for (int64_t& percent : percents) percent = (percent + 50) / 100;
  return percents;
}

}  // namespace

std::vector<Hit> SpawnFarm::positions(const Where& where) const {
  std::map<int64_t, Chunks> worlds;
  for (const int64_t seed : where.seeds) worlds[seed] = slime_chunks(*this, seed, where);
  std::vector<Hit> hits;
  where.for_each([&](int64_t seed, int64_t x, int64_t z) {
    std::optional<Hit> best;
    for (int64_t block = 0; block < 256; ++block) {
      Hit hit{seed, x, z, 0, 16 * x + block / 16, 16 * z + block % 16, 0};
      for (const int64_t score : scores_from(*this, worlds[seed], hit.block_x, hit.block_z)) {
        hit.score = score;
        if (!best || (fewest ? score < best->score : score > best->score)) best = hit;
        ++hit.stencil;
      }
    }
    hits.push_back(best.value());
  });
  return hits;
}

}  // namespace slimelab::test::model
