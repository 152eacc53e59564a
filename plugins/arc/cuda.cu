#include "arc/split.hpp"
#include "slimelab/comb/cuda_team.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/cuda/refinements.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::arc {

struct EveryHit {
  cuda::StencilView stencil;
  Salt salt;
  Claim claim;
  int32_t least;
  cuda::HitWriter out;

  SLIMELAB_HD int32_t threshold() const { return least; }
  __device__ static void begin(uint64_t /*comb*/) {}
  __device__ void take(const Comb& comb, uint32_t step, int32_t score) const {
    const int64_t seed = comb.seed(step);
    if (stencil.refinements.size != 0) {
      int32_t own = 0;
      const BestRefinement best = stencil.best_refinement([&](const Cell& cell) {
        const bool slime = is_slime(seed, comb.x + cell.dx, comb.z + cell.dz, salt);
        own += slime * cell.weight;
        return slime;
      });
      if (!claim.covers(best, least)) return;
      score = cuda::warp_sum(own);
    }
    if (cuda::lane() == 0) out.push(seed, comb.x, comb.z, score);
  }
};

constexpr uint32_t kSieveThreads = 256;

/// Lists the combs that pass, as far as there is room. A thread takes a word of them.
__global__ void __launch_bounds__(kSieveThreads)
    sieve_roots(RootSieve sieve, Combs combs, uint64_t first, uint64_t end, uint64_t* list,
                uint32_t room, unsigned long long* size) {
  const uint64_t word = first + (uint64_t{blockIdx.x} * kSieveThreads + threadIdx.x) * kRootsInWord;
  if (word >= end) return;
  uint64_t roots = sieve.passing(combs(word));
  if (roots == 0) return;
  for (uint64_t place = atomicAdd(size, __popcll(roots)); roots != 0 && place < room;
       roots &= roots - 1)
    list[place++] = word + lowest_bit_of_64(roots);
}

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description(); }

  static Plan plan(const Query& query, const Options& options) {
    Plan plan = Split(query, options, kCudaPrices).plan();
    Query reported = query;
    if (!query.stencil().refinements.empty()) reported.stencils = {refined(query.stencil(), 0)};
    plan.seconds += cuda::transfer_seconds(reported, plan.parts);
    return plan;
  }

  void prepare(const Query& query, const Options& options) {
    split_ = Split(query, options, kCudaPrices);
    ranges_.upload(split_.layout().ranges());
    stencil_.upload(query.stencil());
    hits_.prepare(options);
    pacer_.prepare(query, options);
    if (split_.layout().sieves_roots()) {
      table_.upload(may_be_slime_table(query.salt()));
      listed_.resize(kMostListed);
      listed_count_.resize(1);
    }
    prepare_for(split_.stencil_of({}), query.salt());
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const Layout& layout = split_.layout();
    const Stencil& stencil = split_.stencil_of(part);
    if (&stencil != prepared_) prepare_for(stencil, query.salt());
    const uint64_t start = split_.first_comb(part);
    const uint64_t count = split_.comb_count(part);
    const Combs combs = layout.combs(ranges_.view());
    const RootSieve sieve{table_.data(), slime_cells_.view(),
                          fewest_slime_cells(stencil, part.threshold())};
    const EveryHit taker{
        stencil_.view(), query.salt(), split_.claim_of(part), part.threshold(), {}};
    const uint64_t grain = solver_.at_once() * (layout.sieves_roots() ? kRootsInWord : 1);
    pacer_.cut({count, count * layout.comb_seconds(), grain}, [&](uint64_t first, uint64_t end) {
      return layout.sieves_roots()
                 ? sieve_and_solve(sieve, combs, start + first, start + end, taker, sink)
                 : solve(combs, start + first, start + end, taker, sink);
    });
  }

 private:
  static constexpr uint32_t kMostListed = 1 << 21, kBacklog = 1 << 19;

  void prepare_for(const Stencil& share, Salt salt) {
    solver_.prepare(share, salt);
    if (split_.layout().sieves_roots()) slime_cells_.upload(slime_cells(share));
    prepared_ = &share;
  }

  double solve(const Combs& combs, uint64_t first, uint64_t end, EveryHit taker, Sink& sink) {
    return hits_.collect(sink, [&](cuda::HitWriter out) {
      taker.out = out;
      solver_.start(combs, first, end, taker);
    });
  }

  /// If too many combs pass for the list, it takes them in halves.
  double sieve_and_solve(const RootSieve& sieve, Combs combs, uint64_t first, uint64_t end,
                         const EveryHit& taker, Sink& sink) {
    const uint64_t words = (end - first) / kRootsInWord;
    listed_count_.zero();
    const double seconds = timer_.time([&] {
      sieve_roots<<<ceil_div<uint64_t>(words, kSieveThreads), kSieveThreads>>>(
          sieve, combs, first, end, listed_.data(), kMostListed, listed_count_.data());
    });
    sink.device_time(seconds);
    const uint64_t count = listed_count_.download(1)[0];
    if (count > kMostListed) {
      const uint64_t middle = first + words / 2 * kRootsInWord;
      return seconds + sieve_and_solve(sieve, combs, first, middle, taker, sink) +
             sieve_and_solve(sieve, combs, middle, end, taker, sink);
    }
    combs.listed = listed_.data();
    return seconds + (count == 0 ? 0 : solve(combs, 0, count, taker, sink));
  }

  Split split_;
  const Stencil* prepared_ = nullptr;
  cuda::DeviceStencil stencil_;
  cuda::Buffer<RangeOfCombs> ranges_;
  GpuSolver<Combs, EveryHit> solver_{kBacklog};
  cuda::Buffer<uint64_t> table_, listed_;
  cuda::Buffer<unsigned long long> listed_count_;
  cuda::Buffer<Cell> slime_cells_;
  cuda::Timer timer_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

}  // namespace slimelab::arc

SLIMELAB_PLUGIN(slimelab::arc::Cuda)
