#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "plugin/messages.hpp"

namespace slimelab::host {

/// Parts of a query. They are kept as runs, so memory does not grow with their number.
class PartSet {
 public:
  PartSet();
  PartSet(PartSet&&) noexcept;
  PartSet& operator=(PartSet&&) noexcept;
  ~PartSet();

  void add(Batch parts);
  bool contains(uint64_t part) const;
  uint64_t size() const;

  /// In ascending order.
  std::vector<Batch> runs() const;

  /// The runs of the first `parts` parts that it lacks, in ascending order.
  std::vector<Batch> gaps(uint64_t parts) const;

 private:
  struct Intervals;  // a header that takes seconds to compile stays out of sight
  std::unique_ptr<Intervals> intervals_;
};

}  // namespace slimelab::host
