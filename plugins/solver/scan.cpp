// Highway compiles this file once for each vector target. The strips are read with its vectors. The
// loops over states and repeats are the shared code, which the compiler turns into vector code.
#include "solver/scan.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "solver/boxes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "solver/scan.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::solver::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint32_t kSievedTerms = 16;
constexpr uint32_t kBatch = 64;

/// Keeps a count until the part ends, which saves a call to the host for each hit.
struct Tally {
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

/// The sieve's masks for all stems. On a ladder, a cell has one mask for the steps before its carry
/// and one for the rest. So each is noted at that step alone, and running ANDs spread them.
class Sifted {
 public:
  Sifted(const Sieve& sieve, View<Term> terms) {
    for (Row& row : before_) row.fill(~uint64_t{0});
    for (Row& row : from_) row.fill(~uint64_t{0});
    for (uint32_t i = 1; i < std::min(terms.size, kSievedTerms); ++i) {
      note(sieve, terms[0], terms[i]);
    }
    for (uint32_t step = 1; step < Sieve::kSteps; ++step) {
      narrow(before_[Sieve::kSteps - step], before_[Sieve::kSteps - step + 1]);
      narrow(from_[step], from_[step - 1]);
    }
    for (uint32_t step = 0; step < Sieve::kSteps; ++step) narrow(from_[step], before_[step + 1]);
  }

  /// Calls visit(rough) for the rough middles that pass.
  template <class Visit>
  void for_each(Visit visit) const {
    for (uint32_t step = 0; step < Sieve::kSteps; ++step) {
      for (uint64_t ladders = bits_of(from_[step]); ladders != 0;) {
        const uint32_t ladder = take_bit(ladders);
        for (uint64_t left = from_[step][ladder]; left != 0;) {
          visit(take_bit(left) * Sieve::kStems + Sieve::stem(ladder, step));
        }
      }
    }
  }

 private:
  using Row = std::array<uint64_t, Sieve::kLadders>;

  static void narrow(Row& row, const Row& other) {
    for (uint32_t ladder = 0; ladder < Sieve::kLadders; ++ladder) row[ladder] &= other[ladder];
  }

  void note(const Sieve& sieve, Term pivot, Term term) {
    std::array<uint32_t, Sieve::kLadders> carrying, bottom, top;
    for (uint32_t ladder = 0; ladder < Sieve::kLadders; ++ladder) {
      carrying[ladder] = Sieve::kSteps - (ladder % kStep + term.shift % 256) / kStep;
      bottom[ladder] = Sieve::index(pivot, term, Sieve::stem(ladder, 0));
      top[ladder] = Sieve::index(pivot, term, Sieve::stem(ladder, Sieve::kSteps - 1));
    }
    for (uint32_t ladder = 0; ladder < Sieve::kLadders; ++ladder) {
      before_[carrying[ladder]][ladder] &= sieve.masks[bottom[ladder]];
      from_[carrying[ladder]][ladder] &= sieve.masks[top[ladder]];
    }
  }

