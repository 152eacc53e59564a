#include "draw/chart.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/numbers.hpp"
#include "base/text.hpp"

namespace slimelab::host {
namespace {

constexpr double kWidestLinear = 30;  // the greatest value over the least
constexpr double kLetterWidth = 6.8;

/// A round step, of which six or fewer make up the span.
double step_across(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  return power * (span <= 6 * power ? 1 : span <= 12 * power ? 2 : span <= 30 * power ? 5 : 10);
}

/// Where a chart's values fall in its picture.
struct Frame {
  Box box;
  Scale scale;
  double first_x, last_x;

  double x(double at) const {
    const double share = last_x > first_x ? (at - first_x) / (last_x - first_x) : 0.5;
    return box.x + box.width * (0.05 + 0.9 * share);
  }
  double y(double value) const { return box.y + box.height * (1 - scale.position(value)); }
};

void draw_steps(const std::vector<Chart::Step>& steps, const Frame& frame, Picture& picture) {
  const double bottom = frame.box.y + frame.box.height;
  double taken = -INFINITY;
  for (const auto& [x, whole] : steps) {
    const std::string text = whole.size() > 24 ? whole.substr(0, whole.rfind(' ', 24)) : whole;
    const double half = kLetterWidth * text.size() / 2;
    const double middle = std::max(std::min(frame.x(x), picture.width - half), half);
    if (middle - half < taken + 10) continue;
    taken = middle + half;
    picture.add(Stroke{frame.x(x), bottom, frame.x(x), bottom + 4, colour::kInk});
    picture.add(Label{middle, bottom + 15, text, Label::kMiddle});
  }
}

void draw_series(const Chart::Series& series, const Frame& frame, Picture& picture) {
  const double radius = std::clamp(frame.box.width / series.marks.size() / 3, 1.5, 4.0);
  const Chart::Mark* last = nullptr;
  for (const Chart::Mark& mark : series.marks) {
    if (mark.value <= 0 && frame.scale.is_logarithmic()) continue;
    const double x = frame.x(mark.x);
    const auto stroke = [&](double x1, double y1, double x2, double y2, double width) {
      picture.add(Stroke{x1, frame.y(y1), x2, frame.y(y2), series.colour, width});
    };
    if (series.has_line && last != nullptr) stroke(frame.x(last->x), last->value, x, mark.value, 2);
    if (mark.low < mark.high) {
      stroke(x, mark.low, x, mark.high, 1.2);
      for (const double end : {mark.low, mark.high}) stroke(x - 5, end, x + 5, end, 1.2);
    }
    if (series.has_dots) picture.add(Ring{x, frame.y(mark.value), 0, radius, series.colour});
    last = &mark;
  }
}

}  // namespace

Scale::Scale(const std::vector<double>& values) {
  const double most = std::clamp(std::ranges::max(values), 1e-30, 1e30);
  double least = most;
  for (const double value : values) least = value > 0 ? std::clamp(value, 1e-30, least) : least;
  is_logarithmic_ = most > kWidestLinear * least;
  if (is_logarithmic_) {
    low_ = std::floor(std::log10(least));
    step_ = std::ceil((std::ceil(std::log10(most)) - low_) / 8);
    high_ = low_ + step_ * std::ceil((std::log10(most) - low_) / step_);
    return;
  }
  step_ = step_across(most);
  high_ = step_ * std::ceil(most / step_);
}

Scale::Scale(double least, double most)
    : is_logarithmic_(false), step_(step_across(std::max(most - least, 6.0))) {
  low_ = step_ * std::floor((least - 0.5) / step_);
  high_ = step_ * std::ceil((most + 0.5) / step_);
}

double Scale::position(double value) const {
  const double at = is_logarithmic_ ? std::log10(std::max(value, 1e-300)) : value;
  return std::clamp((at - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<double> Scale::ticks() const {
  std::vector<double> ticks(std::lround((high_ - low_) / step_) + 1);
  for (size_t index = 0; index < ticks.size(); ++index) {
    const double at = low_ + step_ * index;
    ticks[index] = is_logarithmic_ ? std::pow(10, at) : at;
  }
  return ticks;
}

/// A wild interval may run off the chart, so that it does not flatten the rest.
Scale Chart::scale() const {
  std::vector<double> values;
  if (starts_at_zero) values.push_back(0);
  for (const Series& line : series) {
    for (const Mark& mark : line.marks)
      values.insert(values.end(), {mark.value, std::min(mark.high, 1.2 * mark.value)});
  }
  return starts_at_zero ? Scale(values) : Scale(std::ranges::min(values), std::ranges::max(values));
}

Picture Chart::picture(double width, double height) const {
  const Frame frame{
      {66, 28, width - 72, height - 74, colour::kPaper}, scale(), steps.front().x, steps.back().x};
  Picture picture{width, height, title};
  picture.add(Label{0, 8, y_title + (frame.scale.is_logarithmic() ? ", on a log scale" : "")});
  picture.add(Label{frame.box.x + frame.box.width / 2, height - 10, x_title, Label::kMiddle});
  for (const double tick : frame.scale.ticks()) {
    picture.add(Stroke{frame.box.x, frame.y(tick), width - 6, frame.y(tick), colour::kFaint});
    picture.add(Label{frame.box.x - 6, frame.y(tick), tick != 0 ? y_text(tick) : "0", Label::kEnd});
  }
  draw_steps(steps, frame, picture);
  for (const Series& line : series) draw_series(line, frame, picture);
  return picture;
}

std::string round_rate_text(double per_second) {
  return replaced(replaced(rate_text(per_second), ".00 ", " "), ".0 ", " ");
}

void paint(std::span<Chart> charts) {
  std::map<std::string, Colour> usual;
  for (Chart& chart : charts) {
    for (const Chart::Series& line : chart.series) {
      if (usual.size() < kSeriesColours.size())
        usual.try_emplace(line.name, kSeriesColours[usual.size()]);
    }
    std::vector<Colour> free(kSeriesColours.begin(), kSeriesColours.end());
    for (Chart::Series& line : chart.series) {
      if (usual.contains(line.name)) std::erase(free, line.colour = usual[line.name]);
    }
    auto next = free.begin();
    for (Chart::Series& line : chart.series) {
      if (!usual.contains(line.name)) line.colour = *next++;
    }
  }
}

}  // namespace slimelab::host
