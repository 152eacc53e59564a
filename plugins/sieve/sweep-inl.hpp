// Finds the classes of a patch that are worth a visit, on the CPU. Compiled once for each vector
// target.
//
// A patch is swept along x, one line of parity words at a time, through a window of lines that
// stays in the cache. Each lane has a run of rows to itself, so the word under any cell of the
// pattern is one aligned load away, and a vector tests up to 512 classes.
#if defined(SLIMELAB_SIEVE_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SLIMELAB_SIEVE_SWEEP_INL
#undef SLIMELAB_SIEVE_SWEEP_INL
#else
#define SLIMELAB_SIEVE_SWEEP_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "sieve/patches.hpp"
#include "sieve/repeats-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::sieve::HWY_NAMESPACE {

/// table[index], for indices below 32. With wide vectors a few permutations beat a gather.
HWY_INLINE Vector look_up(const uint32_t* table, Vector index) {
  const uint32_t lanes = hn::Lanes(kTag);
  if (lanes < 8) {
    return hn::GatherIndex(kTag, table, hn::BitCast(hn::RebindToSigned<Tag>(), index));
  }
  const auto lane = hn::IndicesFromVec(kTag, hn::And(index, all(lanes - 1)));
  Vector result = hn::TableLookupLanes(hn::Load(kTag, table), lane);
  for (uint32_t first = lanes; first < 32; first += lanes) {
    result = hn::IfThenElse(hn::Lt(index, all(first)), result,
                            hn::TableLookupLanes(hn::Load(kTag, table + first), lane));
  }
  return result;
}

/// Line::word() in each lane.
HWY_INLINE Vector words(const Line& line, Vector row_terms, Salt salt) {
  const Vector state = hn::Add(all(line.term), row_terms);
  const Vector l = hn::And(hn::Xor(state, all(salt.scramble)), all(kStride - 1));
  const Vector k = hn::Add(hn::Mul(l, all(kTopMultiplier)), all(kTopIncrement));
  const Vector turn = hn::Mul(hn::ShiftRight<kStrideBits>(state), all(line.reciprocal));
  const Vector half = look_up(line.rings, hn::And(hn::ShiftRight<kTop>(k), all(31)));
  const Vector turned = hn::Or(hn::Shr(half, hn::And(turn, all(31))),
                               hn::Shl(hn::ShiftLeft<1>(hn::Not(half)), hn::AndNot(turn, all(31))));
  return hn::Xor(turned, shift_signed<31>(hn::Xor(k, hn::ShiftLeft<kTop>(turn))));
}

/// After this many cells a vector is nearly always empty. To ask sooner costs more in mispredicted
/// branches than it saves.
constexpr size_t kBlindCompares = 16;

class Sweep {
 public:
  /// `memory` has room for a line of row terms and a window of lines.
  Sweep(const Box& box, const ParityTable& table, int64_t seed, const Patch& patch,
        uint32_t* memory)
      : box_(box),
        table_(table),
        patch_(patch),
        seed_(seed),
        run_(ceil_div<uint32_t>(patch.rows, hn::Lanes(kTag))),
        line_size_((run_ + box.height - 1) * hn::Lanes(kTag)),
        last_slot_(box.window() - 1),
        row_terms_(memory),
        window_(memory + line_size_) {
    const uint32_t lanes = hn::Lanes(kTag);
    const uint32_t z0 = patch.z0 + box.corner.dz;
    for (uint32_t i = 0; i < line_size_; ++i) {
      row_terms_[i] = static_cast<uint64_t>(seed) + z_term(z0 + i % lanes * run_ + i / lanes);
    }
  }

  /// Calls visit(Class) for each class that passes a Pattern or a Quorum.
  template <class Cells, class Visit>
  HWY_INLINE void for_each_class(const Cells& cells, Visit visit) {
    for (uint32_t line = 0; line + 1 < box_.width; ++line) fill(line);
    for (uint32_t line = 0; line < patch_.lines; ++line) {
      fill(line + box_.width - 1);
      sift(cells, line, visit);
    }
  }

