// What a hunt asks of its device.
#pragma once

#include <span>
#include <vector>

#include "hunt/groups.hpp"
#include "hunt/heat.hpp"

namespace slimelab::hunt {

struct Anchor {
  int32_t x, z;
};

/// It stands for the same cells at all repeats of its anchor.
struct Class {
  Anchor anchor;
  uint32_t root, count;
};

/// The seeds that are wanted of a comb.
struct Wanted {
  int32_t least;
  bool must_improve;  ///< on the comb's best so far
};

/// For a CombSolver.
template <class Report>
struct Taker {
  Wanted wanted;
  Report report;
  int32_t next = wanted.least;

  SLIMELAB_HD int32_t threshold() const { return next; }
  SLIMELAB_HD void begin(uint64_t /*comb*/) { next = wanted.least; }
  SLIMELAB_HD void take(const Comb& comb, uint32_t step, int32_t score) {
    report(Hit{comb.seed(step), comb.x, comb.z, score, 0});
    if (wanted.must_improve) next = score + 1;
  }
};

class Device {
 public:
  virtual ~Device() = default;

  /// Of each anchor's classes with at least so many even cells, the richest and some of the next:
  /// `most` in all.
  virtual std::vector<Class> rank(std::span<const Anchor> anchors, uint32_t least,
                                  uint32_t most) = 0;

  virtual std::vector<Heat> measure(std::span<const Run> runs, const Gauge& gauge) = 0;
  virtual std::vector<Hit> solve(std::span<const Comb> combs, const Wanted& wanted) = 0;
  virtual std::vector<Hit> sift(std::span<const Comb> combs, const Sifting& sifting) = 0;
};

}  // namespace slimelab::hunt
