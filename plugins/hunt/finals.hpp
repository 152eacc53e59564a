// From the hottest combs of a part to its hits.
#pragma once

#include <algorithm>
#include <chrono>
#include <set>
#include <vector>

#include "hunt/device.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::hunt {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline constexpr size_t kFewHits = 4, kMostHits = 64;  // of a part

/// One of each comb, as its other good seeds have nearly the same chunks.
inline std::vector<Hit> best_among(std::vector<Hit> hits) {
  std::ranges::sort(hits, {}, [](const Hit& h) { return std::tuple(-h.score, h.seed, h.x, h.z); });
  std::set<std::tuple<uint64_t, int32_t, int32_t>> combs;
  std::vector<Hit> best;
  for (auto hit = hits.begin(); hit != hits.end() && best.size() < kMostHits; ++hit) {
    if (combs.emplace(static_cast<uint64_t>(hit->seed) % comb::kRoots, hit->x, hit->z).second)
      best.push_back(*hit);
  }
  return best;
}

/// The seeds of a range that have some root.
inline Comb comb_in(const SeedRange& range, uint64_t root, int32_t x, int32_t z) {
  const uint64_t skipped = (root - static_cast<uint64_t>(range.first)) % comb::kRoots;
  return comb::comb_of(range.first + static_cast<int64_t>(skipped), range.last, x, z);
}

/// A low threshold makes combs slow. So they go to search(combs, threshold) in growing batches,
/// between which it rises to the part's own best few, and the rest is dropped when the time is up.
template <class Search>
std::vector<Hit> best_in(std::span<const Comb> combs, int32_t threshold, double first_batch,
                         Seconds time, Sink& sink, Search search) {
  const auto end = Clock::now() + time;
  std::vector<Hit> best;
  for (double size = first_batch; !combs.empty() && size >= 1;) {
    const auto batch = combs.first(std::min<size_t>(combs.size(), size));
    combs = combs.subspan(batch.size());
    sink.total("combs", static_cast<double>(batch.size()));
    const auto start = Clock::now();
    std::vector<Hit> hits = search(batch, threshold);
    hits.insert(hits.end(), best.begin(), best.end());
    best = best_among(std::move(hits));
    if (best.size() >= kFewHits) threshold = std::max(threshold, best[kFewHits - 1].score);
    size *= std::min(4.0, (end - Clock::now()) / (Clock::now() - start));
  }
  return best;
}

}  // namespace slimelab::hunt
