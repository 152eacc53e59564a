#include "check/known_hits.hpp"

#include <algorithm>

#include "query/pattern.hpp"
#include "query/seeds.hpp"

namespace slimelab::host::check {

Stencil KnownHit::stencil() const {
  return parse_pattern({{{}, pattern}}, {});
}

Trial KnownHit::in(const Region& region) const {
  const Stencil exact = stencil();
  return {.query = {Seeds(seed), region, {exact}}, .known = {{seed, x, z, exact.threshold, 0}}};
}

Trial KnownHit::within(int64_t radius) const {
  return in(square_around({x, z}, radius));
}

Trial KnownHit::among_seeds(double count) const {
  const auto seeds = static_cast<int64_t>(std::min(count, 0x1p48));
  const auto anchors = static_cast<int64_t>(count / seeds) | 1;
  Trial trial = in({x - anchors + 1, z, anchors, 1});
  const int64_t first = std::clamp<int64_t>(seed - seeds / 3, 0, kAllSeeds.last - seeds + 1);
  trial.query.seeds = Seeds({{first, first + seeds - 1}});
  return trial;
}

}  // namespace slimelab::host::check
