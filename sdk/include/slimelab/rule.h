/* Java Edition's slime rule, for plugins in C. rule.hpp explains it. */
#ifndef SLIMELAB_RULE_H
#define SLIMELAB_RULE_H

#include <stdint.h>

#include "slimelab/abi.h"

/* A Java int, widened to a long. */
static inline uint64_t slimelab_sign_extend(uint32_t value) {
  return (uint64_t)(int64_t)(int32_t)value;
}

/* Whether the chunk at x, z is a slime chunk. This is the exact rule, with Java's redraw. */
static inline int slimelab_is_slime(int64_t seed, int64_t x, int64_t z) {
  const uint64_t multiplier = 0x5DEECE66D;
  const uint32_t u = (uint32_t)x;
  const uint32_t v = (uint32_t)z;
  uint64_t value = (uint64_t)seed + slimelab_sign_extend(u * u * 4987142U) +
                   slimelab_sign_extend(u * 5947611U) + slimelab_sign_extend(v * v) * 4392871U +
                   slimelab_sign_extend(v * 389711U);
  value ^= multiplier ^ 987234911U;
  uint32_t draw = 0;
  do {
    value = value * multiplier + 11;
    draw = (uint32_t)(value >> 17) & 0x7FFFFFFFU;
  } while (draw >= 2147483640U);
  return draw % 10 == 0;
}

/* The exact score of one anchor. */
static inline int32_t slimelab_score_at(const slimelab_stencil* stencil, int64_t seed, int64_t x,
                                        int64_t z) {
  int32_t score = 0;
  for (uint64_t i = 0; i < stencil->cell_count; ++i) {
    const slimelab_cell cell = stencil->cells[i];
    if (slimelab_is_slime(seed, x + cell.dx, z + cell.dz)) score += cell.weight;
  }
  return score;
}

#endif
