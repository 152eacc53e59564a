// Finds the seeds of a comb that reach a threshold, under any stencil and by the exact rule. Call
// it through solve_on_cpu() or GpuSolver. The README of the plugin `arc` derives each step.
//
// A *team* runs it together: one thread of a CPU (cpu_team.hpp), or a warp (cuda_team.cuh). Its
// members take a square each for the sweep, and share the cells in all other steps.
//
// You bring a *taker*. It has a threshold(), which may rise. It is told begin(index) before each
// comb, and gets each hit by take(comb, step, score), from every member of the team.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/bit_sums.hpp"
#include "slimelab/comb/sums.hpp"
#include "slimelab/comb/tables.hpp"
#include "slimelab/quorum.hpp"

namespace slimelab::comb {

/// A comb with no more seeds than this has them tried, and so has a middle with no more tops.
inline constexpr uint32_t kFewSteps = 16, kFewTops = 64;

/// When a comb's seeds are counted by a StepTable. That takes every slime cell to weigh as much as
/// the heaviest, and no other cell to weigh anything.
struct Counting {
  uint32_t least_cells;  ///< that must be slime
  double chance;         ///< that a seed has so many
  uint32_t most_steps;   ///< of a comb; a longer one is swept

  Counting(const Stencil& stencil, int32_t threshold, Salt salt)
      : least_cells(fewest_slime_cells(stencil, threshold)),
        chance(chance_of_slime_cells(stencil, threshold, kSlimeChance)) {
    // In steps that are counted: what a sweep costs, and what a seed does that must be tried.
    const double sweep = has_squares(without_sign(salt)) ? 5e4 : 2e6;
    constexpr double kTrial = 200;
    most_steps = static_cast<uint32_t>(sweep / (1 + kTrial * chance));
  }
};

/// What all combs of a part have in common.
struct Problem {
  View<Cell> cells;
  int32_t highest_score;
  Scale scale;
  Counting counting;
  Redraws redraws;
  StepTable steps;
  Salt salt;         ///< without its sign
  bool is_mirrored;  ///< a comb's steps then count down from its last seed

  Problem(const Stencil& stencil, View<Cell> its_cells, int32_t threshold, Redraws its_redraws,
          StepTable its_steps, Salt of_query)
      : cells(its_cells),
        highest_score(stencil.highest_score()),
        scale(scale_for(stencil, threshold)),
        counting(stencil, threshold, of_query),
        redraws(its_redraws),
        steps(its_steps),
        salt(without_sign(of_query)),
        is_mirrored(of_query.is_negative()) {}
};

/// Each has room for all cells.
struct Scratch {
  uint64_t* states;
  EvenCell *unsorted, *even;
};

template <class Team, class Taker>
class CombSolver {
 public:
  SLIMELAB_HD CombSolver(const Problem& problem, const Scratch& scratch, Team& team, Taker& taker)
      : problem_(problem), scratch_(scratch), team_(team), taker_(taker) {}

  SLIMELAB_HD void solve(const Comb& comb) {
    comb_ = comb;
    if (load_states() < taker_.threshold()) return;
    if (comb.steps <= kFewSteps) {
      for (uint32_t step = 0; step < comb.steps; ++step) {
        if (comb.has(step)) try_seed(step, 0);
      }
      return;
    }
    try_redraws();
    load_even_cells();
    if (positive_ < problem_.scale.units(taker_.threshold())) return;
    if (comb.steps <= problem_.counting.most_steps) return count_steps();
    team_.sort(scratch_.unsorted, even_count_, scratch_.even);
    for (uint32_t square = 0; square < kSquares; square += Team::kSize) {
      if (corner_of_square(square) >= comb.steps) continue;
      for (uint32_t window = 0; window < kWindows; window += problem_.scale.lanes())
        sweep(corner_of_square(square + team_.member()), window);
    }
  }

 private:
  static constexpr uint32_t kTestsBetweenLooks = 8;  // by each member, at whether a seed has failed

  SLIMELAB_HD uint32_t step_in_comb(uint32_t step) const {
    return problem_.is_mirrored ? comb_.steps - 1 - step : step;
  }

