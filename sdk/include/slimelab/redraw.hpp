// The redraw pass, which lets a fast filter look at first draws alone and still miss nothing.
//
// Java's redraw overturns the first draw in 209,712 of the 2^48 states. A chunk is *gained* if it
// is slime only by the redraw, and *lost* if the redraw takes its slime away. An anchor is *helped*
// if a positive cell lies on a gained chunk or a negative cell on a lost one. Any other anchor
// scores no more than its first draws say, so a filter on first draws passes all hits among them.
//
// So the work divides cleanly, and each hit is reported once:
//   - the main pass calls judge() on what its filter passes, and leaves helped anchors alone;
//   - the redraw pass finds the few overturned chunks of each row and reports the helped hits.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "slimelab/query.hpp"
#include "slimelab/rule.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab {

struct Judgement {
  int32_t score = 0;
  int32_t helping_cell = -1;  ///< the first cell that the redraw helps, if any

  /// Whether the main pass reports this anchor.
  SLIMELAB_HD bool is_plain_hit(int32_t threshold) const {
    return score >= threshold && helping_cell < 0;
  }
};

/// Whether the redraw overturns the first draw of `state` in favour of a cell with this weight.
SLIMELAB_HD constexpr bool redraw_helps(uint64_t state, int32_t weight, Salt salt = {}) {
  const uint32_t draw = first_draw(state, salt);
  return draw >= kFirstRedrawn && is_slime(state, salt) == (weight > 0) &&
         (draw % 10 == 0) != (weight > 0);
}

/// The exact score of an anchor, and which pass owns it.
SLIMELAB_HD inline Judgement judge(View<Cell> cells, int64_t seed, int64_t x, int64_t z,
                                   Salt salt = {}) {
  Judgement result;
  for (uint32_t i = cells.size; i-- > 0;) {
    const uint64_t state = chunk_state(seed, x + cells[i].dx, z + cells[i].dz);
    if (is_slime(state, salt)) result.score += cells[i].weight;
    if (redraw_helps(state, cells[i].weight, salt)) result.helping_cell = static_cast<int32_t>(i);
  }
  return result;
}

/// Whether an anchor scores no more than `slack` below the highest. It leaves as soon as it knows.
SLIMELAB_HD inline bool loses_at_most(int64_t slack, View<Cell> cells, int64_t seed, int64_t x,
                                      int64_t z, Salt salt = {}) {
  for (const Cell& cell : cells) {
    if (is_slime(seed, x + cell.dx, z + cell.dz, salt) == (cell.weight > 0)) continue;
    slack -= cell.weight > 0 ? cell.weight : -cell.weight;
    if (slack < 0) return false;
  }
  return true;
}

/// The one x whose F(x) equals `term` in the low 32 bits. Divided by kXLinear, the equation is
/// x + c x^2 = y with an even c. The first guesses of x and of the reciprocal of the slope are
/// right in 4 bits, and each of Newton's steps doubles that.
SLIMELAB_HD constexpr int32_t x_with_term(uint32_t term) {
  constexpr auto inverse = static_cast<uint32_t>(inverse_of(kXLinear));
  constexpr uint32_t c = kXSquared * inverse;
  const uint32_t y = term * inverse;
  uint32_t x = y - c * y * y;
  uint32_t reciprocal = 1;
  for (int i = 0; i < 3; ++i) {
    const uint32_t cx = c * x;
    reciprocal *= 2 - (2 * cx + 1) * reciprocal;
    x -= ((cx + 1) * x - y) * reciprocal;
  }
  return static_cast<int32_t>(x);
}

/// Overturned states of one kind, in buckets of 2^32 consecutive states.
struct RedrawView {
  static constexpr uint32_t kBuckets = 1 << 16;
  View<uint64_t> states;
  View<uint32_t> starts;  ///< bucket b is states[starts[b]] up to states[starts[b + 1]]

  /// F(x) lies within 2^32 of zero, so this bucket and the next two hold all that a row can reach.
  /// `row` is seed + G(z).
  SLIMELAB_HD static uint32_t first_bucket(uint64_t row) {
    return (static_cast<uint32_t>(row >> 32) - 1) % kBuckets;
  }

  /// Calls visit(x) for each chunk of the row whose state is listed.
  template <class Visit>
  SLIMELAB_HD void for_each_in_row(uint64_t row, Visit visit) const {
    const uint32_t bucket = first_bucket(row);
    const uint32_t end = starts[(bucket + 3) % kBuckets] + (bucket + 3) / kBuckets * states.size;
    for (uint32_t i = starts[bucket]; i < end; ++i) {
      const uint64_t state = states[i < states.size ? i : i - states.size];
      const int32_t x = x_with_term(static_cast<uint32_t>(state - row));
      if (((row + x_term(x)) & kStateMask) == state) visit(x);
    }
  }
};

class RedrawTable {
 public:
  /// The 91,744 gained states. Built on first use, in a few milliseconds.
  static const RedrawTable& gained() {
    static const RedrawTable table(helping(+1));
    return table;
  }

  /// The 117,968 lost states.
  static const RedrawTable& lost() {
    static const RedrawTable table(helping(-1));
    return table;
  }

  /// Those of any salt. Another salt's last until this thread asks for yet another.
  static const RedrawTable& gained(Salt salt) { return for_salt<+1>(gained(), salt); }
  static const RedrawTable& lost(Salt salt) { return for_salt<-1>(lost(), salt); }

  Salt salt() const { return salt_; }
  const std::vector<uint64_t>& states() const { return states_; }
  const std::vector<uint32_t>& starts() const { return starts_; }
  RedrawView view() const { return {view_of(states_), view_of(starts_)}; }

