#include "report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/numbers.hpp"
#include "query/seeds.hpp"
#include "report/speed.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostCharts = 24;

/// The result's tile size, or 0 if its scanner has none.
int64_t tile_of(const ScannerResult& result) {
  if (result.plugins.empty() || !result.plugins.back().options.contains("tile")) return 0;
  const double tile = try_number(result.plugins.back().options.at("tile")).value_or(0);
  return static_cast<int64_t>(std::clamp(tile, 0.0, 0x1p31));
}

std::string size_text(const Question& question) {
  const Region& region = question.region;
  if (question.world) return "world";
  return region.width == region.height ? fmt::format("{}²", region.width)
                                       : fmt::format("{}x{}", region.width, region.height);
}

LineChart& chart_called(std::vector<LineChart>& charts, const std::string& title, bool of_rates) {
  const auto found = std::find_if(charts.begin(), charts.end(),
                                  [&](const LineChart& chart) { return chart.title == title; });
  return found != charts.end() ? *found : charts.emplace_back(LineChart{title, of_rates});
}

/// Lines every `step` anchors from the region's corner, if they can be told apart.
void add_seams(Picture& picture, const Box& frame, const Region& view, const Region& region,
               Point step, Colour colour) {
  if (std::min(step.x, step.z) < 1 || std::max(view.width / step.x, view.height / step.z) > 64)
    return;
  for (int64_t x = region.x0 + ceil_div(view.x0 - region.x0, step.x) * step.x;
       x < view.x0 + view.width; x += step.x) {
    const double at = frame.x + frame.width * (x - view.x0) / view.width;
    picture.shapes.emplace_back(Stroke{at, frame.y, at, frame.y + frame.height, colour});
  }
  for (int64_t z = region.z0 + ceil_div(view.z0 - region.z0, step.z) * step.z;
       z < view.z0 + view.height; z += step.z) {
    const double at = frame.y + frame.height * (z - view.z0) / view.height;
    picture.shapes.emplace_back(Stroke{frame.x, at, frame.x + frame.width, at, colour});
  }
}

}  // namespace

LogScale::LogScale(const std::vector<double>& values) {
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const auto exponent = [](double value) { return std::log10(std::clamp(value, 1e-30, 1e30)); };
  low_ = static_cast<int>(std::floor(exponent(*least) - 0.05));
  high_ = static_cast<int>(std::ceil(exponent(*most) + 0.05));
}

double LogScale::position(double value) const {
  return std::clamp((std::log10(value) - low_) / (high_ - low_), 0.0, 1.0);
}

std::vector<double> LogScale::ticks(int most) const {
  std::vector<double> powers;
  for (int e = low_; e <= high_; e += ceil_div(high_ - low_, most - 1))
    powers.push_back(std::pow(10, e));
  return powers;
}

Colour series_colour(size_t index) {
  constexpr std::array<Colour, 16> kColours = {
      0x1D4ED8, 0xC2410C, 0x15803D, 0x9333EA, 0xB91C1C, 0x0E7490, 0xA16207, 0xDB2777,
      0x475569, 0x65A30D, 0x38BDF8, 0xF59E0B, 0x2DD4BF, 0xC4B5FD, 0x111827, 0xFDA4AF};
  return kColours[index % kColours.size()];
}

void LineChart::add(const std::string& series_name, const std::string& step, double value) {
  if (!(value > 0)) return;
  const size_t index = std::find(steps.begin(), steps.end(), step) - steps.begin();
  if (index == steps.size()) steps.push_back(step);
  auto line = std::find_if(series.begin(), series.end(),
                           [&](const Series& s) { return s.name == series_name; });
  if (line == series.end()) line = series.insert(line, {series_name, {}});
  line->values[index] = value;
}

Picture LineChart::picture() const {
  std::vector<double> all;
  for (const Series& line : series) {
    for (const auto& [index, value] : line.values) all.push_back(value);
  }
  const LogScale scale(all);
  const Box frame{64, 10, 326, 190, colour::kPaper};
  const double slot = frame.width / steps.size();
  const auto x_of = [&](size_t index) { return frame.x + slot * (index + 0.5); };
  const auto y_of = [&](double value) {
    return frame.y + frame.height * (1 - scale.position(value));
  };

  // Labels that are wider than their slot take turns on several lines.
  size_t longest = 0;
  for (const std::string& step : steps)
    longest = std::max(longest, std::min<size_t>(step.size(), 24));
  const auto lines = static_cast<size_t>(std::min(6.5 * longest / slot + 1, 1.0 * steps.size()));
  Picture picture{frame.x + frame.width + 30, frame.y + frame.height + 12 + 14.0 * lines, title};
  for (const double tick : scale.ticks(7)) {
    picture.shapes.emplace_back(
        Stroke{frame.x, y_of(tick), frame.x + frame.width, y_of(tick), colour::kFaint});
    picture.shapes.emplace_back(
        Label{frame.x - 6, y_of(tick), shows_rates ? rate_text(tick) : roughly(tick), Label::kEnd});
  }
  for (size_t index = 0; index < steps.size(); ++index) {
    const std::string& step = steps[index];
    picture.shapes.emplace_back(
        Label{x_of(index), frame.y + frame.height + 13 + 14.0 * (index % lines),
              step.size() > 24 ? step.substr(0, step.rfind(' ', 24)) : step, Label::kMiddle});
  }
  for (size_t index = 0; index < series.size(); ++index) {
    std::optional<Ring> last;
    for (const auto& [step, value] : series[index].values) {
      const Ring dot{x_of(step), y_of(value), 0, 3, series_colour(index)};
      if (last)
        picture.shapes.emplace_back(Stroke{last->x, last->y, dot.x, dot.y, dot.colour, 1.5});
      picture.shapes.emplace_back(*(last = dot));
    }
  }
  return picture;
}

