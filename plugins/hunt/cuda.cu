#include <optional>

#include "hunt/hunt.hpp"
#include "hunt/measure.cuh"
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
    if (const uint64_t slot = atomicAdd(counter, 1ULL); slot < capacity) hits[slot] = hit;
  }
};

/// For hits that all lanes of a warp report together.
struct WarpHitList {
  HitList list;

  __device__ void operator()(const Hit& hit) const {
    if (cuda::lane() == 0) list(hit);
  }
};

class Cuda : public cuda::PacedScanner, Device {
 public:
  static Description describe() { return description("200"); }

  static Plan plan(const Query& query, const Options& options) {
    return Hunt(query, options, kCudaPrices).plan();
  }

  void prepare(const Query& query, const Options& options) {
    hunt_.emplace(query, options, kCudaPrices).prepare();
    table_.upload(parity::parity_table(query.salt()));
    counted_.upload(hunt_->outline().counted);
    weighed_.upload(hunt_->outline().weighed);
    classes_.resize(kMostClasses);
    hits_.resize(cuda::HitBuffer::capacity(options));
    counter_.resize(1);
    solver_.prepare(hunt_->stencil(), query.salt());
    rank_blocks_ = cuda::resident_blocks(rank_anchors, kRankThreads);
    measured_at_once_ = cuda::resident_blocks(measure_runs, kMeasureThreads) * kMeasureWarps;
    rank_pacer_.prepare(query, options);
    measure_pacer_.prepare(query, options);
    solve_pacer_.prepare(query, options);
    sift_pacer_.prepare(query, options);
  }

  void run(const Query& /*query*/, const Part& part, Sink& sink) {
    sink_ = &sink;
    hunt_->run(part, *this, sink);
  }

 private:
  template <class Launch>
  void launch_all(cuda::Pacer& pacer, const cuda::Pacer::Work& work, Launch launch) {
    pacer.cut(work, [&](uint64_t first, uint64_t end) {
      const double seconds = timer_.time([&] { launch(first, end); });
      sink_->device_time(seconds);
      return seconds;
    });
  }

  /// What launch(first, end) adds to `list` over all the work.
  template <class T, class Launch>
  std::vector<T> collect(cuda::Pacer& pacer, const cuda::Pacer::Work& work, cuda::Buffer<T>& list,
                         Launch launch) {
    counter_.zero();
    launch_all(pacer, work, launch);
    return list.download(std::min<size_t>(counter_.download(1)[0], list.size()));
  }

  std::vector<Class> rank(std::span<const Anchor> anchors, uint32_t least, uint32_t most) override {
    anchors_.upload({anchors.begin(), anchors.end()});
    const double seconds = anchors.size() * hunt_->outline().anchor_seconds(kCudaPrices);
    return collect(
        rank_pacer_, {anchors.size(), seconds, rank_blocks_}, classes_,
        [&](uint64_t first, uint64_t end) {
          const View<Anchor> some{anchors_.data() + first, static_cast<uint32_t>(end - first)};
          rank_anchors<<<std::min(rank_blocks_, some.size), kRankThreads>>>(
              table_.data(), counted_.view(), some, least, most,
              ClassWriter{classes_.data(), counter_.data()});
        });
  }

  std::vector<Heat> measure(std::span<const Run> runs, const Gauge& gauge) override {
    if (runs.empty()) return {};
    runs_.upload({runs.begin(), runs.end()});
    heats_.resize(runs.size());
    const double seconds =
        runs.size() * runs[0].repeats * hunt_->outline().comb_seconds(kCudaPrices, gauge.middles);
    launch_all(measure_pacer_, {runs.size(), seconds, measured_at_once_},
               [&](uint64_t first, uint64_t end) {
                 const View<Run> some{runs_.data() + first, static_cast<uint32_t>(end - first)};
                 measure_runs<<<ceil_div(some.size, kMeasureWarps), kMeasureThreads>>>(
                     weighed_.view(), some, gauge, heats_.data() + first);
               });
    return heats_.download(runs.size());
  }

  std::vector<Hit> solve(std::span<const Comb> combs, const Wanted& wanted) override {
    combs_.upload({combs.begin(), combs.end()});
    return collect(solve_pacer_,
                   {combs.size(), combs.size() * hunt_->sweep_seconds(), solver_.at_once()}, hits_,
                   [&](uint64_t first, uint64_t end) {
                     solver_.start({combs_.data()}, first, end, {wanted, {hit_list()}});
                   });
  }

  std::vector<Hit> sift(std::span<const Comb> combs, const Sifting& sifting) override {
    combs_.upload({combs.begin(), combs.end()});
    const uint64_t at_once = ceil_div(measured_at_once_, kMeasureWarps * kSiftBlocks);
    return collect(sift_pacer_, {combs.size(), combs.size() * hunt_->sift_seconds(), at_once},
                   hits_, [&](uint64_t first, uint64_t end) {
                     sift_combs<<<dim3(end - first, kSiftBlocks), kMeasureThreads>>>(
                         counted_.view(), combs_.data() + first, sifting, hit_list());
                   });
  }

  HitList hit_list() { return {hits_.data(), hits_.size(), counter_.data()}; }

  std::optional<Hunt> hunt_;
  Sink* sink_ = nullptr;
  uint32_t rank_blocks_ = 1, measured_at_once_ = 1;
  comb::GpuSolver<ListedCombs, Taker<WarpHitList>> solver_;
  cuda::Buffer<uint32_t> table_;
  cuda::Buffer<Cell> counted_, weighed_;
  cuda::Buffer<Run> runs_;
  cuda::Buffer<Heat> heats_;
  cuda::Buffer<Anchor> anchors_;
  cuda::Buffer<Class> classes_;
  cuda::Buffer<Comb> combs_;
  cuda::Buffer<Hit> hits_;
  cuda::Buffer<unsigned long long> counter_;
  cuda::Pacer rank_pacer_, measure_pacer_, solve_pacer_, sift_pacer_;
  cuda::Timer timer_;
};

}  // namespace slimelab::hunt

SLIMELAB_PLUGIN(slimelab::hunt::Cuda)
