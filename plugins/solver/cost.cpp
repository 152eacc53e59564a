#include "solver/cost.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "slimelab/chance.hpp"
#include "solver/boxes.hpp"
#include "solver/cross.hpp"
#include "solver/doubling.hpp"

namespace slimelab::solver {
namespace {

// ---- What follows from the rule ----

constexpr double kGainedStates = 91'744;
constexpr double kHighStates = 1 << (kStateBits - kLowBits);  // that end in one root
constexpr double kEven = 0.5;                                 // the share of low states
constexpr double kEvenOrGained = 0.67;                        // the share of low states
constexpr double kSlimeIfEven = 0.2;                          // the share of even draws
constexpr double kCircle = 0x1p32;                            // its length

constexpr double kArmsInABatch = 0x1p22;  // that might be there: of each low state and class

// ---- Fitted: how much each filter lets pass ----

/// The chance that a cell suits a box is this for a very long lead. A short one has larger boxes,
/// which raise the chance up to the second figure.
constexpr double kCellSuitsSmallestBox = 0.28;
constexpr double kCellSuitsLargestBox = 0.9;

/// Strips are read until none of so many anchors is left: those of a warp, at 64 to a lane.
constexpr double kAnchorsReadTogether = 2048;

// ---- Fitted to the squares from 3x3 to 6x6 and a column of 12: the logarithm of kinship() ----

constexpr double kKinshipPerFirstLoop = 0.09;  // in a pattern with few loops
constexpr double kKinshipPerLaterLoop = 0.41;  // in one with many, for each beyond kFreeLoops
constexpr double kFreeLoops = 4.8;
constexpr double kKinshipPerLeadCell = 0.3;  // for each beyond kFreeLeadCells
constexpr double kFreeLeadCells = 5;
constexpr double kMostKinship = 500;  // keeps the result finite

double times_half(double value, uint32_t times) {
  return std::ldexp(value, -static_cast<int>(times));
}

/// The chance that so many random points lie within an arc of this length.
double chance_within(uint32_t points, uint32_t arc) {
  return points * std::pow(arc / kCircle, points - 1);
}

/// Each cell of a line overflows at one of a field's counts, and so cuts the field into runs.
double box_size(uint32_t cells) {
  constexpr double counts = kCounts;
  const double runs = counts * (1 - std::pow((counts - 1) / counts, cells));
  return counts * counts / (runs * runs);
}

/// The chance that a cell suits a box of a line with so many cells.
double chance_to_suit(uint32_t cells) {
  const double growth = 1 + 2.0 / (cells + 1);  // by each field
  return std::min(kCellSuitsLargestBox, kCellSuitsSmallestBox * std::pow(growth, 2));
}

/// The share of roots that passes_doubled() leaves.
double chance_doubled(uint32_t cells) {
  return std::min(1.0,
                  kNibbles * cells * kStartsPerPoint * std::pow(kStartsPerPoint / 32.0, cells));
}

/// How many times more roots a pattern has than independent cells would give. Parities go together
/// around each *loop*, which is a rectangle of cells, and along a column.
double kinship(const OrderedCells& cells) {
  std::set<int32_t> rows;
  for (const Family& family : cells.families()) rows.insert(family.dz);
  const Pattern pattern = cells.pattern();
  const double loops = pattern.slime + 1.0 - rows.size() - cells.columns();
  const double exponent =
      std::max({kKinshipPerLaterLoop * (loops - kFreeLoops), kKinshipPerFirstLoop * loops,
                kKinshipPerLeadCell * (pattern.lead - kFreeLeadCells)});
  return std::exp(std::clamp(exponent, 0.0, kMostKinship));
}

}  // namespace

bool pays_to_merge(const Pattern& pattern, double classes, double lows) {
  return classes >= kFewestClassesToSweep && times_half(classes * lows, pattern.lead) > 4e6;
}

double boxes_of_line(uint32_t cells) {
  return (1 << kRoughBits) / box_size(cells) * chance_within(cells, kRoughArc);
}

Cost::Cost(const Query& query, const OrderedCells& cells, const Method& method,
           const Prices& prices)
    : cells_(cells), pattern_(cells.pattern()), method_(method), prices_(prices) {
  for (uint32_t i = pattern_.lead; i < pattern_.slime && strips_ < kMostStrips; ++i) {
    const int64_t distance = std::abs(pattern_.cells[i].dx - pattern_.cells[0].dx);
    strips_ += distance != 0 && distance <= kReach;
  }
  kinship_ = kinship(cells);
  roots_ = kinship_ * times_half(kLowStates, pattern_.slime);
  if (!query.count_only) {
    listed_ = query.seeds.size() / double{kLowStates} * std::pow(kSlimeIfEven, pattern_.slime) *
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
  const double ranges = query.seeds.ranges().size() * prices_.cell_test * prices_.tests_per_range;
  const double slime = seeds * std::pow(kSlimeIfEven, pattern_.slime);
  const double full_check = pattern_.cells.size * prices_.cell_test;
  const double failed_check = std::min(pattern_.cells.size - pattern_.slime + prices_.tests_to_fail,
                                       prices_.most_tests_to_fail) *
                              prices_.cell_test;
  if (method_.solved_bits == kLowBits) return ranges + seeds * failed_check + slime * full_check;

  const double middles = (1 << kMiddleBits) * chance_within(pattern_.slime, kArc);
  const double arcs = middles * prices_.rough * prices_.roughs_per_arc;
  if (method_.solved_bits == kTopShift) {
    const double walked = seeds / (1 << kMiddleBits);
    return arcs + middles * (ranges + walked * failed_check) + slime * full_check;
  }
  if (method_.counts_arcs) return arcs;
  return arcs + kHighStates * std::pow(kSlimeIfEven, pattern_.slime) * (full_check + ranges);
}

double Cost::root_latency() const {
  return root_seconds(1) * (method_.solved_bits == kLowBits ? prices_.threads : prices_.warps);
}

/// Solving one root at so many repeats along x.
double Cost::root_seconds(double repeats) const {
  if (method_.solved_bits == kLowBits) return repeats * finishing_;
  if (method_.sharing == Sharing::kLead) return boxes_seconds(repeats) + repeats * finishing_;
  // About half of the rough middles keep a cell near the pivot.
  const double near = times_half(1 << kRoughBits, pattern_.slime - 1);
  const double looking = prices_.look_ups + near * prices_.rough;
  if (pattern_.slime < kFewestCellsToDouble) return repeats * (looking + finishing_);
  return repeats *
         (prices_.doubling + chance_doubled(std::min(pattern_.slime, kMostCircleCells)) * looking +
          finishing_);
}

/// Finding a root's boxes, and ruling them out at each repeat.
double Cost::boxes_seconds(double repeats) const {
  const double size = box_size(pattern_.lead);
  const double boxes = boxes_of_line(pattern_.lead);
  const double passing = chance_to_suit(pattern_.lead);
  const double left = boxes * repeats * std::pow(passing, RepeatOffsets::cells(pattern_));
  return prices_.look_ups + boxes * prices_.box +
         left * (pattern_.slime * prices_.cell_test +
                 size * pattern_.lead * prices_.rough * prices_.roughs_per_box_cell);
}

/// Solving all roots of a rectangle by their crosses.
double Cost::cross_seconds(const Extent& extent) const {
  const Cross cross(pattern_);
  const double roots = extent.classes() * roots_;
  const auto listing = [&](const Cross::Arm& arm, double classes, double repeats) {
    const double suited = times_half(classes * kLowStates, arm.size + 1);
    const double arms = suited * -std::expm1(-roots / suited);
    return arms * std::ceil(repeats / 32) * 32 * (arm.size + 1) * prices_.arm_cell;
  };
  const Cross::Arm& row = cross.arms[Cross::kRow];
  const Cross::Arm& column = cross.arms[Cross::kColumn];
  const uint32_t cells = row.size + column.size + 1;
  const double pairs = boxes_of_line(row.size + 1) * boxes_of_line(column.size + 1) / kSlots;
  const double left = boxes_of_line(cells) * std::pow(chance_to_suit(2 * cells), cross.others.size);
  const double repeat = pairs * prices_.pair + left * box_size(cells) * prices_.box + finishing_;
  const double batches =
      std::ceil(kLowStates * (extent.classes_x + extent.classes_z) / kArmsInABatch);
  return 2 * batches * prices_.part + listing(row, extent.classes_x, extent.repeats_x) +
         listing(column, extent.classes_z, extent.repeats_z) +
         roots * (prices_.look_ups + extent.repeats_x * extent.repeats_z * repeat);
}

/// One state against the strips along a row, where each strip passes with this chance.
double Cost::strip_seconds(double chance, uint32_t strips, double classes) const {
  const double until_empty = kStripsPerLook + std::log(kAnchorsReadTogether) / -std::log(chance);
  const bool sweeps = prices_.swept_strip != 0 && classes >= kFewestClassesToSweep;
  return std::ceil(classes / prices_.strip_width) * std::min<double>(strips, until_empty) *
         (sweeps ? prices_.swept_strip : prices_.strip);
}

double Cost::row_seconds(double repeats_z) const {
  return kLowStates * pattern_.lead * prices_.lead_test +
         repeats_z * cells_.families().size() * kGainedStates * prices_.column_test;
}

/// The redraw pass along one row of anchors, after the test of the columns.
double Cost::redraw_seconds(const Extent& extent) const {
  const double passing = std::min(1.0, std::sqrt(kinship_) * std::pow(kEvenOrGained, strips_));
  const double check = std::min(pattern_.cells.size - pattern_.slime + prices_.tests_to_fail_gained,
                                prices_.most_tests_to_fail) *
                       prices_.cell_test;
  const double even =
      std::min(passing, times_half(kinship_, strips_));  // only these go on to each repeat
  return gained_fits_ * (strip_seconds(kEvenOrGained, strips_, extent.classes_x) +
                         (passing + even * (extent.repeats_x - 1)) * extent.classes_x * check);
}

double Cost::seconds(const Extent& extent) const {
  const double lead_roots = kLowStates >> pattern_.lead;
  const double candidates = times_half(lead_roots, strips_);
  const bool crosses = method_.sharing == Sharing::kCross;
  const bool merges =
      prices_.swept_strip != 0 && !crosses && pays_to_merge(pattern_, extent.classes_x, kLowStates);
  const auto reads = merges ? std::min<uint32_t>(strips_, cells_.columns() - 1) : strips_;
  const double finding = lead_roots * strip_seconds(kEven, reads, extent.classes_x) +
                         extent.classes_x *
                             (candidates * prices_.tests_per_false_root +
                              roots_ * pattern_.slime * prices_.tests_per_root_cell) *
                             prices_.cell_test +
                         extent.classes_x * roots_ * prices_.listing;
  const double solving =
      crosses ? cross_seconds(extent)
              : extent.classes() * extent.repeats_z * roots_ * root_seconds(extent.repeats_x);
  return solving + extent.anchors() * roots_ * listed_ * prices_.hit +
         extent.classes_z *
             (row_seconds(extent.repeats_z) + finding + extent.repeats_z * redraw_seconds(extent));
}

}  // namespace slimelab::solver
