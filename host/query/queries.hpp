// From a question to the queries that scanners take.
#pragma once

#include <optional>
#include <vector>

#include "query/question.hpp"

namespace slimelab::host {

/// A query, with the index among the goal's stencils of each of its own.
struct PatternQuery {
  Query query;
  std::vector<uint16_t> stencil_indices;
};

/// The queries that find a pattern search's hits inside `window`.
std::vector<PatternQuery> pattern_queries(const Question& question, const Region& window);

/// The query that passes every position of a farm search inside `window` whose merit can reach
/// `threshold`, and perhaps others: its own threshold is of the bounding stencil, and may be
/// higher. There is none if no position can.
std::optional<Query> farm_query(const Question& question, const Region& window, int32_t threshold);

/// The highest merit that chance predicts for `wanted` positions of a farm search, or more.
int32_t likely_merit(const Question& question, double wanted);

/// The merit that the bulk of a farm search asks for: its limit or, in a search for the best sites,
/// that which chance predicts for enough of them.
int32_t main_merit(const Question& question);

/// The queries that do the bulk of the work, for estimates and samples.
std::vector<Query> main_queries(const Question& question);

/// The part of a search for the nearest hits or the best sites that chance says will be needed.
Question likely_extent(Question question);

}  // namespace slimelab::host
