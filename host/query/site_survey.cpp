#include "query/site_survey.hpp"

#include <fmt/format.h>

#include "base/long_work.hpp"
#include "reference/reference.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kSistersShown = 3;
constexpr uint64_t kSistersTried = 512;

}  // namespace

bool Site::is_in_range(const Block& block) const {
  return SpawnRing::of(ranges, block.y - stand.y).holds(block.x - stand.x, block.z - stand.z) &&
         is_chunk_active({chunk_of(block.x), chunk_of(block.z)}, {stand.x, stand.z}, ranges);
}

Site site_of(const Question& question, const Row& row) {
  const FarmGoal* farm = question.farm();
  if (farm != nullptr && farm->mask.floors)
    return {row.seed,
            question.rule,
            farm->biomes,
            farm->mask.floors->levels,
            {row.block_x(), farm->stand_of(row), row.block_z()},
            farm->mask.floors->ranges};
  return {row.seed,
          question.rule,
          question.terrain,
          Floors::usual(question.spawning),
          {row.block_x(), question.stand_of(row), row.block_z()}};
}

std::optional<Biome> Survey::worst_biome() const {
  std::pair<int32_t, std::optional<Biome>> worst;
  for (size_t index = 0; index < kBiomes; ++index) {
    const auto biome = static_cast<Biome>(index);
    const int32_t cost = by_biome[index] * (100 - slime_percent(biome));
    if (cost > worst.first) worst = {cost, biome};
  }
  return worst.second;
}

Survey survey_site(const Site& site, Biomes* biomes) {
  Survey survey;
  const Region near =
      square_around({chunk_of(site.stand.x), chunk_of(site.stand.z)}, SpawnRanges::kMostChunks);
  for (int64_t cell = 0; cell < near.width * near.height; ++cell) {
    const Point chunk{near.x0 + cell % near.width, near.z0 + cell / near.width};
    if (!reference::is_slime(site.seed, chunk.x, chunk.z, site.rule) ||
        !is_chunk_active(chunk, {site.stand.x, site.stand.z}, site.ranges))
      continue;
    const int32_t before = survey.blocks;
    for (const int32_t y : site.floors) {
      const Biomes::Layer layer =
          biomes != nullptr ? biomes->layer(chunk.x, y, chunk.z) : Biomes::Layer{};
      const SpawnRing ring = SpawnRing::of(site.ranges, y - site.stand.y);
      for (int64_t x = 0; x < 16; ++x) {
        for (int64_t z = 0; z < 16; ++z) {
          if (!ring.holds(16 * chunk.x + x - site.stand.x, 16 * chunk.z + z - site.stand.z))
            continue;
          ++survey.blocks;
          ++survey.by_biome[static_cast<size_t>(layer[16 * x + z])];
        }
      }
    }
    survey.slime_chunks += survey.blocks > before ? 1 : 0;
  }
  int32_t percent = 0;
  for (size_t biome = 0; biome < kBiomes; ++biome)
    percent += survey.by_biome[biome] * slime_percent(static_cast<Biome>(biome));
  survey.score = (percent + 50) / 100;
  return survey;
}

Survey survey_site(const Site& site) {
  if (!site.terrain) return survey_site(site, nullptr);
  Biomes biomes(site.seed, *site.terrain);
  return survey_site(site, &biomes);
}

Row row_at_block(const Question& question, int64_t seed, Point block) {
  const FarmGoal& farm = std::get<FarmGoal>(question.goal);
  Row row{seed, static_cast<int32_t>(chunk_of(block.x)), static_cast<int32_t>(chunk_of(block.z)), 0,
          0,    block_in_chunk(block.x, block.z)};
  if (!farm.mask.floors) {
    const auto [stencil, corner] = farm.stencil_of(row, question.rule);
    row.score = reference::score(stencil, seed, corner.x, corner.z, question.rule);
    return row;
  }
  std::optional<Biomes> biomes;
  if (farm.biomes) biomes.emplace(seed, *farm.biomes);
  Row best = row;
  for (; row.stencil < farm.mask.floors->stands(); ++row.stencil) {
    row.score = survey_site(site_of(question, row), biomes ? &*biomes : nullptr).score;
    if (row.score > best.score) best = row;
  }
  return best;
}

std::vector<std::pair<int64_t, Survey>> sister_seeds(Site site, const Context& context) {
  LongWork work(context, "the biomes of sister seeds", kSistersTried);
  std::vector<std::pair<int64_t, Survey>> best;
  const uint64_t low_bits = static_cast<uint64_t>(site.seed) << 16 >> 16;
  for (uint64_t upper = 0; upper < kSistersTried; ++upper, work.advance()) {
    site.seed = static_cast<int64_t>(upper << 48 | low_bits);
    best.emplace_back(site.seed, survey_site(site));
    std::ranges::stable_sort(best, std::greater(),
                             [](const auto& one) { return one.second.score; });
    best.resize(std::min(best.size(), kSistersShown));
    if (best.size() == kSistersShown && !best.back().second.worst_biome()) break;
  }
  return best;
}

std::string biome_cost_text(const Survey& survey) {
  const auto worst = survey.worst_biome();
  if (!worst) return "nothing";
  const double percent = 100.0 * (survey.blocks - survey.score) / survey.blocks;
  return fmt::format("{}{:.1f}%, {}", percent < 0.05 ? "under " : "", std::max(percent, 0.1),
                     name_of(*worst));
}

}  // namespace slimelab::host
