#include "answer/packed_hits.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace slimelab::host {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Visit>
[[gnu::always_inline]] inline void for_each_field(Visit visit) {
  visit(&Hit::seed);
  visit(&Hit::x);
  visit(&Hit::z);
  visit(&Hit::score);
  visit(&Hit::stencil);
}

void append_number(std::string& bytes, uint64_t number, size_t width) {
  bytes.append(reinterpret_cast<const char*>(&number), width);
}

uint64_t number_at(const char* at, size_t width) {
  uint64_t number = 0;
  std::memcpy(&number, at, width);
  return number;
}

// The count comes first. Each field then has its least value, a width, and each hit's offset.
constexpr size_t kCountBytes = 4, kBaseBytes = 8, kHeadBytes = kBaseBytes + 1;

}  // namespace

PackedHits::PackedHits(std::span<const Hit> hits) {
  append_number(bytes_, hits.size(), kCountBytes);
  Hit least = hits.empty() ? Hit{} : hits[0];
  Hit most = least;
  for (const Hit& hit : hits) {
    for_each_field([&](auto field) {
      least.*field = std::min(least.*field, hit.*field);
      most.*field = std::max(most.*field, hit.*field);
    });
  }
  for_each_field([&](auto field) {
    const auto base = static_cast<uint64_t>(least.*field);
    const auto width =
        ceil_div<size_t>(std::bit_width(static_cast<uint64_t>(most.*field) - base), 8);
    append_number(bytes_, base, kBaseBytes);
    append_number(bytes_, width, 1);
    if (width == 0) return;

    // All eight bytes of each are written, and the next overwrites those that are too many.
    const size_t start = bytes_.size();
    bytes_.resize(start + hits.size() * width + 8);
    char* at = &bytes_[start];
    for (const Hit& hit : hits) {
      const uint64_t offset = static_cast<uint64_t>(hit.*field) - base;
      std::memcpy(std::exchange(at, at + width), &offset, 8);
    }
    bytes_.resize(bytes_.size() - 8);
  });
}

std::optional<PackedHits> PackedHits::of_bytes(std::string bytes) {
  PackedHits packed;
  const std::string& kept = packed.bytes_ = std::move(bytes);
  bool is_whole = kept.size() >= kCountBytes && packed.size() <= kMost;
  size_t at = kCountBytes;
  for_each_field([&](auto /*field*/) {
    is_whole = is_whole && at + kHeadBytes <= kept.size();
    const size_t width = is_whole ? number_at(&kept[at + kBaseBytes], 1) : 0;
    is_whole = is_whole && width <= 8;
    if (is_whole) at += kHeadBytes + width * packed.size();
  });
  return is_whole && at == kept.size() ? std::optional(std::move(packed)) : std::nullopt;
}

size_t PackedHits::size() const {
  return number_at(bytes_.data(), kCountBytes);
}

std::vector<Hit> PackedHits::unpacked(size_t first, size_t most) const {
  std::vector<Hit> hits(std::min(size() - first, most));
  const char* head = bytes_.data() + kCountBytes;
  for_each_field([&]<class Number>(Number Hit::*field) {
    const uint64_t base = number_at(head, kBaseBytes);
    const size_t width = number_at(head + kBaseBytes, 1);
    // The eight bytes that end with an offset are read at once. The head is longer than that.
    const char* end = head + kHeadBytes + first * width;
    for (Hit& hit : hits) {
      end += width;
      const uint64_t offset = width == 0 ? 0 : number_at(end - 8, 8) >> (64 - 8 * width);
      hit.*field = static_cast<Number>(base + offset);
    }
    head += kHeadBytes + width * size();
  });
  return hits;
}

}  // namespace slimelab::host
