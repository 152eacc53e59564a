// Rectangles of chunks, and the world that they lie in.
#pragma once

#include <algorithm>
#include <cstdint>

#include "slimelab/lab/answers.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host {

inline constexpr int64_t kBlocksPerChunk = 16;

/// The chunks inside the world border.
inline constexpr Region kWorld{-1'874'999, -1'874'999, 3'749'998, 3'749'998};

inline constexpr Region kInt32Plane{INT32_MIN, INT32_MIN, int64_t{1} << 32, int64_t{1} << 32};

inline int64_t chunk_of(int64_t block) {
  return block >> 4;
}

/// Every anchor from which a stencil of this size lies inside the world.
inline Region world_anchors(int64_t width, int64_t height) {
  return {kWorld.x0, kWorld.z0, kWorld.width - width + 1, kWorld.height - height + 1};
}

inline Region square_around(Point center, int64_t radius) {
  return {center.x - radius, center.z - radius, 2 * radius + 1, 2 * radius + 1};
}

inline Point middle_of(const Region& region) {
  return {region.x0 + region.width / 2, region.z0 + region.height / 2};
}

inline Region shifted(const Region& region, int64_t dx, int64_t dz) {
  return {region.x0 + dx, region.z0 + dz, region.width, region.height};
}

inline Region grown(const Region& region, int64_t margin) {
  return {region.x0 - margin, region.z0 - margin, region.width + 2 * margin,
          region.height + 2 * margin};
}

/// Its area is 0 if they do not meet.
inline Region intersection(const Region& a, const Region& b) {
  const int64_t x0 = std::max(a.x0, b.x0);
  const int64_t z0 = std::max(a.z0, b.z0);
  return {x0, z0, std::max<int64_t>(std::min(a.x0 + a.width, b.x0 + b.width) - x0, 0),
          std::max<int64_t>(std::min(a.z0 + a.height, b.z0 + b.height) - z0, 0)};
}

inline bool covers(const Region& outer, const Region& inner) {
  return contains(outer, inner.x0, inner.z0) &&
         contains(outer, inner.x0 + inner.width - 1, inner.z0 + inner.height - 1);
}

/// The place in a region that is nearest to a point.
inline Point nearest_in(const Region& region, Point to) {
  return {std::clamp(to.x, region.x0, region.x0 + region.width - 1),
          std::clamp(to.z, region.z0, region.z0 + region.height - 1)};
}

}  // namespace slimelab::host
