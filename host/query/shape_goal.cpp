#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/numbers.hpp"
#include "query/goal.hpp"
#include "query/question.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

Stencil solid_stencil(int32_t width, int32_t height) {
  Stencil stencil{width, height, {}, width * height};
  for (int32_t cell = 0; cell < width * height; ++cell)
    stencil.cells.push_back({cell % width, cell / width, 1});
  return stencil;
}

/// A Row has room for 256 chunks across. Chance puts a larger shape in any seed at under 1e-100.
Row shape_row(int64_t seed, Point chunk, int64_t score, int64_t width, int64_t height) {
  if (std::max(width, height) > kLongestShape)
    throw std::overflow_error("a shape is over 256 chunks across");
  return {seed, static_cast<int32_t>(chunk.x), static_cast<int32_t>(chunk.z),
          static_cast<int32_t>(score), stencil_for_box(width, height)};
}

/// The bounding box of some chunks.
Region box_around(const std::vector<Point>& chunks) {
  const auto [west, east] = std::ranges::minmax(chunks, {}, &Point::x);
  const auto [north, south] = std::ranges::minmax(chunks, {}, &Point::z);
  return {west.x, north.z, east.x - west.x + 1, south.z - north.z + 1};
}

std::vector<Row> rectangles_at(int64_t seed, Point corner, int32_t min_side, Rule rule) {
  const auto run = [&](Point from, Point step) {
    int64_t length = 0;
    while (reference::is_slime(seed, from.x + length * step.x, from.z + length * step.z, rule))
      ++length;
    return length;
  };
  const int64_t solid_above = run({corner.x, corner.z - 1}, {1, 0});
  const int64_t solid_beside = run({corner.x - 1, corner.z}, {0, 1});
  std::vector<Row> rows;
  for (int64_t width = 1, height = run(corner, {0, 1}); height >= min_side; ++width) {
    const int64_t next = run({corner.x + width, corner.z}, {0, 1});
    if (next < height && width >= min_side && solid_above < width && solid_beside < height)
      rows.push_back(shape_row(seed, corner, width * height, width, height));
    height = std::min(height, next);
  }
  return rows;
}

double chance_of_any(const std::vector<Stencil>& stencils) {
  double chance = 0;
  for (const Stencil& stencil : stencils) chance += hit_chance(stencil, stencil.threshold);
  return chance;
}

}  // namespace

std::string ShapeGoal::text() const {
  return fmt::format("the largest {}{}", best == 1 ? noun() : counted(best, noun()),
                     min_side > 1 ? fmt::format(" with sides of at least {}", min_side) : "");
}

std::string ShapeGoal::key() const {
  return fmt::format("|largest {} {}", noun(), min_side);
}

LaidStencil ShapeGoal::stencil_of(const Row& row, Rule rule) const {
  const std::vector<Point> chunks =
      is_group ? reference::group_at(row.seed, row.x, row.z, rule) : std::vector<Point>();
  if (chunks.empty()) return {solid_stencil(row.width(), row.height()), {row.x, row.z}};
  const Region box = box_around(chunks);
  Stencil stencil =
      solid_stencil(static_cast<int32_t>(box.width), static_cast<int32_t>(box.height));
  std::erase_if(stencil.cells, [&](const Cell& cell) {
    return std::ranges::count(chunks, Point{box.x0 + cell.dx, box.z0 + cell.dz}) == 0;
  });
  stencil.threshold = stencil.highest_score();
  return {std::move(stencil), {box.x0, box.z0}};
}

double ShapeGoal::expected_rows(const Region& region) const {
  return area(region) * chance_of_any(stencils_from(least_score()));
}

std::vector<Stencil> ShapeGoal::stencils_from(int32_t score) const {
  if (is_group) return {Stencil::for_groups(score)};
  std::vector<Stencil> stairs;
  for (int32_t width = min_side; stairs.empty() || stairs.back().height > min_side; ++width) {
    const int32_t height = std::max(ceil_div(score, width), min_side);
    if (stairs.empty() || height < stairs.back().height)
      stairs.push_back(solid_stencil(width, height));
  }
  // The smallest have most hits, and so raise the score to reach soonest.
  std::ranges::stable_sort(stairs, {}, &Stencil::threshold);
  return stairs;
}

int32_t ShapeGoal::likely_score(double anchors) const {
  const auto wanted = static_cast<double>(best);
  int32_t score = least_score();
  while (anchors * chance_of_any(stencils_from(score + 1)) >= 1.3 * wanted + std::sqrt(wanted))
    ++score;
  return score;
}

std::vector<Row> ShapeGoal::rows_at(int64_t seed, Point chunk, Rule rule) const {
  if (!is_group) return rectangles_at(seed, chunk, min_side, rule);
  const std::vector<Point> chunks = reference::group_at(seed, chunk.x, chunk.z, rule);
  if (chunks.empty()) return {};
  const Region box = box_around(chunks);
  return {shape_row(seed, chunk, std::ssize(chunks), box.width, box.height)};
}

std::vector<RowColumn> ShapeGoal::columns() {
  return {number_column("chunks", &Row::score), {"size", true, [](const Row& row, const Survey&) {
                                                   return fmt::format("{}x{}", row.width(),
                                                                      row.height());
                                                 }}};
}

std::string ShapeGoal::title_of(const Row& row) const {
  return is_group ? "a group of " + counted(row.score, "chunk")
                  : fmt::format("a {}x{} rectangle", row.width(), row.height());
}

std::string ShapeGoal::caption_of(const Question& /*question*/, const Row& row) const {
  return fmt::format("chunk {},{}: {}", row.x, row.z, title_of(row));
}

double ShapeGoal::chance_of(const Stencil& stencil) {
  return hit_chance(stencil, stencil.threshold);
}

HostWork ShapeGoal::work(const Question& question, const Stencil& /*stencil*/) {
  constexpr double kTests = 100;
  return {kTests * (question.rule.is_bedrock ? HostWork::kBedrockTest : HostWork::kChunkTest)};
}

}  // namespace slimelab::host
