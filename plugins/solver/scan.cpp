// Highway compiles this file once for each vector target. The strips are read with its vectors. The
// loops over states and repeats are the shared code, which the compiler turns into vector code.
#include "solver/scan.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "solver/boxes.hpp"
#include "solver/doubling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/scan.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::solver::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kCellsLookedUp = 16;  ///< in the NearTable; any others are left to suits_all()
constexpr uint32_t kStatesAtOnce = 64;

/// The `out` of search.hpp. It keeps a count until the part ends, which saves a call to the host
/// for each hit. The SDK's Tally cannot count many hits at once.
struct Reporter {
  Sink& sink;
  uint64_t counted = 0;

  void count(uint64_t number) { counted += number; }
  void hit(int64_t seed, int64_t x, int64_t z, int32_t score) {
    sink.count_only() ? count(1) : sink.hit(seed, x, z, score);
  }
};

/// A bit for each flag: whether it is not zero.
template <class Flag, size_t kSize>
uint64_t bits_of(const std::array<Flag, kSize>& flags) {
  const hn::CappedTag<Flag, kSize> tag;
  uint64_t bits = 0;
  for (size_t i = 0; i < kSize; i += Lanes(tag)) {
    uint64_t some = 0;
    StoreMaskBits(tag, Ne(LoadU(tag, &flags[i]), Zero(tag)), reinterpret_cast<uint8_t*>(&some));
    bits |= some << i;
  }
  return bits;
}

/// The rough middles that keep the first cells near the pivot, as a mask for each value of bits 0
/// to 8.
///
/// For one value of the other bits, a cell has one mask for the counts before its carry and one for
/// the counts from there on. So both masks are noted at that count alone, and running ANDs then
/// spread all cells' masks over the other counts at once.
class NearMiddles {
 public:
  NearMiddles(const NearTable& table, View<CircleCell> cells) {
    for (Masks& masks : before_) masks.fill(~uint64_t{0});
    for (Masks& masks : from_) masks.fill(~uint64_t{0});
    for (uint32_t i = 1; i < std::min(cells.size, kCellsLookedUp); ++i) {
      note(table, cells[0], cells[i]);
    }
    for (uint32_t count = 1; count < kCounts; ++count) {
      narrow(before_[kCounts - count], before_[kCounts - count + 1]);
      narrow(from_[count], from_[count - 1]);
    }
    for (uint32_t count = 0; count < kCounts; ++count) narrow(from_[count], before_[count + 1]);
  }

  /// Calls visit(rough) for each of them.
  template <class Visit>
  void for_each(Visit visit) const {
    for (uint32_t count = 0; count < kCounts; ++count) {
      for (uint64_t others = bits_of(from_[count]); others != 0;) {
        const uint32_t other = take_bit(others);
        for (uint64_t left = from_[count][other]; left != 0;) {
          visit(take_rough(left, join_bits0to8(other, count)));
        }
      }
    }
  }

 private:
  using Masks = std::array<uint64_t, kOtherValues>;

  static void narrow(Masks& masks, const Masks& by) {
    for (uint32_t other = 0; other < kOtherValues; ++other) masks[other] &= by[other];
  }

  void note(const NearTable& table, CircleCell pivot, CircleCell cell) {
    std::array<uint32_t, kOtherValues> carry, at_first_count, at_last_count;
    for (uint32_t other = 0; other < kOtherValues; ++other) {
      carry[other] = first_carry(other, cell);
      at_first_count[other] = NearTable::index(pivot, cell, join_bits0to8(other, 0));
      at_last_count[other] = NearTable::index(pivot, cell, join_bits0to8(other, kCounts - 1));
    }
    for (uint32_t other = 0; other < kOtherValues; ++other) {
      before_[carry[other]][other] &= table.masks[at_first_count[other]];
      from_[carry[other]][other] &= table.masks[at_last_count[other]];
    }
  }

  /// By count: what holds before it, and from it on. In the end from_ has the result.
  alignas(64) std::array<Masks, kCounts + 1> before_, from_;
};

/// Calls visit(box) for the boxes that suit the lead.
template <class Visit>
void for_each_box(const NearTable& table, View<CircleCell> lead, Visit visit) {
  for (uint32_t other = 0; other < kOtherValues; ++other) {
    for (uint32_t count = 0; count < kCounts;) {
      const uint32_t bits0to8 = join_bits0to8(other, count);
      for (uint64_t left = box_starts(table, lead, bits0to8); left != 0;) {
        const Box box(lead, take_rough(left, bits0to8));
        if (box.suits_lead()) visit(box);
      }
      count += room_in<Bits<4, 7>>(lead, bits0to8);
    }
  }
}