  /// Returns the most that any seed of the comb can score.
  SLIMELAB_HD int32_t load_states() {
    team_.meet();
    int32_t most = 0;
    const int64_t seed = comb_.seed(step_in_comb(0));
    const uint64_t flip = problem_.is_mirrored ? UINT64_MAX : 0;
    for (uint32_t i = team_.member(); i < problem_.cells.size; i += Team::kSize) {
      const Cell& cell = problem_.cells[i];
      const uint64_t state = scratch_.states[i] =
          chunk_state(seed, comb_.x + cell.dx, comb_.z + cell.dz) ^ flip;
      const uint32_t* list = problem_.redraws.starts + Redraws::list_for(state, +1);
      const bool may_be_slime = parity::draw_is_even(state, problem_.salt) | (list[0] != list[1]);
      most += may_be_slime * std::max(cell.weight, 0);
    }
    team_.meet();
    return team_.sum(most);
  }

  /// Scores a seed by the exact rule. If a redraw helps one of its cells before `first_helped`, it
  /// is left to the call that puts the redraw there.
  SLIMELAB_HD void try_seed(uint32_t step, uint32_t first_helped) {
    constexpr int32_t kMoreThanAnyScore = 1 << 21;
    const int32_t threshold = taker_.threshold();
    const uint32_t cells = problem_.cells.size;
    int32_t score = problem_.highest_score;
    for (uint32_t first = 0; first < cells; first += kTestsBetweenLooks * Team::kSize) {
      const uint32_t end = std::min(first + kTestsBetweenLooks * Team::kSize, cells);
      int32_t lost = 0;
      for (uint32_t i = first + team_.member(); i < end; i += Team::kSize) {
        const uint64_t state = scratch_.states[i] + (uint64_t{step} << kLowBits);
        const int32_t weight = problem_.cells[i].weight;
        const uint32_t draw = first_draw(state, problem_.salt);
        bool slime = is_multiple_of_ten(draw);
        if (__builtin_expect(draw >= kFirstRedrawn, 0)) {
          slime = is_slime(state, problem_.salt);
          if (i < first_helped && redraw_helps(state, weight, problem_.salt))
            lost = kMoreThanAnyScore;
        }
        lost += std::max(weight, 0) - slime * weight;
      }
      score -= team_.sum(lost);
      if (score < threshold) return;
    }
    taker_.take(comb_, step_in_comb(step), score);
  }

  /// Puts each overturned state of the comb on each cell that it would help.
  SLIMELAB_HD void try_redraws() {
    const Redraws& redraws = problem_.redraws;
    for (uint32_t first = 0; first < problem_.cells.size; first += Team::kSize) {
      const uint32_t own = first + team_.member();
      uint32_t next = 0;
      uint32_t end = 0;
      if (own < problem_.cells.size) {
        const uint32_t list = Redraws::list_for(scratch_.states[own], problem_.cells[own].weight);
        next = redraws.starts[list];
        end = redraws.starts[list + 1];
      }
      for (; team_.vote(next < end) != 0; ++next) {
        const uint32_t step =
            next < end ? (redraws.highs[next] - (scratch_.states[own] >> kLowBits)) % kSteps
                       : kSteps;
        for (uint32_t members = team_.vote(comb_.has(step)); members != 0; members &= members - 1)
          try_seed(team_.from(lowest_bit(members), step), first + lowest_bit(members));
      }
    }
  }

  SLIMELAB_HD void load_even_cells() {
    even_count_ = 0;
    int32_t positive = 0;
    int32_t negative = 0;
    for (uint32_t first = 0; first < problem_.cells.size; first += Team::kSize) {
      const uint32_t i = first + team_.member();
      const bool is_even =
          i < problem_.cells.size && parity::draw_is_even(scratch_.states[i], problem_.salt);
      const uint32_t place = team_.append(is_even, even_count_);
      if (!is_even) continue;
      const int32_t weight = problem_.cells[i].weight;
      const int32_t units = problem_.scale.units(weight);
      scratch_.unsorted[place] = {circle::circle_cell(0, scratch_.states[i], problem_.salt), weight,
                                  units};
      positive += std::max(units, 0);
      negative += std::max(-units, 0);
    }
    positive_ = team_.sum(positive);
    negative_ = team_.sum(negative);
  }

  /// Counts the slime cells of each seed, and tries those with enough. A member takes a word.
  SLIMELAB_HD void count_steps() {
    constexpr uint32_t kPlanes = 13;  // for 4,096 cells
    team_.meet();
    for (uint32_t first = 0; first < comb_.steps; first += kStepsInWord * Team::kSize) {
      const uint32_t own = first + kStepsInWord * team_.member();
      const auto read = [&](uint32_t i, uint64_t& bits) {
        const EvenCell cell = scratch_.unsorted[i];
        bits = cell.weight > 0 ? problem_.steps.slime_from(own, cell.circle, problem_.salt) : 0;
      };
      BitSums<uint64_t, kPlanes> sums;
      sums.add(0, even_count_, read);
      uint64_t passed = 0;
      sums.find_reaching(problem_.counting.least_cells, passed);
      for (; team_.vote(passed != 0) != 0; passed &= passed - 1)
        try_steps(passed != 0 ? own + lowest_bit_of_64(passed) : kSteps);
    }
  }

