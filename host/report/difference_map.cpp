#include "report/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"

namespace slimelab::host {
namespace {

/// The result's tile size, or 0 if its scanner has none.
int64_t tile_of(const ScannerResult& result) {
  if (result.plugins.empty() || !result.plugins.back().options.contains("tile")) return 0;
  const double tile = try_number(result.plugins.back().options.at("tile")).value_or(0);
  return static_cast<int64_t>(std::clamp(tile, 0.0, 0x1p31));
}

/// Lines every `step` anchors from the region's corner, if they can be told apart.
void add_seams(Picture& picture, const Box& frame, const Region& view, const Region& region,
               Point step, Colour colour) {
  if (std::min(step.x, step.z) < 1 || std::max(view.width / step.x, view.height / step.z) > 64)
    return;
  for (int64_t x = region.x0 + ceil_div(view.x0 - region.x0, step.x) * step.x;
       x < view.x0 + view.width; x += step.x) {
    const double at = frame.x + frame.width * (x - view.x0) / view.width;
    picture.add(Stroke{at, frame.y, at, frame.y + frame.height, colour});
  }
  for (int64_t z = region.z0 + ceil_div(view.z0 - region.z0, step.z) * step.z;
       z < view.z0 + view.height; z += step.z) {
    const double at = frame.y + frame.height * (z - view.z0) / view.height;
    picture.add(Stroke{frame.x, at, frame.x + frame.width, at, colour});
  }
}

}  // namespace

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
    picture.add(dot);
    picture.add(Label{dot.x + 8, dot.y, meaning});
    for (const Row& row : rows) {
      if (!contains(view, row.x, row.z)) continue;
      dot.x = frame.x + frame.width * (row.x - view.x0 + 0.5) / view.width;
      dot.y = frame.y + frame.height * (row.z - view.z0 + 0.5) / view.height;
      picture.add(dot);
    }
  };
  add_dots(difference.missing, {84, 358, 0, 2.5, 0xB91C1C}, "missing");
  add_dots(difference.extra, {160, 358, 2, 3.5, 0x1D4ED8}, "extra");
  picture.add(Label{80, 12, fmt::format("x {}", view.x0)});
  picture.add(Label{400, 12, std::to_string(view.x0 + view.width - 1), Label::kEnd});
  picture.add(Label{74, 30, fmt::format("z {}", view.z0), Label::kEnd});
  picture.add(Label{74, 338, std::to_string(view.z0 + view.height - 1), Label::kEnd});
  picture.add(Label{
      8, 378,
      tile == 0
          ? "The scanner has no tile option, so its seams are not known."
          : fmt::format("Seams: grey every {} anchors, blue where such tiles overlap", tile)});
  return picture;
}

}  // namespace slimelab::host
