// The generator makes its first output of the words 0, 1 and 397 of its state.
#include "reference/bedrock_rule.hpp"

#include <algorithm>
#include <random>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/bedrock_rule.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace slimelab::host::reference::HWY_NAMESPACE {

using Twister = std::mt19937;

HWY_INLINE uint32_t next_word(uint32_t word, uint32_t index) {
  return uint32_t{Twister::initialization_multiplier} * (word ^ word >> 30) + index;
}

HWY_INLINE bool gives_slime(uint32_t first, uint32_t far) {
  const uint32_t mixed = (first & 0x80000000) | (next_word(first, 1) & 0x7FFFFFFF);
  uint32_t value = far ^ mixed >> 1 ^ (mixed % 2 != 0 ? Twister::xor_mask : 0);
  value ^= value >> Twister::tempering_u;
  value ^= value << Twister::tempering_s & Twister::tempering_b;
  value ^= value << Twister::tempering_t & Twister::tempering_c;
  return (value ^ value >> Twister::tempering_l) % 10 == 0;
}

/// Tests up to kMost chunks, and returns their number. The compiler keeps the words in vectors.
template <size_t kMost>
HWY_INLINE size_t test_some(std::span<const uint32_t> first_words, uint8_t* slime) {
  const size_t count = std::min(first_words.size(), kMost);
  uint32_t words[kMost] = {};
  std::copy_n(first_words.begin(), count, words);
  for (uint32_t index = 1; index <= Twister::shift_size; ++index) {
    for (uint32_t& word : words) word = next_word(word, index);
  }
  for (size_t i = 0; i < count; ++i) slime[i] = gives_slime(first_words[i], words[i]);
  return count;
}

void test_all(std::span<const uint32_t> first_words, uint8_t* slime) {
  constexpr size_t kFew = HWY_MAX_BYTES;  // four vectors of them
  for (size_t done = 0; done < first_words.size();) {
    const auto rest = first_words.subspan(done);
    done += rest.size() > kFew ? test_some<2 * kFew>(rest, slime + done)
                               : test_some<kFew>(rest, slime + done);
  }
}

bool test_one(uint32_t first_word) {
  uint8_t slime = 0;
  test_some<1>({&first_word, 1}, &slime);
  return slime != 0;
}

}  // namespace slimelab::host::reference::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace slimelab::host::reference {

HWY_EXPORT(test_all);

bool is_slime_in_bedrock(int64_t x, int64_t z) {
  return HWY_STATIC_DISPATCH(test_one)(BedrockChunks::first_word(x, z));
}

std::vector<uint8_t> BedrockChunks::test() const {
  std::vector<uint8_t> slime(first_words_.size());
  HWY_DYNAMIC_DISPATCH(test_all)(first_words_, slime.data());
  return slime;
}

}  // namespace slimelab::host::reference
#endif
