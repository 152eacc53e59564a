// A drawing of plain shapes, which can become SVG or PNG. Its y runs down.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace slimelab::host {

using Colour = uint32_t;  ///< 0xRRGGBB

namespace colour {
inline constexpr Colour kPaper = 0xFFFFFF, kInk = 0x22302A, kFaint = 0xD5DBD7, kAccent = 0xC2410C;
}

struct Box {
  double x, y, width, height;
  Colour colour;
};

struct Stroke {
  double x1, y1, x2, y2;
  Colour colour;
  double width = 1;
};

/// The ring between two radii, or a disc if `inner` is 0.
struct Ring {
  double x, y, inner, outer;
  Colour colour;
};

struct Label {
  enum Anchor { kStart, kMiddle, kEnd };
  double x, y;  ///< y is the middle of the line
  std::string text;
  Anchor anchor = kStart;
};

struct Picture {
  double width, height;
  std::string title;
  std::vector<std::variant<Box, Stroke, Ring, Label>> shapes{};

  void add(auto shape) { shapes.emplace_back(std::move(shape)); }

  std::string svg() const;
  std::string png() const;
};

/// 1, 2, 5, 10, 20 and so on: the first that is at least `least`.
int64_t round_step(double least);

/// Text that stays text inside HTML or SVG.
std::string escaped(const std::string& text);

}  // namespace slimelab::host
