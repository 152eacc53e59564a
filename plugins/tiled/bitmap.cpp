// The lanes of a vector cannot leave a test one by one. But testing the first cell of every anchor
// means testing every chunk, so the results are kept as bits, and each later cell is a shift and an
// AND for 32 anchors a lane.
#include "tiled/bitmap.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tiled/bitmap.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

#include "slimelab/simd/rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace slimelab::tiled::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using namespace simd::HWY_NAMESPACE;
static_assert(hn::MaxLanes(Tag()) <= kMostLanes);

/// Fills one band by first draws. Returns whether Java would draw again for any of its chunks.
bool fill_band(const uint32_t* x_high, const uint32_t* x_low, uint32_t columns, int64_t seed,
               View<uint64_t> z_terms, Salt salt, uint32_t* words) {
  std::array<uint32_t, kStripRows> z_high, z_low;
  for (uint32_t row = 0; row < z_terms.size; ++row) {
    const uint64_t term = static_cast<uint64_t>(seed) + z_terms[row];
    z_high[row] = static_cast<uint32_t>(term >> 16);
    z_low[row] = term & 0xFFFF;
  }
  const Tag tag;
  Vector largest = hn::Zero(tag);
  for (uint32_t column = 0; column < columns; column += hn::Lanes(tag)) {
    const Vector high = hn::LoadU(tag, x_high + column);
    const Vector low = hn::LoadU(tag, x_low + column);
    Vector bits = hn::Zero(tag);
    for (uint32_t row = z_terms.size; row-- > 0;) {
      const Vector draw =
          doubled_first_draw(hn::Add(low, all(z_low[row])), hn::Add(high, all(z_high[row])), salt);
      largest = hn::Max(largest, draw);
      bits = hn::Sub(hn::Add(bits, bits), hn::VecFromMask(tag, is_multiple_of_twenty(draw)));
    }
    hn::StoreU(bits, tag, words + column);
  }
  return !hn::AllTrue(tag, hn::Lt(largest, all(2 * kFirstRedrawn)));
}

/// The chunks under one cell, for the strips whose own words start at `words`.
HWY_INLINE Vector under(const Cell& cell, const uint32_t* words, uint32_t pitch) {
  const uint32_t* upper = words + cell.dz / kStripRows * pitch + cell.dx;
  const auto shift = static_cast<int>(cell.dz % kStripRows);
  const Vector lower = hn::ShiftLeft<1>(hn::LoadU(Tag(), upper + pitch));  // no shift may reach 32
  return hn::Or(hn::ShiftRightSame(hn::LoadU(Tag(), upper), shift),
                hn::ShiftLeftSame(lower, 31 - shift));
}

void search_band(const uint32_t* words, uint32_t pitch, View<Cell> cells, Strip first,
                 uint32_t columns, std::vector<MatchedStrip>& found) {
  const Tag tag;
  const auto lanes = static_cast<uint32_t>(hn::Lanes(tag));
  for (uint32_t column = 0; column < columns; column += lanes) {
    Vector alive = all(first_rows(first.rows));
    bool any_alive = true;
    for (uint32_t i = 0; i < cells.size && any_alive; ++i) {
      const Vector slime = under(cells[i], words + column, pitch);
      alive = cells[i].weight > 0 ? hn::And(slime, alive) : hn::AndNot(slime, alive);
      any_alive = !hn::AllTrue(tag, hn::Eq(alive, hn::Zero(tag)));
    }
    if (!any_alive) continue;
    std::array<uint32_t, kMostLanes> matched;
    hn::StoreU(alive, tag, matched.data());
    for (uint32_t lane = 0; lane < std::min(lanes, columns - column); ++lane) {
      if (matched[lane] != 0)
        found.push_back({{column + lane, first.row, first.rows}, matched[lane]});
    }
  }
}

}  // namespace
}  // namespace slimelab::tiled::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::tiled {

HWY_EXPORT(fill_band);
HWY_EXPORT(search_band);

void Bitmap::set_tile(AxisTerms terms, uint32_t width, uint32_t height) {
  terms_ = terms;
  width_ = width;
  height_ = height;
  pitch_ = width + kMostLanes;
  x_high_.resize(pitch_);
  x_low_.resize(pitch_);
  for (uint32_t column = 0; column < width; ++column) {
    x_high_[column] = static_cast<uint32_t>(terms.x[column] >> 16);
    x_low_[column] = terms.x[column] & 0xFFFF;
  }
  words_.resize(pitch_ * (ceil_div(height, kStripRows) + 1));  // search() reads one band ahead
}

void Bitmap::fill(int64_t seed) {
  for (uint32_t row = 0; row < height_; row += kStripRows) {
    const View<uint64_t> z_terms{terms_.z + row, strip_at(0, row, height_).rows};
    uint32_t* words = &words_[row / kStripRows * pitch_];
    const bool redrawn = HWY_DYNAMIC_DISPATCH(fill_band)(x_high_.data(), x_low_.data(), width_,
                                                         seed, z_terms, terms_.salt, words);
    if (!redrawn) continue;  // all but one chunk in 2^28
    for (uint32_t column = 0; column < width_; ++column) {
      words[column] = slime_bits(static_cast<uint64_t>(seed) + terms_.x[column], z_terms.data,
                                 z_terms.size, terms_.salt);
    }
  }
}

void Bitmap::search(View<Cell> cells, Strip first, uint32_t columns,
                    std::vector<MatchedStrip>& found) const {
  found.clear();
  const uint32_t* words = &words_[first.row / kStripRows * pitch_];
  HWY_DYNAMIC_DISPATCH(search_band)(words, pitch_, cells, first, columns, found);
}

}  // namespace slimelab::tiled
#endif
