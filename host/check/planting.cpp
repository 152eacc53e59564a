#include "check/planting.hpp"

#include <algorithm>
#include <map>

#include "base/lists.hpp"
#include "game/regions.hpp"
#include "query/pattern.hpp"
#include "query/seeds.hpp"
#include "slimelab/redraw.hpp"

namespace slimelab::host::check {
namespace {

constexpr int64_t kFurtherSide = 8;     ///< the longest side of a stencil after the first
constexpr int64_t kMostAllBare = 65;    ///< cells of a filled box; one seed in 940 leaves them bare
constexpr int64_t kMostTries = 50'000;  ///< for an anchor

bool is_exact(Form form) {
  return form <= Form::kNearMiss;
}

class Planter {
 public:
  Planter(const Recipe& recipe, Dice& dice) : recipe_(recipe), dice_(dice) {}

  Trial plant() {
    if (recipe_.redraw != Redraw::kNone) redrawn_ = index_at(recipe_.redrawn_cell, places());
    find_anchor();
    Trial trial{{seeds(), region(), {stencil()}, recipe_.count_only}, recipe_.raise};
    for (int64_t i = 1; i < recipe_.stencils; ++i)
      trial.query.stencils.push_back(further_stencil());
    for (const Stencil& stencil : trial.query.stencils) {
      trial.known.push_back({anchor_.seed, static_cast<int32_t>(anchor_.x),
                             static_cast<int32_t>(anchor_.z), score_of(stencil),
                             static_cast<uint32_t>(trial.known.size())});
    }
    return trial;
  }

 private:
  int64_t index_at(Place place, int64_t count) {
    if (place == Place::kAny) return dice_.between(0, count - 1);
    return place == Place::kFirst ? 0 : count - 1;
  }

  // ---- The box, whose places are counted row by row ----

  int64_t places() const {
    const int64_t all = ceil_div(recipe_.box.width * recipe_.box.height, recipe_.step);
    return recipe_.filled != 0 ? std::min(recipe_.filled, all) : all;
  }

  Cell cell_at(int64_t place) const {
    return {static_cast<int32_t>(place * recipe_.step % recipe_.box.width + recipe_.margin),
            static_cast<int32_t>(place * recipe_.step / recipe_.box.width + recipe_.margin), 0};
  }

  bool is_slime(int64_t place) const {
    return anchor_.is_slime(cell_at(place).dx, cell_at(place).dz);
  }

  // ---- The anchor ----

  /// The greatest coordinate from which every stencil lies within int32.
  int64_t last_start(int64_t side) const {
    const int64_t further = recipe_.stencils > 1 ? kFurtherSide : 1;
    return int64_t{INT32_MAX} + 1 - std::max(side + 2 * recipe_.margin, further);
  }

  int64_t coordinate(std::optional<int64_t> wanted, int64_t side) {
    const int64_t value = wanted ? *wanted : dice_.between(kWorld.x0, -kWorld.x0);
    return std::clamp<int64_t>(value, INT32_MIN, last_start(side));
  }

  bool anchor_suits() const {
    const bool wants_slime = recipe_.form != Form::kBareOnly;
    const auto suits = [&](int64_t place) {
      return place == redrawn_ || is_slime(place) == wants_slime;
    };
    if (!wants_slime && recipe_.filled != 0 && places() <= kMostAllBare) {
      for (int64_t place = 0; place < places(); ++place) {
        if (!suits(place)) return false;
      }
    }
    return suits(0) && suits(places() - 1);
  }

  void find_anchor() {
    const bool is_given = recipe_.seed && recipe_.x && recipe_.z;
    for (int64_t tries = 0; tries < kMostTries; ++tries) {
      anchor_ = {recipe_.seed ? *recipe_.seed : static_cast<int64_t>(dice_.bits()),
                 coordinate(recipe_.x, recipe_.box.width),
                 coordinate(recipe_.z, recipe_.box.height), recipe_.rule};
      if (redrawn_) {
        const Cell cell = cell_at(*redrawn_);
        anchor_.seed = overturning_seed(dice_, recipe_.redraw, anchor_.x + cell.dx,
                                        anchor_.z + cell.dz, Salt::of(recipe_.rule.salt));
      }
      if (is_given || anchor_suits()) return;
    }
  }

  // ---- The stencils ----

  /// The cells of an exact pattern that the anchor has.
  std::vector<Cell> observed_cells() {
    std::map<int64_t, bool> chosen;
    int64_t slime = recipe_.slime;
    int64_t bare = recipe_.bare;
    const auto choose = [&](int64_t place) {
      if (chosen.emplace(place, is_slime(place)).second) --(is_slime(place) ? slime : bare);
    };
    for (const int64_t place : {int64_t{0}, places() - 1, redrawn_.value_or(0)}) choose(place);
    if (recipe_.filled != 0) {
      for (int64_t place = 0; place < places(); ++place) choose(place);
    } else {
      int64_t tries = std::min(8 * places(), 200 * (recipe_.slime + recipe_.bare));
      for (; tries > 0 && (slime > 0 || bare > 0) && chosen.size() < kMostCells; --tries) {
        const int64_t place = dice_.between(0, places() - 1);
        if ((is_slime(place) ? slime : bare) > 0) choose(place);
      }
    }
    return mapped(chosen, [&](const auto& place) {
      return Cell{cell_at(place.first).dx, cell_at(place.first).dz, place.second ? 1 : -1};
    });
  }

