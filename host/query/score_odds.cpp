#include "query/score_odds.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

/// Far below one anchor in all worlds together.
constexpr double kNegligible = 1e-35;

/// Small stencils are exact. In large ones the heaviest cell still has eight units.
int32_t unit_for(const Stencil& stencil) {
  int32_t heaviest = 0;
  for (const Cell& cell : stencil.cells) heaviest = std::max(heaviest, std::abs(cell.weight));
  return std::max(
      1, std::min((stencil.highest_score() - stencil.lowest_score()) / 2048, heaviest / 8));
}

}  // namespace

ScoreOdds::ScoreOdds(const Stencil& stencil) : ScoreOdds(stencil, unit_for(stencil)) {}

ScoreOdds::ScoreOdds(const Stencil& stencil, int32_t unit)
    : lowest_(stencil.lowest_score()), highest_(stencil.highest_score()), unit_(unit) {
  // odds[n] is the probability of skipped + n units from the cells so far. Each cell passes its
  // rounding error on to the next.
  std::vector<double> odds{1};
  std::vector<double> next;
  size_t skipped = 0;
  int32_t carried = unit_ / 2;
  for (const Cell& cell : stencil.cells) {
    carried += std::abs(cell.weight);
    const size_t gain = carried / unit_;
    carried %= unit_;
    const double gained = cell.weight > 0 ? kSlimeChance : 1 - kSlimeChance;
    next.assign(odds.size() + gain, 0);
    for (size_t n = 0; n < odds.size(); ++n) next[n] = odds[n] * (1 - gained);
    for (size_t n = 0; n < odds.size(); ++n) next[n + gain] += odds[n] * gained;

    while (next.back() < kNegligible) next.pop_back();
    const auto first = std::ranges::find_if(next, [](double p) { return p >= kNegligible; });
    skipped += first - next.begin();
    odds.assign(first, next.end());
  }
  scoring_.resize(skipped);
  scoring_.insert(scoring_.end(), odds.begin(), odds.end());
  reaching_.resize(scoring_.size());
  std::partial_sum(scoring_.rbegin(), scoring_.rend(), reaching_.rbegin());
}

double ScoreOdds::of_scoring(int32_t score) const {
  const auto units = static_cast<size_t>(int64_t{score} - lowest_);
  return units < scoring_.size() ? scoring_[units] : 0;
}

double ScoreOdds::of_reaching(int32_t threshold) const {
  if (threshold <= lowest_) return 1;
  const size_t units = (int64_t{threshold} - lowest_ + unit_ / 2) / unit_;
  return threshold <= highest_ && units < reaching_.size() ? reaching_[units] : 0;
}

int32_t ScoreOdds::reached_with(double probability) const {
  if (probability > 1) return lowest_ - 1;
  const auto units =
      std::ranges::count_if(reaching_, [&](double p) { return p >= probability; }) - 1;
  return std::clamp(lowest_ + static_cast<int32_t>(units) * unit_, lowest_, highest_);
}

}  // namespace slimelab::host
