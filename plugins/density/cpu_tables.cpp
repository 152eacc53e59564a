#include "density/cpu_tables.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <numeric>

namespace slimelab::density {
namespace {

constexpr int32_t kSide = kBlockSide;

/// The sizes of the weights that fall on one block.
struct Block {
  int32_t column, row;
  std::array<int32_t, kSide * kSide> weights{};

  int32_t lack(int32_t largest) const {
    return kSide * kSide * largest - std::accumulate(weights.begin(), weights.end(), 0);
  }
};

std::vector<Block> blocks_of(const std::vector<Cell>& cells, int32_t unit) {
  const Window window = window_of(cells);
  const int32_t columns = window.columns;
  std::vector<Block> blocks(window.size() * kBlocksPerWord);
  for (const Cell& cell : cells) {
    Block& block = blocks[cell.dz / kSide * columns + cell.dx / kSide];
    block.column = cell.dx / kSide;
    block.row = cell.dz / kSide;
    block.weights[cell.dz % kSide * kSide + cell.dx % kSide] = cell.weight / unit;
  }
  std::erase_if(blocks, [](const Block& block) { return block.lack(0) == 0; });
  return blocks;
}

int32_t largest_size(const std::vector<Cell>& cells) {
  int32_t largest = 0;
  for (const Cell& cell : cells) largest = std::max(largest, std::abs(cell.weight));
  return largest;
}

/// The sums of four weights under each nibble.
TableBound::Table table_of(const int32_t* weights) {
  TableBound::Table table{};
  for (uint32_t nibble = 0; nibble < table.size(); ++nibble) {
    for (int32_t dx = 0; dx < kSide; ++dx) table[nibble] += (nibble >> dx & 1) * weights[dx];
  }
  return table;
}

/// A sum that has stopped passes whenever a larger one would.
TableBound::Range sums_reaching(int32_t threshold, int32_t unit) {
  const auto as_sum = [](int32_t units) -> uint8_t { return std::clamp(units, 0, kLargestSum); };
  if (unit < 0) return {0, as_sum(threshold / unit)};
  return {as_sum(ceil_div(threshold, unit)), kLargestSum};
}

}  // namespace

TableBound::TableBound(const std::vector<Cell>& cells, int32_t threshold) {
  const int32_t unit = cells.front().weight > 0 ? unit_of(cells) : -unit_of(cells);
  passing = sums_reaching(threshold, unit);
  const int32_t largest = largest_size(cells) / std::abs(unit);
  whole_table = table_of(std::array{largest, largest, largest, largest}.data());
  for (const Block& block : blocks_of(cells, unit)) {
    const uint32_t offset = block.row * sizeof(BlockRow) + block.column;
    if (block.lack(largest) == 0) {
      wholes.push_back(offset + offsetof(BlockRow, whole));
      continue;
    }
    for (uint32_t dz = 0; dz < kBlockSide; ++dz) {
      const Table table = table_of(&block.weights[dz * kSide]);
      if (table != Table{}) lookups.push_back({table, offset + dz * kPitch});
    }
  }
}

std::vector<Cell> filled(const std::vector<Cell>& cells, int32_t lack) {
  if (cells.front().weight < 0) return cells;
  const int32_t largest = largest_size(cells);
  std::vector<Cell> result;
  for (const Block& block : blocks_of(cells, 1)) {
    const bool is_whole = block.lack(largest) <= lack * largest;
    for (int32_t i = 0; i < kSide * kSide; ++i) {
      const int32_t weight = is_whole ? largest : block.weights[i];
      if (weight == 0) continue;
      result.push_back({block.column * kSide + i % kSide, block.row * kSide + i / kSide, weight});
    }
  }
  return result;
}

}  // namespace slimelab::density