  alignas(64) std::array<Row, Sieve::kSteps + 1> before_, from_;
};

/// Calls visit(box) for the boxes that suit the lead.
template <class Visit>
void for_each_box(const Sieve& sieve, View<Term> lead, Visit visit) {
  for (uint32_t ladder = 0; ladder < Sieve::kLadders; ++ladder) {
    for (uint32_t step = 0; step < Sieve::kSteps;) {
      const uint32_t stem = Sieve::stem(ladder, step);
      for (uint64_t left = box_starts(sieve, lead, stem); left != 0;) {
        const Box box(lead, take_bit(left) * Sieve::kStems + stem);
        if (box.suits_lead()) visit(box);
      }
      step += room_in_field<kStep>(lead, stem);
    }
  }
}

/// Calls visit(state) for the states of a slice, state_at(index), that a column allows.
template <class Column, class StateAt, class Visit>
void for_each_allowed(const Slice& slice, const Column& column, StateAt state_at, Visit visit) {
  using State = decltype(state_at(0));
  for (size_t first = slice.first; first < slice.end; first += kBatch) {
    const size_t size = std::min<size_t>(kBatch, slice.end - first);
    std::array<State, kBatch> allowed;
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
bool wide_fits(Tag tag, const Strips& strips, View<Probe> probes, uint32_t state, uint32_t first,
               uint64_t* words) {
  const auto read = [tag](const uint64_t* word, int bit) {
    return Or(ShiftRightSame(LoadU(tag, word), bit),
              ShiftLeftSame(hn::ShiftLeft<1>(LoadU(tag, word + 1)), 63 - bit));
  };
  auto west = Not(Zero(tag));
  auto east = west;
  for (uint32_t i = 0; i < probes.size; i += kProbesPerLook) {
    for (uint32_t j = 0; j < kProbesPerLook; ++j) {
      const auto [word, bit] = strips.find(probes[i + j], state, first);
      west = And(west, read(word, bit));
      east = And(east, read(word + Lanes(tag), bit));
    }
    if (AllTrue(tag, Eq(Or(west, east), Zero(tag)))) return false;
  }
  StoreU(west, tag, words);
  StoreU(east, tag, words + Lanes(tag));
  return true;
}

/// Calls visit(i) for each anchor i below `end` that passes the probes.
template <class Visit>
void for_each_fit(const Strips& strips, View<Probe> probes, uint32_t state, uint32_t end,
                  Visit visit) {
  const hn::CappedTag<uint64_t, kLinePadding / 2> tag;
  for (uint32_t first = 0, count = 0; first < end; first += 64 * count) {
    uint64_t words[kLinePadding];
    count = end - first > 64 ? 2 * Lanes(tag) : 1;
    if (count == 1) {
      words[0] = strips.fits(probes, state, first, end);
    } else if (!wide_fits(tag, strips, probes, state, first, words)) {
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
       Tally& out)
      : layout_(layout), search_(search), tables_(tables), piece_(piece), out_(out) {}

  /// Finds the roots of a row of classes, and solves each at all its repeats.
  void main_pass(uint32_t row) {
    const Pattern& pattern = search_.pattern;
    const int64_t z = piece_.z.at(row);
    LeadColumn lead;
    lead.place(pattern, z);
    const View<Probe> probes = line_up(tables_.even, 0, z);
    const auto low_at = [](uint32_t index) { return low_state(index); };
    for_each_allowed(piece_.lows, lead, low_at, [&](uint32_t low) {
      for_each_fit(tables_.even, probes, low, piece_.x.classes, [&](uint32_t index) {
        if (is_root(pattern, low, piece_.x.at(index), z)) solve_class(low, index, row);
      });
    });
  }

  /// Puts each gained state on each member of a family, along one row of anchors.
  void redraw_pass(const Family& family, int64_t z) {
    FamilyColumn column;
    column.place(family, z);
    fitting_.clear();
    const auto gained_at = [states = tables_.gained.data](size_t index) { return states[index]; };
    for_each_allowed(piece_.gained, column, gained_at,
                     [&](uint64_t state) { fitting_.push_back(state); });
    for (uint32_t i = family.first_member; i < family.end_member && !fitting_.empty(); ++i) {
      const uint32_t cell = layout_.cells().members()[i];
      const View<Probe> probes = line_up(tables_.even_or_gained, cell, z);
      for (const uint64_t state : fitting_) {
        for_each_fit(
            tables_.even_or_gained, probes, static_cast<uint32_t>(state), piece_.x.classes,
            [&](uint32_t index) { try_gained(search_, cell, state, piece_.x, index, z, out_); });
      }
    }
  }

 private:
  View<Probe> line_up(const Strips& strips, uint32_t held, int64_t z) {
    return {probes_, strips.line_up(search_.pattern, held, piece_.x.first, z, probes_)};
  }

  void solve_class(uint32_t root, uint32_t index, uint32_t row) {
    const uint32_t count = piece_.x.repeats_of(index);
    const bool together = search_.method.shares_lead;
    for (uint32_t i = 0; together && i < count; ++i) {
      repeats_.place(search_.pattern, piece_.x.at(index), i);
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

  View<Term> place_terms(Term* terms, uint32_t root, int64_t x, int64_t z) const {
    for (uint32_t i = 0; i < search_.term_count(); ++i) {
      terms[i] = term_of(root, search_.pattern.offset(i, x, z));
    }
    return {terms, search_.term_count()};
  }

  void solve_apart(uint32_t root, int64_t x, int64_t z) {
    if (search_.method.solved_bits == kLowBits) return search_.walk(root, x, z, out_);
    const View<Term> terms = place_terms(terms_, root, x, z);
    Sifted(tables_.sieve, terms).for_each([&](uint32_t rough) {
      if (suits_all(terms, rough)) search_.finish(root, rough, terms, x, z, out_);
    });
  }

  /// Solves `count` repeats, from the anchor at x on.
  void solve_together(uint32_t root, int64_t x, int64_t z, uint32_t count) {
    place_terms(first_terms_, root, x, z);
    for_each_box(tables_.sieve, {first_terms_, search_.pattern.lead}, [&](const Box& box) {
      for (uint64_t left = repeats_that_may_suit(box, count); left != 0;) {
        const int64_t anchor_x = x + take_bit(left) * kPeriodX;
        const View<Term> terms = place_terms(terms_, root, anchor_x, z);
        for (uint32_t i = 0; i < box.size(); ++i) {
          if (suits_all(terms, box[i])) search_.finish(root, box[i], terms, anchor_x, z, out_);
        }
      }
    });
  }

  uint64_t repeats_that_may_suit(const Box& box, uint32_t count) const {
    uint64_t left = low_bits(count);
    for (uint32_t i = 0; i < Repeats::cells(search_.pattern) && left != 0; ++i) {
      const Term term = first_terms_[search_.pattern.lead + i];
      std::array<uint32_t, kMostRepeats> suits;
      for (uint32_t k = 0; k < kMostRepeats; ++k) {
        suits[k] = box.may_suit(repeats_.moved(term, i, k));
      }
      left &= bits_of(suits);
    }
    return left;
  }

  const Layout& layout_;
  const Search& search_;
  const Tables& tables_;
  const Piece& piece_;
  Tally& out_;
  Probe probes_[kMostProbes] = {};
  Term terms_[kMostTerms] = {};
  Term first_terms_[kMostTerms] = {};
  Repeats repeats_{};
  std::vector<uint64_t> fitting_;
};

}  // namespace

HWY_FLATTEN void scan_piece(const Layout& layout, const Search& search, const Tables& tables,
                            const Piece& piece, Sink& sink) {
  Tally tally{sink};
  Scan scan(layout, search, tables, piece, tally);
  for (uint32_t row = 0; row < piece.z.classes; ++row) {
    scan.main_pass(row);
    for (uint32_t repeat = 0; repeat < piece.z.repeats_of(row); ++repeat) {
      for (const Family& family : layout.cells().families()) {
        scan.redraw_pass(family, piece.z.at(row, repeat));
      }
    }
  }
  if (tally.counted != 0) sink.count(tally.counted);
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
