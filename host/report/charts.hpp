// The charts of report.html.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "record/record.hpp"
#include "report/picture.hpp"

namespace slimelab::host {

/// Whole powers of ten around some positive values.
class LogScale {
 public:
  explicit LogScale(const std::vector<double>& values);

  /// From 0 at the low end to 1 at the high end.
  double position(double value) const;

  /// At most `most` of the powers, evenly spaced.
  std::vector<double> ticks(int most) const;

 private:
  int low_, high_;
};

/// Lines over the values of one swept axis, on a log scale.
struct LineChart {
  struct Series {
    std::string name;
    std::map<size_t, double> values;  ///< by index into `steps`
  };

  std::string title;
  bool shows_rates = true;
  std::vector<std::string> steps{};
  std::vector<Series> series{};

  void add(const std::string& series_name, const std::string& step, double value);
  Picture picture() const;
};

Colour series_colour(size_t index);

/// Speed against each axis that the experiment sweeps, and each scanner's figures by tile size.
std::vector<LineChart> sweep_charts(const Experiment& experiment, const Record& record);

/// Where a result's hits are missing or extra, with the seams of its tiles.
Picture difference_map(const Question& question, const ScannerResult& result);

}  // namespace slimelab::host