/// Calls visit(state) for the states of a slice, state_at(index), that a column allows.
template <class Column, class StateAt, class Visit>
void for_each_allowed(const Slice& slice, const Column& column, StateAt state_at, Visit visit) {
  using State = decltype(state_at(0));
  for (size_t first = slice.first; first < slice.end; first += kStatesAtOnce) {
    const size_t size = std::min<size_t>(kStatesAtOnce, slice.end - first);
    std::array<State, kStatesAtOnce> allowed;
    allowed.fill(1);
    for (uint32_t cell = 0; cell < column.count; ++cell) {
      for (size_t i = 0; i < size; ++i) allowed[i] &= column.allows(cell, state_at(first + i));
    }
    for (uint64_t left = bits_of(allowed) & low_bits(size); left != 0;) {
      visit(state_at(first + take_bit(left)));
    }
  }
}

/// As Strips::fits(), for the anchors of two vectors. Returns false if none is left.
template <class Tag>
bool wide_fits(Tag tag, const Strips& strips, View<CellStrip> lined_up, uint32_t state,
               uint32_t first, uint64_t* words) {
  const auto read = [tag](const uint64_t* word, int bit) {
    return Or(ShiftRightSame(LoadU(tag, word), bit),
              ShiftLeftSame(hn::ShiftLeft<1>(LoadU(tag, word + 1)), 63 - bit));
  };
  auto west = Not(Zero(tag));
  auto east = west;
  for (uint32_t i = 0; i < lined_up.size; i += kStripsPerLook) {
    for (uint32_t j = 0; j < kStripsPerLook; ++j) {
      const auto [word, bit] = strips.find(lined_up[i + j], state, first);
      west = And(west, read(word, bit));
      east = And(east, read(word + Lanes(tag), bit));
    }
    if (AllTrue(tag, Eq(Or(west, east), Zero(tag)))) return false;
  }
  StoreU(west, tag, words);
  StoreU(east, tag, words + Lanes(tag));
  return true;
}

/// Calls visit(i) for each anchor i below `end` that passes the strips.
template <class Visit>
void for_each_fit(const Strips& strips, View<CellStrip> lined_up, uint32_t state, uint32_t end,
                  Visit visit) {
  const hn::CappedTag<uint64_t, kLinePadding / 2> tag;
  for (uint32_t first = 0, count = 0; first < end; first += 64 * count) {
    uint64_t words[kLinePadding];
    count = end - first > 64 ? 2 * Lanes(tag) : 1;
    if (count == 1) {
      words[0] = strips.fits(lined_up, state, first, end);
    } else if (!wide_fits(tag, strips, lined_up, state, first, words)) {
      continue;
    }
    for (uint32_t i = 0, start = first; i < count && start < end; ++i, start += 64) {
      for (uint64_t left = words[i] & low_bits(end - start); left != 0;) {
        visit(start + take_bit(left));
      }
    }
  }
}

class Scan {
 public:
  Scan(const Layout& layout, const Search& search, const Tables& tables, const Piece& piece,
       Reporter& out)
      : layout_(layout), search_(search), tables_(tables), piece_(piece), out_(out) {}

  /// Finds the roots of a row of classes, and solves each at all its repeats.
  void main_pass(uint32_t row) {
    const Pattern& pattern = search_.pattern;
    const int64_t z = piece_.z.at(row);
    LeadColumn lead;
    lead.set(pattern, z);
    const View<CellStrip> lined_up = line_up(tables_.even, 0, z);
    const auto low_at = [](uint32_t index) { return low_state(index); };
    for_each_allowed(piece_.lows, lead, low_at, [&](uint32_t low) {
      for_each_fit(tables_.even, lined_up, low, piece_.x.classes, [&](uint32_t index) {
        if (is_root(pattern, low, piece_.x.at(index), z)) solve_class(low, index, row);
      });
    });
  }

  /// Puts each gained state on each member of a family, along one row of anchors.
  void redraw_pass(const Family& family, int64_t z) {
    FamilyColumn column;
    column.set(family, z);
    fitting_.clear();
    const auto gained_at = [states = tables_.gained.states.data](size_t index) {
      return states[index];
    };
    for_each_allowed(piece_.gained, column, gained_at,
                     [&](uint64_t state) { fitting_.push_back(state); });
    for (uint32_t i = family.first_member; i < family.end_member && !fitting_.empty(); ++i) {
      const uint32_t cell = layout_.cells().members()[i];
      const View<CellStrip> lined_up = line_up(tables_.even_or_gained, cell, z);
      for (const uint64_t state : fitting_) {
        for_each_fit(
            tables_.even_or_gained, lined_up, static_cast<uint32_t>(state), piece_.x.classes,
            [&](uint32_t index) {
              if (piece_.x.repeats == 1 || may_fit_a_repeat(search_.pattern, tables_.gained, cell,
                                                            state, piece_.x.at(index), z))
                try_gained(search_, cell, state, piece_.x, index, z, out_);
            });
      }
    }
  }

