#include "solver/cost.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "slimelab/chance.hpp"
#include "solver/boxes.hpp"

namespace slimelab::solver {
namespace {

constexpr double kGainedStates = 91'744;
constexpr double kEvenOrGained = 0.67;  // the share of low states

double times_half(double value, uint32_t times) {
  return std::ldexp(value, -static_cast<int>(times));
}

/// The chance that so many random points lie within an arc of this length.
double chance_within(uint32_t points, uint32_t arc) {
  return points * std::pow(arc / 0x1p32, points - 1);
}

/// How many times more roots a pattern has than independent cells would give. Parities go together
/// around each rectangle of cells, and along a column. The curves are fitted to the squares from
/// 3x3 to 6x6, and to a column of 12.
double kinship(const OrderedCells& cells) {
  std::set<int32_t> rows;
  for (const Family& family : cells.families()) rows.insert(family.dz);
  const Pattern pattern = cells.pattern();
  const double loops = pattern.slime + 1.0 - rows.size() - cells.columns();
  const double exponent =
      std::max({0.41 * (loops - 4.8), 0.09 * loops, 0.3 * (pattern.lead - 5.0)});
  return std::exp(std::clamp(exponent, 0.0, 500.0));
}

}  // namespace

Cost::Cost(const Query& query, const OrderedCells& cells, const Method& method, const Rates& rates)
    : cells_(cells), pattern_(cells.pattern()), method_(method), rates_(rates) {
  for (uint32_t i = pattern_.lead; i < pattern_.slime && strips_ < kMostStrips; ++i) {
    const int64_t distance = std::abs(pattern_.cells[i].dx - pattern_.cells[0].dx);
    strips_ += distance != 0 && distance <= kReach;
  }
  kinship_ = kinship(cells);
  roots_ = kinship_ * times_half(kLowStates, pattern_.slime);
  if (!query.count_only) {
    listed_ = query.seeds.size() / double{kLowStates} * std::pow(0.2, pattern_.slime) *
              std::pow(1 - kSlimeChance, pattern_.cells.size - pattern_.slime);
  }
  finishing_ = finishing_seconds(query);
  for (const Family& family : cells.families()) {
    gained_fits_ += kGainedStates * std::pow(kSlimeChance, family.neighbours) *
                    (family.end_member - family.first_member);
  }
}

/// The work on one root at one anchor, the look-ups aside.
double Cost::finishing_seconds(const Query& query) const {
  const double seeds = query.seeds.size() / double{kLowStates};
  const double ranges = query.seeds.ranges().size() * rates_.cell_test / 4;
  const double slime = seeds * std::pow(0.2, pattern_.slime);
  const double full_check = pattern_.cells.size * rates_.cell_test;
  const double failed_check =
      std::min(pattern_.cells.size - pattern_.slime + 1.5, 10.0) * rates_.cell_test;
  if (method_.solved_bits == kLowBits) return ranges + seeds * failed_check + slime * full_check;

  const double middles = (1 << kMiddleBits) * chance_within(pattern_.slime, kArc);
  const double arcs = middles * rates_.rough / 2;
  if (method_.solved_bits == kTopShift) {
    const double walked = seeds / (1 << kMiddleBits);
    return arcs + middles * (ranges + walked * failed_check) + slime * full_check;
  }
  if (method_.counts_arcs) return arcs;
  return arcs + 0x1p30 * std::pow(0.2, pattern_.slime) * (full_check + ranges);
}

double Cost::root_latency() const {
  return root_seconds(1) * (method_.solved_bits == kLowBits ? rates_.threads : rates_.warps);
}

/// Solving one root at so many repeats along x.
double Cost::root_seconds(double repeats) const {
  if (method_.solved_bits == kLowBits) return repeats * finishing_;
  if (method_.shares_lead) return boxes_seconds(repeats) + repeats * finishing_;
  const double near = times_half(2 << kRoughBits, pattern_.slime);
  return repeats * (rates_.look_ups + near * rates_.rough + finishing_);
}

/// Finding a root's boxes, and ruling them out at each repeat.
double Cost::boxes_seconds(double repeats) const {
  const double runs = 16 * (1 - std::pow(15.0 / 16, pattern_.lead));  // in each field
  const double size = 256 / (runs * runs);
  const double boxes = (1 << kRoughBits) / size * chance_within(pattern_.lead, kRoughArc);
  const double passing = std::min(0.9, 0.28 * std::pow(1 + 2.0 / (pattern_.lead + 1), 2));
  const double left = boxes * repeats * std::pow(passing, RepeatOffsets::cells(pattern_));
  return rates_.look_ups + boxes * rates_.box +
         left * (pattern_.slime * rates_.cell_test + size * pattern_.lead * rates_.rough / 2);
}

/// One state against the strips along a row, where each strip passes with this chance.
double Cost::strip_seconds(double chance, uint32_t strips, double classes) const {
  const double until_empty = 4 + std::log(2048) / -std::log(chance);
  return std::ceil(classes / rates_.strip_width) * std::min<double>(strips, until_empty) *
         rates_.strip;
}

double Cost::row_seconds(double repeats_z) const {
  return kLowStates * pattern_.lead * rates_.lead_test +
         repeats_z * cells_.families().size() * kGainedStates * rates_.column_test;
}

/// The redraw pass along one row of anchors, after the test of the columns.
double Cost::redraw_seconds(const Extent& extent) const {
  const double passing = std::min(1.0, std::sqrt(kinship_) * std::pow(kEvenOrGained, strips_));
  const double check =
      std::min(pattern_.cells.size - pattern_.slime + 3.5, 10.0) * rates_.cell_test;
  return gained_fits_ * (strip_seconds(kEvenOrGained, strips_, extent.classes_x) +
                         passing * extent.classes_x * extent.repeats_x * check);
}

double Cost::seconds(const Extent& extent) const {
  const double lead_roots = kLowStates >> pattern_.lead;
  const double candidates = times_half(lead_roots, strips_);
  const double finding =
      lead_roots * strip_seconds(0.5, strips_, extent.classes_x) +
      extent.classes_x * (candidates * 2 + roots_ * pattern_.slime / 4) * rates_.cell_test +
      extent.classes_x * roots_ * rates_.listing;
  const double solving = extent.classes_x * roots_ *
                         (root_seconds(extent.repeats_x) + extent.repeats_x * listed_ * rates_.hit);
  return extent.classes_z * (row_seconds(extent.repeats_z) + finding +
                             extent.repeats_z * (solving + redraw_seconds(extent)));
}

}  // namespace slimelab::solver
