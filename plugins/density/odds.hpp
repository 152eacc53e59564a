// How often a score is reached, for costs alone. Bounds are chosen anew whenever the threshold
// rises, so this is a saddle-point estimate: rougher than slimelab::hit_chance(), but it takes
// microseconds for a stencil of any size.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <numeric>
#include <vector>

#include "slimelab/chance.hpp"

namespace slimelab::density {

class Odds {
 public:
  explicit Odds(const std::vector<Cell>& cells) {
    for (const Cell& cell : cells) {
      ++cells_by_weight_[cell.weight];
      highest_ += std::max(cell.weight, 0);
      step_ = std::gcd(step_, cell.weight);
    }
  }

  /// The probability of a score of at least `threshold`, within a factor of about two.
  double of_reaching(int32_t threshold) const {
    if (threshold > highest_) return 0;
    if (step_ == 0) return 1;
    const double goal = (std::ceil(1.0 * threshold / step_) - 0.5) * step_;
    if (goal <= tilted(0).mean) return 1;

    double low = 1e-6;
    double high = 20;
    for (int i = 0; i < 14; ++i) {
      const double middle = std::sqrt(low * high);
      (tilted(middle).mean < goal ? low : high) = middle;
    }
    const Moments at = tilted(low);
    return std::exp(at.log_scale - low * goal) /
           (2 + low * std::sqrt(2 * std::numbers::pi * at.variance));
  }

 private:
  struct Moments {
    double log_scale = 0, mean = 0, variance = 0;
  };

  /// The score's distribution after each outcome is made exp(tilt * score) times as likely.
  Moments tilted(double tilt) const {
    Moments sum;
    for (const auto& [weight, cells] : cells_by_weight_) {
      const double slime = kSlimeChance * std::exp(std::clamp(tilt * weight, -600.0, 600.0));
      const double scale = slime + 1 - kSlimeChance;
      const double chance = slime / scale;
      sum.log_scale += cells * std::log(scale);
      sum.mean += cells * chance * weight;
      sum.variance += cells * chance * (1 - chance) * weight * weight;
    }
    return sum;
  }

  std::map<int32_t, int32_t> cells_by_weight_;
  int32_t highest_ = 0, step_ = 0;
};

}  // namespace slimelab::density
