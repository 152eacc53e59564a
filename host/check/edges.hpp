// Planted hits at the edges of every dimension of a query, where a limit or a word's width bites.
#pragma once

#include "check/topics.hpp"

namespace slimelab::host::check {

/// A topic for each dimension that the scanner's `features` allow, and one that mixes them.
std::vector<Topic> edge_topics(uint64_t features, uint64_t variant, int effort);

/// The edges once more in large queries, for which a scanner may have another method.
std::vector<Scalable> large_edges(uint64_t features, uint64_t variant);

/// A few of those, by the variant.
std::vector<Scalable> sample_of_large_edges(uint64_t features, uint64_t variant);

}  // namespace slimelab::host::check
