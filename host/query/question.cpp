#include "query/question.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/numbers.hpp"
#include "query/reference.hpp"
#include "query/seeds.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

std::string farm_goal_text(const Farm& farm, uint64_t keep) {
  const char* noun = farm.all_positions ? "position" : "site";
  const std::string which =
      keep == 0 ? fmt::format("all {}s", noun)
                : fmt::format("the {} {}", farm.fewest ? "emptiest" : "best", counted(keep, noun));
  const std::string limit =
      farm.limit ? fmt::format(" with at {} {}", farm.fewest ? "most" : "least", *farm.limit) : "";
  return fmt::format("{}{}, mask {}", which, limit, farm.mask.text());
}

}  // namespace

Ranking Question::ranking() const {
  using By = Ranking::By;
  if (farm) return {farm->fewest ? By::kFewest : By::kMost, center};
  return {keep != 0 ? By::kDistance : By::kSeed, center};
}

std::string Question::goal_text() const {
  if (farm) return farm_goal_text(*farm, keep);
  if (keep != 0) return fmt::format("the nearest {} of {}", grouped(keep), pattern_name);
  return count_only ? "the count of " + pattern_name : pattern_name;
}

std::string Question::region_text() const {
  if (world) return "the whole world";
  if (area(region) == 1) return fmt::format("chunk {},{}", region.x0, region.z0);
  if (region.width == region.height && region.width % 2 == 1) {
    return fmt::format("radius {} chunks around chunk {},{}", grouped(region.width / 2), center.x,
                       center.z);
  }
  return fmt::format("{}x{} chunks from {},{}", region.width, region.height, region.x0, region.z0);
}

std::string Question::text() const {
  return fmt::format("{}; {}; {}", goal_text(), seeds_text(seeds), region_text());
}

// Records hold this key, so the text that is hashed must never change for an existing question.
std::string Question::key() const {
  std::string text = fmt::format("{} {} {} {} {} {}", region.x0, region.z0, region.width,
                                 region.height, keep, count_only);
  if (farm || keep != 0) text += fmt::format("|center {} {}", center.x, center.z);
  for (const SeedRange& range : seeds.ranges()) {
    text += fmt::format("|{}..{}", range.first, range.last);
  }
  if (world && pattern_queries(*this, region).size() > 1) text += "|world";
  for (const NamedStencil& named : stencils) text += stencil_key(named.stencil);
  if (farm) {
    text += fmt::format("|farm {} {} {}", farm->fewest, farm->limit.value_or(INT32_MIN),
                        farm->all_positions);
    for (int32_t block = 0; block < farm->mask.blocks; ++block) {
      text += stencil_key(farm->mask.stencil_at(block));
    }
  }
  return hash_of(text);
}

std::optional<int32_t> true_score(const Question& question, const Row& row) {
  if (!question.seeds.contains(row.seed) || !contains(question.region, row.x, row.z)) return {};
  if (const auto& farm = question.farm) {
    const Mask& mask = farm->mask;
    return reference::score(mask.stencil_at(row.block % mask.blocks), row.seed,
                            row.x - mask.player_dx(), row.z - mask.player_dz());
  }
  if (row.stencil >= question.stencils.size()) return {};
  return reference::score(question.stencils[row.stencil].stencil, row.seed, row.x, row.z);
}

std::vector<PatternQuery> pattern_queries(const Question& question, const Region& window) {
  std::vector<PatternQuery> queries;
  for (size_t index = 0; index < question.stencils.size(); ++index) {
    const Stencil& stencil = question.stencils[index].stencil;
    const Region region = intersection(
        window, question.world ? world_anchors(stencil.width, stencil.height) : question.region);
    if (area(region) == 0) continue;
    auto same = std::find_if(queries.begin(), queries.end(), [&](const PatternQuery& other) {
      return covers(other.query.region, region) && covers(region, other.query.region);
    });
    if (same == queries.end()) {
      const Query query{question.seeds, region, {}, question.count_only};
      same = queries.insert(same, PatternQuery{query, {}});
    }
    same->query.stencils.push_back(stencil);
    same->stencil_indices.push_back(static_cast<uint16_t>(index));
  }
  return queries;
}

std::optional<Query> farm_query(const Question& question, const Region& window, int32_t threshold) {
  const Mask& mask = question.farm->mask;
  Stencil bound = mask.bound(question.farm->sign());
  const Region positions = intersection(window, question.region);
  if (threshold > bound.highest_score() || area(positions) == 0) return std::nullopt;
  bound.threshold = std::max(threshold, bound.lowest_score());
  return Query{question.seeds, shifted(positions, -mask.player_dx(), -mask.player_dz()), {bound}};
}

int32_t likely_threshold(const Question& question, double wanted) {
  const Stencil typical = question.farm->mask.stencil_at(0, question.farm->sign());
  int32_t low = typical.lowest_score();
  if (question.anchors() < wanted) return low - 1;
  for (int32_t high = typical.highest_score(); low < high;) {
    const int32_t middle = high - (high - low) / 2;
    if (hit_chance(typical, middle) * question.anchors() >= wanted) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

std::vector<Query> main_queries(const Question& question) {
  std::vector<Query> queries;
  for (PatternQuery& pattern_query : pattern_queries(question, question.region)) {
    queries.push_back(std::move(pattern_query.query));
  }
  if (const auto& farm = question.farm) {
    int32_t threshold = farm->limit ? farm->sign() * *farm->limit : INT32_MIN;
    if (question.keep != 0) {
      threshold = std::max(threshold, likely_threshold(question, 2.0 * question.keep));
    }
    if (auto query = farm_query(question, question.region, threshold)) queries.push_back(*query);
  }
  return queries;
}

double perfect_share(const Farm& farm) {
  const Stencil typical = farm.mask.stencil_at(0, farm.sign());
  return hit_chance(typical, typical.highest_score());
}

Question likely_extent(Question question) {
  if (question.keep == 0) return question;
  // A farm search ends early only if the best possible score is common. Few ties are sites.
  const double decisive = question.farm ? perfect_share(*question.farm) * question.anchors() / 100
                                        : expected_rows(question);
  const double share = 8.0 * question.keep / decisive;
  if (share >= 1) return question;
  const double anchors = share * area(question.region);
  const auto radius = static_cast<int64_t>(std::sqrt(anchors) / 2);
  question.region = intersection(question.region, square_around(question.center, radius));
  question.world = false;
  if (anchors < 1) {
    question.seeds = first_seeds(question.seeds, 1 + anchors * question.seeds.size());
  }
  return question;
}

double expected_rows(const Question& question) {
  double chance = 0;
  for (const auto& [name, stencil] : question.stencils) {
    chance += hit_chance(stencil, stencil.threshold);
  }
  if (const auto& farm = question.farm) {
    chance = !farm->limit
                 ? 1
                 : hit_chance(farm->mask.stencil_at(0, farm->sign()), farm->sign() * *farm->limit);
  }
  return chance * question.anchors();
}

}  // namespace slimelab::host
