// Owners for cuFFT plans. Every call is checked, and a failure is thrown with its place.
// Link the plugin with CUDA::cufft.
#pragma once

#include <cufft.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "slimelab/cuda/runtime.cuh"

#define SLIMELAB_CUFFT(call) slimelab::cuda::check((call), #call)

namespace slimelab::cuda {

/// cuFFT has no texts of its own.
inline std::string cufft_error_text(cufftResult status) {
  switch (status) {
    case CUFFT_ALLOC_FAILED: return "cuFFT ran out of memory on the GPU";
    case CUFFT_INVALID_SIZE: return "cuFFT does not take this size";
    case CUFFT_SETUP_FAILED: return "cuFFT could not start";
    case CUFFT_EXEC_FAILED: return "cuFFT could not run on the device";
    default: return "cuFFT error " + std::to_string(status);
  }
}

inline void check(cufftResult status, const char* call) {
  if (status != CUFFT_SUCCESS) throw std::runtime_error(cufft_error_text(status) + ", in " + call);
}

/// A plan for `batch` two-dimensional transforms on the default stream.
class FftPlan {
 public:
  FftPlan(cufftType type, int width, int height, int batch) {
    std::array<int, 2> sides = {height, width};
    SLIMELAB_CUFFT(
        cufftPlanMany(&handle_, 2, sides.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch));
  }

  /// A plan without a work area, which must be given one of `work_bytes` with cufftSetWorkArea().
  FftPlan(cufftType type, int width, int height, int batch, size_t& work_bytes) : FftPlan() {
    std::array<int, 2> sides = {height, width};
    SLIMELAB_CUFFT(cufftSetAutoAllocation(handle_, 0));
    SLIMELAB_CUFFT(cufftMakePlanMany(handle_, 2, sides.data(), nullptr, 1, 0, nullptr, 1, 0, type,
                                     batch, &work_bytes));
  }

  FftPlan(const FftPlan&) = delete;
  FftPlan& operator=(const FftPlan&) = delete;
  ~FftPlan() { cufftDestroy(handle_); }

  cufftHandle get() const { return handle_; }

 private:
  FftPlan() { SLIMELAB_CUFFT(cufftCreate(&handle_)); }

  cufftHandle handle_ = 0;
};

/// Transforms `batch` images of floats or doubles in place. Each row has room for width + 2 reals,
/// which become width / 2 + 1 complex numbers. There and back multiplies by width * height.
/// Both directions share one work area, which is about as large as the images.
template <class Real>
class RealFft {
 public:
  RealFft(int width, int height, int batch)
      : forward_(kSingle ? CUFFT_R2C : CUFFT_D2Z, width, height, batch, forward_bytes_),
        inverse_(kSingle ? CUFFT_C2R : CUFFT_Z2D, width, height, batch, inverse_bytes_) {
    work_.resize(std::max({forward_bytes_, inverse_bytes_, size_t{1}}));
    SLIMELAB_CUFFT(cufftSetWorkArea(forward_.get(), work_.data()));
    SLIMELAB_CUFFT(cufftSetWorkArea(inverse_.get(), work_.data()));
  }

  void forward(Real* images) const {
    if constexpr (kSingle) {
      SLIMELAB_CUFFT(cufftExecR2C(forward_.get(), images, as_complex(images)));
    } else {
      SLIMELAB_CUFFT(cufftExecD2Z(forward_.get(), images, as_complex(images)));
    }
  }

  void inverse(Real* spectra) const {
    if constexpr (kSingle) {
      SLIMELAB_CUFFT(cufftExecC2R(inverse_.get(), as_complex(spectra), spectra));
    } else {
      SLIMELAB_CUFFT(cufftExecZ2D(inverse_.get(), as_complex(spectra), spectra));
    }
  }

 private:
  static constexpr bool kSingle = std::is_same_v<Real, float>;
  using Complex = std::conditional_t<kSingle, cufftComplex, cufftDoubleComplex>;

  static Complex* as_complex(Real* reals) { return reinterpret_cast<Complex*>(reals); }

  size_t forward_bytes_ = 0, inverse_bytes_ = 0;
  Buffer<std::byte> work_;
  FftPlan forward_, inverse_;
};

}  // namespace slimelab::cuda
