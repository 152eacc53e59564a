// Charts of lines and dots, drawn at any width.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "draw/picture.hpp"

namespace slimelab::host {

/// Those of Okabe and Ito that show on white, and four more. No two share a hue and a lightness.
inline constexpr std::array<Colour, 10> kSeriesColours = {0x0072B2, 0xE69F00, 0x009E73, 0xC1121F,
                                                          0x7B3FBF, 0x56B4E9, 0x111111, 0xF28CCB,
                                                          0x8C6D31, 0x8D99A6};

/// From 0 to a round number or, for values that lie far apart, over whole powers of ten.
class Scale {
 public:
  /// No value is negative, and there is at least one.
  explicit Scale(const std::vector<double>& values);

  /// Between round numbers just beyond two whole ones, of either sign.
  Scale(double least, double most);

  bool is_logarithmic() const { return is_logarithmic_; }

  /// From 0 at the low end to 1 at the high end.
  double position(double value) const;

  /// Round numbers, evenly spaced.
  std::vector<double> ticks() const;

 private:
  bool is_logarithmic_;
  double low_ = 0, high_, step_;  ///< exponents, if it is logarithmic
};

struct Chart {
  /// A value, with its interval.
  struct Mark {
    double x, value, low = value, high = value;
  };

  struct Series {
    std::string name;
    std::vector<Mark> marks{};  ///< by ascending x
    Colour colour = colour::kInk;
    bool has_line = true, has_dots = true;
  };

  struct Step {
    double x;
    std::string text;
  };

  std::string title, x_title, y_title;
  std::function<std::string(double)> y_text;
  std::string caption{};
  bool starts_at_zero = true;
  std::vector<Step>
      steps{};  ///< the labels of the x axis, by ascending x; those that have no room are left out
  std::vector<Series> series{};

  Scale scale() const;
  Picture picture(double width, double height) const;
};

/// "200 M/s", not "200.0 M/s".
std::string round_rate_text(double per_second);

/// Gives each line its colour, which it keeps from chart to chart unless there are too many names.
void paint(std::span<Chart> charts);

}  // namespace slimelab::host
