// Which parts of a scan go out next, how many at a time, and with which threshold.
#pragma once

#include <deque>

#include "schedule/part_set.hpp"

namespace slimelab::host {

/// The runs of some of `parts`, cut where all parts divide into so many strips. Each piece lies far
/// from those before it, and the strips of which least is done come first.
std::vector<Batch> spread(const std::vector<Batch>& runs, uint64_t parts, uint64_t strips);

class PartQueue {
 public:
  /// Those of the first `parts` that are not `done`. They come in turn from so many strips of all
  /// parts, so that a scan that ends early is spread over the whole.
  PartQueue(const PartSet& done, uint64_t parts, uint64_t strips);

  /// These, in this order.
  explicit PartQueue(const std::vector<Batch>& runs);

  /// A batch lies within a strip, so a scan that is short and will not be stopped has few.
  static uint64_t strips_for(double estimated_seconds, bool may_be_stopped);

  uint64_t size() const { return size_; }

  /// At most `most`. Batches shrink towards the end, so that all `threads` finish together.
  Batch take(uint64_t most, uint32_t threads);

 private:
  std::deque<Batch> runs_;
  uint64_t size_ = 0;
};

/// The size of a worker's next batches, after one that took so long. The host then gets about a
/// thousand results a second at most.
uint64_t next_batch_size(Batch finished, double seconds, uint32_t threads);

/// What a scan's parts may use once its sink wants `wanted`: never less than before, and never more
/// than can be reached.
int32_t raised_threshold(const Stencil& stencil, int32_t before, int32_t wanted);

}  // namespace slimelab::host