  /// Tries the step of each member, unless that lies outside the comb.
  SLIMELAB_HD void try_steps(uint32_t step) {
    for (uint32_t members = team_.vote(comb_.has(step)); members != 0; members &= members - 1)
      try_seed(team_.from(lowest_bit(members), step), problem_.cells.size);
  }

  /// Bounds some windows at each middle of a square, row by row. A row is kept as the sums of its
  /// first column and their change at each other, and a cell moves once in each direction.
  SLIMELAB_HD void sweep(uint32_t corner, uint32_t first_window) {
    const Scale& scale = problem_.scale;
    // A lower threshold is still a bound. If even that leaves a lane too small, everything passes.
    const int32_t wanted = scale.units(taker_.threshold());
    const int32_t least = std::min(wanted, scale.half() - negative_);
    const bool fits = positive_ - least < scale.half();
    const uint32_t start = scale.ones() * (scale.half() - (fits ? least : 0));
    const uint32_t count = fits ? even_count_ : 0;

    Sums first{{start, start, start, start}};
    if (!has_squares(problem_.salt)) return sweep_each_middle(first, count, corner, first_window);
    for (uint32_t column = 0; column < kSide; ++column) team_.change(column) = Sums{};
    const auto place = [&](const EvenCell& cell, uint32_t row, int32_t units) {
      const uint32_t turned = first_window * kWindow;
      const Sums before =
          team_.cover(cell.weight, cell.least_point(corner, row, problem_.salt) + turned);
      Sums after = team_.cover(cell.weight,
                               cell.least_point(corner, row + kColumnBits, problem_.salt) + turned);
      after.add(before, -1);
      first.add(before, units);
      const uint32_t carrying = (kColumn - 1 - (cell.circle.offset + corner + row)) / kColumn;
      team_.change(carrying % kSide).add(after, units);
    };

    const auto has_carried = [&](uint32_t i, uint32_t row) {
      return scratch_.even[i].low_byte() + corner % kRow + row * kRow >= kSide * kRow;
    };
    uint32_t next = 0;
    while (next < count && has_carried(next, 0)) ++next;
    for (uint32_t i = 0; i < count; ++i) {
      const EvenCell cell = scratch_.even[i];
      place(cell, 0, cell.units);
    }
    for (uint32_t row = 0; row < kSide; ++row) {
      for (; next < count && has_carried(next, row); ++next) {
        const EvenCell cell = scratch_.even[next];
        place(cell, 0, -cell.units);
        place(cell, kRowBits, cell.units);
      }
      Sums sums = first;
      Sums passed = first;
      for (uint32_t column = 1; column < kSide; ++column) {
        sums.add(team_.change(column));
        passed.include(sums);
      }
      if (team_.vote((passed.any_word() & scale.top_bits()) != 0) != 0)
        follow_row(first, corner + row * kRow, first_window);
    }
  }

  /// The same for a salt under which the middles share nothing.
  SLIMELAB_HD void sweep_each_middle(const Sums& start, uint32_t count, uint32_t corner,
                                     uint32_t first_window) {
    for (uint32_t row = 0; row < kSide && team_.vote(corner + row * kRow < comb_.steps) != 0;
         ++row) {
      Sums before{};
      for (uint32_t column = 0; column < kSide; ++column) {
        Sums sums = start;
        for (uint32_t i = 0; i < count; ++i) {
          const EvenCell cell = scratch_.even[i];
          const uint32_t point =
              cell.least_point(corner, row * kRow + column * kColumn, problem_.salt);
          sums.add(team_.cover(cell.weight, point + first_window * kWindow), cell.units);
        }
        team_.change(column) = sums;
        team_.change(column).add(before, -1);
        before = sums;
      }
      follow_row(team_.change(0), corner + row * kRow, first_window);
    }
  }

