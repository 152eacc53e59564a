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
  return fmt::format("{}{}, mask {}", which, bound, mask.text());
}

std::string FarmGoal::key() const {
  std::string key = fmt::format("|farm {} {} {}", fewest, limit.value_or(INT32_MIN), all_positions);
  for (int32_t block = 0; block < mask.blocks; ++block) key += stencil_key(mask.stencil_at(block));
  return key;
}

LaidStencil FarmGoal::stencil_of(const Row& row) const {
  Stencil stencil = mask.stencil_at(row.block % mask.blocks);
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
  return clump * (sites + 3 * std::sqrt(sites) + 5);
}

bool FarmGoal::has_rare_sites() const {
  return !all_positions && perfect_share() > 0.09;
}

double FarmGoal::perfect_share() const {
  const Stencil typical = typical_stencil();
  return hit_chance(typical, typical.highest_score());
}

}  // namespace slimelab::host
