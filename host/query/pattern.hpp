// Stencils from the text that people draw, and back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "game/regions.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host {

inline constexpr int kLargestDrawing = 64;
inline constexpr int kLargestWeight = 256;
inline constexpr size_t kMostCells = 4096;

/// The lines of a pattern or a mask, without the comments that ';' starts.
std::vector<Line> drawing_lines(const std::string& text, const std::string& source);

/// The solid block that "WxH" stands for, if the text has that form.
std::optional<Stencil> parse_block(const Line& typed);

/// An exact pattern: WxH, or rows of '#', '.' and '?', or rows of 1, 0 and 2.
Stencil parse_pattern(const std::vector<Line>& lines, const SourceLocation& location);

/// Rows of whole numbers, in which a blank cell is 0. Blank rows and columns around them are left
/// out. The threshold is left at the highest score.
Stencil parse_weights(const std::vector<Line>& lines, const SourceLocation& location);

/// "5x5", "#.#/###", or the size of a stencil that is too large or too weighted to draw in a line.
std::string stencil_text(const Stencil& stencil);

/// All of a stencil, as text for a hash. Stored keys depend on it, so it must never change.
std::string stencil_key(const Stencil& stencil);

struct NamedStencil {
  std::string name;
  Stencil stencil;
};

bool operator==(const Stencil& a, const Stencil& b);

/// Each distinct rotation and mirror image once, the one as drawn first.
std::vector<NamedStencil> orientations(const Stencil& stencil);

}  // namespace slimelab::host
