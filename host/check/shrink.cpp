#include "check/suite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/stopwatch.hpp"
#include "game/regions.hpp"
#include "reference/reference.hpp"

namespace slimelab::host::check {
namespace {

/// The failure's hit, if it is one that a smaller query can be built around.
std::optional<Hit> witness_of(const Failure& failure) {
  const auto& hit = failure.fault.hit;
  return hit && lies_in(failure.trial.query, *hit) ? hit : std::nullopt;
}

void narrow_to(Query& query, const Hit& hit) {
  query.seeds = Seeds(hit.seed).under(query.rule());
  query.region = {hit.x, hit.z, 1, 1};
}

/// Removes cells from the first stencil, so that the witness stays as far from the threshold.
void drop_cells(Trial& trial, size_t first, size_t count, const std::optional<Hit>& witness) {
  Stencil& stencil = trial.query.stencils.front();
  const bool was_exact = stencil.is_exact();
  for (const Cell& cell : std::span(stencil.cells).subspan(first, count)) {
    if (witness && reference::is_slime(witness->seed, witness->x + cell.dx, witness->z + cell.dz,
                                       trial.query.rule())) {
      stencil.threshold -= cell.weight;
    }
  }
  stencil.cells.erase(stencil.cells.begin() + first, stencil.cells.begin() + first + count);
  const int32_t highest = stencil.highest_score() - trial.raise;
  stencil.threshold = was_exact ? highest : std::min(stencil.threshold, highest);
}

/// Makes a lone stencil as small as its cells allow, over the same chunks.
void crop_stencil(Trial& trial) {
  Stencil& stencil = trial.query.stencils.front();
  const auto [left, right] = std::ranges::minmax(stencil.cells, {}, &Cell::dx);
  const int32_t top = stencil.cells.front().dz;
  for (Cell& cell : stencil.cells) cell = {cell.dx - left.dx, cell.dz - top, cell.weight};
  stencil.width = right.dx - left.dx + 1;
  stencil.height = stencil.cells.back().dz + 1;
  trial.query.region = shifted(trial.query.region, left.dx, top);
  for (Hit& hit : trial.known) hit = {hit.seed, hit.x + left.dx, hit.z + top, hit.score, 0};
}

/// Tries one simplification after another, and keeps each that leaves a fault of the same kind.
class Shrinker {
 public:
  Shrinker(ConformanceRunner& runner, Failure failure)
      : runner_(runner), best_(std::move(failure)) {}

  Failure run() {
    keep_witness();
    do {
      changed_ = false;
      drop_extras();
      cut_seeds();
      cut_region(&Region::x0, &Region::width);
      cut_region(&Region::z0, &Region::height);
      if (query().stencils.size() == 1 && !query().stencil().is_for_groups()) cut_stencil();
    } while (changed_);
    return best_;
  }

 private:
  static constexpr double kSeconds = 3;

  const Query& query() const { return best_.trial.query; }

  void keep_witness() {
    if (best_.fault.kind == Fault::Kind::kMissed) best_.trial.known = {*best_.fault.hit};
  }

  template <class Change>
  bool attempt(Change change) {
    if (watch_.seconds() > kSeconds) return false;
    Trial trial = best_.trial;
    change(trial);
    for (Hit& hit : trial.known) {
      if (!lies_in(trial.query, hit)) continue;
      hit.score = reference::score(trial.query.stencils[hit.stencil], hit.seed, hit.x, hit.z,
                                   trial.query.rule());
    }
    if (trial_text(trial) == trial_text(best_.trial)) return false;
    const auto fault = runner_.fault_in(trial);
    if (!fault || fault->kind != best_.fault.kind) return false;
    best_ = {trial, *fault};
    keep_witness();
    return changed_ = true;
  }

  void drop_extras() {
    if (const auto hit = witness_of(best_)) attempt([&](Trial& t) { narrow_to(t.query, *hit); });
    attempt([](Trial& t) { t.again = false; });
    attempt([](Trial& t) { t.is_refined = false; });
    if (is_small(query())) attempt([](Trial& t) { t.query.count_only = false; });
    for (const int32_t raise : {0, 1}) {
      if (best_.trial.raise <= raise) continue;
      attempt([&](Trial& t) {
        t.query.stencils[0].threshold += std::exchange(t.raise, raise) - raise;
      });
    }
    for (size_t i = query().stencils.size(); i-- > 0 && query().stencils.size() > 1;) {
      attempt([&](Trial& t) {
        t.query.stencils.erase(t.query.stencils.begin() + i);
        if (i == 0) t.raise = 0;
      });
    }
  }

