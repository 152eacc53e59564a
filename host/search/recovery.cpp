#include "search/recovery.hpp"

#include <fmt/format.h>

#include <mutex>

#include "base/numbers.hpp"
#include "query/reference.hpp"
#include "query/seeds.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

constexpr double kSeedsInAll = 0x1p48;

// Seeds by chance: 15 slime chunks leave 0.28, and 10 leave 28,000.
constexpr double kUnlikely = 0.3, kMostByChance = 3e4;

constexpr size_t kMostSeeds = 3'000'000;

double seeds_by_chance(const Stencil& stencil, int32_t mismatches) {
  return kSeedsInAll * hit_chance(stencil, stencil.highest_score() - mismatches);
}

[[noreturn]] void refuse_as_too_few(const Recovery& recovery, double seeds) {
  throw BadInput(fmt::format(
      "{} too few to tell a seed, as {} seeds or more fit; add at least {}",
      recovery.chunks.stencil.cells.size() == 1
          ? "1 chunk is"
          : counted(recovery.chunks.stencil.cells.size(), "chunk") + " are",
      roughly(seeds),
      counted(std::max(recovery.chunks_needed_for(recovery.mismatches), 1), "more slime chunk")));
}

void find_seeds(Recovery& recovery, QueryRunner& runner) {
  Stencil stencil = recovery.chunks.stencil;
  stencil.threshold = stencil.highest_score() - recovery.mismatches;
  std::mutex mutex;
  const auto take = [&](std::span<Hit> hits) {
    const std::scoped_lock lock(mutex);
    for (const Hit& hit : hits) recovery.seeds.push_back(hit.seed);
    if (recovery.seeds.size() > kMostSeeds) refuse_as_too_few(recovery, kMostSeeds);
  };
  try {
    runner.scan({Seeds({kAllSeeds}), square_around(recovery.chunks.corner, 0), {stencil}}, {take});
  } catch (const OutOfTime&) {
    recovery.is_complete = false;
  }
  std::ranges::sort(recovery.seeds);
}

/// Goes no further than where chance would give so many seeds.
Recovery climb(Recovery recovery, int32_t most_mismatches, double most_by_chance,
               QueryRunner& runner) {
  for (int32_t allowed = 0;
       allowed <= most_mismatches && recovery.seeds.empty() && recovery.is_complete &&
       seeds_by_chance(recovery.chunks.stencil, allowed) < most_by_chance;
       ++allowed) {
    recovery.mismatches = allowed;
    find_seeds(recovery, runner);
  }
  return recovery;
}

Recovery with_seed(Recovery recovery, int64_t seed, Rule rule) {
  const auto& [stencil, corner] = recovery.chunks;
  recovery.seeds = {seed & kAllSeeds.last};
  recovery.mismatches =
      stencil.highest_score() - reference::score(stencil, seed, corner.x, corner.z, rule);
  return recovery;
}

}  // namespace

Seeds Recovery::all_seeds() const {
  std::vector<SeedRange> ranges;
  ranges.reserve(seeds.size());
  for (const int64_t seed : seeds) ranges.push_back({seed, seed});
  return Seeds(std::move(ranges));
}

Point Recovery::heart() const {
  std::vector<Cell> cells = chunks.stencil.cells;
  const auto median = [&](int32_t Cell::*axis) {
    std::ranges::sort(cells, {}, axis);
    return cells[cells.size() / 2].*axis;
  };
  return chunks.place_of({median(&Cell::dx), median(&Cell::dz), 0});
}

double Recovery::by_chance() const {
  return seeds_by_chance(chunks.stencil, mismatches);
}

int32_t Recovery::chunks_needed_for(int32_t allowed) const {
  Stencil longer = chunks.stencil;
  while (seeds_by_chance(longer, allowed) > kUnlikely) longer.cells.push_back({0, 0, 1});
  return static_cast<int32_t>(longer.cells.size() - chunks.stencil.cells.size());
}

std::vector<Recovery::Doubt> Recovery::doubts(Rule rule) const {
  std::vector<Doubt> all;
  for (const Cell& cell :
       mismatches > 0 ? std::span(chunks.stencil.cells) : std::span<const Cell>()) {
    const Point at = chunks.place_of(cell);
    const auto against = std::ranges::count_if(seeds, [&](int64_t seed) {
      return reference::is_slime(seed, at.x, at.z, rule) != (cell.weight > 0);
    });
    if (against > 0) all.push_back({at, cell.weight > 0, static_cast<uint64_t>(against)});
  }
  std::ranges::stable_sort(all, std::greater(), &Doubt::seeds);
  return all;
}

Recovery recover(const ListedChunks& chunks, int32_t most_mismatches, QueryRunner& runner) {
  Recovery found{chunks};
  if (found.by_chance() >= kMostByChance) refuse_as_too_few(found, found.by_chance());
  found = climb(found, most_mismatches, kMostByChance, runner);
  const auto blocks = chunks.read_as_blocks();
  const bool is_sure = !found.seeds.empty() && (found.mismatches == 0 || found.by_chance() < 1e-3);
  if (!blocks || is_sure || !found.is_complete) return found;

  // The other reading must fit better than chance, and better than this one.
  const double to_beat = found.seeds.empty() ? kUnlikely : found.by_chance();
  Recovery other = climb({*blocks, true}, most_mismatches, to_beat, runner);
  if (!other.seeds.empty()) return other;
  found.tried_blocks = other.is_complete && seeds_by_chance(blocks->stencil, 0) < to_beat;
  return found;
}

Recovery check_seed(const ListedChunks& chunks, int64_t seed, Rule rule) {
  Recovery found = with_seed({chunks}, seed, rule);
  const auto blocks = chunks.read_as_blocks();
  if (!blocks) return found;
  Recovery other = with_seed({*blocks, true}, seed, rule);
  const bool fits_far_better = other.by_chance() < 1e-4 * found.by_chance();
  return fits_far_better ? other : found;
}

}  // namespace slimelab::host
