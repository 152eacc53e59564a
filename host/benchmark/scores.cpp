#include "benchmark/scores.hpp"

#include <algorithm>
#include <tuple>

#include "base/lists.hpp"

namespace slimelab::host {
namespace {

/// Parts that were under way when the time was up count only if they gave the first hit, or if the
/// run was resumed.
std::optional<NewBest> best_within(const Sample& round, double seconds) {
  std::optional<NewBest> best;
  for (const NewBest& next : round.bests) {
    if (!best || round.resumed || next.seconds <= seconds) best = next;
  }
  return best;
}

}  // namespace

Reached::Reached(const ScannerResult& result, int32_t sign, double seconds)
    : result_(&result), sign_(sign) {
  for (const Sample& sample : result.samples) {
    if (!sample.warmup) rounds_.push_back({&sample, best_within(sample, seconds)});
  }
  std::ranges::sort(rounds_, {}, [&](const Round& round) {
    return round.best ? std::pair(-1.0 * sign * round.best->score, round.best->seconds)
                      : std::pair<double, double>(INFINITY, 0);
  });
}

size_t Reached::rounds_with_hits() const {
  return std::ranges::count_if(rounds_, [](const Round& round) { return round.best.has_value(); });
}

std::optional<TrimmedMean> Reached::score() const {
  std::vector<double> scores;
  for (const Round& round : rounds_) {
    if (round.best) scores.push_back(round.best->score);
  }
  return scores.empty() ? std::nullopt : std::optional(TrimmedMean::of(scores));
}

bool Reached::is_ahead_of(const Reached& other) const {
  const auto standing = [](const Reached& one) {
    return std::tuple(1.0 * one.rounds_with_hits() / one.rounds_.size(),
                      one.sign_ * one.score().value_or(TrimmedMean()).value,
                      -one.median().best.value_or(NewBest()).seconds);
  };
  return standing(*this) > standing(other);
}

std::optional<TrimmedMean> Reached::gain_over(const Reached& other) const {
  if (!score() || !other.score()) return std::nullopt;
  int32_t worst = INT32_MAX;
  for (const Reached* side : {this, &other}) {
    for (const Round& round : side->rounds_) {
      if (round.best) worst = std::min(worst, sign_ * round.sample->bests[0].score);
    }
  }
  const auto merit = [&](const Round& round) -> double {
    return round.best ? sign_ * round.best->score : worst;
  };
  // Scores are whole numbers, so a few rounds may agree by chance.
  const auto middle = [&](const std::vector<Round>& rounds) {
    TrimmedMean mean = TrimmedMean::of(mapped(rounds, merit));
    mean.variance = std::max(mean.variance, 0.25 / rounds.size());
    return mean;
  };
  return middle(rounds_) - middle(other.rounds_);
}

bool Reached::is_surely_behind(const Reached& other) const {
  const std::optional<TrimmedMean> gain = gain_over(other);
  return gain ? gain->freedom > 0 && gain->value + gain->reach() < 0 : other.score().has_value();
}

bool has_scores(const ScannerResult& result) {
  return result.status == Status::kOk &&
         std::ranges::any_of(result.samples, [&](const Sample& one) {
           return !one.warmup && (result.is_best_effort() || !one.bests.empty());
         });
}

}  // namespace slimelab::host
