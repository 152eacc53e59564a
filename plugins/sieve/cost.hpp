// What a query costs the sieve.
#pragma once

#include <algorithm>
#include <cmath>

#include "sieve/patches.hpp"
#include "sieve/prices.hpp"
#include "sieve/quorum.hpp"
#include "slimelab/chance.hpp"

namespace slimelab::sieve {

/// How a device wants its work cut, and what each kind of work takes it.
struct Device {
  uint32_t patch_rows;   ///< at most
  uint32_t row_grain;    ///< a patch's rows cost as if they were a multiple of this
  uint32_t patches;      ///< that a part should have at least
  uint32_t few_repeats;  ///< see Class::has_few_repeats
  Prices prices;
};

inline constexpr Device kCpuDevice{
    .patch_rows = 512, .row_grain = 16, .patches = 16, .few_repeats = 8, .prices = kCpuPrices};

/// Cells that must not be slime need a second redraw table.
inline double setup_seconds(const Stencil& stencil, const Prices& prices) {
  return (stencil.lowest_score() < 0 ? 2 : 1) * prices.redraw_table;
}

class Cost {
 public:
  /// Throws Declined if the sieve does not take the query.
  Cost(const Query& query, const Patches& patches, const Device& device)
      : query_(query),
        stencil_(query.stencil()),
        quorum_(stencil_, stencil_.threshold),
        patches_(patches),
        device_(device),
        prices_(device.prices),
        columns_(std::max(1.0, static_cast<double>(patches.x.sheet()) / kPeriod)),
        rows_(std::max(1.0, static_cast<double>(patches.z.sheet()) / kPeriod)),
        visits_(area(query.region) * chance_of_even_cells(stencil_, stencil_.threshold)) {}

  double of_a_seed() const {
    return sweeping() + (stencil_.is_exact() ? visiting_for_pattern() : visiting_for_quorum()) +
           redrawing();
  }

 private:
  double sweeping() const {
    const double rows = ceil_div(patches_.z.patch(), device_.row_grain) * device_.row_grain;
    const double words = rows * (patches_.x.words() + quorum_.width - 1) * prices_.word;
    const double sifting = stencil_.is_exact() ? std::min(ceil_div(quorum_.size - 1, kGroup), 4U) *
                                                     kGroup * prices_.compare
                                               : (quorum_.size + kCountBits) * prices_.count;
    return static_cast<double>(patches_.size()) *
           (prices_.patch + words + rows * patches_.x.words() * sifting);
  }

  double classes() const { return 2 * visits_ / (columns_ * rows_); }
  bool has_few_repeats() const { return columns_ * rows_ <= device_.few_repeats; }

  double visiting_for_pattern() const {
    const double cells = quorum_.size;
    const double exact = std::min<double>(stencil_.cells.size(), cells < 5 ? cells + 10 : 2);
    const double survivors = visits_ * std::pow(0.2, std::min<double>(cells, kQuickCells));
    const double quick = has_few_repeats()
                             ? (classes() + 1.25 * visits_) * prices_.exact_cell
                             : classes() * (prices_.class_start + rows_ * prices_.repeat_row);
    return quick + survivors * exact * prices_.exact_cell;
  }

  double visiting_for_quorum() const {
    const double may_fail = quorum_.size - quorum_.least;
    const double judging = pass_chance(stencil_, stencil_.threshold, kSlimeChance, 0) *
                           area(query_.region) * 2 * stencil_.cells.size() * prices_.exact_cell;
    if (has_few_repeats())
      return judging + (classes() + 1.25 * (may_fail + 1) * visits_) * prices_.exact_cell;
    // Most classes have just enough even cells. Each test then leaves a fifth of the repeats.
    const double spare = may_fail / (quorum_.least - may_fail + 1);
    const double tests =
        std::min<double>(std::log(columns_ * rows_) / std::log(5) + 1.5 * spare, quorum_.size);
    return judging + classes() * (quorum_.size * prices_.parity +
                                  tests * (prices_.cell_start + rows_ * prices_.cell_row));
  }

  double redrawing() const {
    const double kinds = stencil_.lowest_score() < 0 ? prices_.both_signs : 1;
    return static_cast<double>(query_.region.height + stencil_.height - 1) * kinds *
           prices_.redraw_row;
  }

  const Query& query_;
  const Stencil& stencil_;
  Quorum quorum_;
  const Patches& patches_;
  const Device& device_;
  const Prices& prices_;
  double columns_, rows_;  ///< of a class's repeats
  double visits_;          ///< the anchors with enough even draws
};

}  // namespace slimelab::sieve