 private:
  View<CellStrip> line_up(const Strips& strips, uint32_t held, int64_t z) {
    return {lined_up_, strips.line_up(search_.pattern, held, piece_.x.first, z, lined_up_)};
  }

  void solve_class(uint32_t root, uint32_t index, uint32_t row) {
    const uint32_t count = piece_.x.repeats_of(index);
    const bool together = search_.method.sharing == Sharing::kLead;
    for (uint32_t i = 0; together && i < count; ++i) {
      repeat_offsets_.set(search_.pattern, piece_.x.at(index), i);
    }
    for (uint32_t k = 0; k < piece_.z.repeats_of(row); ++k) {
      const int64_t z = piece_.z.at(row, k);
      if (together) {
        solve_together(root, piece_.x.at(index), z, count);
      } else {
        for (uint32_t i = 0; i < count; ++i) solve_apart(root, piece_.x.at(index, i), z);
      }
    }
  }

  View<CircleCell> put_on_circle(CircleCell* cells, uint32_t root, int64_t x, int64_t z) const {
    for (uint32_t i = 0; i < search_.circle_cells(); ++i) {
      cells[i] = circle_cell(root, search_.pattern.offset(i, x, z));
    }
    return {cells, search_.circle_cells()};
  }

  void solve_apart(uint32_t root, int64_t x, int64_t z) {
    if (search_.method.solved_bits == kLowBits) return search_.walk(root, x, z, out_);
    const View<CircleCell> cells = put_on_circle(cells_, root, x, z);
    if (cells.size >= kFewestCellsToDouble && !passes_doubled(cells)) return;
    NearMiddles(tables_.near, cells).for_each([&](uint32_t rough) {
      if (suits_all(cells, rough)) search_.finish(root, rough, cells, x, z, out_);
    });
  }

  /// Solves `count` repeats, from the anchor at x on.
  void solve_together(uint32_t root, int64_t x, int64_t z, uint32_t count) {
    put_on_circle(first_cells_, root, x, z);
    for_each_box(tables_.near, {first_cells_, search_.pattern.lead}, [&](const Box& box) {
      for (uint64_t left = repeats_that_may_suit(box, count); left != 0;) {
        const int64_t anchor_x = x + take_bit(left) * kPeriodX;
        const View<CircleCell> cells = put_on_circle(cells_, root, anchor_x, z);
        for (uint32_t i = 0; i < box.size(); ++i) {
          if (suits_all(cells, box[i])) search_.finish(root, box[i], cells, anchor_x, z, out_);
        }
      }
    });
  }

  uint64_t repeats_that_may_suit(const Box& box, uint32_t count) const {
    uint64_t left = low_bits(count);
    for (uint32_t i = 0; i < RepeatOffsets::cells(search_.pattern) && left != 0; ++i) {
      const CircleCell cell = first_cells_[search_.pattern.lead + i];
      std::array<uint32_t, kMostRepeats> suits;
      for (uint32_t k = 0; k < kMostRepeats; ++k) {
        suits[k] = box.may_suit(repeat_offsets_.moved(cell, i, k));
      }
      left &= bits_of(suits);
    }
    return left;
  }

  const Layout& layout_;
  const Search& search_;
  const Tables& tables_;
  const Piece& piece_;
  Reporter& out_;
  CellStrip lined_up_[kMostStrips] = {};
  CircleCell cells_[kMostCircleCells] = {};
  CircleCell first_cells_[kMostCircleCells] = {};
  RepeatOffsets repeat_offsets_{};
  std::vector<uint64_t> fitting_;
};

}  // namespace

HWY_FLATTEN void scan_piece(const Layout& layout, const Search& search, const Tables& tables,
                            const Piece& piece, Sink& sink) {
  Reporter out{sink};
  Scan scan(layout, search, tables, piece, out);
  for (uint32_t row = 0; row < piece.z.classes; ++row) {
    scan.main_pass(row);
    for (uint32_t repeat = 0; repeat < piece.z.repeats_of(row); ++repeat) {
      for (const Family& family : layout.cells().families()) {
        scan.redraw_pass(family, piece.z.at(row, repeat));
      }
    }
  }
  if (out.counted != 0) sink.count(out.counted);
}

}  // namespace slimelab::solver::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::solver {

HWY_EXPORT(scan_piece);

void scan(const Layout& layout, const Search& search, const Tables& tables, const Piece& piece,
          Sink& sink) {
  HWY_DYNAMIC_DISPATCH(scan_piece)(layout, search, tables, piece, sink);
}

}  // namespace slimelab::solver
#endif
