// The classes of some anchors that have most even cells.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "hunt/device.hpp"
#include "slimelab/parity/roots.hpp"

namespace slimelab::hunt {

/// A count that somewhat more than a share of all classes would reach, if cells were independent.
inline uint32_t likely_count(uint32_t cells, double share) {
  const double deviations = std::sqrt(2 * std::log(std::max(1 / share, 1.0))) - 1.5;
  const double count = (cells + std::max(deviations, 0.0) * std::sqrt(cells)) / 2;
  return std::min(static_cast<uint32_t>(std::ceil(count)), cells);
}

/// An anchor gives only a few times its share, as heat belongs more to a place than to a root.
///
/// The anchors, which are in no order, go in growing batches. After each, twice their share of the
/// wanted classes are kept, so that few pass in the next which will not be kept.
inline std::vector<Class> shortlist(Device& device, uint32_t cells, std::span<const Anchor> anchors,
                                    size_t wanted) {
  constexpr size_t kFewest = 64, kShares = 2;
  const auto most =
      static_cast<uint32_t>(ceil_div(kShares * wanted, std::max<size_t>(anchors.size(), 1)));
  uint32_t least = likely_count(cells, 1.0 * wanted / anchors.size() / comb::kRoots);
  std::vector<Class> best;
  for (size_t first = 0; first < anchors.size() && least <= cells;) {
    const size_t end = std::min(anchors.size(), 4 * first + 1);
    std::ranges::copy(device.rank(anchors.subspan(first, end - first), least, most),
                      std::back_inserter(best));
    first = end;
    const size_t kept = std::min(wanted, std::max(kFewest, 2 * wanted * end / anchors.size()));
    if (best.size() < kept) continue;
    std::ranges::nth_element(best, best.begin() + kept - 1, std::greater(), &Class::count);
    best.resize(kept);
    least = best.back().count + (kept == wanted ? 1 : 0);
  }
  return best;
}

}  // namespace slimelab::hunt
