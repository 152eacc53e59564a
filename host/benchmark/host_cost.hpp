// The host's own share of a search, for estimates. The seconds are those of one recent core, like a
// plugin's, and were fitted to the commands of experiments/bench-process.py.
#pragma once

#include <string>

#include "query/question.hpp"
#include "schedule/pace.hpp"

namespace slimelab::host {

struct HostCost {
  double alone = 0;   ///< on the one thread that takes in hits, or writes text
  double shared = 0;  ///< among all threads

  /// On this machine, with so many threads or, for 0, all.
  double seconds(uint32_t threads, const Pace& pace) const;
};

/// To take in, verify, score and sort the hits that chance predicts for one of the question's
/// queries.
HostCost intake_cost(const Question& question, const Query& query);

/// To write the rows that chance predicts, as `format`: table, csv or json.
HostCost writing_cost(const Question& question, const std::string& format);

}  // namespace slimelab::host
