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
std::optional<Query> farm_query(const Question& question, const Region& window, int32_t merit);

/// The merit that a farm search asks for when it is listed or sampled: its limit or, in a search
/// for the best sites, that which chance predicts for enough of them. Stored samples depend on it.
int32_t sampled_merit(const Question& question);

/// Whether a farm's seeds lie in such long ranges that a scanner may solve for them, so that a
/// sample of them costs as much as all. Not so if a small sample will have perfect scores.
bool has_solvable_seeds(const Question& question);

/// For such a question: a merit that enough seeds reach at nearly every position or, with more
/// `caution`, one that so many times as many reach.
int32_t merit_of_best_seeds(const Question& question, double caution = 1);

/// For the best of each seed: the positions of one that the first scan should let pass.
double positions_for_each_seed(const Question& question);

/// The queries that list a question's rows, or sample them.
std::vector<Query> main_queries(const Question& question);

/// For estimates: queries that cost about as much as the search will.
std::vector<Query> likely_queries(const Question& whole);

}  // namespace slimelab::host
