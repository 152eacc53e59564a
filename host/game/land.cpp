#include "game/land.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "base/lazy.hpp"

namespace slimelab::host {
namespace {

enum Axis { kContinentalness, kErosion, kRidges };
using Inputs = std::array<double, 3>;

/// A constant, or cubic curves between knots whose values are splines again.
struct Spline {
  struct Knot;

  Spline(double value);  // NOLINT(google-explicit-constructor)
  Spline(Axis along, std::vector<Knot> its_knots);

  double at(const Inputs& inputs) const { return knots.empty() ? constant : on_curve(inputs); }
  double on_curve(const Inputs& inputs) const;

  double constant = 0;
  Axis axis = kRidges;
  std::vector<Knot> knots;
};

struct Spline::Knot {
  double place;
  Spline value;
  double slope = 0;
};

Spline::Spline(double value) : constant(value) {}

Spline::Spline(Axis along, std::vector<Knot> its_knots)
    : axis(along), knots(std::move(its_knots)) {}

double Spline::on_curve(const Inputs& inputs) const {
  const double place = inputs[axis];
  const auto next =
      std::ranges::find_if(knots, [&](const Knot& knot) { return knot.place > place; });
  if (next == knots.begin() || next == knots.end()) {
    const Knot& end = next == knots.begin() ? knots.front() : knots.back();
    return end.value.at(inputs) + end.slope * (place - end.place);
  }
  const Knot& last = next[-1];
  const double width = next->place - last.place;
  const double t = (place - last.place) / width;
  const double start = last.value.at(inputs);
  const double rise = next->value.at(inputs) - start;
  return start + t * rise +
         t * (1 - t) * std::lerp(last.slope * width - rise, rise - next->slope * width, t);
}

/// Five values, from a valley to a peak.
Spline flat(double a, double b, double c, double d, double e, double least_slope) {
  const double first = std::max((b - a) / 2, least_slope);
  const double middle = 5 * (c - b);
  return {kRidges,
          {{-1, a, first},
           {-0.4, b, std::min(first, middle)},
           {0, c, middle},
           {0.4, d, 2 * (d - c)},
           {1, e, 0.7 * (e - d)}}};
}

Spline peak(double height, bool is_inland) {
  const double gain = 0.46082947 * (1 + height) / 2;
  const double shore = (1 - height) / (2 * gain) - 1.17;
  const auto value = [&](double ridges) {
    return std::max(gain * (ridges - shore), ridges < -0.7 ? -0.2222 : 0);
  };
  if (shore > -0.65 && shore < 1) {
    const double slope = value(1) / (1 - shore);
    return {kRidges,
            {{-1, value(-1), 4 * (value(-0.75) - value(-1))},
             {-0.75, value(-0.75)},
             {-0.65, value(-0.65)},
             {shore - 0.01, 0},
             {shore, 0, slope},
             {1, value(1), slope}}};
  }
  const double slope = (value(1) - value(-1)) / 2;
  if (!is_inland) return {kRidges, {{-1, value(-1), slope}, {1, value(1), slope}}};
  return {kRidges,
          {{-1, std::max(0.2, value(-1))}, {0, value(-1) + slope, slope}, {1, value(1), slope}}};
}

Spline land(double valley, double hill, double high_hill, double mountain, double plain,
            double swamp, bool is_inland) {
  const double half = mountain / 2;
  const Spline plains = flat(valley, plain, plain, hill, high_hill, 0.5);
  std::vector<Spline::Knot> knots = {
      {-0.85, peak(0.6 + 0.9 * mountain, is_inland)},
      {-0.7, peak(0.6 + 0.4 * mountain, is_inland)},
      {-0.4, peak(mountain, is_inland)},
      {-0.35, flat(valley - 0.15, half, half, half, 0.6 * mountain, 0.5)},
      {-0.1, flat(valley, plain * mountain, hill * mountain, half, 0.6 * mountain, 0.5)},
      {0.2, plains}};
  if (is_inland) {
    const Spline step(kRidges, {{-1, valley}, {-0.4, plains}, {0, high_hill + 0.07}});
    knots.insert(knots.end(), {{0.4, plains}, {0.45, step}, {0.55, step}, {0.58, plains}});
  }
  knots.push_back({0.7, flat(-0.02, swamp, swamp, hill, high_hill, 0)});
  return {kErosion, std::move(knots)};
}

Spline whole_land() {
  const Spline beach = land(-0.15, 0, 0, 0.1, 0, -0.03, false);
  return {kContinentalness,
          {{-1.1, 0.044},
           {-1.02, -0.2222},
           {-0.51, -0.2222},
           {-0.44, -0.12},
           {-0.18, -0.12},
           {-0.16, beach},
           {-0.15, beach},
           {-0.1, land(-0.1, 0.03, 0.1, 0.1, 0.01, -0.03, false)},
           {0.25, land(-0.1, 0.03, 0.1, 0.7, 0.01, -0.03, true)},
           {1, land(-0.05, 0.03, 0.1, 1, 0.01, 0.01, true)}}};
}

}  // namespace

double land_top(double continentalness, double erosion, double weirdness) {
  static constinit Lazy spline(whole_land);
  return spline.get().at({continentalness, erosion, 1 - std::abs(3 * std::abs(weirdness) - 2)});
}

}  // namespace slimelab::host
