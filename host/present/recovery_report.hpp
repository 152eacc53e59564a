// What `recover` prints.
#pragma once

#include <iosfwd>

#include "experiment/read_experiment.hpp"
#include "query/chunk_odds.hpp"
#include "search/recovery.hpp"
#include "slimelab/lab/print_style.hpp"

namespace slimelab::host {

/// A sentence of the report, by what it is about. A front may order them by that.
struct RecoveryFinding {
  /// kCaveat: why the list may lack the world's seed, and what to do about it.
  enum class Topic { kOutcome, kCaveat, kDoubts, kNextTests, kSite, kSureChunks, kDetail };

  Topic topic;
  Message message;
};

struct RecoveryReport {
  RecoveryRequest request;
  Recovery recovery;
  std::optional<ChunkOdds> odds{};  ///< of its seeds, if it has searched and found some
  double covered = 1;               ///< of all seeds, by its last scan
  std::optional<LikelySite> site{};

  /// Gives it the odds and the best site in its view, as far as there is time for so many seeds.
  void look_around(const Context& context);

  bool fits() const;
  Recovered values() const;

  /// The same, and each of its findings with its topic.
  std::pair<Recovered, std::vector<RecoveryFinding>> values_by_topic() const;

  /// As "table", "csv" or "json". With the last two, the findings are noted.
  void print(std::ostream& out, const std::string& format, PrintStyle style,
             const Context& context) const;
};

}  // namespace slimelab::host
