// How long a whole search takes, and how much of that is left. A search is a sequence of scans. It
// mostly starts with small samples, whose own ends say little of the whole.
#pragma once

#include <span>

#include "query/question.hpp"
#include "web/job.hpp"

namespace slimelab::host::web {

/// A scan, as far as its jobs have been begun.
struct Stage {
  double anchors;
  double seconds;  ///< of its scanner, as they were estimated
};

struct TimeLeft {
  double seconds;
  bool is_least;  ///< the search may have to look further
};

/// Those of the host's own work on a query's hits, on the machine that plugins are priced for.
double host_seconds(const Question& question, const Query& query);

class Forecast {
 public:
  /// The question has so many anchors in all.
  explicit Forecast(double anchors) : anchors_(anchors) {}

  /// A scan that the search is likely to need, and the seconds of the host's own work on its hits.
  void expect(Stage stage, double host_seconds);

  double seconds() const { return scanner_seconds_ + host_seconds_; }

  /// `job` belongs to the last of the `stages`.
  TimeLeft left(std::span<const Stage> stages, const Job& job) const;

 private:
  double anchors_;
  double smallest_ = INFINITY;  ///< the anchors of an expected scan
  double scanner_seconds_ = 0, host_seconds_ = 0;
};

}  // namespace slimelab::host::web