  SLIMELAB_HD void follow_row(Sums sums, uint32_t row_start, uint32_t first_window) {
    for (uint32_t column = 0; column < kSide; ++column) {
      if (column > 0) sums.add(team_.change(column));
      const uint32_t middle = row_start + column * kColumn;
      const bool passes = (sums.any_word() & problem_.scale.top_bits()) != 0 && comb_.has(middle);
      const uint32_t windows =
          passes ? problem_.scale.passing(sums) & windows_with_seeds(middle) >> first_window : 0;
      for (uint32_t members = team_.vote(windows != 0); members != 0; members &= members - 1) {
        const uint32_t member = lowest_bit(members);
        const uint32_t its_middle = team_.from(member, middle);
        for (uint32_t lanes = team_.from(member, windows); lanes != 0; lanes &= lanes - 1)
          follow_window(its_middle, first_window + lowest_bit(lanes));
      }
    }
  }

  /// A bit for each window in which a seed of the comb has this middle, in any quarter.
  SLIMELAB_HD uint32_t windows_with_seeds(uint32_t middle) const {
    if (comb_.steps > kWindows * kQuarter) return ~0U;
    uint32_t windows = 0;
    for (uint32_t step = middle; step < comb_.steps; step += kQuarter)
      windows |= 1U << (shared_move(step) + step / kMiddles * kMiddles * kStride) / kWindow;
    return windows;
  }

  /// Bounds a window in each quarter, where it is known which points slip. Those that slip in one
  /// quarter are those that do not in the next but one.
  SLIMELAB_HD void follow_window(uint32_t middle, uint32_t window) {
    int32_t in_first = 0;
    int32_t in_second = 0;
    int32_t either_way = 0;
    for (uint32_t i = team_.member(); i < even_count_; i += Team::kSize) {
      const EvenCell cell = scratch_.even[i];
      const uint32_t least = cell.least_point(0, middle, problem_.salt) + window * kWindow;
      const int32_t slipped = counts_within(cell.weight, least, kWindow - 1) * cell.weight;
      const int32_t other = counts_within(cell.weight, least + kSlip, kWindow - 1) * cell.weight;
      in_first += cell.slips_at(middle) ? slipped : other;
      in_second += cell.slips_at(middle + kQuarter) ? slipped : other;
      either_way += slipped + other;
    }
    in_first = team_.sum(in_first);
    in_second = team_.sum(in_second);
    either_way = team_.sum(either_way);
    for (uint32_t quarter = 0; quarter < 4; ++quarter) {
      const int32_t near = quarter % 2 == 0 ? in_first : in_second;
      if ((quarter < 2 ? near : either_way - near) >= taker_.threshold() &&
          middle + quarter * kQuarter < comb_.steps)
        find_tops(middle + quarter * kQuarter, window);
    }
  }

  /// Halves the window until its bound fails, or one turn is left.
  SLIMELAB_HD void find_tops(uint32_t middle, uint32_t window) {
    const uint32_t move = shared_move(middle);
    const uint32_t tops = (comb_.steps - 1 - middle) / kMiddles + 1;
    const auto passes = [&](uint32_t turn, uint32_t turns) {
      return bound(middle, move % kTurn + turn * kTurn, (turns - 1) * kTurn) >= taker_.threshold();
    };
    if (tops <= kFewTops) {
      for (uint32_t top = 0; top < tops; ++top) {
        const uint32_t turn = (move + top * kMiddles * kStride) / kTurn;
        if (turn / kTurnsInWindow == window && passes(turn, 1))
          try_seed(middle + top * kMiddles, problem_.cells.size);
      }
      return;
    }
    uint32_t turn = window * kTurnsInWindow;
    for (uint32_t turns = kTurnsInWindow / 2; turns < kTurnsInWindow;) {
      const uint32_t top = top_with_turns(turn - move / kTurn);
      if ((turns > 1 || top < tops) && passes(turn, turns)) {
        if (turns > 1) {
          turns /= 2;
          continue;
        }
        try_seed(middle + top * kMiddles, problem_.cells.size);
      }
      turn += turns;
      turns = 1U << lowest_bit(turn);
    }
  }

  /// The most that first draws score while the points turn from `first` to `first + span`.
  SLIMELAB_HD int32_t bound(uint32_t middle, uint32_t first, uint32_t span) const {
    int32_t sum = 0;
    for (uint32_t i = team_.member(); i < even_count_; i += Team::kSize) {
      const EvenCell cell = scratch_.even[i];
      sum +=
          counts_within(cell.weight, cell.point(middle, problem_.salt) + first, span) * cell.weight;
    }
    return team_.sum(sum);
  }

  const Problem& problem_;
  Scratch scratch_;
  Team& team_;
  Taker& taker_;
  Comb comb_{};
  uint32_t even_count_ = 0;
  int32_t positive_ = 0, negative_ = 0;  ///< the units of the even cells
};

}  // namespace slimelab::comb
