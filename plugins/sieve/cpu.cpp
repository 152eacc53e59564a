// The sieve on the CPU.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sieve/cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sieve/schedule.hpp"
#include "sieve/sweep-inl.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/simd/aligned.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::sieve::HWY_NAMESPACE {

template <class Cells, class Test>
HWY_INLINE void scan_patch(const Cells& cells, const Test& test, const ParityTable& table,
                           int64_t seed, const Patch& patch, uint32_t* memory, Tally& tally) {
  Sweep(cells, table, seed, patch, memory).for_each_class(cells, [&](const Class& found) {
    if (found.has_few_repeats(kCpuDevice.few_repeats)) return found.verify_all(test, tally);
    visit_repeats(found, cells, test, tally);
  });
}

void scan_for_pattern(const Pattern& pattern, const Matcher& matcher, const ParityTable& table,
                      int64_t seed, const Patch& patch, uint32_t* memory, Tally& tally) {
  scan_patch(pattern, matcher, table, seed, patch, memory, tally);
}

void scan_for_quorum(const Quorum& quorum, const Judge& judge, const ParityTable& table,
                     int64_t seed, const Patch& patch, uint32_t* memory, Tally& tally) {
  scan_patch(quorum, judge, table, seed, patch, memory, tally);
}

}  // namespace slimelab::sieve::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::sieve {

HWY_EXPORT(scan_for_pattern);
HWY_EXPORT(scan_for_quorum);

class Cpu : public CpuScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Schedule schedule(query, kCpuDevice);
    return {schedule.parts(), schedule.seconds(), setup_seconds(query.stencil(), kCpuPrices)};
  }

  void prepare(const Query& query, const Options& /*options*/) {
    if (query.salt() != pattern_.salt) table_ = ParityTable(query.salt());
    pattern_ = Pattern(query.stencil(), query.salt());
    schedule_ = Schedule(query, kCpuDevice);
    cells_ = slime_cells_first(query.stencil());
    redraws_ = redraw_pass(query.stencil(), query.region, query.salt());
    const size_t line_size = kCpuDevice.patch_rows + pattern_.height * HWY_NAMESPACE::kMostLanes;
    memory_ = simd::aligned_words((1 + pattern_.window()) * line_size);
    if (!memory_) throw std::bad_alloc();
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Stencil& stencil = query.stencil();
    const int32_t threshold = part.threshold();
    if (threshold == stencil.highest_score()) {
      scan(HWY_DYNAMIC_DISPATCH(scan_for_pattern), pattern_,
           Matcher{view_of(cells_), threshold, query.salt()}, query, part, sink);
    } else {
      scan(HWY_DYNAMIC_DISPATCH(scan_for_quorum), Quorum(stencil, threshold, query.salt()),
           Judge{view_of(cells_), stencil.highest_score(), threshold, query.salt()}, query, part,
           sink);
    }
  }

 private:
  void scan(auto scan_patch, const auto& cells, const auto& test, const Query& query,
            const Part& part, Sink& sink) {
    const Piece piece = schedule_[part.index];
    Tally tally(sink);
    for (uint64_t i = 0; i < piece.seed_count; ++i) {
      const int64_t seed = query.seeds[piece.first_seed + i];
      for (uint64_t j = 0; j < piece.patch_count; ++j) {
        scan_patch(cells, test, table_, seed, schedule_.patches()[piece.first_patch + j],
                   memory_.get(), tally);
      }
      redraws_.run(seed, piece.first_row, piece.end_row, part.threshold(), sink);
    }
    tally.finish();
  }

  ParityTable table_;
  Pattern pattern_;
  Schedule schedule_;
  std::vector<Cell> cells_;
  RedrawPass redraws_{};
  simd::AlignedWords memory_;
};

}  // namespace slimelab::sieve

SLIMELAB_PLUGIN(slimelab::sieve::Cpu)
#endif
