#include "record/packed_hits.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace slimelab::host {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Visit>
void for_each_field(Visit visit) {
  visit(&Hit::seed);
  visit(&Hit::x);
  visit(&Hit::z);
  visit(&Hit::score);
  visit(&Hit::stencil);
}

void append_number(std::string& bytes, uint64_t number, size_t width) {
  bytes.append(reinterpret_cast<const char*>(&number), width);
}

}  // namespace

std::string pack_hits(std::span<const Hit> hits) {
  std::string bytes;
  append_number(bytes, hits.size(), 4);
  for_each_field([&](auto field) {
    auto least = hits.empty() ? 0 : hits[0].*field;
    auto most = least;
    for (const Hit& hit : hits) {
      least = std::min(least, hit.*field);
      most = std::max(most, hit.*field);
    }
    const auto base = static_cast<uint64_t>(least);
    const auto width = ceil_div<size_t>(std::bit_width(static_cast<uint64_t>(most) - base), 8);
    append_number(bytes, base, 8);
    append_number(bytes, width, 1);
    if (width == 0) return;

    // All eight bytes of each are written, and the next overwrites those that are too many.
    const size_t start = bytes.size();
    bytes.resize(start + hits.size() * width + 8);
    char* at = &bytes[start];
    for (const Hit& hit : hits) {
      const uint64_t offset = static_cast<uint64_t>(hit.*field) - base;
      std::memcpy(std::exchange(at, at + width), &offset, 8);
    }
    bytes.resize(bytes.size() - 8);
  });
  return bytes;
}

std::optional<std::vector<Hit>> unpack_hits(std::string_view bytes) {
  bool is_whole = true;
  const auto take_number = [&](uint64_t width) {
    uint64_t number = 0;
    is_whole = is_whole && width <= std::min<size_t>(bytes.size(), 8);
    if (is_whole) bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&number), width));
    return number;
  };
  const uint64_t count = take_number(4);
  if (count > kMostPackedHits) return std::nullopt;
  std::vector<Hit> hits(count);
  for_each_field([&]<class Number>(Number Hit::*field) {
    const uint64_t base = take_number(8);
    const uint64_t width = take_number(1);
    for (Hit& hit : hits) hit.*field = static_cast<Number>(base + take_number(width));
  });
  return is_whole && bytes.empty() ? std::optional(std::move(hits)) : std::nullopt;
}

}  // namespace slimelab::host
