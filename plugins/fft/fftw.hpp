// Owners for FFTW's arrays and plans, in either precision.
#pragma once

#include <fftw3.h>

#include <cstddef>
#include <memory>
#include <new>
#include <stdexcept>

#include "fft/tile.hpp"

namespace slimelab::fft {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan_s;
  using Complex = fftwf_complex;
  static constexpr auto plan_forward = fftwf_plan_dft_r2c_2d;
  static constexpr auto plan_inverse = fftwf_plan_dft_c2r_2d;
  static constexpr auto forward = fftwf_execute_dft_r2c;
  static constexpr auto inverse = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan_s;
  using Complex = fftw_complex;
  static constexpr auto plan_forward = fftw_plan_dft_r2c_2d;
  static constexpr auto plan_inverse = fftw_plan_dft_c2r_2d;
  static constexpr auto forward = fftw_execute_dft_r2c;
  static constexpr auto inverse = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

/// Memory for one tile, aligned for FFTW's vector code and not yet touched.
template <class Real>
class Image {
 public:
  Image() = default;
  explicit Image(Shape shape)
      : reals_(static_cast<Real*>(::operator new(shape.reals() * sizeof(Real), kAlignment))) {}

  Real* data() const { return reals_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(Real* reals) const { ::operator delete(reals, kAlignment); }
  };
  std::unique_ptr<Real, Free> reals_;
};

/// Transforms images in place, on any number of threads at once. FFTW's planner is not thread-safe,
/// so make and destroy one only in `prepare` or `destroy`, which never overlap.
template <class Real>
class RealFft {
  using Api = Fftw<Real>;

 public:
  /// The plans are estimated: measuring takes seconds, and would vary from run to run.
  explicit RealFft(Shape shape) {
    const Image<Real> model(shape);
    Real* reals = model.data();
    forward_.reset(
        Api::plan_forward(shape.height, shape.width, reals, as_complex(reals), FFTW_ESTIMATE));
    inverse_.reset(
        Api::plan_inverse(shape.height, shape.width, as_complex(reals), reals, FFTW_ESTIMATE));
    if (!forward_ || !inverse_) throw std::runtime_error("FFTW could not plan the transforms");
  }

  void forward(Real* image) const { Api::forward(forward_.get(), image, as_complex(image)); }
  void inverse(Real* image) const { Api::inverse(inverse_.get(), as_complex(image), image); }

 private:
  static auto* as_complex(Real* reals) { return reinterpret_cast<typename Api::Complex*>(reals); }

  struct Destroy {
    void operator()(typename Api::Plan* plan) const { Api::destroy(plan); }
  };
  std::unique_ptr<typename Api::Plan, Destroy> forward_, inverse_;
};

}  // namespace slimelab::fft