  /// Calls keep(first, count) to take ever shorter stretches from either end of length().
  template <class Length, class Keep>
  void cut_ends(Length length, Keep keep) {
    for (int64_t step = length() / 2; step > 0; step = std::min(step / 2, length() / 2)) {
      const auto cut = [&](int64_t first) {
        return step < length() && attempt([&](Trial& t) { keep(t, first, length() - step); });
      };
      cut(0);
      cut(step);
    }
  }

  void cut_seeds() {
    cut_ends([&] { return static_cast<int64_t>(query().seeds.size()); },
             [](Trial& t, int64_t first, int64_t count) {
               t.query.seeds = slice_of(t.query.seeds, first, count);
             });
  }

  void cut_region(int64_t Region::*start, int64_t Region::*length) {
    cut_ends([&] { return query().region.*length; },
             [&](Trial& t, int64_t first, int64_t count) {
               t.query.region.*start += first;
               t.query.region.*length = count;
             });
  }

  void cut_stencil() {
    const auto cells = [&] { return query().stencil().cells.size(); };
    for (size_t step = cells() / 2; step > 0; step /= 2) {
      for (size_t first = 0; first + step <= cells() && step < cells();) {
        if (!attempt([&](Trial& t) { drop_cells(t, first, step, witness_of(best_)); })) {
          first += step;
        }
      }
    }
    attempt(crop_stencil);
  }

  ConformanceRunner& runner_;
  Failure best_;
  Stopwatch watch_;
  bool changed_ = false;
};

}  // namespace

Failure shrink(ConformanceRunner& runner, const Failure& failure) {
  for (const Failure& candidate : {Shrinker(runner, failure).run(), failure}) {
    runner.forget();
    if (const auto fault = runner.fault_in(candidate.trial)) {
      return {candidate.trial, *fault, true};
    }
  }
  return {failure.trial, failure.fault, false};
}

std::string hint_for(ConformanceRunner& runner, const Failure& failure) {
  if (!failure.stands_alone) {
    return "New workers answer that query rightly. Look for state that is kept from an earlier "
           "query, or shared between threads.";
  }
  if (failure.trial.again) return "Look for state that one part leaves behind for the next.";
  if (failure.trial.is_refined) return "Look at how it uses the stencil's refinements.";
  if (failure.trial.raise != 0) return "Use the part's threshold, which the host has raised.";
  const auto hit = witness_of(failure);
  if (!hit || failure.fault.kind == Fault::Kind::kTwice) return "";

  Trial alone = failure.trial;
  narrow_to(alone.query, *hit);
  if (!runner.fault_in(alone)) {
    if (failure.trial.query.seeds.size() > 1) {
      return "It does not fail on that seed and anchor alone. Look at how seeds are split up.";
    }
    return "It does not fail on that anchor alone. Look at the seams between parts or tiles, and "
           "at the last anchors of each.";
  }
  if (alone.query.stencil().is_for_groups())
    return "A group may reach far outside the region, and Java's redraw may decide a chunk of it.";
  const std::vector<Cell>& cells = alone.query.stencils[hit->stencil].cells;
  for (const Cell& cell : cells) {
    const Point chunk{int64_t{hit->x} + cell.dx, int64_t{hit->z} + cell.dz};
    if (first_draw(chunk_state(hit->seed, chunk.x, chunk.z)) < kFirstRedrawn) continue;
    return fmt::format("Java's redraw decides the chunk ({},{}): see slimelab/redraw.hpp.", chunk.x,
                       chunk.z);
  }
  if (alone.query.stencil().width * alone.query.stencil().height > 1) return "";
  const auto same_state = static_cast<int64_t>(chunk_state(hit->seed, hit->x, hit->z));
  narrow_to(alone.query, {same_state, 0, 0, 0, 0});
  if (runner.fault_in(alone)) return "";
  return "It does not fail on a chunk with the same state at (0,0). Look at which terms of x and z "
         "wrap to 32 bits: see slimelab/rule.hpp.";
}

}  // namespace slimelab::host::check
