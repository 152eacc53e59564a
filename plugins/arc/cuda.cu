#include "arc/layout.hpp"
#include "slimelab/comb/cuda_team.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::arc {

struct EveryHit {
  int32_t least;
  cuda::HitWriter out;

  SLIMELAB_HD int32_t threshold() const { return least; }
  __device__ static void begin(uint64_t /*comb*/) {}
  __device__ void take(const Comb& comb, uint32_t step, int32_t score) const {
    if (cuda::lane() == 0) out.push(comb.seed(step), comb.x, comb.z, score);
  }
};

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& /*options*/) {
    Plan plan = Layout(query, kCudaPrices).plan();
    plan.seconds += cuda::transfer_seconds(query, plan.parts);
    return plan;
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = Layout(query, kCudaPrices);
    ranges_.upload(layout_.ranges());
    solver_.prepare(query.stencil(), query.salt());
    hits_.prepare(options);
    pacer_.prepare(query, options);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    const uint64_t start = layout_.first_comb(part);
    const uint64_t count = layout_.comb_count(part);
    pacer_.cut({count, count * layout_.comb_seconds(), solver_.at_once()},
               [&](uint64_t first, uint64_t end) {
                 return hits_.collect(sink, [&](cuda::HitWriter out) {
                   solver_.start(layout_.combs(ranges_.view()), start + first, start + end,
                                 {part.threshold(), out});
                 });
               });
  }

 private:
  Layout layout_;
  cuda::Buffer<RangeOfCombs> ranges_;
  GpuSolver<Combs, EveryHit> solver_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::arc

SLIMELAB_PLUGIN(slimelab::arc::Cuda)
