// A libFuzzer target for the reader that SLIMELAB_READER names.
#include <cstdint>

#include "fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  slimelab::test::SLIMELAB_READER({reinterpret_cast<const char*>(data), size});
  return 0;
}
