#include <optional>

#include "hunt/hunt.hpp"
#include "hunt/rank.cuh"
#include "slimelab/comb/cuda_team.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::hunt {

struct ListedCombs {
  const Comb* combs;

  __device__ Comb operator()(uint64_t index) const { return combs[index]; }
};

/// Hits that find no room are dropped.
struct HitList {
  Hit* hits;
  uint64_t capacity;
  unsigned long long* counter;

  __device__ void operator()(const Hit& hit) const {
    if (cuda::lane() != 0) return;
    if (const uint64_t slot = atomicAdd(counter, 1ULL); slot < capacity) hits[slot] = hit;
  }
};

class Cuda : public cuda::PacedScanner {
 public:
  static Description describe() { return description("200"); }

  static Plan plan(const Query& query, const Options& options) {
    return Hunt(query, options, kCudaPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    hunt_.emplace(query, options, kCudaPrices);
    table_.upload(parity_table(query.salt()));
    cells_.upload(hunt_->cells());
    classes_.resize(kMostClasses);
    hits_.resize(cuda::HitBuffer::capacity(options));
    counter_.resize(1);
    solver_.prepare(query.stencil(), query.salt());
    rank_blocks_ = cuda::resident_blocks(rank_anchors, kRankThreads);
    rank_pacer_.prepare(query, options);
    solve_pacer_.prepare(query, options);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    hunt_->run(part, std::bind_front(&Cuda::rank, this, std::ref(sink)),
               std::bind_front(&Cuda::solve, this, std::ref(sink)), sink);
  }

 private:
  /// What launch(first, end) adds to `list` over all the work.
  template <class T, class Launch>
  std::vector<T> collect(cuda::Pacer& pacer, const cuda::Pacer::Work& work, cuda::Buffer<T>& list,
                         Sink& sink, Launch launch) {
    counter_.zero();
    pacer.cut(work, [&](uint64_t first, uint64_t end) {
      const double seconds = timer_.time([&] { launch(first, end); });
      sink.device_time(seconds);
      return seconds;
    });
    return list.download(std::min<size_t>(counter_.download(1)[0], list.size()));
  }

  std::vector<Class> rank(Sink& sink, std::span<const Anchor> anchors, uint32_t least) {
    anchors_.upload({anchors.begin(), anchors.end()});
    return collect(
        rank_pacer_, {anchors.size(), anchors.size() * hunt_->anchor_seconds(), rank_blocks_},
        classes_, sink, [&](uint64_t first, uint64_t end) {
          const View<Anchor> some{anchors_.data() + first, static_cast<uint32_t>(end - first)};
          rank_anchors<<<std::min(rank_blocks_, some.size), kRankThreads>>>(
              table_.data(), cells_.view(), some, least,
              ClassWriter{classes_.data(), counter_.data()});
        });
  }

  std::vector<Hit> solve(Sink& sink, std::span<const Comb> combs, int32_t threshold) {
    combs_.upload({combs.begin(), combs.end()});
    return collect(solve_pacer_,
                   {combs.size(), combs.size() * hunt_->comb_seconds(), solver_.at_once()}, hits_,
                   sink, [&](uint64_t first, uint64_t end) {
                     solver_.start({combs_.data()}, first, end,
                                   {threshold, {hits_.data(), hits_.size(), counter_.data()}});
                   });
  }

  std::optional<Hunt> hunt_;
  uint32_t rank_blocks_ = 1;
  comb::GpuSolver<ListedCombs, Improvements<HitList>> solver_;
  cuda::Buffer<uint32_t> table_;
  cuda::Buffer<Cell> cells_;
  cuda::Buffer<Anchor> anchors_;
  cuda::Buffer<Class> classes_;
  cuda::Buffer<Comb> combs_;
  cuda::Buffer<Hit> hits_;
  cuda::Buffer<unsigned long long> counter_;
  cuda::Pacer rank_pacer_, solve_pacer_;
  cuda::Timer timer_;
};

}  // namespace slimelab::hunt

SLIMELAB_PLUGIN(slimelab::hunt::Cuda)
