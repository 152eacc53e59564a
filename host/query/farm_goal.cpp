#include <fmt/format.h>

#include <cmath>
#include "base/numbers.hpp"
#include "query/goal.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {

std::string FarmGoal::text() const {
  const std::string which =
      best == 0 ? fmt::format("all {}s", noun())
                : fmt::format("the {} {}", fewest ? "emptiest" : "best", counted(best, noun()));
  const std::string bound =
      limit ? fmt::format(" with at {} {}", fewest ? "most" : "least", *limit) : "";
  return fmt::format("{}{}, mask {}{}", which, bound, mask.text(),
                     biomes ? ", biomes of " + biomes->text() : "");
}

std::string FarmGoal::key() const {
  std::string key = fmt::format("|farm {} {} {}", fewest, limit.value_or(INT32_MIN), all_positions);
  for (int32_t block = 0; block < mask.blocks; ++block) key += stencil_key(mask.stencil_at(block));
  if (const auto& floors = mask.floors)
    key += fmt::format("|floors {} from {} to {}", fmt::join(floors->levels, " "),
                       floors->lowest_stand, floors->highest_stand);
  if (mask.floors && mask.floors->ranges != SpawnRanges()) {
    const auto [simulation, spawn, despawn] = mask.floors->ranges;
    key += fmt::format("|ranges {} {} {}", simulation, spawn, despawn);
  }
  if (biomes && biomes->only_biome)
    return key + fmt::format("|only {}", name_of(*biomes->only_biome));
  if (biomes)
    key += fmt::format("|biomes {} {} {}", biomes->version >= kFirstWithDeepDark,
                       biomes->version >= kFirstWithSulfur, biomes->has_large_biomes);
  return key;
}

std::vector<std::string> FarmGoal::stencil_names() const {
  if (!mask.floors) return {mask.name};
  std::vector<std::string> names;
  for (int32_t y = mask.floors->lowest_stand; y <= mask.floors->highest_stand; ++y)
    names.push_back(fmt::format("stand at y={}", y));
  return names;
}

Stencil FarmGoal::weights_from(int32_t block, int32_t stand_index, int32_t sign) const {
  if (!mask.floors) return mask.stencil_at(block, sign);
  return floors_mask(mask, mask.floors->lowest_stand + stand_index).stencil_at(block, sign);
}

LaidStencil FarmGoal::stencil_of(const Row& row, Rule /*rule*/) const {
  Stencil stencil = weights_from(row.block % mask.blocks, row.stencil, 1);
  stencil.threshold = stencil.lowest_score();  // a position is one whatever it scores
  return {std::move(stencil), {row.x - mask.player_dx(), row.z - mask.player_dz()}};
}

Region FarmGoal::footprint(bool /*largest*/) const {
  return {-mask.player_dx(), -mask.player_dz(), mask.width, mask.height};
}

double FarmGoal::expected_rows(const Region& region) const {
  const double positions =
      area(region) * (limit ? hit_chance(typical_stencil(), least_merit()) : 1);
  if (all_positions) return positions;
  // A square whose positions are all within reach of each other holds one site at most.
  const auto squares = [](int64_t length) {
    return static_cast<double>(ceil_div<int64_t>(length, kSiteReach + 1));
  };
  return std::min(positions, squares(region.width) * squares(region.height));
}

// High positions come in clumps, which grow with the mask, and a clump has about one site.
double FarmGoal::positions_with_best() const {
  const double clump = all_positions ? 1 : std::clamp(mask.width * mask.height / 12.0, 4.0, 100.0);
  const auto sites = static_cast<double>(best);
  const double spoilt = biomes ? 2 : 1;  // about half of the best sites lose their place to biomes
  return spoilt * clump * (sites + 3 * std::sqrt(sites) + 5);
}

bool FarmGoal::has_rare_sites() const {
  return !all_positions && perfect_share() > 0.09;
}

double FarmGoal::perfect_share() const {
  const Stencil typical = typical_stencil();
  return hit_chance(typical, typical.highest_score());
}

}  // namespace slimelab::host
