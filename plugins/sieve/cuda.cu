#include "sieve/kernel.cuh"
#include "sieve/schedule.hpp"
#include "slimelab/cuda/redraw.cuh"
#include "slimelab/cuda/scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::sieve {

class Cuda : public cuda::Scanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    const Pattern pattern(query.stencil());
    const Schedule schedule(query, pattern, costs(pattern));
    return {schedule.parts(), schedule.seconds() + cuda::transfer_seconds(query, schedule.parts()),
            setup_seconds(query.stencil())};
  }

  void prepare(const Query& query, const Options& options) {
    pattern_ = Pattern(query.stencil());
    schedule_ = Schedule(query, pattern_, costs(pattern_));
    cells_.upload(slime_cells_first(query.stencil()));
    redraws_.prepare(query);
    hits_.prepare(options);
    cuda::resident_blocks(sweep_patches, kWarpSize, shared_bytes(pattern_));
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const Share share = schedule_[part.index];
    const Job job = job_for(share, part.threshold());
    const uint64_t blocks = std::min<uint64_t>(job.units, 1 << 18);
    hits_.collect(sink, [&](cuda::HitWriter out) {
      sweep_patches<<<blocks, kWarpSize, shared_bytes(pattern_)>>>(job, out);
      redraws_.launch(share.first_seed, share.seed_count, share.first_row, share.end_row,
                      part.threshold(), out);
    });
  }

 private:
  static Costs costs(const Pattern& pattern) {
    return {.patch_rows = kLineWords - (pattern.height - 1),
            .row_grain = kLineWords,
            .patches = 1 << 16,
            .few_repeats = kFewRepeats,
            .part = 0.15,
            .patch = 5e-10,
            .word = 1e-12,
            .compare = 1.5e-13,
            .class_start = 2.2e-10,
            .repeat_row = 1e-11,
            .exact_cell = 1.6e-11,
            .redraw_row = 4e-11};
  }

  Job job_for(const Share& share, int32_t score) const {
    const auto place = [](Offset cell) { return cell.dx * kLineBytes + cell.dz * kWordBytes; };
    Job job{.pattern = pattern_,
            .matcher = {cells_.view(), score},
            .seeds = redraws_.seeds(),
            .patches = schedule_.patches(),
            .first_seed = share.first_seed,
            .first_patch = share.first_patch,
            .patch_count = share.patch_count,
            .units = share.seed_count * share.patch_count,
            .window_mask = pattern_.window() * kLineBytes - 1,
            .first_place = place(pattern_.first),
            .places = {}};
    std::ranges::transform(pattern_.others, job.places, place);
    return job;
  }

  Pattern pattern_;
  Schedule schedule_;
  cuda::Buffer<Cell> cells_;
  cuda::Redraws redraws_;
  cuda::HitBuffer hits_;
};

}  // namespace slimelab::sieve

SLIMELAB_PLUGIN(slimelab::sieve::Cuda)