std::vector<LineChart> sweep_charts(const Experiment& experiment, const Record& record) {
  std::vector<LineChart> charts;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    const Question& question = experiment.cases[index].question;
    const std::string goal = question.goal_text();
    const std::string seeds = seeds_text(question.seeds);
    const std::string size = size_text(question);
    for (const ScannerResult& result : record.cases[index].results) {
      if (!has_speed(result)) continue;
      const std::string name = result.label + " on " + result.device_used();
      const auto add = [&](const char* axis, const std::string& step, const std::string& rest) {
        chart_called(charts, fmt::format("Speed by {}: {}", axis, rest), true)
            .add(name, step, anchors_per_second(result));
      };
      add("region", size, fmt::format("{}; {}", goal, seeds));
      add("pattern", goal, fmt::format("{}; {}", seeds, size));
      add("seeds", seeds, fmt::format("{}; {}", goal, size));
      if (tile_of(result) == 0) continue;

      const std::string tile = std::to_string(tile_of(result));
      const std::string untiled = replaced(name, " tile=" + tile, "");
      const std::string rest = fmt::format(" by tile size: {}; {}; {}", goal, seeds, size);
      chart_called(charts, "Speed" + rest, true).add(untiled, tile, anchors_per_second(result));
      for (const auto& [figure, value] : result.figures) {
        chart_called(charts, "The " + replaced(figure, "_", " ") + rest, false)
            .add(untiled, tile, value);
      }
    }
  }
  std::erase_if(charts, [](const LineChart& chart) {
    return std::ranges::none_of(chart.series, [](auto& line) { return line.values.size() > 1; });
  });
  charts.resize(std::min(charts.size(), kMostCharts));
  return charts;
}

Picture difference_map(const Question& question, const ScannerResult& result) {
  const Difference& difference = result.difference;
  const int64_t tile = tile_of(result);
  const Region& region = question.region;
  Region view = region;
  if (tile > 0 && std::max(region.width, region.height) > 32 * tile) {
    const Row& first = difference.missing.empty() ? difference.extra[0] : difference.missing[0];
    const Region near = intersection(region, square_around({first.x, first.z}, 8 * tile));
    if (area(near) > 0) view = near;
  }

  const Box frame{80, 24, 320, 320, 0xF1F3F1};
  Picture picture{420, 390, "Missing and extra hits of " + result.label, {frame}};
  const Stencil stencil = question.stencil_of({}).stencil;
  constexpr Colour kOverlapSeam = 0xB9C7E8;
  constexpr Colour kSeam = 0x94A3B8;
  add_seams(picture, frame, view, region, {tile - stencil.width + 1, tile - stencil.height + 1},
            kOverlapSeam);
  add_seams(picture, frame, view, region, {tile, tile}, kSeam);

  const auto add_dots = [&](const std::vector<Row>& rows, Ring dot, const char* meaning) {
    picture.shapes.emplace_back(dot);
    picture.shapes.emplace_back(Label{dot.x + 8, dot.y, meaning});
    for (const Row& row : rows) {
      if (!contains(view, row.x, row.z)) continue;
      dot.x = frame.x + frame.width * (row.x - view.x0 + 0.5) / view.width;
      dot.y = frame.y + frame.height * (row.z - view.z0 + 0.5) / view.height;
      picture.shapes.emplace_back(dot);
    }
  };
  add_dots(difference.missing, {84, 358, 0, 2.5, 0xB91C1C}, "missing");
  add_dots(difference.extra, {160, 358, 2, 3.5, 0x1D4ED8}, "extra");
  for (Label label : std::vector<Label>{
           {80, 12, fmt::format("x {}", view.x0)},
           {400, 12, std::to_string(view.x0 + view.width - 1), Label::kEnd},
           {74, 30, fmt::format("z {}", view.z0), Label::kEnd},
           {74, 338, std::to_string(view.z0 + view.height - 1), Label::kEnd},
           {8, 378,
            tile == 0 ? "The scanner has no tile option, so its seams are not known."
                      : fmt::format("Seams: grey every {} anchors, blue where such tiles overlap",
                                    tile)}}) {
    picture.shapes.emplace_back(std::move(label));
  }
  return picture;
}

}  // namespace slimelab::host
