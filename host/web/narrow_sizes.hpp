// A size_t has 32 bits in WebAssembly. plugins/hunt/shortlist.hpp takes the lesser of one and a
// uint64_t, which are one type everywhere else, so the page's build includes this before it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace std {

constexpr size_t min(size_t size, uint64_t most) {
  return size < most ? size : static_cast<size_t>(most);
}

}  // namespace std
