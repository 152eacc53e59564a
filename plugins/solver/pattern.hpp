// An exact pattern, with its cells in the order that the solver tries them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <utility>
#include <vector>

#include "slimelab/query.hpp"

namespace slimelab::solver {

inline constexpr uint32_t kMostLeadCells = 12;
inline constexpr uint32_t kMostNeighbours = 7;

/// The cells, in host or device memory: the lead, then the other slime cells, then the rest. The
/// *lead* is the column with most slime cells. Its first cell is the *pivot*, whose state the
/// solver finds.
struct Pattern {
  View<Cell> cells;
  uint32_t lead = 0;   ///< cells in the lead
  uint32_t slime = 0;  ///< slime cells, the lead included

  /// F + G of a cell's chunk: its state less the seed.
  SLIMELAB_HD uint64_t terms(uint32_t cell, int64_t x, int64_t z) const {
    return x_term(x + cells[cell].dx) + z_term(z + cells[cell].dz);
  }

  /// A cell's state less the pivot's.
  SLIMELAB_HD uint64_t offset(uint32_t cell, int64_t x, int64_t z) const {
    return terms(cell, x, z) - terms(0, x, z);
  }
};

/// Slime cells that lie in one row and have the same slime cells above and below them. A redrawn
/// state that fails in the column of one member fails in all of them.
struct Family {
  int32_t dz = 0;
  uint32_t neighbours = 0;
  int32_t neighbour_dz[kMostNeighbours] = {};
  uint32_t first_member = 0, end_member = 0;  ///< in the list of members
};

/// Owns what a Pattern and its families point to.
class OrderedCells {
 public:
  OrderedCells() = default;

  explicit OrderedCells(const Stencil& stencil) {
    for (const Cell& cell : stencil.cells) {
      if (cell.weight > 0) columns_[cell.dx].push_back(cell);
    }
    if (columns_.empty()) return;
    order_slime_cells(stencil.width / 2);
    for (const Cell& cell : stencil.cells) {
      if (cell.weight < 0) cells_.push_back(cell);
    }
    gather_families();
  }

  Pattern pattern() const { return {view_of(cells_), lead_, slime_}; }
  const std::vector<Cell>& cells() const { return cells_; }
  const std::vector<Family>& families() const { return families_; }
  const std::vector<uint32_t>& members() const { return members_; }
  size_t columns() const { return columns_.size(); }

 private:
  /// After the lead come diagonals. Three corners of a rectangle say much about the fourth, so
  /// cells that share no row or column rule out most.
  void order_slime_cells(int32_t middle) {
    const auto merit = [middle](const auto& column) {
      return std::pair(column.second.size(), -std::abs(column.first - middle));
    };
    const auto& [lead_dx, lead] = *std::ranges::max_element(columns_, {}, merit);
    lead_ = std::min<uint32_t>(lead.size(), kMostLeadCells);
    cells_.assign(lead.begin(), lead.begin() + lead_);
    for (size_t diagonal = 0; diagonal < lead.size(); ++diagonal) {
      size_t row = diagonal;
      for (const auto& [dx, column] : columns_) {
        if (dx == lead_dx) continue;
        ++row;
        if (diagonal < column.size()) cells_.push_back(column[row % column.size()]);
      }
    }
    cells_.insert(cells_.end(), lead.begin() + lead_, lead.end());
    slime_ = cells_.size();
  }

  void gather_families() {
    std::map<std::vector<int32_t>, std::vector<uint32_t>> by_rows;
    for (uint32_t i = 0; i < slime_; ++i) {
      std::vector<int32_t> rows = {cells_[i].dz};
      for (const Cell& other : columns_.at(cells_[i].dx)) {
        if (rows.size() > kMostNeighbours) break;
        if (other.dz != cells_[i].dz) rows.push_back(other.dz);
      }
      by_rows[rows].push_back(i);
    }
    for (const auto& [rows, members] : by_rows) {
      Family& family = families_.emplace_back();
      family.dz = rows.front();
      family.neighbours = rows.size() - 1;
      std::copy(rows.begin() + 1, rows.end(), family.neighbour_dz);
      family.first_member = members_.size();
      members_.insert(members_.end(), members.begin(), members.end());
      family.end_member = members_.size();
    }
  }

  std::map<int32_t, std::vector<Cell>> columns_;  ///< the slime cells, by dx
  std::vector<Cell> cells_;
  uint32_t lead_ = 0, slime_ = 0;
  std::vector<Family> families_;
  std::vector<uint32_t> members_;
};

}  // namespace slimelab::solver
