// All that a search needs from the machinery below it. Behind this may stand worker processes and a
// journal, or a loop in a test.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <span>

#include "query/counts.hpp"
#include "slimelab/lab/row.hpp"

namespace slimelab::host {

/// Where the results of a query go. Several threads may call its members at once.
struct HitSink {
  std::function<void(std::span<Hit>)> take;       ///< it may change them
  std::function<void(uint64_t)> count = nullptr;  ///< in place of `take`, if the query only counts
  std::function<int32_t()> threshold = nullptr;   ///< if it rises as hits come in

  /// Each hit becomes a row of the answer, so one that comes twice will show there.
  bool keeps_all = false;

  /// In place of `count`, if the question counts by keys. The stencils are those of the query.
  std::function<void(const CountsByKey&)> count_by_keys = nullptr;

  /// The row with the best score so far, in a search for that.
  std::function<std::optional<Row>()> best = nullptr;

  /// A hit that comes again is no fault.
  bool takes_repeats = false;

  /// A hit may take it a millisecond. It gets few at a time, the most promising first.
  bool is_slow = false;

  /// A best effort whose first parts give fewer hits may be ended by TooFewHits.
  uint64_t wanted_at_once = 0;
};

/// The scanner is unlikely to fill the answer at this threshold.
struct TooFewHits : std::exception {};

/// A GPU has failed in the middle of a scan, and the runner will take the CPU from now on. Ask the
/// question again.
struct DeviceLost : std::exception {};

class QueryRunner {
 public:
  virtual ~QueryRunner() = default;

  /// The estimated seconds of a query, or infinity if it would be declined.
  virtual double cost(const Query& query) = 0;

  /// Says that such a query will follow some smaller ones. They may then use its device, which they
  /// alone would not be worth starting.
  virtual void expect(const Query& /*query*/) {}

  /// Gives the sink every hit, in any order and with its true score. A hit below what
  /// `sink.threshold` has returned may be left out. Throws Interrupted or OutOfTime if it ends
  /// early.
  virtual void scan(const Query& query, const HitSink& sink) = 0;

  /// Whether scan() gives only some hits, with high scores. See takes_best_effort().
  virtual bool is_best_effort() const { return false; }

  /// For a best effort that has run out. Returns whether scan() gives every hit from now on.
  virtual bool turn_exact() { return false; }

  /// A sink that takes its time calls this now and then, on any thread. It throws if the scan is to
  /// end, and the sink lets that pass.
  virtual void heed_stop() {}
};

}  // namespace slimelab::host
