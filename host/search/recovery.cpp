#include "search/recovery.hpp"

#include <fmt/format.h>

#include <mutex>

#include "base/numbers.hpp"
#include "query/seeds.hpp"
#include "reference/reference.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::host {
namespace {

constexpr double kSeedsInAll = 0x1p48;

// Seeds by chance: 15 slime chunks leave 0.28, and 10 leave 28,000.
constexpr double kUnlikely = 0.3, kMostByChance = 3e4;

constexpr size_t kMostExactSeeds = 3'000'000, kMostSeeds = 1'000'000;

struct TooManySeeds : std::exception {};

double seeds_by_chance(const Stencil& stencil, int32_t mismatches) {
  return kSeedsInAll * hit_chance(stencil, stencil.highest_score() - mismatches);
}

[[noreturn]] void refuse_as_too_few(const Recovery& recovery, double seeds) {
  throw BadInputAt(
      {.key = "chunks"},
      fmt::format("{} too few to tell a seed, as {} seeds or more fit; add at least {}",
                  recovery.chunks.stencil.cells.size() == 1
                      ? "1 chunk is"
                      : counted(recovery.chunks.stencil.cells.size(), "chunk") + " are",
                  roughly_in_words(seeds),
                  counted(std::max(recovery.chunks_needed_for(0), 1), "more slime chunk")));
}

void refuse_if_too_few(const ListedChunks& chunks) {
  if (const double by_chance = seeds_by_chance(chunks.stencil, 0); by_chance >= kMostByChance)
    refuse_as_too_few({chunks}, by_chance);
}

Query query_for(const ListedChunks& chunks, int32_t mismatches) {
  Stencil stencil = chunks.stencil;
  stencil.threshold = stencil.highest_score() - mismatches;
  return {Seeds({kAllSeeds}), square_around(chunks.corner, 0), {stencil}};
}

/// Allows one more mismatch. Returns false if the time is up, or if the seeds would be too many.
bool widen(Recovery& recovery, QueryRunner& runner) {
  const int32_t mismatches = recovery.covered + 1;
  if (seeds_by_chance(recovery.chunks.stencil, mismatches) >= kMostByChance) return false;
  const Query query = query_for(recovery.chunks, mismatches);
  const size_t most = mismatches == 0 ? kMostExactSeeds : kMostSeeds;
  std::vector<Candidate> more;
  std::mutex mutex;
  const auto take = [&](std::span<Hit> hits) {
    const std::scoped_lock lock(mutex);
    for (const Hit& hit : hits) {
      if (hit.score == query.stencil().threshold) more.push_back({mismatches, hit.seed});
    }
    if (recovery.seeds.size() + more.size() > most) throw TooManySeeds();
  };
  try {
    runner.scan(query, {take});
    recovery.covered = mismatches;
  } catch (const TooManySeeds&) {
    if (mismatches == 0) refuse_as_too_few(recovery, kMostExactSeeds);
    return false;
  } catch (const OutOfTime&) {
    recovery.was_stopped = true;
  }
  std::ranges::sort(more);
  recovery.seeds.insert(recovery.seeds.end(), more.begin(), more.end());
  return !recovery.was_stopped;
}

/// Until some seed fits. It goes no further than where chance would give so many seeds.
bool widen_to_a_fit(Recovery& recovery, double most_by_chance, QueryRunner& runner) {
  while (recovery.seeds.empty() && !recovery.is_complete() &&
         seeds_by_chance(recovery.chunks.stencil, recovery.covered + 1) < most_by_chance) {
    if (!widen(recovery, runner)) return false;
  }
  return true;
}

Recovery with_seed(Recovery recovery, int64_t seed, Rule rule) {
  const auto& [stencil, corner, were_blocks] = recovery.chunks;
  recovery.seeds = {
      {stencil.highest_score() - reference::score(stencil, seed, corner.x, corner.z, rule),
       seed & kAllSeeds.last}};
  recovery.covered = recovery.allowed;
  return recovery;
}

}  // namespace

Point Recovery::heart() const {
  std::vector<Cell> cells = chunks.stencil.cells;
  const auto median = [&](int32_t Cell::*axis) {
    std::ranges::sort(cells, {}, axis);
    return cells[cells.size() / 2].*axis;
  };
  return chunks.place_of({median(&Cell::dx), median(&Cell::dz), 0});
}

double Recovery::by_chance() const {
  return seeds_by_chance(chunks.stencil, fewest());
}

int32_t Recovery::chunks_needed_for(int32_t mismatches) const {
  Stencil longer = chunks.stencil;
  while (seeds_by_chance(longer, mismatches) > kUnlikely) longer.cells.push_back({0, 0, 1});
  return static_cast<int32_t>(longer.cells.size() - chunks.stencil.cells.size());
}

std::vector<Recovery::Doubt> Recovery::doubts(Rule rule) const {
  std::vector<Doubt> all;
  for (const Cell& cell :
       fewest() > 0 ? std::span(chunks.stencil.cells) : std::span<const Cell>()) {
    const Point at = chunks.place_of(cell);
    const auto against = std::ranges::count_if(seeds, [&](const Candidate& one) {
      return one.mismatches == fewest() &&
             reference::is_slime(one.seed, at.x, at.z, rule) != (cell.weight > 0);
    });
    if (against > 0) all.push_back({at, cell.weight > 0, static_cast<uint64_t>(against)});
  }
  std::ranges::stable_sort(all, std::greater(), &Doubt::seeds);
  return all;
}

std::vector<Query> likely_queries(const ListedChunks& chunks, int32_t most_mismatches) {
  refuse_if_too_few(chunks);
  std::vector<Query> queries;
  for (int32_t wrong = 0;
       wrong <= most_mismatches && seeds_by_chance(chunks.stencil, wrong) < kMostByChance; ++wrong)
    queries.push_back(query_for(chunks, wrong));
  return queries;
}

Recovery recover(const ListedChunks& chunks, int32_t most_mismatches, QueryRunner& runner) {
  refuse_if_too_few(chunks);
  Recovery found{chunks, most_mismatches};
  bool can_go_on = widen_to_a_fit(found, kMostByChance, runner);
  const auto blocks = chunks.read_as_blocks();
  const bool is_sure = !found.seeds.empty() && (found.fewest() == 0 || found.by_chance() < 1e-3);
  if (blocks && !is_sure && !found.was_stopped) {
    // The other reading must fit better than chance, and better than this one.
    const double to_beat = found.seeds.empty() ? kUnlikely : found.by_chance();
    Recovery other{.chunks = *blocks, .allowed = most_mismatches, .guessed_blocks = true};
    const bool other_can_go_on = widen_to_a_fit(other, to_beat, runner);
    found.tried_blocks = !other.was_stopped && other.covered >= 0;
    if (!other.seeds.empty()) std::tie(found, can_go_on) = std::pair(other, other_can_go_on);
  }
  while (can_go_on && !found.is_complete()) can_go_on = widen(found, runner);
  return found;
}

Recovery check_seed(const ListedChunks& chunks, int64_t seed, Rule rule) {
  Recovery found = with_seed({chunks}, seed, rule);
  const auto blocks = chunks.read_as_blocks();
  if (!blocks) return found;
  Recovery other = with_seed({.chunks = *blocks, .guessed_blocks = true}, seed, rule);
  const bool fits_far_better = other.by_chance() < 1e-4 * found.by_chance();
  return fits_far_better ? other : found;
}

}  // namespace slimelab::host
