// The price table: what each step takes, in seconds unless it says otherwise. kCpuPrices is for one
// recent x86-64 core, and kCudaPrices for one H100.
#pragma once

namespace slimelab::direct {

struct Prices {
  double tests_per_second = 0;  ///< on the CPU, of chunks by Java's rule
  double test = 0;              ///< on the GPU, of one chunk
  double group_test = 0;        ///< on the GPU, the same in a search for groups
  double bedrock = 100;         ///< not a time: a test by Bedrock's rule is so many by Java's
  double part;                  ///< how long one should last
  double setup = 0;             ///< preparing a query
};

inline constexpr Prices kCpuPrices{.tests_per_second = 2e8, .part = 0.02};
inline constexpr Prices kCudaPrices{
    .test = 2.5e-12, .group_test = 2e-11, .part = 0.1, .setup = 1e-3};

}  // namespace slimelab::direct