 private:
  template <int32_t kWeight>
  static const RedrawTable& for_salt(const RedrawTable& usual, Salt salt) {
    if (salt == usual.salt_) return usual;
    thread_local std::optional<RedrawTable> last;
    if (!last || last->salt_ != salt) {
      std::vector<uint64_t> states = usual.states_;
      for (uint64_t& state : states) state ^= kScramble ^ salt.scramble;
      last = RedrawTable(states, salt);
    }
    return *last;
  }

  static std::vector<uint64_t> helping(int32_t weight) {
    std::vector<uint64_t> found;
    for (uint64_t value = uint64_t{kFirstRedrawn} << 17; value <= kStateMask; ++value) {
      const uint64_t state = state_before(value);
      if (redraw_helps(state, weight)) found.push_back(state);
    }
    return found;
  }

  explicit RedrawTable(const std::vector<uint64_t>& found, Salt salt = {})
      : salt_(salt), starts_(RedrawView::kBuckets + 1) {
    for (const uint64_t state : found) ++starts_[state >> 32];
    for (size_t bucket = 1; bucket < starts_.size(); ++bucket) {
      starts_[bucket] += starts_[bucket - 1];
    }
    states_.resize(found.size());
    for (const uint64_t state : found) states_[--starts_[state >> 32]] = state;
  }

  Salt salt_;
  std::vector<uint64_t> states_;
  std::vector<uint32_t> starts_;
};

/// The redraw pass of one stencil over one region. Its unit of work is a row of chunks: rows
/// 0 to rows() - 1, in any grouping, together give each helped hit of a seed once.
struct RedrawPass {
  RedrawView gained, lost;  ///< left empty where the stencil has no cell of that sign
  View<Cell> cells;
  Region region;
  int32_t stencil_width, stencil_height;
  int32_t highest_score = INT32_MAX;  ///< if it is set, hopeless anchors are left early
  Salt salt{};

  SLIMELAB_HD int64_t rows() const { return region.height + stencil_height - 1; }

  /// Calls visit(x, z, sign) for each overturned chunk of a row that can help some anchor.
  template <class Visit>
  SLIMELAB_HD void for_each_chunk(int64_t seed, int64_t row, Visit visit) const {
    const int64_t z = region.z0 + row;
    for (int32_t sign = 1; sign >= -1; sign -= 2) {
      const RedrawView& table = sign > 0 ? gained : lost;
      if (table.states.size == 0) continue;
      table.for_each_in_row(static_cast<uint64_t>(seed) + z_term(z), [&](int64_t x) {
        if (x >= region.x0 && x < region.x0 + region.width + stencil_width - 1) visit(x, z, sign);
      });
    }
  }

  /// Lays cell `index` on an overturned chunk, and reports the anchor if it is a hit and no
  /// earlier cell is helped too.
  template <class Report>
  SLIMELAB_HD void try_cell(int64_t seed, int64_t chunk_x, int64_t chunk_z, int32_t sign,
                            uint32_t index, int32_t threshold, Report report) const {
    const int64_t x = chunk_x - cells[index].dx;
    const int64_t z = chunk_z - cells[index].dz;
    if (cells[index].weight * sign < 0 || !contains(region, x, z)) return;
    // A large stencil has thousands of anchors on each overturned chunk, and few are worth judging.
    if (!loses_at_most(int64_t{highest_score} - threshold, cells, seed, x, z, salt)) return;
    const Judgement judged = judge(cells, seed, x, z, salt);
    if (judged.score >= threshold && judged.helping_cell == static_cast<int32_t>(index)) {
      report(Hit{seed, static_cast<int32_t>(x), static_cast<int32_t>(z), judged.score, 0});
    }
  }

  /// Runs rows `first` up to `end` on the CPU.
  void run(int64_t seed, int64_t first, int64_t end, int32_t threshold, Sink& sink) const {
    for (int64_t row = first; row < end; ++row) {
      prefetch(seed, row);
      for_each_chunk(seed, row, [&](int64_t x, int64_t z, int32_t sign) {
        for (uint32_t i = 0; i < cells.size; ++i) {
          try_cell(seed, x, z, sign, i, threshold, [&](const Hit& hit) { sink.hit(hit); });
        }
      });
    }
  }

  /// A row reads two random places of a table, the second named by the first. This asks for each of
  /// them some rows ahead. GCC would drop a call of it, as having no effect.
  [[gnu::always_inline]] void prefetch(int64_t seed, int64_t row) const {
    const auto bucket = [&](int64_t ahead) {
      return RedrawView::first_bucket(static_cast<uint64_t>(seed) +
                                      z_term(region.z0 + row + ahead));
    };
    for (const RedrawView* table : {&gained, &lost}) {
      if (table->states.size == 0) continue;
      __builtin_prefetch(table->starts.data + bucket(8));
      __builtin_prefetch(table->states.data + table->starts[bucket(4)]);
      __builtin_prefetch(table->states.data +
                         table->starts[(bucket(4) + 3) % RedrawView::kBuckets]);
    }
  }
};

/// The pass with its tables in host memory. Call it in `prepare`; the stencil must outlive it.
inline RedrawPass redraw_pass(const Stencil& stencil, const Region& region, Salt salt = {}) {
  return {stencil.highest_score() > 0 ? RedrawTable::gained(salt).view() : RedrawView{},
          stencil.lowest_score() < 0 ? RedrawTable::lost(salt).view() : RedrawView{},
          view_of(stencil.cells),
          region,
          stencil.width,
          stencil.height,
          stencil.highest_score(),
          salt};
}

}  // namespace slimelab
