// How a lane of the GPU visits its share of a class's repeats. The terms of the rows stay in
// registers, so a repeat costs no load. The quick test has two stages: all repeats get the first
// cells, and the few that pass are listed, so that the lanes of a warp take them up together.
// So are those that pass the other cells, for the exact test.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sieve/pattern.hpp"
#include "sieve/repeats.hpp"

namespace slimelab::sieve {

inline constexpr uint32_t kFirstStageCells = 2;

/// Keeps nvcc from taking a term apart and adding its pieces one by one, wherever it is used.
SLIMELAB_HD inline uint32_t whole(uint32_t term) {
#ifdef __CUDA_ARCH__
  asm("mov.b32 %0, %0;" : "+r"(term));
#endif
  return term;
}

/// The quick test of one cell in the repeats (i, j) of a class.
class QuickCell {
 public:
  /// `cell` counts from the anchor.
  SLIMELAB_HD QuickCell(const Class& found, Offset cell, Salt salt)
      : x_(found.x + cell.dx), z_(found.z + cell.dz), shared_(found.seed, x_, z_, salt) {}
  QuickCell() = default;

  SLIMELAB_HD uint32_t column(uint32_t i) const {
    return whole(column_term(x_ + i * kPeriod) + shared_.offset);
  }
  SLIMELAB_HD uint32_t row(uint32_t j) const { return whole(row_term(z_ + j * kPeriod)); }
  SLIMELAB_HD uint32_t value(uint32_t column, uint32_t row) const {
    return quick_value(column + row, shared_);
  }

 private:
  uint32_t x_ = 0, z_ = 0;
  Shared shared_{0, 0, 0, {}};
};

inline constexpr uint32_t kRowPairs = kMostRepeats / 2;

/// Some of a lane's repeats, each named by its column and its pair of rows.
class RepeatList {
 public:
  /// The room is for an entry for each column. It lies apart, so that the rest stays in registers.
  SLIMELAB_HD explicit RepeatList(uint32_t* room) : earlier_(room) {}

  /// `pairs` has a bit for each. Those of one column must be added one after another.
  SLIMELAB_HD void add(uint32_t column, uint32_t pairs) {
    if (last_ / kColumn != column && last_ % kColumn != 0) earlier_[size_++] = last_;
    last_ = last_ / kColumn == column ? last_ | pairs : column * kColumn + pairs;
  }

  /// Calls visit(column, pair). It is one loop, so that the lanes of a warp stay together.
  template <class Visit>
  SLIMELAB_HD void for_each(Visit visit) const {
    uint32_t left = size_;
    for (uint32_t entry = last_; left > 0 || entry % kColumn != 0; entry &= entry - 1) {
      if (entry % kColumn == 0) entry = earlier_[--left];
      visit(entry / kColumn, lowest_bit(entry));
    }
  }

 private:
  /// An entry is a column times this, plus its pairs.
  static constexpr uint32_t kColumn = 1U << kRowPairs;

  uint32_t* earlier_;
  uint32_t size_ = 0, last_ = 0;
};

/// The columns `first`, `first + step`, and so on. The step is even, so that all of them are worth
/// a visit in the same rows: one row of each pair.
class Share {
 public:
  SLIMELAB_HD Share(const Class& found, uint32_t first, uint32_t step)
      : found_(found), first_(first), step_(step), first_row_((first + found.parity) % 2) {}

  SLIMELAB_HD const Class& whole_class() const { return found_; }

  /// `pattern` has a salt, and a quick_cell(c) that must be slime, as a Pattern does.
  template <class Cells, class Test, class Out>
  SLIMELAB_HD void visit(const Cells& pattern, const Test& test, Out& out) const {
    uint32_t room[2][kRowPairs];
    RepeatList passed_once(room[0]);
    RepeatList passed_twice(room[1]);
    first_stage(pattern, passed_once);
    second_stage(pattern, passed_once, passed_twice);
    passed_twice.for_each(
        [&](uint32_t i, uint32_t pair) { found_.verify(i, row_of(pair), test, out); });
  }

 private:
  SLIMELAB_HD uint32_t row_of(uint32_t pair) const { return first_row_ + 2 * pair; }

  template <class Cells>
  SLIMELAB_HD void first_stage(const Cells& pattern, RepeatList& passed) const {
    QuickCell cells[kFirstStageCells];
    uint32_t rows[kFirstStageCells][kRowPairs];
    for (uint32_t c = 0; c < kFirstStageCells; ++c) {
      cells[c] = {found_, pattern.quick_cell(c), pattern.salt};
      for (uint32_t pair = 0; pair < kRowPairs; ++pair) rows[c][pair] = cells[c].row(row_of(pair));
    }
    const uint32_t inside = (1U << (found_.rows + 1 - first_row_) / 2) - 1;
    for (uint32_t i = first_; i < found_.columns; i += step_) {
      uint32_t pairs = 0;
      for (uint32_t pair = 0; pair < kRowPairs; ++pair) {
        uint32_t worst = 0;
        for (uint32_t c = 0; c < kFirstStageCells; ++c) {
          worst = std::max(worst, cells[c].value(cells[c].column(i), rows[c][pair]));
        }
        if (worst <= kQuickLimit) pairs |= 1U << pair;
      }
      passed.add(i, pairs & inside);
    }
  }

  template <class Cells>
  SLIMELAB_HD void second_stage(const Cells& pattern, const RepeatList& listed,
                                RepeatList& passed) const {
    QuickCell cells[kQuickCells - kFirstStageCells];
    for (uint32_t c = kFirstStageCells; c < kQuickCells; ++c) {
      cells[c - kFirstStageCells] = {found_, pattern.quick_cell(c), pattern.salt};
    }
    listed.for_each([&](uint32_t i, uint32_t pair) {
      uint32_t worst = 0;
      for (const QuickCell& cell : cells) {
        worst = std::max(worst, cell.value(cell.column(i), cell.row(row_of(pair))));
      }
      if (worst <= kQuickLimit) passed.add(i, 1U << pair);
    });
  }

  Class found_;
  uint32_t first_, step_, first_row_;
};

}  // namespace slimelab::sieve
