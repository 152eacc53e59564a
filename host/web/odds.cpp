// The odds of slime under the seeds that a recovery has found, wherever the map is.
#include <fmt/format.h>

#include <algorithm>

#include "query/chunk_odds.hpp"
#include "web/address.hpp"
#include "web/wording.hpp"

namespace slimelab::host::web {
namespace {

std::vector<WeighedSeeds> candidates;
Rule rule_of_candidates;

/// 0 and 255 are only for a chunk that all seeds agree on.
char byte_for(double odds) {
  return static_cast<char>(odds == 0   ? 0
                           : odds == 1 ? 255
                                       : std::clamp<long>(std::lround(255 * odds), 1, 254));
}

}  // namespace

Reply keep_candidates(const Call& call) {
  rule_of_candidates = read_recovery(call.fields.at("keys")).rule;
  candidates = weighed(items_in<Candidate>(call.bytes));
  return {};
}

Reply draw_odds(const Call& call) {
  const Point corner = point_in(call.fields);
  const int64_t side = call.fields.at("cells");
  const ChunkOdds odds(candidates, {corner.x, corner.z, side, side}, rule_of_candidates, {});
  std::string bytes;
  for (int64_t i = 0; i < side * side; ++i)
    bytes += byte_for(odds.at({corner.x + i % side, corner.z + i / side}));
  return {{{"text", odds_text(odds.at(corner))}}, bytes};
}

}  // namespace slimelab::host::web
