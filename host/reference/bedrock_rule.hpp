// Bedrock Edition's rule, from the constants of std::mt19937.
#pragma once

#include <cstdint>
#include <vector>

namespace slimelab::host::reference {

bool is_slime_in_bedrock(int64_t x, int64_t z);

/// Each of the rule's 397 steps waits for the one before. So dozens of chunks take no longer side
/// by side than one does alone.
class BedrockChunks {
 public:
  BedrockChunks() { first_words_.reserve(256); }

  static uint32_t first_word(int64_t x, int64_t z) {
    return static_cast<uint32_t>(x * 0x1F1F1F1F ^ z);
  }

  void add(int64_t x, int64_t z) { first_words_.push_back(first_word(x, z)); }

  /// 1 for each slime chunk and 0 for the others, in the order in which they were added.
  std::vector<uint8_t> test() const;

 private:
  std::vector<uint32_t> first_words_;
};

}  // namespace slimelab::host::reference
