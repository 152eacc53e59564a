#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "fft/fft.hpp"
#include "fft/fftw.hpp"
#include "slimelab/plugin.hpp"
#include "slimelab/rule.hpp"

namespace slimelab::fft {

/// The plans and the stencils' spectra. They never change, so all threads share one set.
template <class Real>
class Filters {
 public:
  /// Only for `prepare`, whose calls never overlap.
  static std::shared_ptr<const Filters> shared(Shape shape, const std::vector<Stencil>& stencils) {
    static std::weak_ptr<const Filters> latest;
    auto filters = latest.lock();
    if (!filters || !filters->are_for(shape, stencils)) {
      latest = filters = std::make_shared<const Filters>(shape, stencils);
    }
    return filters;
  }

  Filters(Shape shape, const std::vector<Stencil>& stencils)
      : shape_(shape), stencils_(stencils), fft_(shape) {
    for (const Stencil& stencil : stencils) {
      Real* image = spectra_.emplace_back(shape).data();
      std::fill_n(image, shape.reals(), Real{0});
      for (const Cell& cell : stencil.cells) draw(cell, shape, image);
      fft_.forward(image);
    }
  }

  const RealFft<Real>& fft() const { return fft_; }

  /// Turns a tile's spectrum into one stencil's scores. Both may lie in the same memory.
  void correlate(Real* spectrum, size_t stencil, Real* scores) const {
    const Complex<Real>* tile = as_spectrum(spectrum);
    std::transform(tile, tile + shape_.reals() / 2, as_spectrum(spectra_[stencil].data()),
                   as_spectrum(scores), std::multiplies());
    fft_.inverse(scores);
  }

 private:
  bool are_for(Shape shape, const std::vector<Stencil>& stencils) const {
    const auto same_cell = [](const Cell& a, const Cell& b) {
      return a.dx == b.dx && a.dz == b.dz && a.weight == b.weight;
    };
    const auto same_cells = [&](const Stencil& a, const Stencil& b) {
      return std::ranges::equal(a.cells, b.cells, same_cell);
    };
    return shape == shape_ && std::ranges::equal(stencils, stencils_, same_cells);
  }

  Shape shape_;
  std::vector<Stencil> stencils_;
  RealFft<Real> fft_;
  std::vector<Image<Real>> spectra_;
};

template <class Real>
class CpuCorrelator {
 public:
  void prepare(const Query& query, const Options& /*options*/, const Layout& layout) {
    filters_ = Filters<Real>::shared(layout.shape, query.stencils);
    if (shape_ == layout.shape) return;
    shape_ = layout.shape;
    tile_ = Image<Real>(shape_);
    spare_ = Image<Real>(shape_);
    x_terms_.resize(shape_.width);
  }

  float run(const Query& query, const Layout& layout, const Part& part, Sink& sink) {
    const TileList tiles{layout.grid, view_of(query.seeds.runs())};
    float error = 0;
    for (uint64_t i = layout.first_tile(part.index); i < layout.end_tile(part.index); ++i) {
      const Tile tile = tiles[i];
      fill(tile, query.salt());
      filters_->fft().forward(tile_.data());
      for (uint32_t s = 0; s < query.stencils.size(); ++s) {
        // The last stencil may overwrite the tile's spectrum.
        Real* scores = s + 1 == query.stencils.size() ? tile_.data() : spare_.data();
        filters_->correlate(tile_.data(), s, scores);
        const PeakCheck check{view_of(query.stencils[s].cells), part.threshold(s), s, query.salt()};
        error = std::max(error, find_peaks(scores, tile, check, sink));
      }
    }
    return error;
  }

 private:
  void fill(const Tile& tile, Salt salt) {
    for (uint32_t i = 0; i < shape_.width; ++i) x_terms_[i] = x_term(tile.anchors.x0 + i);
    for (uint32_t row = 0; row < shape_.height; ++row) {
      const uint64_t base = static_cast<uint64_t>(tile.seed) + z_term(tile.anchors.z0 + row);
      std::ranges::transform(x_terms_, tile_.data() + size_t{row} * shape_.pitch(),
                             [=](uint64_t term) -> int { return is_slime(base + term, salt); });
    }
  }

  float find_peaks(const Real* scores, const Tile& tile, const PeakCheck& check, Sink& sink) const {
    float error = 0;
    for (uint32_t row = 0; row < tile.anchors.height; ++row, scores += shape_.pitch()) {
      for (uint32_t column = 0; column < tile.anchors.width; ++column) {
        error = std::max(error, rounding_error(scores[column]));
        if (!check.is_peak(scores[column])) continue;
        const int64_t x = tile.anchors.x0 + column;
        const int64_t z = tile.anchors.z0 + row;
        const int32_t score = score_at(check.cells, tile.seed, x, z, check.salt);
        if (score >= check.threshold) sink.hit(tile.seed, x, z, score, check.stencil);
      }
    }
    return error;
  }

  Shape shape_;
  std::shared_ptr<const Filters<Real>> filters_;
  Image<Real> tile_, spare_;
  std::vector<uint64_t> x_terms_;
};

struct CpuSide : CpuScanner {
  static constexpr Device kTransforms{.prices = kCpuPrices, .batch_chunks = 0};
};

using Cpu = Scanner<CpuSide, CpuCorrelator>;

}  // namespace slimelab::fft

SLIMELAB_PLUGIN(slimelab::fft::Cpu)
