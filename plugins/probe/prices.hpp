// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

namespace slimelab::probe {

struct Prices {
  double row;         ///< starting one
  double column;      ///< the least, however few rows there are to fill the lanes
  double probe;       ///< testing one
  double step;        ///< one step of a lead
  double exact_cell;  ///< in the exact test of a survivor
  double part;        ///< how long one should last
  double setup;       ///< preparing a query
};

inline constexpr Prices kCpuPrices{.row = 3.5e-9,
                                   .column = 1.4e-8,
                                   .probe = 0.32e-9,
                                   .step = 1.2e-9,
                                   .exact_cell = 6e-9,
                                   .part = 0.02,
                                   .setup = 0};

inline constexpr Prices kCudaPrices{.row = 1.1e-11,
                                    .column = 2.6e-11,
                                    .probe = 0.8e-12,
                                    .step = 2.5e-12,
                                    .exact_cell = 1.4e-11,
                                    .part = 0.1,
                                    .setup = 1e-3};

}  // namespace slimelab::probe
