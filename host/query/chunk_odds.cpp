#include "query/chunk_odds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/numbers.hpp"
#include "query/reference.hpp"

namespace slimelab::host {

ChunkOdds::ChunkOdds(const Seeds& seeds, const Region& view, Rule rule, const Context& context)
    : seeds_(seeds), view_(view), rule_(rule) {
  if (static_cast<double>(seeds_.size()) * area(view) > kMostTests) {
    throw BadInput(
        fmt::format("the odds of {} in {} are over the limit of {} in all; take fewer seeds or a "
                    "smaller radius",
                    counted(view.width * view.height, "chunk"), counted(seeds_.size(), "seed"),
                    roughly(kMostTests)));
  }
  counts_.resize(view.width * view.height);
  for (uint64_t index = 0; index < seeds_.size(); ++index) {
    if (index % 64 == 0) check_interrupt(context);
    const int64_t seed = seeds_[index];
    uint32_t* count = counts_.data();
    for (int64_t z = view.z0; z < view.z0 + view.height; ++z) {
      for (int64_t x = view.x0; x < view.x0 + view.width; ++x)
        *count++ += reference::is_slime(seed, x, z, rule) ? 1 : 0;
    }
  }
}

std::vector<Point> ChunkOdds::nearest_first() const {
  std::vector<Point> chunks;
  for (int64_t x = view_.x0; x < view_.x0 + view_.width; ++x) {
    for (int64_t z = view_.z0; z < view_.z0 + view_.height; ++z) chunks.push_back({x, z});
  }
  std::ranges::stable_sort(chunks, {}, [middle = middle_of(view_)](Point at) {
    return (at.x - middle.x) * (at.x - middle.x) + (at.z - middle.z) * (at.z - middle.z);
  });
  return chunks;
}

std::vector<Point> ChunkOdds::with_odds(double odds) const {
  std::vector<Point> chunks = nearest_first();
  std::erase_if(chunks, [&](Point chunk) { return at(chunk) != odds; });
  return chunks;
}

// The seeds fall into groups by what they say of the chosen chunks. The world's own group is
// expected to be as large as the sum of the squares of their sizes, over the number of seeds.
std::vector<Point> ChunkOdds::best_tests(size_t most) const {
  constexpr uint64_t kEnoughSeeds = 8192;
  constexpr size_t kEnoughChunks = 1000;
  std::vector<Point> open = nearest_first();
  std::erase_if(open, [&](Point chunk) { return at(chunk) == 0 || at(chunk) == 1; });
  std::ranges::stable_sort(open, {}, [&](Point chunk) { return std::abs(at(chunk) - 0.5); });
  open.resize(std::min(open.size(), kEnoughChunks));
  std::vector<int64_t> seeds(std::min(seeds_.size(), kEnoughSeeds));
  for (size_t i = 0; i < seeds.size(); ++i) seeds[i] = seeds_[i * seeds_.size() / seeds.size()];

  std::vector<Point> tests;
  std::vector<uint32_t> groups(seeds.size());
  const auto group_with = [&](Point chunk, size_t i) {
    return 2 * groups[i] + (reference::is_slime(seeds[i], chunk.x, chunk.z, rule_) ? 1 : 0);
  };
  for (uint64_t squares = seeds.size() * seeds.size(); tests.size() < most;) {
    const Point* best = nullptr;
    for (const Point& chunk : open) {
      std::vector<uint64_t> sizes(size_t{2} << tests.size());
      for (size_t i = 0; i < seeds.size(); ++i) ++sizes[group_with(chunk, i)];
      const uint64_t sum =
          std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), uint64_t{0});
      if (sum < squares) std::tie(squares, best) = std::pair(sum, &chunk);
    }
    if (best == nullptr) break;
    for (size_t i = 0; i < seeds.size(); ++i) groups[i] = group_with(*best, i);
    tests.push_back(*best);
  }
  return tests;
}

}  // namespace slimelab::host
