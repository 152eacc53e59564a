#include "schedule/part_set.hpp"

#include <algorithm>
#include <boost/icl/interval_set.hpp>

namespace slimelab::host {
namespace {

using Interval = boost::icl::right_open_interval<uint64_t>;
using IntervalSet = boost::icl::interval_set<uint64_t, std::less, Interval>;

std::vector<Batch> batches_of(const IntervalSet& intervals) {
  std::vector<Batch> batches;
  for (const Interval& run : intervals) batches.push_back({run.lower(), run.upper() - run.lower()});
  return batches;
}

}  // namespace

struct PartSet::Intervals {
  IntervalSet set;
};

PartSet::PartSet() : intervals_(std::make_unique<Intervals>()) {}
PartSet::PartSet(PartSet&&) noexcept = default;
PartSet& PartSet::operator=(PartSet&&) noexcept = default;
PartSet::~PartSet() = default;

void PartSet::add(Batch parts) {
  intervals_->set += Interval(parts.first, parts.first + parts.count);
}

bool PartSet::contains(uint64_t part) const {
  return boost::icl::contains(intervals_->set, part);
}

uint64_t PartSet::size() const {
  return boost::icl::length(intervals_->set);
}

std::vector<Batch> PartSet::runs() const {
  return batches_of(intervals_->set);
}

std::vector<Batch> PartSet::gaps(uint64_t parts) const {
  return batches_of(IntervalSet(Interval(0, parts)) - intervals_->set);
}

}  // namespace slimelab::host
