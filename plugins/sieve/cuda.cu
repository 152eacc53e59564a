#include "sieve/pattern_sifter.cuh"
#include "sieve/quorum_sifter.cuh"
#include "sieve/schedule.hpp"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::sieve {

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Schedule schedule(query, device_for(query));
    return {schedule.parts(), schedule.seconds() + cuda::transfer_seconds(query, schedule.parts()),
            setup_seconds(query.stencil(), kCudaPrices)};
  }

  void prepare(const Query& query, const Options& options) {
    if (table_.size() == 0 || query.salt() != pattern_.salt)
      table_.upload({ParityTable(query.salt())});
    pattern_ = Pattern(query.stencil(), query.salt());
    schedule_ = Schedule(query, device_for(query));
    cells_.upload(slime_cells_first(query.stencil()));
    redraws_.prepare(query);
    hits_.prepare(options);
    pacer_.prepare(query, options);
    resident_blocks_ =
        query.stencil().is_exact() ? blocks_of<PatternSifter>() : blocks_of<QuorumSifter>();
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Stencil& stencil = query.stencil();
    const int32_t threshold = part.threshold();
    if (threshold == stencil.highest_score()) {
      scan<PatternSifter>({pattern_, {cells_.view(), threshold, query.salt()}}, part, sink);
    } else {
      scan<QuorumSifter>({Quorum(stencil, threshold, query.salt()),
                          {cells_.view(), stencil.highest_score(), threshold, query.salt()}},
                         part, sink);
    }
  }

 private:
  static Device device_for(const Query& query) {
    return {.patch_rows = kLineWords - (Box(query.stencil(), query.salt()).height - 1),
            .row_grain = kLineWords,
            .patches = 1 << 16,
            .few_repeats = kFewRepeats,
            .prices = kCudaPrices};
  }

  template <class Sifter>
  uint64_t blocks_of() const {
    return cuda::resident_blocks(sweep_patches<Sifter>, kWarpSize, shared_bytes(pattern_));
  }

  template <class Sifter>
  void scan(const typename Sifter::Cells& cells, const Part& part, Sink& sink) {
    const Piece whole = schedule_[part.index];
    const uint64_t blocks_per_slice = whole.seed_count * whole.patch_count / whole.slices();
    const cuda::Pacer::Work work{whole.slices(), schedule_.seconds(whole),
                                 resident_blocks_ / blocks_per_slice};
    pacer_.cut(work, [&](uint64_t first, uint64_t end) {
      const Piece piece = whole.slice(first, end);
      const Launch launch = launch_for(piece);
      const uint64_t blocks = std::min<uint64_t>(launch.units, 1 << 18);
      return hits_.collect(sink, [&](cuda::HitWriter out) {
        sweep_patches<Sifter><<<blocks, kWarpSize, shared_bytes(pattern_)>>>(launch, cells, out);
        redraws_.launch(piece.first_seed, piece.seed_count, piece.first_row, piece.end_row,
                        part.threshold(), out);
      });
    });
  }

  Launch launch_for(const Piece& piece) const {
    return {.box = static_cast<const Box&>(pattern_),
            .table = table_.data(),
            .seeds = redraws_.seeds(),
            .patches = schedule_.patches(),
            .first_seed = piece.first_seed,
            .first_patch = piece.first_patch,
            .patch_count = piece.patch_count,
            .units = piece.seed_count * piece.patch_count,
            .window_mask = pattern_.window() * kLineBytes - 1};
  }

  Pattern pattern_;
  Schedule schedule_;
  uint64_t resident_blocks_ = 1;
  cuda::Buffer<ParityTable> table_;
  cuda::Buffer<Cell> cells_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::sieve

SLIMELAB_PLUGIN(slimelab::sieve::Cuda)
