#include "search/block_weights.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "search/block_weights.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::host::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Returns the highest sum. Four vectors of sums at a time stay in registers.
int16_t add_tables(const BlockWeights::Table* tables, std::span<const int16_t> chosen,
                   BlockWeights::Table& sums) {
  const hn::CappedTag<int16_t, 32> tag;
  const size_t lanes = hn::Lanes(tag);
  auto highest = hn::Zero(tag);
  for (size_t first = 0; first < sums.size(); first += 4 * lanes) {
    auto a = hn::Zero(tag), b = a, c = a, d = a;
    for (const int16_t table : chosen) {
      const int16_t* weights = &tables[table][first];
      a = hn::Add(a, hn::Load(tag, weights));
      b = hn::Add(b, hn::Load(tag, weights + lanes));
      c = hn::Add(c, hn::Load(tag, weights + 2 * lanes));
      d = hn::Add(d, hn::Load(tag, weights + 3 * lanes));
    }
    hn::Store(a, tag, &sums[first]);
    hn::Store(b, tag, &sums[first + lanes]);
    hn::Store(c, tag, &sums[first + 2 * lanes]);
    hn::Store(d, tag, &sums[first + 3 * lanes]);
    highest = hn::Max(highest, hn::Max(hn::Max(a, b), hn::Max(c, d)));
  }
  return hn::GetLane(hn::MaxOfLanes(tag, highest));
}

}  // namespace slimelab::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::host {

HWY_EXPORT(add_tables);

BlockWeights::BlockWeights(std::span<const int16_t> weights) : cells_(weights.size() / 256) {
  int16_t tables = 0;
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    int16_t least = INT16_MAX;
    int16_t most = INT16_MIN;
    for (const int16_t weight : weights.subspan(256 * cell, 256)) {
      least = std::min(least, weight);
      most = std::max(most, weight);
    }
    cells_[cell] = {least, least < most ? tables++ : kNoTable};
    if (least < most)
      tables_at_once_ = std::min<size_t>(tables_at_once_, INT16_MAX / (most - least));
  }
  tables_.resize(tables);
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    const auto [least, table] = cells_[cell];
    for (size_t block = 0; table != kNoTable && block < 256; ++block)
      tables_[table][block] = weights[256 * cell + block] - least;
  }
}

int16_t BlockWeights::add_some(Cells& cells, int32_t& common, Table& sums) const {
  std::array<int16_t, kMostAtOnce> chosen;
  size_t taken = 0;
  size_t count = 0;
  for (; taken < cells.size() && count < tables_at_once_; ++taken) {
    const auto [least, table] = cells_[cells[taken]];
    common += least;
    chosen[count] = table;
    count += table != kNoTable ? 1 : 0;
  }
  cells = cells.subspan(taken);
  return HWY_DYNAMIC_DISPATCH(add_tables)(tables_.data(), {chosen.data(), count}, sums);
}

BlockWeights::Sums BlockWeights::sums(Cells cells) const {
  Sums all{};
  while (!cells.empty()) {
    int32_t common = 0;
    Table some;
    add_some(cells, common, some);
    for (size_t block = 0; block < all.size(); ++block) all[block] += common + some[block];
  }
  return all;
}

int32_t BlockWeights::highest_sum(Cells cells) const {
  Cells rest = cells;
  int32_t common = 0;
  Table some;
  const int32_t highest = add_some(rest, common, some);
  return rest.empty() ? common + highest : highest_of(sums(cells));
}

std::vector<uint16_t> BlockWeights::cells_with_weight() const {
  std::vector<uint16_t> cells;
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    if (cells_[cell].least != 0 || cells_[cell].table != kNoTable) cells.push_back(cell);
  }
  return cells;
}

int32_t highest_of(std::span<const int32_t> numbers) {
  int32_t highest = INT32_MIN;
  for (const int32_t number : numbers) highest = std::max(highest, number);
  return highest;
}

}  // namespace slimelab::host
#endif