 private:
  uint32_t* words_under(uint32_t line, Offset cell) const {
    return window_ + ((line + cell.dx) & last_slot_) * line_size_ + cell.dz * hn::Lanes(kTag);
  }

  void fill(uint32_t line) {
    const Salt salt = box_.salt;
    const Line terms(table_, patch_.x0 + box_.corner.dx + line);
    uint32_t* HWY_RESTRICT to = words_under(line, {0, 0});
    const uint32_t* HWY_RESTRICT from = row_terms_;
    const size_t size = line_size_;
    for (size_t i = 0; i < size; i += hn::Lanes(kTag)) {
      hn::Store(words(terms, hn::Load(kTag, from + i), salt), kTag, to + i);
    }
  }

  /// Compares each cell's parity with the first's.
  template <class Visit>
  HWY_INLINE void sift(const Pattern& pattern, uint32_t line, Visit visit) const {
    const uint32_t* first = words_under(line, pattern.first);
    const uint32_t* others[Pattern::kMostOthers];
    const size_t count = pattern.other_count;
    for (size_t i = 0; i < count; ++i) others[i] = words_under(line, pattern.others[i]);
    const uint32_t inside = patch_.bits_inside(line);

    for (uint32_t step = 0; step < run_; ++step) {
      const size_t at = step * hn::Lanes(kTag);
      const Vector parities = hn::Load(kTag, first + at);
      Vector agree = all(inside);
      for (size_t group = 0; group < count; group += kGroup) {
        if (group == kBlindCompares && hn::AllTrue(kTag, hn::Eq(agree, hn::Zero(kTag)))) break;
        for (size_t i = 0; i < kGroup; ++i) {
          agree = hn::AndNot(hn::Xor(parities, hn::Load(kTag, others[group + i] + at)), agree);
        }
      }
      visit_each(agree, first + at, line, step, visit);
    }
  }

  /// Counts the odd cells.
  template <class Visit>
  HWY_INLINE void sift(const Quorum& quorum, uint32_t line, Visit visit) const {
    using Bits [[gnu::vector_size(4 * hn::MaxLanes(kTag))]] = uint32_t;
    const uint32_t* cells[Quorum::kMostCells];
    for (size_t i = 0; i < quorum.size; ++i) cells[i] = words_under(line, quorum.cells[i]);
    const uint32_t inside = patch_.bits_inside(line);

    for (uint32_t step = 0; step < run_; ++step) {
      const size_t at = step * hn::Lanes(kTag);
      const auto read = [&](uint32_t i, Bits& bits) {
        std::memcpy(&bits, cells[i] + at, sizeof bits);
      };
      BitSums<Bits, kCountBits> odd_cells;
      odd_cells.add(0, quorum.size, read);
      Bits classes;
      Bits odd;
      quorum.find_classes(odd_cells, quorum.least, classes, odd);
      const Vector passed = hn::LoadU(kTag, reinterpret_cast<const uint32_t*>(&classes));
      visit_each(hn::And(passed, all(inside)), reinterpret_cast<const uint32_t*>(&odd), line, step,
                 visit);
    }
  }

  template <class Visit>
  HWY_INLINE void visit_each(Vector passed, const uint32_t* parities, uint32_t line, uint32_t step,
                             Visit visit) const {
    const auto lanes = hn::Gt(passed, hn::Zero(kTag));
    if (hn::AllFalse(kTag, lanes)) return;
    alignas(64) uint32_t classes[kMostLanes];
    hn::Store(passed, kTag, classes);
    for_each_lane(lanes, [&](uint32_t lane) {
      const uint32_t row = lane * run_ + step;
      if (row >= patch_.rows) return;
      for (uint32_t bits = classes[lane]; bits != 0; bits &= bits - 1) {
        visit(patch_.class_at(seed_, line, row, lowest_bit(bits), parities[lane]));
      }
    });
  }

  const Box& box_;
  const ParityTable& table_;
  Patch patch_;
  int64_t seed_;
  uint32_t run_;  ///< rows for each lane
  uint32_t line_size_, last_slot_;
  uint32_t *row_terms_, *window_;
};

}  // namespace slimelab::sieve::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
