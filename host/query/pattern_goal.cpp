#include <fmt/format.h>

#include "base/numbers.hpp"
#include "query/goal.hpp"
#include "query/question.hpp"
#include "query/score_odds.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {

std::string PatternGoal::text() const {
  if (nearest != 0) return fmt::format("the nearest {} of {}", grouped(nearest), name);
  return count_only ? "the count of " + name : name;
}

std::string PatternGoal::key() const {
  std::string key;
  for (const NamedStencil& named : stencils) key += stencil_key(named.stencil);
  return key;
}

std::vector<std::string> PatternGoal::stencil_names() const {
  std::vector<std::string> names;
  names.reserve(stencils.size());
  for (const NamedStencil& named : stencils) names.push_back(named.name);
  return names;
}

LaidStencil PatternGoal::stencil_of(const Row& row, Rule /*rule*/) const {
  return {stencils.at(row.stencil).stencil, {row.x, row.z}};
}

Region PatternGoal::footprint(bool largest) const {
  Region box{0, 0, stencils[0].stencil.width, stencils[0].stencil.height};
  for (const NamedStencil& named : stencils) {
    if (largest == (named.stencil.width > box.width)) box.width = named.stencil.width;
    if (largest == (named.stencil.height > box.height)) box.height = named.stencil.height;
  }
  return box;
}

double PatternGoal::expected_rows(const Region& region) const {
  double sum = 0;
  for (const NamedStencil& named : stencils)
    sum += hit_chance(named.stencil, named.stencil.threshold);
  return sum * area(region);
}

std::vector<RowColumn> PatternGoal::columns() const {
  const auto is_exact = [](const NamedStencil& named) { return named.stencil.is_exact(); };
  if (std::ranges::all_of(stencils, is_exact)) return {};
  return {number_column("score", &Row::score)};
}

std::string PatternGoal::title_of(const Row& row) const {
  return stencils.at(row.stencil).name;
}

std::string PatternGoal::caption_of(const Question& question, const Row& row) const {
  const Stencil& stencil = stencils.at(row.stencil).stencil;
  const bool matches =
      reference::score(stencil, row.seed, row.x, row.z, question.rule) >= stencil.threshold;
  return fmt::format("chunk {},{}: {} {}", row.x, row.z, title_of(row),
                     matches ? "matches" : "does not match");
}

double PatternGoal::chance_of(const Stencil& stencil) {
  return ScoreOdds(stencil).of_reaching(stencil.threshold);
}

HostWork PatternGoal::work(const Question& question, const Stencil& stencil) {
  return {static_cast<double>(stencil.cells.size()) *
          (question.rule.is_bedrock ? HostWork::kBedrockTest : HostWork::kChunkTest)};
}

}  // namespace slimelab::host
