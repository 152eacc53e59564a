// The pages of Bedrock's table that a CPU thread has filled lately. Link slimelab::bitmap for it.
//
// 255 times the factor of x is -31, so columns 255 apart read nearly the same pages. The cache has
// a shelf for each x mod 255, with room for the pages of some *bands* of rows.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "slimelab/bedrock/table.hpp"

namespace slimelab::bedrock {

inline constexpr int64_t kCpuBand = 1 << 14;

class PageCache {
 public:
  static constexpr uint32_t kShelves = 255;

  /// `bands` is a power of two.
  explicit PageCache(uint32_t bands) : bands_(bands), pages_(kShelves * bands * kPagesInBand) {}

  /// The words of the page that holds a chunk's key. They last until the next call.
  const uint32_t* page_of(int64_t x, int64_t z) {
    const uint32_t band = static_cast<uint64_t>(z) / kCpuBand & (bands_ - 1);
    const uint32_t shelf = (x - INT32_MIN) % kShelves * bands_ + band;
    const uint32_t number = bedrock_key(x, z) / kPageBits;
    Page& page = pages_[shelf * kPagesInBand + number % kPagesInBand];
    if (std::exchange(page.number, number) != number) fill(number, page.words);
    return page.words;
  }

 private:
  static constexpr size_t kPagesInBand = kCpuBand / kPageBits;

  struct Page {
    uint32_t number = UINT32_MAX;  ///< in the table
    uint32_t words[kPageWords] = {};
  };

  static void fill(uint32_t number, uint32_t* words);

  uint32_t bands_;
  std::vector<Page> pages_;
};

}  // namespace slimelab::bedrock
