#include "query/question.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "query/queries.hpp"
#include "query/seeds.hpp"
#include "query/site_survey.hpp"
#include "reference/reference.hpp"
#include "reference/spawning.hpp"

namespace slimelab::host {

std::optional<std::string> Question::why_moot() const {
  const bool counts_blocks = farm() && farm()->mask.blocks > 1;  // other masks only count chunks
  if (const auto cause = counts_blocks ? why_no_slimes(spawning, terrain) : std::nullopt)
    return fmt::format("No slime can spawn anywhere in this world: {}.", *cause);
  if (!spawning.is_all_slime) return std::nullopt;
  return "Every chunk is a slime chunk on this server, so any place will do, and none is listed.";
}

Point Question::start() const {
  return nearest_in(region, center);
}

Region Question::reach() const {
  const Region box = footprint(true);
  return {region.x0 + box.x0, region.z0 + box.z0, region.width + box.width - 1,
          region.height + box.height - 1};
}

Region Question::anchors_of(const Stencil& stencil) const {
  return world || ends_at_border
             ? intersection(region, world_anchors(stencil.width, stencil.height))
             : region;
}

uint64_t Question::keep() const {
  return std::visit([](const auto& own) { return own.keep(); }, goal);
}

Ranking Question::ranking() const {
  return {std::visit([](const auto& own) { return own.order(); }, goal), center, per_seed,
          is_frontier()};
}

double Question::expected_rows() const {
  return seeds.size() *
         std::visit([&](const auto& own) { return own.expected_rows(region); }, goal);
}

Region Question::footprint(bool largest) const {
  return std::visit([&](const auto& own) { return own.footprint(largest); }, goal);
}

std::vector<std::string> Question::stencil_names() const {
  return std::visit([](const auto& own) { return own.stencil_names(); }, goal);
}

LaidStencil Question::stencil_of(const Row& row) const {
  return std::visit([&](const auto& own) { return own.stencil_of(row, rule); }, goal);
}

std::string Question::name_of(const Row& row) const {
  return farm() ? stencil_names().at(row.stencil) : title_of(row);
}

std::vector<RowColumn> Question::columns() const {
  return std::visit([&](const auto& own) { return own.columns(); }, goal);
}

std::string Question::title_of(const Row& row) const {
  return std::visit([&](const auto& own) { return own.title_of(row); }, goal);
}

std::string Question::caption_of(const Row& row) const {
  return std::visit([&](const auto& own) { return own.caption_of(*this, row); }, goal);
}

double Question::chance_of(const Stencil& stencil) const {
  return std::visit([&](const auto& own) { return own.chance_of(stencil); }, goal);
}

HostWork Question::work(const Stencil& stencil) const {
  return std::visit([&](const auto& own) { return own.work(*this, stencil); }, goal);
}

int32_t Question::stand_of(const Row& row) const {
  if (farm() && farm()->mask.floors) return farm()->stand_of(row);
  return Floors::lowest_usual(spawning) +
         (farm() && farm()->mask.ring ? farm()->mask.ring->y_offset : 0);
}

bool Question::asks_about(const Row& row) const {
  return seeds.contains(row.seed) && contains(region, row.x, row.z) &&
         row.stencil < stencil_values();
}

bool Question::confirms(const Row& row) const {
  if (!asks_about(row)) return false;
  if (shape())
    return std::ranges::count(shape()->rows_at(row.seed, {row.x, row.z}, rule), row) != 0;
  if (farm() && farm()->biomes) return row.score == survey_site(site_of(*this, row)).score;
  const auto [stencil, corner] = stencil_of(row);
  return row.score >= stencil.threshold &&
         row.score == reference::score(stencil, row.seed, corner.x, corner.z, rule);
}

const char* Question::noun() const {
  return std::visit([](const auto& own) { return own.noun(); }, goal);
}

std::string Question::goal_text() const {
  std::string text = std::visit([](const auto& own) { return own.text(); }, goal);
  if (per_seed) text += ", for each seed";
  if (count_by == CountBy::kNothing) return text;
  return fmt::format("{}{} by {}", text, farm() ? ", counted" : "", count_by_text(count_by));
}

std::string Question::region_text() const {
  if (world) return "the whole world";
  if (ends_at_border) {
    return fmt::format("{}x{} chunks around chunk {},{}, up to the world border", region.width,
                       region.height, center.x, center.z);
  }
  if (area(region) == 1) return fmt::format("chunk {},{}", region.x0, region.z0);
  if (region.width == region.height && region.width % 2 == 1) {
    return fmt::format("radius {} around chunk {},{}", counted(region.width / 2, "chunk"), center.x,
                       center.z);
  }
  return fmt::format("{}x{} chunks from {},{}", region.width, region.height, region.x0, region.z0);
}

std::string Question::worlds_text() const {
  if (rule.is_bedrock) return "Bedrock Edition";
  return seeds_text(seeds) + (rule.is_default() ? "" : fmt::format(" with the salt {}", rule.salt));
}

std::string Question::text() const {
  return fmt::format("{}; {}; {}", goal_text(), worlds_text(), region_text());
}

// Records hold this key, so the text that is hashed must never change for an existing question.
std::string Question::key() const {
  std::string text = fmt::format("{} {} {} {} {} {}", region.x0, region.z0, region.width,
                                 region.height, keep(), count_only());
  if (ranking().by != Ranking::By::kSeed) text += fmt::format("|center {} {}", center.x, center.z);
  text += seeds_key(seeds);
  if (world && pattern() && pattern_queries(*this, region).size() > 1) text += "|world";
  if (ends_at_border && area(footprint(true)) > area(footprint(false))) text += "|border";
  if (why_moot()) text += spawning.is_all_slime ? "|all slime" : "|no slime";
  text += std::visit([](const auto& own) { return own.key(); }, goal);
  if (!rule.is_default()) text += rule.is_bedrock ? "|bedrock" : fmt::format("|salt {}", rule.salt);
  if (count_by != CountBy::kNothing) text += fmt::format("|by {}", count_by_text(count_by));
  if (per_seed) text += "|per seed";
  return hash_of(text);
}

}  // namespace slimelab::host
