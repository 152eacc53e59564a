// What `recover` prints.
#pragma once

#include <iosfwd>

#include "query/chunk_odds.hpp"
#include "search/recovery.hpp"
#include "slimelab/lab/print_style.hpp"

namespace slimelab::host {

struct RecoveryReport {
  Recovery recovery;
  Rule rule{};
  std::optional<int64_t> checked_seed{};
  std::optional<ChunkOdds> odds{};  ///< of its seeds, if it has searched and found some
  double covered = 1;               ///< of all seeds, by its last scan

  /// As "table", "csv" or "json". With the last two, the findings are noted.
  void print(std::ostream& out, const std::string& format, PrintStyle style,
             const Context& context) const;
};

}  // namespace slimelab::host
