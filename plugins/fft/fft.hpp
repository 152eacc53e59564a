// The scanner that both sides share. A side brings a Correlator<Real>, which runs the tiles.
#pragma once

#include <stdexcept>
#include <string>
#include <variant>

#include "fft/layout.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::fft {

/// An error must exceed kPeakMargin to hide a hit, so this leaves room.
inline constexpr double kMostRoundingError = 0.1;

inline void check_rounding(double error) {
  if (error <= kMostRoundingError) return;
  throw std::runtime_error(
      "the rounding error reached " + std::to_string(error) +
      ", and above 0.1 hits could be lost: set the option precision to double");
}

/// `Side` has the device's base class and its `kTransforms`. Correlator<Real> has prepare(query,
/// options, layout), and run(query, layout, part, sink), which returns the largest rounding error.
template <class Side, template <class> class Correlator>
class Scanner : public Side {
 public:
  static Description describe() {
    return {.name = "fft",
            .version = "1.0",
            .summary = "bitmap tiles that overlap, correlation by FFT, exact check of each peak",
            .features = kCount | kCountBy | kSalt | kManyStencils,
            .options = method_options()};
  }

  static Plan plan(const Query& query, const Options& options) {
    return lay_out(query, options, Side::kTransforms).plan;
  }

  void prepare(const Query& query, const Options& options) {
    layout_ = lay_out(query, options, Side::kTransforms);
    if (is_double(options) && correlator_.index() == 0) correlator_.template emplace<1>();
    std::visit([&](auto& chosen) { chosen.prepare(query, options, layout_); }, correlator_);
  }

  void run(const Query& query, const Part& part, Sink& sink) {
    const float error = std::visit(
        [&](auto& chosen) { return chosen.run(query, layout_, part, sink); }, correlator_);
    sink.largest("rounding_error", error);
    check_rounding(error);
  }

 private:
  Layout layout_;
  std::variant<Correlator<float>, Correlator<double>> correlator_;
};

}  // namespace slimelab::fft
