// What the layers take from libraries that have no build for a browser.
#include <uniconv.h>

#include <algorithm>

#include "answer/sorter.hpp"

/// A page's text is UTF-8 by the time that it gets here, so no other encoding is known.
extern "C" uint8_t* u8_conv_from_encoding(const char* /*fromcode*/, iconv_ilseq_handler /*handler*/,
                                          const char* /*src*/, size_t /*srclen*/,
                                          size_t* /*offsets*/, uint8_t* /*resultbuf*/,
                                          size_t* /*lengthp*/) {
  return nullptr;
}

namespace slimelab::host {

void sort_run(std::span<uint64_t> values, std::less<> less) {
  std::sort(values.begin(), values.end(), less);
}

void merge_stretches(std::span<uint64_t> values, std::span<const size_t> /*ends*/,
                     std::less<> less) {
  sort_run(values, less);
}

}  // namespace slimelab::host
