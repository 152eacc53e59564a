/* A scanner that scores every cell of every anchor: right, and easy to beat. */
#include <stdio.h>
#include <stdlib.h>

#include "slimelab/abi.h"
#include "slimelab/rule.h"

/* Each thread has one of its own. */
typedef struct {
  const slimelab_query* query;
} Instance;

static uint64_t seeds_in(slimelab_seed_range range) {
  return (uint64_t)range.last - (uint64_t)range.first + 1;
}

static uint64_t seed_count(const slimelab_query* query) {
  uint64_t count = 0;
  for (uint64_t i = 0; i < query->seed_range_count; ++i) count += seeds_in(query->seeds[i]);
  return count;
}

/* The anchors are numbered by x, then z, then seed. A part takes about four million tests. */
static uint64_t anchors_in_part(const slimelab_query* query) {
  return 4000000 / query->stencils[0]->cell_count;
}

static uint64_t anchor_count(const slimelab_query* query) {
  return seed_count(query) * (uint64_t)query->region.width * (uint64_t)query->region.height;
}

/* Splits a query into parts and guesses their cost, or declines it. */
static int32_t plan(const slimelab_settings* settings, const slimelab_query* query,
                    slimelab_plan* out, slimelab_message* message) {
  (void)settings; /* the values of the scanner's options */
  const double anchors =
      (double)seed_count(query) * (double)query->region.width * (double)query->region.height;
  if (anchors > 1e18) {
    snprintf(message->text, message->capacity, "it takes 1e18 anchors at most");
    return SLIMELAB_DECLINED;
  }
  out->parts = (anchor_count(query) - 1) / anchors_in_part(query) + 1;
  out->seconds = anchors * (double)query->stencils[0]->cell_count * 3e-9;
  return SLIMELAB_OK;
}

static int32_t create(const slimelab_settings* settings, void** instance,
                      slimelab_message* message) {
  (void)settings;
  *instance = calloc(1, sizeof(Instance));
  if (*instance != NULL) return SLIMELAB_OK;
  snprintf(message->text, message->capacity, "there is no memory");
  return SLIMELAB_FAILED;
}

/* Set-up for one query, which is timed apart from the search. */
static int32_t prepare(void* instance, const slimelab_query* query, slimelab_message* message) {
  (void)message;
  ((Instance*)instance)->query = query;
  return SLIMELAB_OK;
}

/* Reports each hit of one part once. */
static int32_t run(void* instance, const slimelab_part* part, const slimelab_sink* sink,
                   slimelab_message* message) {
  (void)message;
  const slimelab_query* query = ((Instance*)instance)->query;
  const slimelab_region region = query->region;
  const uint64_t width = (uint64_t)region.width;
  const uint64_t height = (uint64_t)region.height;
  const uint64_t first = part->index * anchors_in_part(query);
  const uint64_t left = anchor_count(query) - first;
  const uint64_t end = first + (left < anchors_in_part(query) ? left : anchors_in_part(query));

  const slimelab_seed_range* range = query->seeds;
  uint64_t seeds_before = 0; /* that range */
  for (uint64_t anchor = first; anchor < end;) {
    const uint64_t row = anchor / width;
    while (row / height - seeds_before >= seeds_in(*range)) seeds_before += seeds_in(*range++);
    const int64_t seed = range->first + (int64_t)(row / height - seeds_before);
    const int64_t z = region.z0 + (int64_t)(row % height);
    for (uint64_t column = anchor % width; column < width && anchor < end; ++column, ++anchor) {
      const int64_t x = region.x0 + (int64_t)column;
      const int32_t score = slimelab_score_at(query->stencils[0], seed, x, z);
      if (score < part->thresholds[0]) continue;
      const slimelab_hit hit = {seed, (int32_t)x, (int32_t)z, score, 0};
      sink->hits(sink->context, &hit, 1);
    }
  }
  return SLIMELAB_OK;
}

const slimelab_scanner* slimelab_plugin(void) {
  static const slimelab_scanner scanner = {.size = sizeof scanner,
                                           .abi_version = SLIMELAB_ABI_VERSION,
                                           .name = "starter",
                                           .version = "0.1",
                                           .device = "cpu",
                                           .summary = "scores every cell of every anchor",
                                           .build = SLIMELAB_BUILD,
                                           .plan = plan,
                                           .create = create,
                                           .prepare = prepare,
                                           .run = run,
                                           .destroy = free};
  return &scanner;
}
