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

/// The anchors go in growing batches, so that few classes pass that will not be kept.
inline std::vector<Class> shortlist(Device& device, uint32_t cells, std::span<const Anchor> anchors,
                                    size_t wanted) {
  uint32_t least = likely_count(cells, 1.0 * wanted / anchors.size() / comb::kRoots);
  std::vector<Class> best;
  for (size_t size = 1; !anchors.empty() && least <= cells; size *= 4) {
    const auto batch = anchors.first(std::min(anchors.size(), size));
    anchors = anchors.subspan(batch.size());
    for (const Class& found : device.rank(batch, least)) best.push_back(found);
    if (best.size() < wanted) continue;
    std::ranges::nth_element(best, best.begin() + wanted - 1, std::greater(), &Class::count);
    best.resize(wanted);
    least = best.back().count + 1;
  }
  return best;
}

}  // namespace slimelab::hunt
