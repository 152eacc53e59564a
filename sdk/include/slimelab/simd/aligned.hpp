// Memory for vectors of any width.
#pragma once

#include <cstdint>
#include <memory>
#include <new>

namespace slimelab::simd {

inline constexpr std::align_val_t kAlignment{128};

struct FreeAligned {
  void operator()(uint32_t* words) const { operator delete[](words, kAlignment); }
};

using AlignedWords = std::unique_ptr<uint32_t[], FreeAligned>;

/// They are not cleared.
inline AlignedWords aligned_words(size_t count) {
  return AlignedWords(new (kAlignment) uint32_t[count]);
}

}  // namespace slimelab::simd
