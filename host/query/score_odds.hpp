#pragma once

#include <cstdint>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::host {

/// How a stencil's scores would be spread if each chunk were slime on its own, as hit_chance() has
/// it. This works out all thresholds at once, and rounds large weights.
class ScoreOdds {
 public:
  explicit ScoreOdds(const Stencil& stencil);

  /// Without the rounding.
  static ScoreOdds exact(const Stencil& stencil) { return {stencil, 1}; }

  /// The probability of that very score, if the odds are exact.
  double of_scoring(int32_t score) const;

  /// The probability that an anchor's score reaches `threshold`.
  double of_reaching(int32_t threshold) const;

  /// The highest score that is reached with this probability or more. Above 1, that is one below
  /// the lowest score.
  int32_t reached_with(double probability) const;

 private:
  ScoreOdds(const Stencil& stencil, int32_t unit);

  int32_t lowest_, highest_, unit_;
  std::vector<double> scoring_, reaching_;  ///< by the units above the lowest score
};

}  // namespace slimelab::host
