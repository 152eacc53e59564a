// Small random queries that try the corners of the plugin contract. The reference answers each in
// a few milliseconds, and most are built around one anchor so that they have a hit.
#include "check/topics.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "check/planting.hpp"
#include "check/trial.hpp"
#include "reference/reference.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::host::check {
namespace {

enum class Kind { kSolid, kPattern, kEmpty, kCopied, kScattered, kMismatches, kMask, kWeighted };
constexpr int64_t kKinds = static_cast<int64_t>(Kind::kWeighted) + 1;

/// No stencil is wider or higher than this.
constexpr int64_t kLongestSide = 300;

// ---- Stencils ----

Size stencil_size(Dice& dice, Kind kind) {
  const auto up_to = [&](int64_t side) {
    return Size{dice.between(1, side), dice.between(1, side)};
  };
  switch (kind) {
    case Kind::kSolid: return {dice.between(1, 3), dice.between(1, 2)};
    case Kind::kPattern:
    case Kind::kMismatches: return up_to(6);
    case Kind::kEmpty: return up_to(9);
    case Kind::kScattered: return up_to(dice.one_in(3) ? kLongestSide - 3 : 61);
    default: return dice.one_in(8) ? Size{64, 64} : up_to(dice.one_in(3) ? 61 : 17);
  }
}

/// One cell's weight, or 0. Most kinds follow the world, so that the anchor they came from hits.
int32_t cell_weight(Dice& dice, Kind kind, Size size, bool is_slime) {
  const int32_t sign = is_slime ? 1 : -1;
  switch (kind) {
    case Kind::kSolid: return 1;
    case Kind::kEmpty: return is_slime || dice.one_in(8) ? 0 : -1;
    case Kind::kPattern:
    case Kind::kMismatches: return is_slime || dice.one_in(2) ? sign : 0;
    case Kind::kCopied: return sign;
    case Kind::kScattered:
      return dice.one_in(size.width * size.height / (is_slime ? 40 : 3) + 1) ? sign : 0;
    case Kind::kMask: return dice.one_in(5) ? 0 : 1;
    default: return static_cast<int32_t>(dice.between(-256, 256));
  }
}

std::vector<Cell> random_cells(Dice& dice, Kind kind, Size size, const Anchor& anchor) {
  const bool negated = kind == Kind::kMask && dice.one_in(3);
  const bool scaled = kind != Kind::kWeighted && dice.one_in(5);
  std::vector<Cell> cells;
  for (int32_t dz = 0; dz < size.height; ++dz) {
    for (int32_t dx = 0; dx < size.width; ++dx) {
      int32_t weight = cell_weight(dice, kind, size, anchor.is_slime(dx, dz));
      if (scaled) weight *= static_cast<int32_t>(dice.between(1, 256));
      if (weight != 0) cells.push_back({dx, dz, negated ? -weight : weight});
    }
  }
  if (cells.empty()) cells.push_back({0, 0, anchor.is_slime(0, 0) ? 1 : -1});
  return cells;
}

/// The score that one of `samples` anchors reaches, going by a sample of that size.
int32_t best_score(Dice& dice, const Stencil& stencil, int64_t samples) {
  int32_t best = stencil.lowest_score();
  for (int64_t i = 0; i < samples; ++i) {
    int32_t score = 0;
    for (const Cell& cell : stencil.cells) score += dice.one_in(10) ? cell.weight : 0;
    best = std::max(best, score);
  }
  return best;
}

Stencil random_stencil(Dice& dice, Kind kind, Size size, const Anchor& anchor) {
  Stencil stencil{static_cast<int32_t>(size.width), static_cast<int32_t>(size.height),
                  random_cells(dice, kind, size, anchor)};
  stencil.threshold = stencil.highest_score();
  if (kind == Kind::kMismatches) stencil.threshold -= static_cast<int32_t>(dice.between(1, 2));
  if (kind == Kind::kMask || kind == Kind::kWeighted) {
    stencil.threshold = dice.one_in(2) ? reference::score(stencil, anchor.seed, anchor.x, anchor.z)
                                       : best_score(dice, stencil, 100);
    if (dice.one_in(16)) stencil.threshold = stencil.lowest_score() - 1;
  }
  return stencil;
}

/// Gives the cell at (dx, dz) a weight that the anchor earns, and lets it hit with nothing to
/// spare, so that a scanner which misjudges that chunk loses the hit.
void make_decisive(Stencil& stencil, const Anchor& anchor, int32_t dx, int32_t dz) {
  const auto before = [&](const Cell& c) { return std::pair(c.dz, c.dx) < std::pair(dz, dx); };
  std::erase_if(stencil.cells, [&](const Cell& c) { return c.dx == dx && c.dz == dz; });
  stencil.cells.insert(std::partition_point(stencil.cells.begin(), stencil.cells.end(), before),
                       {dx, dz, anchor.is_slime(dx, dz) ? 1 : -1});
  stencil.threshold = reference::score(stencil, anchor.seed, anchor.x, anchor.z);
}

// ---- Regions and seeds ----

/// About `anchors` anchors at most: a few, a line, a strip or a block.
Size region_size(Dice& dice, int64_t anchors) {
  const int64_t shape = dice.between(0, 7);
  if (shape < 2) return {dice.between(1, 5), dice.between(1, 5)};
  const int64_t across = shape == 2 ? 1 : dice.between(2, shape == 3 ? 9 : 200);
  const int64_t along = dice.between(1, std::clamp<int64_t>(anchors / across, 1, 5000));
  return dice.one_in(2) ? Size{along, across} : Size{across, along};
}

/// Where a stretch of `length` chunks starts: near 0, in the world, anywhere, or at an end of
/// int32.
int64_t random_start(Dice& dice, int64_t length) {
  const int64_t last = int64_t{INT32_MAX} - length + 1;
  switch (dice.between(0, 7)) {
    case 0: return INT32_MIN;
    case 1: return last;
    case 2: return dice.between(INT32_MIN, last);
    case 3: return dice.between(-14, 14) * (1 << 17) - dice.between(0, length);
    case 4: return -dice.between(0, length);
    default: return dice.between(-1'874'999, 1'874'998);
  }
}

/// Any 64 bits, or close to where the seed or its low 48 bits wrap.
int64_t random_seed(Dice& dice) {
  if (!dice.one_in(4)) return static_cast<int64_t>(dice.bits());
  const int64_t near = dice.between(0, 20);
  const std::array seeds = {near - 10, (int64_t{1} << 48) - near, INT64_MIN + near,
                            INT64_MAX - near};
  return seeds.at(dice.between(0, 3));
}

/// At most `most` seeds, in up to five ranges. One of them holds `seed`.
Seeds seeds_around(Dice& dice, int64_t seed, int64_t most) {
  const int64_t count = dice.between(1, std::min<int64_t>(most, 5));
  const int64_t reach = (most / count - 1) / 2;
  std::vector<SeedRange> ranges;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t middle = i == 0 ? seed : random_seed(dice);
    const int64_t below = dice.between(0, reach);
    const int64_t above = dice.between(0, reach);
    const SeedRange range{std::max(middle, INT64_MIN + below) - below,
                          std::min(middle, INT64_MAX - above) + above};
    const auto overlaps = [&](SeedRange r) {
      return r.first <= range.last && range.first <= r.last;
    };
    if (std::ranges::none_of(ranges, overlaps)) ranges.push_back(range);
  }
  std::ranges::sort(ranges, [](SeedRange a, SeedRange b) { return a.first < b.first; });
  return Seeds(std::move(ranges));
}

