/* A scanner in plain C, built against the frozen header of ABI version 1 and nothing else.
 * It is correct if FAULT is PLAIN, and otherwise has that one fault. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "abi-1/abi.h"

enum Fault {
  PLAIN,
  CRASHES,
  CRASHES_IN_PLAN,
  HANGS,
  PRINTS,
  THROWS,
  OTHER_ABI,
  NO_ENTRY,
  MISSES_SEAM,
  MISSES_LARGE_SEAM,
  IGNORES_REDRAW,
  WRAPS_WRONGLY,
  REPORTS_TWICE,
  INVENTS,
  IGNORES_RAISE,
  MISCOUNTS,
  RUNS_ONCE,
  REMEMBERS,
  DECLINES
};

#define HAS(fault) ((int)FAULT == (int)(fault))

/* A part is one tile for one seed. */
enum { TILE = 1000 };

void throw_from_cxx(void);

struct Instance {
  const slimelab_query* query;
  int64_t first_seed;     /* of the first query */
  uint64_t queries, runs; /* runs since the last query came */
};

static int64_t java_int(int64_t value) {
  return (int32_t)(uint32_t)value;
}

static int is_slime(int64_t seed, int64_t x, int64_t z) {
  const uint64_t multiplier = 0x5DEECE66D;
  const int64_t z_square = java_int(z * z) * 4392871;
  const int64_t terms = java_int(java_int(x * x) * 4987142) + java_int(x * 5947611) +
                        (HAS(WRAPS_WRONGLY) ? java_int(z_square) : z_square) + java_int(z * 389711);
  uint64_t state = ((uint64_t)seed + (uint64_t)terms) ^ 987234911 ^ multiplier;
  uint32_t draw = 0;
  do {
    state = state * multiplier + 11;
    draw = (state >> 17) & 0x7FFFFFFF;
  } while (draw >= 2147483640 && !HAS(IGNORES_REDRAW));
  return draw % 10 == 0;
}

static int32_t score_at(const slimelab_stencil* stencil, int64_t seed, int64_t x, int64_t z) {
  int32_t score = 0;
  for (uint64_t i = 0; i < stencil->cell_count; ++i) {
    const slimelab_cell cell = stencil->cells[i];
    score += is_slime(seed, x + cell.dx, z + cell.dz) * cell.weight;
  }
  return score;
}

static uint64_t seeds_in(slimelab_seed_range range) {
  return (uint64_t)range.last - (uint64_t)range.first + 1;
}

static int64_t seed_at(const slimelab_seed_range* range, uint64_t index) {
  for (; index >= seeds_in(*range); ++range) index -= seeds_in(*range);
  return range->first + (int64_t)index;
}

static uint64_t tiles_along(int64_t length) {
  return (length + TILE - 1) / TILE;
}

static int32_t plan(const slimelab_settings* settings, const slimelab_query* query,
                    slimelab_plan* out, slimelab_message* message) {
  (void)settings;
  if (HAS(CRASHES_IN_PLAN)) raise(SIGSEGV);
  const slimelab_region region = query->region;
  uint64_t seeds = 0;
  for (uint64_t i = 0; i < query->seed_range_count; ++i) seeds += seeds_in(query->seeds[i]);
  const double anchors = (double)seeds * (double)region.width * (double)region.height;
  if (anchors > 1e18 || HAS(DECLINES)) {
    snprintf(message->text, message->capacity, "the search is too large for this method");
    return SLIMELAB_DECLINED;
  }
  out->parts = seeds * tiles_along(region.width) * tiles_along(region.height);
  out->seconds = anchors * (double)query->stencils[0]->cell_count * 3e-9;
  return SLIMELAB_OK;
}

static int32_t create(const slimelab_settings* settings, void** instance,
                      slimelab_message* message) {
  (void)settings, (void)message;
  *instance = calloc(1, sizeof(struct Instance));
  return *instance != NULL ? SLIMELAB_OK : SLIMELAB_FAILED;
}

static int32_t prepare(void* opaque, const slimelab_query* query, slimelab_message* message) {
  (void)message;
  struct Instance* instance = opaque;
  instance->query = query;
  instance->runs = 0;
  if (instance->queries++ == 0) instance->first_seed = query->seeds[0].first;
  return SLIMELAB_OK;
}

static void misbehave(void) {
  if (HAS(CRASHES)) raise(SIGSEGV);
  if (HAS(PRINTS)) puts("Hello from a plugin");
  while (HAS(HANGS)) pause();
#ifdef __EXCEPTIONS
  if (HAS(THROWS)) throw_from_cxx();
#endif
}

static slimelab_region tile_of(slimelab_region whole, uint64_t index) {
  const int64_t x = (int64_t)(index % tiles_along(whole.width)) * TILE;
  const int64_t z = (int64_t)(index / tiles_along(whole.width)) * TILE;
  slimelab_region tile = {whole.x0 + x, whole.z0 + z, whole.width - x, whole.height - z};
  const int is_large = whole.width > TILE && whole.height > TILE;
  if (tile.width > TILE) tile.width = TILE - HAS(MISSES_SEAM);
  if (tile.height > TILE) tile.height = TILE - (HAS(MISSES_LARGE_SEAM) && is_large);
  return tile;
}

static void report(const slimelab_query* query, slimelab_hit hit, const slimelab_sink* sink) {
  if (query->features & SLIMELAB_FEATURE_COUNT) {
    sink->count(sink->context, HAS(MISCOUNTS) ? 2 : 1);
    return;
  }
  sink->hits(sink->context, &hit, 1);
  if (HAS(REPORTS_TWICE)) sink->hits(sink->context, &hit, 1);
}

static int32_t run(void* opaque, const slimelab_part* part, const slimelab_sink* sink,
                   slimelab_message* message) {
  (void)message;
  misbehave();
  struct Instance* instance = opaque;
  const slimelab_query* query = instance->query;
  const slimelab_stencil* stencil = query->stencils[0];
  const uint64_t tiles = tiles_along(query->region.width) * tiles_along(query->region.height);
  const slimelab_region tile = tile_of(query->region, part->index % tiles);
  const int64_t seed = seed_at(query->seeds, part->index / tiles);
  const int64_t world = HAS(REMEMBERS) && part->index < tiles ? instance->first_seed : seed;
  const int32_t threshold = HAS(IGNORES_RAISE) ? stencil->threshold : part->thresholds[0];
  if (HAS(RUNS_ONCE) && part->index == 0 && instance->runs++ > 0) return SLIMELAB_OK;

  for (int64_t z = tile.z0; z < tile.z0 + tile.height; ++z) {
    for (int64_t x = tile.x0; x < tile.x0 + tile.width; ++x) {
      const int is_invented = HAS(INVENTS) && x == tile.x0 && z == tile.z0;
      const int32_t score = is_invented ? threshold : score_at(stencil, world, x, z);
      if (score < threshold) continue;
      report(query, (slimelab_hit){seed, (int32_t)x, (int32_t)z, score, 0}, sink);
    }
  }
  return SLIMELAB_OK;
}

const slimelab_scanner* slimelab_plugin(void) {
  static const slimelab_scanner scanner = {.size = sizeof(slimelab_scanner),
                                           .abi_version = SLIMELAB_ABI_VERSION + HAS(OTHER_ABI),
                                           .name = NAME,
                                           .version = "1",
                                           .device = "cpu",
                                           .features = SLIMELAB_FEATURE_COUNT,
                                           .plan = plan,
                                           .create = create,
                                           .prepare = prepare,
                                           .run = run,
                                           .destroy = free};
  return &scanner;
}
