#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include "base/numbers.hpp"
#include "query/goal.hpp"
#include "query/question.hpp"
#include "query/score_odds.hpp"
#include "query/site_survey.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"
#include "slimelab/refinements.hpp"

namespace slimelab::host {

std::string FarmGoal::which_text() const {
  const std::string which =
      frontier    ? fmt::format("the frontier of the {} positions", fewest ? "emptiest" : "best")
      : best == 0 ? fmt::format("all {}s", noun())
                  : fmt::format("the {} {}", fewest ? "emptiest" : "best", counted(best, noun()));
  const std::string bound =
      limit ? fmt::format(" with at {} {}", fewest ? "most" : "least", *limit) : "";
  return which + bound;
}

std::string FarmGoal::text() const {
  return fmt::format("{}, mask {}{}", which_text(), mask.text(),
                     biomes ? ", biomes of " + biomes->text() : "");
}

std::string FarmGoal::key() const {
  std::string key = fmt::format("|farm {} {} {}", fewest, limit.value_or(INT32_MIN), all_positions);
  for (int32_t block = 0; block < mask.blocks; ++block) key += stencil_key(mask.stencil_at(block));
  if (frontier) key += "|frontier";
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

std::optional<SpawnRing> FarmGoal::ring_of(const Row& row) const {
  return mask.floors ? SpawnRing::of(mask.floors->ranges, stand_of(row) - mask.floors->levels[0])
                     : mask.ring;
}

std::vector<RowColumn> FarmGoal::columns() const {
  if (!mask.floors) return {number_column(fmt::format("slime {}s", mask.unit()), &Row::score)};
  const double average =
      kSlimeChance * weights_from(block_in_chunk(8, 8), 0, 1).highest_score();  // before biomes
  std::vector<RowColumn> all = {number_column("score", &Row::score),
                                {"vs average", true,
                                 [average](const Row& row, const Survey&) {
                                   return fmt::format("{:.2f}x", row.score / average);
                                 }},
                                {"slime chunks", true, [](const Row&, const Survey& survey) {
                                   return std::to_string(survey.slime_chunks);
                                 }}};
  if (biomes)
    all.push_back({"biomes cost", false,
                   [](const Row&, const Survey& survey) { return biome_cost_text(survey); }});
  return all;
}

std::string FarmGoal::title_of(const Row& row) const {
  if (mask.floors) return fmt::format("score {}, from y {}", grouped(row.score), stand_of(row));
  return fmt::format("{} slime {}s", grouped(row.score), mask.unit());
}

std::string FarmGoal::caption_of(const Question& question, const Row& row) const {
  if (!mask.floors) {
    const auto [stencil, corner] = stencil_of(row, question.rule);
    return fmt::format("block {},{}: {} slime {}s; mask {}", row.block_x(), row.block_z(),
                       reference::score(stencil, row.seed, corner.x, corner.z, question.rule),
                       mask.unit(), mask.text());
  }
  const Survey survey = survey_site(site_of(question, row));
  return fmt::format("block {},{},{}: score {}{}; mask {}", row.block_x(), stand_of(row),
                     row.block_z(), survey.score,
                     biomes ? "; biomes cost " + biome_cost_text(survey) : "", mask.text());
}

double FarmGoal::chance_of(const Stencil& stencil) {
  const auto chance = [](const Stencil& one) { return ScoreOdds(one).of_reaching(one.threshold); };
  if (stencil.refinements.empty()) return chance(stencil);
  return std::min(chance(stencil), kDistinctRefinements * chance(refined(stencil, 0)));
}

HostWork FarmGoal::work(const Question& question, const Stencil& stencil) const {
  constexpr double kClusteredHit = 2e-7, kScoredCell = 1.5e-9, kRankedRow = 6e-7;
  constexpr double kShareOfACount = 0.3;  // which compares no neighbours
  // Most hits are ruled out before their heights and biomes, but a count scores each in full.
  constexpr double kFloorsOfAHit = 2e-7, kFloorsOfACount = 4e-6;
  constexpr double kBiomesOfAHit = 6e-7, kBiomesOfACount = 8e-6, kBiomesOfARow = 1e-4;  // a floor
  constexpr double kSurveyedFloor = 1e-5, kPreparedHeight = 8e-4;
  HostWork all{
      kClusteredHit + static_cast<double>(stencil.cells.size()) *
                          (question.rule.is_bedrock ? HostWork::kBedrockTest : kScoredCell),
      kRankedRow + mask.width * mask.height * HostWork::kChunkTest};
  if (question.count_only() && !question.rule.is_bedrock) all.of_a_hit *= kShareOfACount;
  if (!mask.floors) return all;
  const bool is_in_full = question.count_only() || (all_positions && best == 0);
  all.of_a_hit += is_in_full ? kFloorsOfACount : kFloorsOfAHit;
  if (biomes) all.of_a_hit += mask.scale() * (is_in_full ? kBiomesOfACount : kBiomesOfAHit);
  all.of_a_survey = mask.scale() * kSurveyedFloor;
  if (best != 0)  // its rows share the cost of getting ready
    all.of_a_row += mask.floors->stands() * kPreparedHeight / question.most_rows() +
                    (biomes ? mask.scale() * kBiomesOfARow : 0);
  return all;
}

}  // namespace slimelab::host
