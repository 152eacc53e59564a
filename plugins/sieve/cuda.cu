#include "sieve/kernel.cuh"
#include "sieve/schedule.hpp"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::sieve {

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Pattern pattern(query.stencil());
    const Schedule schedule(query, pattern, device_for(pattern));
    return {schedule.parts(), schedule.seconds() + cuda::transfer_seconds(query, schedule.parts()),
            setup_seconds(query.stencil(), kCudaPrices)};
  }

  void prepare(const Query& query, const Options& options) {
    if (table_.size() == 0 || query.salt() != pattern_.salt)
      table_.upload({ParityTable(query.salt())});
    pattern_ = Pattern(query.stencil(), query.salt());
    schedule_ = Schedule(query, pattern_, device_for(pattern_));
    cells_.upload(slime_cells_first(query.stencil()));
    redraws_.prepare(query);
    hits_.prepare(options);
    pacer_.prepare(query, options);
    resident_blocks_ = cuda::resident_blocks(sweep_patches, kWarpSize, shared_bytes(pattern_));
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Piece piece = schedule_[part.index];
    const uint64_t blocks_per_slice = piece.seed_count * piece.patch_count / piece.slices();
    pacer_.cut(
        {piece.slices(), schedule_.seconds(piece), resident_blocks_ / blocks_per_slice},
        [&](uint64_t first, uint64_t end) { return collect(piece.slice(first, end), part, sink); });
  }

 private:
  double collect(const Piece& piece, const Part& part, Sink& sink) {
    const Launch launch = launch_for(piece, part.threshold());
    const uint64_t blocks = std::min<uint64_t>(launch.units, 1 << 18);
    return hits_.collect(sink, [&](cuda::HitWriter out) {
      sweep_patches<<<blocks, kWarpSize, shared_bytes(pattern_)>>>(launch, out);
      redraws_.launch(piece.first_seed, piece.seed_count, piece.first_row, piece.end_row,
                      part.threshold(), out);
    });
  }

  static Device device_for(const Pattern& pattern) {
    return {.patch_rows = kLineWords - (pattern.height - 1),
            .row_grain = kLineWords,
            .patches = 1 << 16,
            .few_repeats = kFewRepeats,
            .prices = kCudaPrices};
  }

  Launch launch_for(const Piece& piece, int32_t score) const {
    const auto byte_offset = [](Offset cell) {
      return cell.dx * kLineBytes + cell.dz * kWordBytes;
    };
    Launch launch{.pattern = pattern_,
                  .table = table_.data(),
                  .matcher = {cells_.view(), score, pattern_.salt},
                  .seeds = redraws_.seeds(),
                  .patches = schedule_.patches(),
                  .first_seed = piece.first_seed,
                  .first_patch = piece.first_patch,
                  .patch_count = piece.patch_count,
                  .units = piece.seed_count * piece.patch_count,
                  .window_mask = pattern_.window() * kLineBytes - 1,
                  .first_offset = byte_offset(pattern_.first),
                  .other_offsets = {}};
    std::ranges::transform(pattern_.others, launch.other_offsets, byte_offset);
    return launch;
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
