// Hits that are counted by seed, stencil or score, and what chance predicts for each.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "base/errors.hpp"
#include "slimelab/count_by.hpp"
#include "slimelab/lab/count.hpp"

namespace slimelab::host {

struct Question;

/// By CountBy, as experiments, records and columns spell it.
inline constexpr std::array kCountByTexts = {"", "seed", "stencil", "score"};

inline const char* count_by_text(CountBy by) {
  return kCountByTexts.at(static_cast<size_t>(by));
}

CountBy parse_count_by(const SourceLocation& location, std::string_view name,
                       std::string_view text);

using CountsByKey = std::map<int64_t, uint64_t>;

/// A count travels, is stored and is hashed in the shape of a hit.
inline Hit as_hit(int64_t key, uint64_t count) {
  return {key, static_cast<int32_t>(count), static_cast<int32_t>(count >> 32), 0, 0};
}

/// Adds the count that as_hit() has put into a hit.
inline void add_count_in(const Hit& hit, CountsByKey& counts) {
  counts[hit.seed] += static_cast<uint64_t>(hit.z) << 32 | static_cast<uint32_t>(hit.x);
}

/// The most keys that a question may be expected to have hits under.
inline constexpr uint64_t kMostKeys = 1'000'000;

/// About as many counts as the question can have.
double most_keys(const Question& question);

/// The counts of a question that has `count_by`, by ascending key, from a search that
/// has covered that share of it. A key without hits is left out
/// if chance predicts next to none for a score, or if it is one of very many seeds.
std::vector<Count> beside_chance(const Question& question, const CountsByKey& found,
                                 double covered);

}  // namespace slimelab::host
