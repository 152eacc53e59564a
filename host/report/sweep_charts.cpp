#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/numbers.hpp"
#include "benchmark/statistics.hpp"
#include "query/seeds.hpp"
#include "report/html.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostSweepCharts = 12;

/// A value on an axis, with the number that it stands for if it has one.
struct Place {
  std::string text;
  std::optional<double> number{};
};

/// The lines of one chart, before their places have an order.
struct Draft {
  std::string title, axis, figure;
  int priority;
  double anchors = 0;
  std::vector<Place> places{};
  std::vector<Chart::Series> series{};  ///< whose x is an index into `places`

  void add(const std::string& name, const Place& place, Chart::Mark mark) {
    mark.x = std::ranges::find(places, place.text, &Place::text) - places.begin();
    if (mark.x == places.size()) places.push_back(place);
    auto line = std::ranges::find(series, name, &Chart::Series::name);
    if (line == series.end()) line = series.insert(line, {name});
    if (std::ranges::count(line->marks, mark.x, &Chart::Mark::x) == 0) line->marks.push_back(mark);
  }

  bool has_line() const {
    return std::ranges::any_of(series,
                               [](const Chart::Series& line) { return line.marks.size() > 1; });
  }
};

/// Numbers stand where they belong, by their logarithms if they lie far apart. Others stand in a
/// row.
std::vector<double> positions_of(const std::vector<Place>& places) {
  std::set<double> numbers;
  for (const Place& place : places) {
    if (place.number) numbers.insert(*place.number);
  }
  const bool are_numbers = numbers.size() == places.size();
  const bool are_far_apart =
      are_numbers && *numbers.begin() > 0 && *numbers.rbegin() >= 10 * *numbers.begin();
  std::vector<double> positions;
  for (const Place& place : places) {
    const double number = are_numbers ? place.number.value_or(0) : positions.size();
    positions.push_back(are_far_apart ? std::log(number) : number);
  }
  return positions;
}

double peak_of(const Chart::Series& line) {
  return std::ranges::max(line.marks, {}, &Chart::Mark::value).value;
}

Chart chart_of(Draft draft) {
  const bool is_speed = draft.figure.empty();
  Chart chart{.title = draft.title,
              .x_title = draft.axis,
              .y_title = is_speed ? "anchors a second" : draft.figure,
              .y_text = is_speed ? round_rate_text : roughly,
              .caption = is_speed ? "Whiskers are 95% intervals." : "",
              .series = std::move(draft.series)};
  std::ranges::stable_sort(chart.series, std::greater(), peak_of);
  if (chart.series.size() > kSeriesColours.size()) {
    chart.caption += fmt::format(" It has the highest {} of {} lines.", kSeriesColours.size(),
                                 chart.series.size());
    chart.series.resize(kSeriesColours.size());
  }
  const std::vector<double> positions = positions_of(draft.places);
  for (size_t index = 0; index < positions.size(); ++index)
    chart.steps.push_back({positions[index], draft.places[index].text});
  std::ranges::sort(chart.steps, {}, &Chart::Step::x);
  for (Chart::Series& line : chart.series) {
    for (Chart::Mark& mark : line.marks) mark.x = positions[static_cast<size_t>(mark.x)];
    std::ranges::sort(line.marks, {}, &Chart::Mark::x);
  }
  return chart;
}

Place size_of(const Question& question) {
  const Region& region = question.region;
  return {question.world                  ? "world"
          : region.width == region.height ? fmt::format("{}²", region.width)
                                          : fmt::format("{}x{}", region.width, region.height),
          area(region)};
}

class Drafts {
 public:
  void add(const Question& question, size_t case_number, const ScannerResult& result) {
    const std::string goal = question.goal_text();
    const std::string seeds = seeds_text(question.seeds);
    const Place size = size_of(question);
    const Interval time(log_seconds(result));
    Chart::Mark speed{0, result.anchors / time.value};
    if (time.is_measured)
      speed = {0, speed.value, result.anchors / time.high, result.anchors / time.low};

    const std::string on = " on " + result.device_used();
    for (const auto& [axis, value] : result.axes) {
      Axes others = result.axes;
      others.erase(axis);
      const std::string name = result.base_label() + axes_text(others) + on;
      const std::string rest = fmt::format("{}; {}; {}", goal, seeds, size.text);
      draft(kByOption, axis, rest, result).add(name, {value, try_number(value)}, speed);
      for (const auto& [figure, number] : result.figures) {
        if (number > 0)
          draft(kFigure, axis, rest, result, replaced(figure, "_", " "))
              .add(name, {value, try_number(value)}, {0, number});
      }
    }
    const std::string name = result.label + on;
    draft(kBySize, "size of the region", fmt::format("{}; {}", goal, seeds), result)
        .add(name, size, speed);
    draft(kByQuestion, "pattern", fmt::format("{}; {}", seeds, size.text), result)
        .add(name, {goal}, speed);
    draft(kByQuestion, "seeds", fmt::format("{}; {}", goal, size.text), result)
        .add(name, {seeds, question.seeds.size()}, speed);
    draft(kByCase, "case", "all cases", result).add(name, {std::to_string(case_number)}, speed);
  }

  /// The chart by case serves only where the cases lie along no axis.
  std::vector<Chart> charts() && {
    std::vector<Draft> kept;
    for (auto& [title, draft] : drafts_) {
      if (draft.has_line()) kept.push_back(std::move(draft));
    }
    std::ranges::sort(kept, {}, [](const Draft& d) {
      return std::tuple(d.priority, -d.anchors, -std::ssize(d.places), d.title);
    });
    std::vector<Chart> charts;
    std::map<std::pair<int, std::string>, size_t> of_kind;
    for (Draft& draft : kept) {
      if (charts.size() == kMostSweepCharts || (draft.priority == kByCase && !charts.empty()))
        break;
      if (++of_kind[{draft.priority, draft.axis}] <= 3)
        charts.push_back(chart_of(std::move(draft)));
    }

    return charts;
  }

 private:
  enum Priority { kByOption, kBySize, kByQuestion, kFigure, kByCase };

  Draft& draft(Priority priority, const std::string& axis, const std::string& rest,
               const ScannerResult& result, const std::string& figure = "") {
    const std::string title =
        fmt::format("{} by {}: {}", figure.empty() ? "Speed" : "The " + figure, axis, rest);
    Draft& found = drafts_.try_emplace(title, Draft{title, axis, figure, priority}).first->second;
    found.anchors = std::max(found.anchors, result.anchors);
    return found;
  }

  std::map<std::string, Draft> drafts_;  ///< by title
};

}  // namespace

std::vector<Chart> sweep_charts(const Experiment& experiment, const Record& record) {
  Drafts drafts;
  for (size_t index = 0; index < std::min(record.cases.size(), experiment.cases.size()); ++index) {
    for (const ScannerResult& result : record.cases[index].results) {
      if (has_speed(result) && result.anchors > 0)
        drafts.add(experiment.cases[index].question, index + 1, result);
    }
  }
  return std::move(drafts).charts();
}

}  // namespace slimelab::host