Kind random_kind(Dice& dice) {
  return static_cast<Kind>(dice.between(0, kKinds - 1));
}

}  // namespace

Trial random_query(uint64_t number, uint64_t features) {
  Dice dice(number);
  const auto kind = static_cast<Kind>(number % kKinds);
  const Size drawn = stencil_size(dice, kind);
  const int64_t padding = drawn.width < 64 && dice.one_in(6) ? dice.between(1, 3) : 0;
  const Size whole{drawn.width + padding, drawn.height + padding};

  // The reference's work is anchors times cells.
  const int64_t anchors =
      std::clamp<int64_t>(2'000'000 / (whole.width * whole.height), 500, 60'000);
  const Size size = region_size(dice, anchors);
  const Region region{random_start(dice, size.width + whole.width - 1),
                      random_start(dice, size.height + whole.height - 1), size.width, size.height};

  Anchor anchor{random_seed(dice), region.x0 + dice.between(0, size.width - 1),
                region.z0 + dice.between(0, size.height - 1)};
  const bool redrawn = dice.one_in(3);
  const auto dx = static_cast<int32_t>(dice.between(0, drawn.width - 1));
  const auto dz = static_cast<int32_t>(dice.between(0, drawn.height - 1));
  if (redrawn) {
    const Redraw redraw = dice.one_in(2) ? Redraw::kGained : Redraw::kLost;
    anchor.seed = overturning_seed(dice, redraw, anchor.x + dx, anchor.z + dz);
  }

  Stencil stencil = random_stencil(dice, kind, drawn, anchor);
  if (redrawn) make_decisive(stencil, anchor, dx, dz);
  stencil.width = static_cast<int32_t>(whole.width);
  stencil.height = static_cast<int32_t>(whole.height);

  const int64_t most_seeds = std::clamp<int64_t>(anchors / (size.width * size.height) / 8, 1, 2000);
  Trial made{{seeds_around(dice, anchor.seed, most_seeds), region, {stencil}}};
  const int32_t slack = stencil.highest_score() - stencil.threshold;
  if (dice.one_in(3)) made.raise = static_cast<int32_t>(dice.between(0, (slack + 19) / 20));
  made.query.count_only = dice.one_in(5) && (features & kCount) != 0;

  // Further stencils fit inside the first, which keeps their chunks within int32.
  const bool many = dice.one_in(3) && (features & kManyStencils) != 0;
  for (int64_t more = many ? dice.between(1, 3) : 0; more > 0; --more) {
    const Size inside{dice.between(1, std::min<int64_t>(whole.width, 8)),
                      dice.between(1, std::min<int64_t>(whole.height, 8))};
    const Kind other = stencil.is_exact() ? Kind::kPattern : random_kind(dice);
    made.query.stencils.push_back(random_stencil(dice, other, inside, anchor));
  }

  return made;
}

}  // namespace slimelab::host::check
