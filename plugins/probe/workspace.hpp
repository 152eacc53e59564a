// The memory that the CPU works in: some rows of probes, and the leads found in them.
#pragma once

#include <array>
#include <cstdint>

#include "probe/probe.hpp"

namespace slimelab::probe {

/// Rows of one phase of a grid. They may belong to different seeds, so that even a tiny region
/// fills the vectors.
struct Rows {
  static constexpr uint32_t kBits = 8, kCapacity = 1 << kBits;
  using Words = std::array<uint32_t, kCapacity>;

  alignas(64) Words z{}, seed_low{}, seed_high{};
  alignas(64) Words low{}, high{};  ///< seed + G(z)
  std::array<int64_t, kCapacity> seed{};
  uint32_t size = 0;

  void push(int64_t row_seed, uint32_t row_z) {
    z[size] = row_z;
    seed[size] = row_seed;
    seed_low[size] = row_seed & 0xFFFF;
    seed_high[size] = static_cast<uint32_t>(row_seed >> 16);
    ++size;
  }
};

/// A lead's position is its column, counted from Workspace::x0, and then its row.
struct Leads {
  static constexpr uint32_t kCapacity = 1 << 14, kSpareLanes = 16;
  using Words = std::array<uint32_t, kCapacity + kSpareLanes>;

  alignas(64) Words position{};
  alignas(64) Words alive{};  ///< one bit for each candidate
  uint32_t size = 0;
};

/// `columns` columns of probes, from `x0` on, in each of the rows.
struct Workspace {
  Rows rows;
  Leads leads;
  uint32_t x0 = 0, step_x = 1, columns = 0;
};

}  // namespace slimelab::probe
