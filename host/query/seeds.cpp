#include "query/seeds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/numbers.hpp"

namespace slimelab::host {

Seeds first_seeds(const Seeds& seeds, uint64_t count) {
  const int64_t last = seeds[std::min(count, seeds.size()) - 1];
  std::vector<SeedRange> ranges;
  for (const SeedRange& range : seeds.ranges()) {
    if (range.first > last) break;
    ranges.push_back({range.first, std::min(range.last, last)});
  }
  return Seeds(std::move(ranges)).under(seeds.rule());
}

Seeds without(const Seeds& seeds, std::span<const int64_t> some) {
  std::vector<SeedRange> left;
  auto next = some.begin();
  for (const auto& [first, last] : seeds.ranges()) {
    __int128 from = first;  // it may pass the highest seed
    for (; next != some.end() && *next <= last; ++next) {
      if (*next > from) left.push_back({static_cast<int64_t>(from), *next - 1});
      from = std::max(from, __int128{*next} + 1);
    }
    if (from <= last) left.push_back({static_cast<int64_t>(from), last});
  }
  return Seeds(std::move(left)).under(seeds.rule());
}

bool is_same(const Seeds& a, const Seeds& b) {
  const auto ends = [](const SeedRange& range) { return std::pair(range.first, range.last); };
  return &a.ranges() == &b.ranges() || std::ranges::equal(a.ranges(), b.ranges(), {}, ends, ends);
}

std::string seeds_key(const Seeds& seeds) {
  std::string text;
  for (const auto& [first, last] : seeds.ranges()) {
    const fmt::format_int from(first);
    text.append(1, '|').append(from.data(), from.size()).append("..");
    first == last ? text.append(from.data(), from.size()) : text.append(std::to_string(last));
  }
  return text;
}

std::string seeds_text(const Seeds& seeds) {
  const SeedRange& range = seeds.ranges().front();
  if (seeds.size() == 1) return fmt::format("seed {}", range.first);
  if (seeds.ranges().size() > 1) return counted(seeds.size(), "seed");
  if (range.first == kAllSeeds.first && range.last == kAllSeeds.last) return "all 2^48 seeds";
  return fmt::format("seeds {}..{}", range.first, range.last);
}

}  // namespace slimelab::host
