// Order and equality of hits.
#pragma once

#include <tuple>

#include "slimelab/query.hpp"

namespace slimelab::host {

/// What identifies a hit.
inline auto hit_key(const Hit& hit) {
  return std::tuple(hit.seed, hit.x, hit.z, hit.stencil);
}

inline bool hit_before(const Hit& a, const Hit& b) {
  return hit_key(a) < hit_key(b);
}

}  // namespace slimelab::host

inline bool operator==(const slimelab_hit& a, const slimelab_hit& b) {
  return slimelab::host::hit_key(a) == slimelab::host::hit_key(b) && a.score == b.score;
}
