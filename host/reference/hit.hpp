// Hits: their order, their equality, and the query that they belong to.
#pragma once

#include <tuple>

#include "slimelab/query.hpp"

namespace slimelab::host {

/// What identifies a hit.
inline auto hit_key(const Hit& hit) {
  return std::tuple(hit.seed, hit.x, hit.z, hit.stencil);
}

/// Whether the hit's seed, anchor and stencil belong to the query.
inline bool lies_in(const Query& query, const Hit& hit) {
  return hit.stencil < query.stencils.size() && query.seeds.contains(hit.seed) &&
         contains(query.region, hit.x, hit.z);
}

inline bool hit_before(const Hit& a, const Hit& b) {
  return hit_key(a) < hit_key(b);
}

}  // namespace slimelab::host

inline bool operator==(const slimelab_hit& a, const slimelab_hit& b) {
  return slimelab::host::hit_key(a) == slimelab::host::hit_key(b) && a.score == b.score;
}
