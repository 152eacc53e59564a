#include <algorithm>
#include <optional>
#include <vector>

#include "fft/fft.hpp"
#include "fft/kernels.cuh"
#include "slimelab/cuda/cufft.cuh"
#include "slimelab/cuda/paced_scanner.cuh"
#include "slimelab/plugin.hpp"

namespace slimelab::fft {

template <class Real>
class CudaCorrelator {
 public:
  void prepare(const Query& query, const Options& options, const Layout& layout) {
    salt_ = query.salt();
    try {
      allocate(layout, query.stencils.size());
    } catch (const cuda::OutOfDeviceMemory& error) {
      throw cuda::OutOfDeviceMemory(error.what() + std::string(", or use a smaller tile"));
    }
    upload_stencils(query.stencils);
    seeds_.upload(query.seeds.runs());
    error_.resize(1);
    hits_.prepare(options);
    pacer_.prepare(query, options);
    load_kernels();
  }

  /// The pacer's units are the slices of one batch after another. Unless peaks abound, a batch is
  /// one slice.
  float run(const Query& /*query*/, const Layout& layout, const Part& part, Sink& sink) {
    const uint64_t first_tile = layout.first_tile(part.index);
    const uint64_t tiles = layout.end_tile(part.index) - first_tile;
    const uint64_t batches = ceil_div<uint64_t>(tiles, slots_);
    const uint64_t slices = layout.slices;
    const auto launch_units = [&](uint64_t first, uint64_t end, const cuda::HitWriter& out) {
      for (uint64_t i = first / slices; i * slices < end; ++i) {
        const auto filled = static_cast<uint32_t>(std::min<uint64_t>(slots_, tiles - i * slots_));
        const Batch batch{
            shape_, {layout.grid, seeds_.view()}, first_tile + i * slots_, filled, slots_};
        const auto block_at = [&](uint64_t unit) {
          return (std::clamp(unit, i * slices, (i + 1) * slices) - i * slices) * batch.blocks() /
                 slices;
        };
        launch(batch, block_at(first), block_at(end), part, out);
      }
    };
    error_.zero();
    pacer_.cut(
        {batches * slices, batches * layout.batch_seconds}, [&](uint64_t first, uint64_t end) {
          return hits_.collect(sink, [&](cuda::HitWriter out) { launch_units(first, end, out); });
        });
    return error_.download(1)[0];
  }

 private:
  /// The arrays of another shape are freed first, so that the scanner stays within its limit.
  void allocate(const Layout& layout, size_t stencils) {
    if (!fft_ || shape_ != layout.shape || slots_ != layout.batch) {
      for (cuda::Buffer<Real>* array : {&tiles_, &spare_, &spectra_}) *array = {};
      shape_ = layout.shape;
      slots_ = layout.batch;
      fft_.emplace(shape_.width, shape_.height, slots_);
    }
    tiles_.resize(slots_ * shape_.reals());
    spare_.resize(stencils > 1 ? tiles_.size() : 0);
    spectra_.resize(stencils * shape_.reals());
  }

  Real* spectrum_of(size_t stencil) const { return spectra_.data() + stencil * shape_.reals(); }

  /// Each stencil is transformed in the first slot of a batch.
  void upload_stencils(const std::vector<Stencil>& stencils) {
    std::vector<Cell> all;
    for (const Stencil& s : stencils) all.insert(all.end(), s.cells.begin(), s.cells.end());
    all_cells_.upload(all);
    cells_.clear();
    for (size_t s = 0; s < stencils.size(); ++s) {
      const Cell* first = s == 0 ? all_cells_.data() : cells_.back().end();
      cells_.push_back({first, static_cast<uint32_t>(stencils[s].cells.size())});
      tiles_.zero();
      draw_cells<<<1, kThreads>>>(cells_[s], shape_, tiles_.data());
      cuda::check(cudaGetLastError(), "a kernel launch");
      fft_->forward(tiles_.data());
      SLIMELAB_CUDA(cudaMemcpy(spectrum_of(s), tiles_.data(), shape_.reals() * sizeof(Real),
                               cudaMemcpyDeviceToDevice));
    }
  }

  void load_kernels() {
    cuda::resident_blocks(fill<Real>, kThreads);
    cuda::resident_blocks(multiply<Real>, kThreads);
    cuda::resident_blocks(find_peaks<Real>, kThreads);
    fft_->inverse(tiles_.data());
    SLIMELAB_CUDA(cudaDeviceSynchronize());
  }

  /// Scores a batch, and looks for peaks in some of its blocks.
  void launch(const Batch& batch, uint32_t first_block, uint32_t end_block, const Part& part,
              const cuda::HitWriter& out) const {
    if (first_block == end_block) return;
    fill<<<batch.blocks(), kThreads>>>(batch, salt_, tiles_.data());
    fft_->forward(tiles_.data());
    const auto count = static_cast<uint32_t>(tiles_.size() / 2);
    for (uint32_t s = 0; s < cells_.size(); ++s) {
      // The last stencil may overwrite the tiles' spectra.
      Real* scores = s + 1 == cells_.size() ? tiles_.data() : spare_.data();
      const View<Complex<Real>> stencil{as_spectrum(spectrum_of(s)), count / slots_};
      multiply<<<ceil_div(count, kThreads), kThreads>>>(as_spectrum(tiles_.data()), count, stencil,
                                                        as_spectrum(scores));
      fft_->inverse(scores);
      const PeakCheck check{cells_[s], part.threshold(s), s, salt_};
      find_peaks<<<end_block - first_block, kThreads>>>(batch, first_block, scores, check,
                                                        error_.data(), out);
    }
  }

  Salt salt_;
  Shape shape_;
  uint32_t slots_ = 0;
  std::optional<cuda::RealFft<Real>> fft_;
  cuda::Buffer<Real> tiles_, spare_, spectra_;
  cuda::Buffer<Cell> all_cells_;
  std::vector<View<Cell>> cells_;  // of each stencil
  cuda::Buffer<SeedRun> seeds_;
  cuda::Buffer<float> error_;
  cuda::HitBuffer hits_;
  cuda::Pacer pacer_;
};

struct CudaSide : cuda::PacedScanner {
  static constexpr Device kTransforms{
      .prices = kCudaPrices, .batch_chunks = 2048 * 2048, .has_work_area = true};
};

using Cuda = Scanner<CudaSide, CudaCorrelator>;

}  // namespace slimelab::fft

SLIMELAB_PLUGIN(slimelab::fft::Cuda)
