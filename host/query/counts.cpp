#include "query/counts.hpp"

#include <cmath>

#include "base/text.hpp"
#include "query/question.hpp"
#include "query/score_odds.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kMostEmptySeeds = 100'000;
constexpr double kNextToNone = 0.01;

/// A stencil of the question, and the anchors that it has in one world.
struct Sought {
  Stencil stencil;
  double anchors;
  ScoreOdds odds = ScoreOdds::exact(stencil);

  double hits() const { return anchors * odds.of_reaching(stencil.threshold); }
};

std::vector<Sought> sought_by(const Question& question) {
  std::vector<Sought> all;
  if (const FarmGoal* farm = question.farm()) {
    Stencil merits = farm->typical_stencil();
    merits.threshold = std::max(farm->least_merit(), merits.lowest_score());
    all.push_back({merits, area(question.region)});
    return all;
  }
  for (const auto& [name, stencil] : question.pattern()->stencils) {
    all.push_back({stencil, area(question.anchors_of(stencil))});
  }
  return all;
}

/// How many scores lie within 15 standard deviations of the mean.
double likely_scores(const Stencil& stencil) {
  double variance = 0;
  for (const Cell& cell : stencil.cells)
    variance += kSlimeChance * (1 - kSlimeChance) * cell.weight * cell.weight;
  return 30 * std::sqrt(variance);
}

void predict_scores(const Question& question, const Sought& sought,
                    std::map<int64_t, Count>& rows) {
  const int32_t sign = question.farm() ? question.farm()->sign() : 1;
  const double anchors = sought.anchors * question.seeds.size();
  const int32_t highest = sought.stencil.highest_score();
  for (int32_t score = sought.stencil.threshold; score <= highest; ++score) {
    const double chance = sought.odds.of_scoring(score);
    if (chance > 0) rows[int64_t{sign} * score].expected += anchors * chance;
  }
}

}  // namespace

CountBy parse_count_by(const SourceLocation& location, std::string_view name,
                       std::string_view text) {
  const std::string word =
      parse_choice(location, name, text, {kCountByTexts.begin() + 1, kCountByTexts.end()});
  return static_cast<CountBy>(std::ranges::find(kCountByTexts, word) - kCountByTexts.begin());
}

double most_keys(const Question& question) {
  const auto seeds = static_cast<double>(question.seeds.size());
  if (question.count_by == CountBy::kSeed)
    return seeds <= kMostEmptySeeds ? seeds : std::min(seeds, 2 * question.expected_rows());
  if (question.count_by != CountBy::kScore)
    return static_cast<double>(question.stencil_names().size());
  if (const FarmGoal* farm = question.farm()) return likely_scores(farm->typical_stencil());
  double scores = 0;
  for (const NamedStencil& named : question.pattern()->stencils)
    scores = std::max(scores, likely_scores(named.stencil));
  return scores;
}

std::vector<Count> beside_chance(const Question& question, const CountsByKey& found,
                                 double covered) {
  const CountBy by = question.count_by;
  std::map<int64_t, Count> rows;
  for (const auto& [key, count] : found) rows[key].count = count;

  double in_a_world = 0;
  int64_t stencil = 0;
  for (Sought& sought : sought_by(question)) {
    sought.anchors *= covered;
    in_a_world += sought.hits();
    if (by == CountBy::kStencil) rows[stencil++].expected = sought.hits() * question.seeds.size();
    if (by == CountBy::kScore) predict_scores(question, sought, rows);
  }
  if (by == CountBy::kSeed && question.seeds.size() <= kMostEmptySeeds) {
    for (uint64_t index = 0; index < question.seeds.size(); ++index) rows[question.seeds[index]];
  }

  std::vector<Count> counts;
  for (const auto& [key, row] : rows) {
    if (by == CountBy::kScore && row.count == 0 && row.expected < kNextToNone) continue;
    counts.push_back({key, row.count, by == CountBy::kSeed ? in_a_world : row.expected});
  }
  return counts;
}

}  // namespace slimelab::host
