#include "benchmark/interval.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace slimelab::host {

LogMean LogMean::of(std::vector<double> logarithms) {
  std::ranges::sort(logarithms);
  const auto cut = std::ssize(logarithms) / 5;
  const auto first = logarithms.begin() + cut;
  const auto end = logarithms.end() - cut;
  const auto kept = static_cast<double>(end - first);
  const double middle = std::accumulate(first, end, 0.0) / kept;
  if (kept < 2) return {middle};

  // Its variance comes from all numbers, with the outer ones moved to the nearest that is kept.
  std::fill(logarithms.begin(), first, *first);
  std::fill(end, logarithms.end(), end[-1]);
  const double mean =
      std::accumulate(logarithms.begin(), logarithms.end(), 0.0) / logarithms.size();
  double squares = 0;
  for (const double number : logarithms) squares += (number - mean) * (number - mean);
  return {middle, squares / (kept * (kept - 1)), kept - 1};
}

LogMean LogMean::operator-(const LogMean& other) const {
  const double sum = variance + other.variance;
  const double fewest = std::min(freedom, other.freedom);
  if (fewest == 0 || sum == 0) return {value - other.value, sum, fewest};
  return {value - other.value, sum,
          sum * sum /
              (variance * variance / freedom + other.variance * other.variance / other.freedom)};
}

Interval::Interval(const LogMean& mean)
    : value(std::exp(mean.value)), is_measured(mean.freedom > 0) {
  const double factor = is_measured
                            ? std::exp(std::sqrt(mean.variance) *
                                       quantile(boost::math::students_t(mean.freedom), 0.975))
                            : 1.1;
  low = value / factor;
  high = value * factor;
}

}  // namespace slimelab::host