  /// Turns the signs of an exact pattern into those of the form.
  void give_form(std::vector<Cell>& cells) {
    const auto keep_only = [&](int32_t sign) {
      if (std::ranges::count(cells, sign, &Cell::weight) == 0) return;
      std::erase_if(cells, [sign](const Cell& cell) { return cell.weight != sign; });
    };
    const auto set_all = [&](auto sign) {
      for (Cell& cell : cells) cell.weight = sign();
    };
    switch (recipe_.form) {
      case Form::kExact: return;
      case Form::kSlimeOnly: return keep_only(1);
      case Form::kBareOnly: return keep_only(-1);
      case Form::kNearMiss: cells.back().weight *= -1; return;
      case Form::kMismatches: return turn_some(cells);
      case Form::kMost: return set_all([] { return 1; });
      case Form::kFewest: return set_all([] { return -1; });
      case Form::kWeighted: return set_all([&] { return dice_.one_in(2) ? 1 : -1; });
    }
  }

  void turn_some(std::vector<Cell>& cells) {
    int64_t wanted = recipe_.mismatches;
    int64_t left = std::ssize(cells);
    for (Cell& cell : cells) {
      if (dice_.between(1, left--) > wanted) continue;
      cell.weight *= -1;
      --wanted;
    }
  }

  int32_t score_of(const Stencil& stencil) const {
    return reference::score(stencil, anchor_.seed, anchor_.x, anchor_.z, recipe_.rule);
  }

  Stencil stencil() {
    Stencil made{static_cast<int32_t>(recipe_.box.width + 2 * recipe_.margin),
                 static_cast<int32_t>(recipe_.box.height + 2 * recipe_.margin), observed_cells()};
    give_form(made.cells);
    const bool each_its_own =
        recipe_.weight == 0 || (recipe_.weight == 1 && recipe_.form == Form::kWeighted);
    for (Cell& cell : made.cells) {
      cell.weight *= each_its_own ? dice_.between(1, kLargestWeight) : recipe_.weight;
    }
    const int32_t score = recipe_.form == Form::kNearMiss ? made.highest_score() : score_of(made);
    made.threshold =
        std::max(std::min(score, recipe_.most_threshold) - recipe_.raise, kLowestThreshold);
    return made;
  }

  /// It is exact if the first is, so that a scanner of exact patterns takes them all.
  Stencil further_stencil() {
    const Recipe further{
        .form = is_exact(recipe_.form) || dice_.one_in(2) ? Form::kExact : recipe_.form,
        .box = {dice_.between(1, kFurtherSide), dice_.between(1, kFurtherSide)},
        .slime = recipe_.slime};
    Planter planter(further, dice_);
    planter.anchor_ = anchor_;
    return planter.stencil();
  }

  // ---- The query around the anchor ----

  Region region() {
    const auto stretch = [&](int64_t hit, int64_t wanted, Place place, int64_t side) {
      const int64_t length = std::min(wanted, last_start(side) - INT32_MIN + 1);
      const int64_t first = hit - index_at(place, length);
      return std::pair(std::clamp<int64_t>(first, INT32_MIN, last_start(side) - length + 1),
                       length);
    };
    const auto [x0, width] =
        stretch(anchor_.x, recipe_.region.width, recipe_.column, recipe_.box.width);
    const auto [z0, height] =
        stretch(anchor_.z, recipe_.region.height, recipe_.row, recipe_.box.height);
    return {x0, z0, width, height};
  }

  Seeds seeds() {
    __extension__ using Wide = __int128;
    const Wide stride = Wide{recipe_.range_length} + recipe_.range_gap;
    Wide start = anchor_.seed - stride * index_at(recipe_.among_seeds, recipe_.ranges);
    start -= index_at(recipe_.among_seeds, recipe_.range_length);
    std::vector<SeedRange> ranges;
    for (int64_t i = 0; i < recipe_.ranges; ++i, start += stride) {
      const Wide first = std::max<Wide>(start, INT64_MIN);
      const Wide last = std::min<Wide>(start + recipe_.range_length - 1, INT64_MAX);
      if (first <= last)
        ranges.push_back({static_cast<int64_t>(first), static_cast<int64_t>(last)});
    }
    return Seeds(std::move(ranges)).under(recipe_.rule);
  }

  const Recipe& recipe_;
  Dice& dice_;
  Anchor anchor_{};
  std::optional<int64_t> redrawn_;  ///< a place of the box
};

}  // namespace

Trial plant(const Recipe& recipe, Dice& dice) {
  return Planter(recipe, dice).plant();
}

int64_t overturning_seed(Dice& dice, Redraw redraw, int64_t x, int64_t z, Salt salt) {
  const RedrawTable& table =
      redraw == Redraw::kGained ? RedrawTable::gained() : RedrawTable::lost();
  const uint64_t state = dice.one_of(table.states()) ^ kScramble ^ salt.scramble;
  return static_cast<int64_t>(state - x_term(x) - z_term(z) + (dice.bits() << 48));
}

Stencil KnownHit::stencil() const {
  return parse_pattern({{{}, pattern}}, {});
}

Trial KnownHit::in(const Region& region) const {
  const Stencil exact = stencil();
  return {.query = {Seeds(seed), region, {exact}}, .known = {{seed, x, z, exact.threshold, 0}}};
}

Trial KnownHit::within(int64_t radius) const {
  return in(square_around({x, z}, radius));
}

Trial KnownHit::among_seeds(double count) const {
  const auto seeds = static_cast<int64_t>(std::min(count, 0x1p48));
  const auto anchors = static_cast<int64_t>(count / seeds) | 1;
  Trial trial = in({x - anchors + 1, z, anchors, 1});
  const int64_t first = std::clamp<int64_t>(seed - seeds / 3, 0, kAllSeeds.last - seeds + 1);
  trial.query.seeds = Seeds({{first, first + seeds - 1}});
  return trial;
}

}  // namespace slimelab::host::check
