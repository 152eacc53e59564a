#include "reference/spawning.hpp"

#include <fmt/format.h>

#include "reference/reference.hpp"

namespace slimelab::host {
namespace {

int64_t squared_gap(int64_t block, int64_t chunk) {
  const int64_t gap =
      block - std::clamp(block, chunk * kBlocksPerChunk, chunk * kBlocksPerChunk + 15);
  return gap * gap;
}

/// The steps to the chunks that lie `radius` away on one axis, and no farther on the other.
std::vector<Point> square_of_steps(int64_t radius) {
  std::vector<Point> steps;
  for (int64_t x = -radius; x <= radius; ++x) {
    for (int64_t z = -radius; z <= radius; z += std::abs(x) == radius ? 1 : 2 * radius)
      steps.push_back({x, z});
  }
  return steps;
}

}  // namespace

std::optional<std::string> why_no_slimes(const SpawnRules& rules,
                                         const std::optional<Terrain>& terrain) {
  if (terrain && !terrain->has_slimes())
    return fmt::format("all of it is {}, which has no slimes",
                       name_of(terrain->only_biome.value()));
  if (rules.highest_floor < rules.lowest_floor())
    return fmt::format("its slimes spawn only below y {}", rules.highest_floor + 1);
  return std::nullopt;
}

Spawning::Spawning(int64_t seed, Rule rule, SpawnRules rules, std::optional<Terrain> terrain)
    : seed_(seed), rule_(rule), rules_(rules), has_slimes_(!why_no_slimes(rules, terrain)) {
  if (terrain) biomes_.emplace(seed, *terrain);
}

bool Spawning::is_slime(Point chunk) const {
  return rules_.is_all_slime || reference::is_slime(seed_, chunk.x, chunk.z, rule_);
}

Spot Spawning::at(const Block& block) {
  const Point chunk{chunk_of(block.x), chunk_of(block.z)};
  Spot spot{seed_, block, is_slime(chunk)};
  if (biomes_) {
    const Biome biome = biomes_->of_block(block.x, block.y, block.z);
    spot.biome = name_of(biome);
    spot.percent = slime_percent(biome);
  }
  if (!contains(kWorld, chunk.x, chunk.z)) spot.obstacles.emplace_back("beyond the world border");
  if (!spot.is_slime_chunk) spot.obstacles.emplace_back("not a slime chunk");
  if (block.y > rules_.highest_floor)
    spot.obstacles.push_back(fmt::format("y is not below {}", rules_.highest_floor + 1));
  if (block.y < rules_.lowest_floor())
    spot.obstacles.push_back(fmt::format("there is no floor below y {}", rules_.lowest_floor()));
  if (spot.percent == 0) spot.obstacles.push_back(spot.biome + " has no slimes");
  return spot;
}

std::optional<Block> Spawning::nearest_to(const Block& from) {
  if (!has_slimes_) return std::nullopt;
  const auto squared = [](int64_t way) { return way * way; };
  const int64_t level = std::clamp<int64_t>(from.y, rules_.lowest_floor(), rules_.highest_floor);

  std::array<int64_t, 4> best{INT64_MAX};  // the squared distance, x, y and z
  const auto look_in = [&](Point chunk, int64_t y) {
    const Biomes::Layer layer = biomes_ ? biomes_->layer(chunk.x, y, chunk.z) : Biomes::Layer{};
    const auto try_block = [&](int64_t dx, int64_t dz) {
      if (slime_percent(layer[16 * dx + dz]) == 0) return false;
      const Point at{16 * chunk.x + dx, 16 * chunk.z + dz};
      best = std::min(best, {squared(at.x - from.x) + squared(y - from.y) + squared(at.z - from.z),
                             at.x, y, at.z});
      return true;
    };
    if (try_block(std::clamp<int64_t>(from.x - 16 * chunk.x, 0, 15),
                  std::clamp<int64_t>(from.z - 16 * chunk.z, 0, 15)))
      return;
    for (int64_t block = 0; block < 256; ++block) try_block(block / 16, block % 16);
  };
  const auto look_at_floors = [&](Point chunk) {
    const int64_t gap = squared_gap(from.x, chunk.x) + squared_gap(from.z, chunk.z);
    const auto may_win = [&](int64_t y) { return gap + squared(y - from.y) <= best[0]; };
    for (int64_t y = level; y <= rules_.highest_floor && may_win(y); ++y) look_in(chunk, y);
    for (int64_t y = level - 1; y >= rules_.lowest_floor() && may_win(y); --y) look_in(chunk, y);
  };
  for (int64_t radius = 0; radius <= kFarthest; ++radius) {
    if (radius > 0 && squared((radius - 1) * kBlocksPerChunk) + squared(level - from.y) > best[0])
      return Block{best[1], best[2], best[3]};
    for (const Point step : square_of_steps(radius)) {
      const Point chunk{chunk_of(from.x) + step.x, chunk_of(from.z) + step.z};
      if (contains(kWorld, chunk.x, chunk.z) && is_slime(chunk)) look_at_floors(chunk);
    }
  }
  return std::nullopt;
}

}  // namespace slimelab::host
