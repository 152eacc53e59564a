// gzip, as the game wraps its files in it.
#pragma once

#include <string>
#include <string_view>

namespace slimelab::host {

inline bool is_gzip(std::string_view bytes) {
  return bytes.starts_with("\x1f\x8b");
}

std::string gzip(std::string_view bytes);

/// Throws BadInput for damage, or for more than `limit` bytes.
std::string gunzip(std::string_view packed, size_t limit);

}  // namespace slimelab::host
