// What some cells of a mask weigh together, from all 256 blocks of the player's chunk at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace slimelab::host {

/// Most cells weigh the same from every block. Each of the others has a table, and those are added
/// in vectors of 16 bits.
class BlockWeights {
 public:
  using Cells = std::span<const uint16_t>;  ///< each as dz * width + dx
  using Sums = std::array<int32_t, 256>;    ///< by block
  struct alignas(64) Table : std::array<int16_t, 256> {};

  /// By cell and block, as a Mask has them.
  explicit BlockWeights(std::span<const int16_t> weights);

  Sums sums(Cells cells) const;
  int32_t highest_sum(Cells cells) const;

  int32_t least_of(size_t cell) const { return cells_[cell].least; }

  /// Those that weigh something from some block.
  std::vector<uint16_t> cells_with_weight() const;

 private:
  static constexpr int16_t kNoTable = -1;
  static constexpr size_t kMostAtOnce = 128;

  /// From each block it weighs `least`, and what its table has on top of that.
  struct Cell {
    int16_t least, table;
  };

  /// Adds up as many of the first cells as 16 bits can hold, and takes those off. Their `least`
  /// goes to `common`. Returns the highest of the sums.
  int16_t add_some(Cells& cells, int32_t& common, Table& sums) const;

  std::vector<Cell> cells_;
  std::vector<Table> tables_;
  size_t tables_at_once_ = kMostAtOnce;
};

/// As std::ranges::max(), in a loop that becomes vector instructions.
int32_t highest_of(std::span<const int32_t> numbers);

}  // namespace slimelab::host
