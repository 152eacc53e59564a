// The sieve on the CPU. A patch is swept along x, one line of parity words at a time, through a
// window of lines that stays in the cache. Each lane has a run of rows to itself, so the word under
// any cell of the pattern is one aligned load away, and a vector tests up to 512 classes.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sieve/cpu.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sieve/repeats-inl.hpp"
#include "sieve/schedule.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"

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
  Sweep(const Pattern& pattern, const ParityTable& table, int64_t seed, const Patch& patch,
        uint32_t* memory)
      : pattern_(pattern),
        table_(table),
        patch_(patch),
        seed_(seed),
        run_(ceil_div<uint32_t>(patch.rows, hn::Lanes(kTag))),
        line_size_((run_ + pattern.height - 1) * hn::Lanes(kTag)),
        last_slot_(pattern.window() - 1),
        row_terms_(memory),
        window_(memory + line_size_) {
    const uint32_t lanes = hn::Lanes(kTag);
    const uint32_t z0 = patch.z0 + pattern.corner.dz;
    for (uint32_t i = 0; i < line_size_; ++i) {
      row_terms_[i] = static_cast<uint64_t>(seed) + z_term(z0 + i % lanes * run_ + i / lanes);
    }
  }

  /// Calls visit(Class) for each class in which the slime cells agree.
  template <class Visit>
  HWY_INLINE void for_each_class(Visit visit) {
    for (uint32_t line = 0; line + 1 < pattern_.width; ++line) fill(line);
    for (uint32_t line = 0; line < patch_.lines; ++line) {
      fill(line + pattern_.width - 1);
      compare(line, visit);
    }
  }

 private:
  uint32_t* words_under(uint32_t line, Offset cell) const {
    return window_ + ((line + cell.dx) & last_slot_) * line_size_ + cell.dz * hn::Lanes(kTag);
  }

  void fill(uint32_t line) {
    const Salt salt = pattern_.salt;
    const Line terms(table_, patch_.x0 + pattern_.corner.dx + line);
    uint32_t* HWY_RESTRICT to = words_under(line, {0, 0});
    const uint32_t* HWY_RESTRICT from = row_terms_;
    const size_t size = line_size_;
    for (size_t i = 0; i < size; i += hn::Lanes(kTag)) {
      hn::Store(words(terms, hn::Load(kTag, from + i), salt), kTag, to + i);
    }
  }

  template <class Visit>
  HWY_INLINE void compare(uint32_t line, Visit visit) const {
    const uint32_t* first = words_under(line, pattern_.first);
    const uint32_t* others[Pattern::kMostOthers];
    const size_t count = pattern_.other_count;
    for (size_t i = 0; i < count; ++i) others[i] = words_under(line, pattern_.others[i]);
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
      const auto lanes = hn::Gt(agree, hn::Zero(kTag));
      if (hn::AllFalse(kTag, lanes)) continue;

      alignas(64) uint32_t classes[kMostLanes];
      hn::Store(agree, kTag, classes);
      for_each_lane(lanes, [&](uint32_t lane) {
        const uint32_t row = lane * run_ + step;
        if (row >= patch_.rows) return;
        for (uint32_t bits = classes[lane]; bits != 0; bits &= bits - 1) {
          visit(patch_.class_at(seed_, line, row, lowest_bit(bits), first[at + lane]));
        }
      });
    }
  }

  const Pattern& pattern_;
  const ParityTable& table_;
  Patch patch_;
  int64_t seed_;
  uint32_t run_;  ///< rows for each lane
  uint32_t line_size_, last_slot_;
  uint32_t *row_terms_, *window_;
};

void scan_patch(const Pattern& pattern, const ParityTable& table, const Matcher& matcher,
                int64_t seed, const Patch& patch, uint32_t few_repeats, uint32_t* memory,
                Tally& tally) {
  Sweep(pattern, table, seed, patch, memory).for_each_class([&](const Class& found) {
    if (found.has_few_repeats(few_repeats)) return found.verify_all(matcher, tally);
    visit_repeats(found, pattern, matcher, tally);
  });
}

}  // namespace slimelab::sieve::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::sieve {

HWY_EXPORT(scan_patch);

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Schedule schedule(query, Pattern(query.stencil()), kCpuDevice);
    return {schedule.parts(), schedule.seconds(), setup_seconds(query.stencil(), kCpuPrices)};
  }

  void prepare(const Query& query, const Options& /*options*/) {
    if (query.salt() != pattern_.salt) table_ = ParityTable(query.salt());
    pattern_ = Pattern(query.stencil(), query.salt());
    schedule_ = Schedule(query, pattern_, kCpuDevice);
    cells_ = slime_cells_first(query.stencil());
    redraws_ = redraw_pass(query.stencil(), query.region, query.salt());
    const size_t line_size = kCpuDevice.patch_rows + pattern_.height * HWY_NAMESPACE::kMostLanes;
    memory_ = hwy::AllocateAligned<uint32_t>((1 + pattern_.window()) * line_size);
    if (!memory_) throw std::bad_alloc();
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Piece piece = schedule_[part.index];
    const auto scan = HWY_DYNAMIC_DISPATCH(scan_patch);
    const Matcher matcher{view_of(cells_), part.threshold(), query.salt()};
    Tally tally(sink);
    for (uint64_t i = 0; i < piece.seed_count; ++i) {
      const int64_t seed = query.seeds[piece.first_seed + i];
      for (uint64_t j = 0; j < piece.patch_count; ++j) {
        scan(pattern_, table_, matcher, seed, schedule_.patches()[piece.first_patch + j],
             kCpuDevice.few_repeats, memory_.get(), tally);
      }
      redraws_.run(seed, piece.first_row, piece.end_row, part.threshold(), sink);
    }
    tally.finish();
  }

 private:
  static constexpr Device kCpuDevice{
      .patch_rows = 512, .row_grain = 16, .patches = 16, .few_repeats = 8, .prices = kCpuPrices};

  ParityTable table_;
  Pattern pattern_;
  Schedule schedule_;
  std::vector<Cell> cells_;
  RedrawPass redraws_{};
  hwy::AlignedFreeUniquePtr<uint32_t[]> memory_;
};

}  // namespace slimelab::sieve

SLIMELAB_PLUGIN(slimelab::sieve::Cpu)
#endif
