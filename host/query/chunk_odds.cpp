#include "query/chunk_odds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/long_work.hpp"
#include "base/numbers.hpp"
#include "reference/reference.hpp"

namespace slimelab::host {

namespace {

constexpr double kWeightOfAMismatch = 1.0 / 200;

uint32_t slime_among(std::span<const int64_t> seeds, Point chunk, Rule rule) {
  uint32_t count = 0;
  for (const int64_t seed : seeds)
    count += reference::is_slime(seed, chunk.x, chunk.z, rule) ? 1 : 0;
  return count;
}

/// So many of a group's seeds, from `first` on and `step` apart, or as many as it has.
std::vector<int64_t> some_of(const Seeds& seeds, uint64_t first, uint64_t count,
                             uint64_t step = 1) {
  std::vector<int64_t> some;
  for (uint64_t index = first; index < seeds.size() && some.size() < count; index += step)
    some.push_back(seeds[index]);
  return some;
}

}  // namespace

std::vector<WeighedSeeds> weighed(const std::vector<Candidate>& candidates) {
  std::vector<WeighedSeeds> groups;
  for (auto next = candidates.begin(); next != candidates.end();) {
    const int32_t mismatches = next->mismatches;
    std::vector<SeedRange> ranges;
    for (; next != candidates.end() && next->mismatches == mismatches; ++next)
      ranges.push_back({next->seed, next->seed});
    groups.push_back({Seeds(std::move(ranges)),
                      std::pow(kWeightOfAMismatch, mismatches - candidates[0].mismatches)});
  }
  return groups;
}

ChunkOdds::ChunkOdds(std::vector<WeighedSeeds> groups, const Region& view, Rule rule,
                     const Context& context)
    : groups_(std::move(groups)), view_(view), rule_(rule) {
  const uint64_t all = seed_count();
  if (static_cast<double>(all) * area(view) > kMostTests) {
    throw BadInput(fmt::format(
        "the odds of {} in {} are over the limit of {} in all; take fewer seeds or a "
        "smaller radius",
        counted(view.width * view.height, "chunk"), counted(all, "seed"), roughly(kMostTests)));
  }
  constexpr uint64_t kSeedsAtOnce = 256;
  odds_.resize(view.width * view.height);
  std::vector<uint64_t> counts(odds_.size());
  double total = 0;
  LongWork work(context, "the odds of each chunk", all);
  for (const auto& [seeds, weight] : groups_) {
    total += weight * seeds.size();
    for (uint64_t first = 0; first < seeds.size(); first += kSeedsAtOnce) {
      const std::vector<int64_t> some = some_of(seeds, first, kSeedsAtOnce);
      for (int64_t cell = 0; cell < std::ssize(odds_); ++cell) {
        const uint32_t slime =
            slime_among(some, {view.x0 + cell % view.width, view.z0 + cell / view.width}, rule);
        counts[cell] += slime;
        odds_[cell] += weight * slime;
      }
      work.advance(some.size());
    }
  }
  for (size_t cell = 0; cell < odds_.size(); ++cell) {
    odds_[cell] = counts[cell] == 0     ? 0
                  : counts[cell] == all ? 1
                                        : std::clamp(odds_[cell] / total, 0x1p-53, 1 - 0x1p-53);
  }
}

uint64_t ChunkOdds::seed_count() const {
  uint64_t count = 0;
  for (const WeighedSeeds& group : groups_) count += group.seeds.size();
  return count;
}

ChunkOdds ChunkOdds::within(const Region& part) const {
  ChunkOdds odds = *this;
  odds.view_ = part;
  odds.odds_.clear();
  for (int64_t cell = 0; cell < part.width * part.height; ++cell)
    odds.odds_.push_back(at({part.x0 + cell % part.width, part.z0 + cell / part.width}));
  return odds;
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
// expected to weigh as much as the sum of the squares of their weights, over that of all seeds.
std::vector<Point> ChunkOdds::best_tests(size_t most) const {
  constexpr uint64_t kEnoughSeeds = 8192;
  constexpr size_t kEnoughChunks = 1000;
  std::vector<Point> open = nearest_first();
  std::erase_if(open, [&](Point chunk) { return at(chunk) == 0 || at(chunk) == 1; });
  std::ranges::stable_sort(open, {}, [&](Point chunk) { return std::abs(at(chunk) - 0.5); });
  open.resize(std::min(open.size(), kEnoughChunks));
  std::vector<int64_t> seeds;
  std::vector<double> weights;
  for (const auto& [all, weight] : groups_) {
    const uint64_t step = ceil_div<uint64_t>(all.size() * groups_.size(), kEnoughSeeds);
    std::ranges::copy(some_of(all, 0, kEnoughSeeds, step), std::back_inserter(seeds));
    weights.resize(seeds.size(), weight * static_cast<double>(std::min(step, all.size())));
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);

  std::vector<Point> tests;
  std::vector<uint32_t> groups(seeds.size());
  const auto group_with = [&](Point chunk, size_t i) {
    return 2 * groups[i] + (reference::is_slime(seeds[i], chunk.x, chunk.z, rule_) ? 1 : 0);
  };
  for (double squares = total * total; tests.size() < most;) {
    const Point* best = nullptr;
    for (const Point& chunk : open) {
      std::vector<double> sizes(size_t{2} << tests.size());
      for (size_t i = 0; i < seeds.size(); ++i) sizes[group_with(chunk, i)] += weights[i];
      const double sum = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0);
      if (sum < squares * (1 - 1e-12)) std::tie(squares, best) = std::pair(sum, &chunk);
    }
    if (best == nullptr) break;
    for (size_t i = 0; i < seeds.size(); ++i) groups[i] = group_with(*best, i);
    tests.push_back(*best);
  }
  return tests;
}

}  // namespace slimelab::host
