/* The contract between the slimelab host and a scanner plugin. This header is its specification.
 *
 * A plugin is a shared library that exports one symbol, slimelab_plugin.
 *
 * Growth. A struct that starts with `size` may gain fields at its end. Whoever owns it sets `size`
 * to sizeof the struct, and the other side touches only fields that lie within it. The four plain
 * values (seed range, region, cell, hit) never change. No struct has hidden padding.
 *
 * Lifetimes. Unless its comment says otherwise, a pointer is valid until the call that received it
 * returns. Text is UTF-8 and ends with a zero byte.
 *
 * Conduct. No exception or longjmp leaves a function. A plugin does not write to standard output
 * (standard error is free), and is never unloaded. */
#ifndef SLIMELAB_ABI_H
#define SLIMELAB_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SLIMELAB_ABI_VERSION 1

/* ---- The question ---------------------------------------------------------------------------- */

/* World seeds from `first` to `last`, both included. */
typedef struct slimelab_seed_range {
  int64_t first, last;
} slimelab_seed_range;

/* A rectangle of anchors, in chunks. It is never empty, and every chunk that a stencil can cover
 * from it has int32 coordinates. */
typedef struct slimelab_region {
  int64_t x0, z0, width, height;
} slimelab_region;

/* `weight` counts if the chunk at anchor + (dx, dz) is slime. It is from -256 to 256, never 0. */
typedef struct slimelab_cell {
  int32_t dx, dz, weight;
} slimelab_cell;

#define SLIMELAB_REFINEMENTS 16

/* An anchor is a hit when its score, the sum of the weights on slime chunks, reaches `threshold`.
 */
typedef struct slimelab_stencil {
  uint32_t size;
  int32_t threshold;          /* at most the sum of the positive weights */
  int32_t width, height;      /* 0 <= dx < width and 0 <= dz < height; either may exceed 64 */
  const slimelab_cell* cells; /* distinct places, sorted by dz and then dx */
  uint64_t cell_count;        /* from 1 to 4096 */

  /* An older host's `size` ends here. */

  /* A hint that a scanner may ignore, or NULL. The stencil stands for SLIMELAB_REFINEMENTS lighter
   * ones, and the host wants only those hits at which one of them reaches the threshold too. A
   * scanner may leave out the others; what it reports still has the stencil's own score.
   *
   * Refinement r gives cell i the weight refinements[i * SLIMELAB_REFINEMENTS + r], which is from 0
   * to the cell's own. Each four in a row are much alike. The query has one stencil, all of whose
   * weights are positive, and does not count. */
  const int16_t* refinements;
} slimelab_stencil;

/* Optional query features. The host sends a scanner no query that needs one which it lacks. */
enum {
  SLIMELAB_FEATURE_MANY_STENCILS = 1, /* the query has more than one stencil */
  SLIMELAB_FEATURE_COUNT = 2,         /* the host wants only the number of hits */
  SLIMELAB_FEATURE_COUNT_BY = 4,      /* beyond that, the sink may have a `count_by` */

  /* The host wants the highest scores that the scanner can find soon. Each hit must be true, but
   * any may be left out or come again, and a part need not give the same ones twice. Parts go out
   * in ascending order until the time is up. A scanner that claims this gets no other query, and
   * must decline one, which an older host may send. */
  SLIMELAB_FEATURE_BEST_EFFORT = 8,

  SLIMELAB_FEATURE_SALT = 16, /* the query's `salt` takes the place of 987234911 in Java's rule */
  SLIMELAB_FEATURE_BEDROCK = 32, /* Bedrock Edition's rule, in which the seed has no part */
  /* The query is for groups: whole sets of slime chunks that are joined by their edges. A group's
   * anchor is its chunk with the lowest x, and of those the lowest z; its score is its number of
   * chunks. It may be of any length, and reach outside the region, which lies 64 chunks or more
   * inside int32. The query never counts. Its one stencil has no width, height or cells, and only
   * gives the threshold, which is 1 or more and has no upper limit. */
  SLIMELAB_FEATURE_GROUPS = 64
};

typedef struct slimelab_query {
  uint32_t size;
  uint32_t stencil_count;
  uint64_t features;                /* those that this query needs */
  const slimelab_seed_range* seeds; /* ascending, disjoint, at most 2^48 seeds in all */
  uint64_t seed_range_count;
  slimelab_region region;
  const slimelab_stencil* const* stencils;

  /* An older host's `size` ends here. */

  int64_t salt; /* only with SLIMELAB_FEATURE_SALT; an int32, widened with its sign */
} slimelab_query;

/* ---- The answer ------------------------------------------------------------------------------ */

typedef struct slimelab_hit {
  int64_t seed; /* as it stands in the query's ranges, with all 64 bits */
  int32_t x, z;
  int32_t score;
  uint32_t stencil; /* an index into the query's stencils */
} slimelab_hit;

/* How a scanner splits a query. It depends on the query and the options alone. */
typedef struct slimelab_plan {
  uint32_t size;
  uint32_t reserved;
  uint64_t parts;       /* at most 2^62; each is independent and lasts about a second at most */
  double seconds;       /* a rough cost of all parts, on one recent core or one H100 */
  double setup_seconds; /* a rough cost of `prepare`, without starting the device */
} slimelab_plan;

typedef struct slimelab_part {
  uint32_t size;
  uint32_t reserved;
  uint64_t index; /* below the plan's `parts` */
  /* One for each stencil, to be used in place of the stencil's own. It is never lower than that,
   * and never above the sum of the positive weights. */
  const int32_t* thresholds;
} slimelab_part;

/* How the host merges the values that parts report under one name. */
enum { SLIMELAB_FIGURE_MAX = 0, SLIMELAB_FIGURE_SUM = 1 };

/* A summed figure whose name starts with this is the seconds that a phase of the work took. */
#define SLIMELAB_PHASE_PREFIX "phase:"

/* The field of a hit that is its key, where hits are counted by keys. */
enum {
  SLIMELAB_COUNT_BY_NOTHING = 0,
  SLIMELAB_COUNT_BY_SEED = 1,
  SLIMELAB_COUNT_BY_STENCIL = 2,
  SLIMELAB_COUNT_BY_SCORE = 3
};

/* Where a part's results go. Call these only during `run`, on its thread, as often as you like. */
typedef struct slimelab_sink {
  uint32_t size;
  uint32_t reserved;
  void* context;
  /* Takes hits in any order. Over all parts, each hit of the query comes exactly once. */
  void (*hits)(void* context, const slimelab_hit* hits, uint64_t count);
  /* Counts hits without naming them. Only for a query with SLIMELAB_FEATURE_COUNT. */
  void (*count)(void* context, uint64_t count);
  /* Adds to the time that the accelerator spent computing, by its own clock. */
  void (*device_time)(void* context, double seconds);
  /* Reports a measurement of the scanner's own, such as a rounding error. */
  void (*figure)(void* context, const char* name, double value, int32_t merge);

  /* An older host's `size` ends here. */

  /* Counts hits that have one key. It takes the place of `count` unless `count_by` is NOTHING. */
  void (*count_under)(void* context, int64_t key, uint64_t count);
  /* The same for all parts of a query. It is NOTHING unless the query has SLIMELAB_FEATURE_COUNT
   * and the scanner SLIMELAB_FEATURE_COUNT_BY. */
  uint32_t count_by;
  uint32_t padding;
} slimelab_sink;

/* ---- The scanner ----------------------------------------------------------------------------- */

/* What each function returns. With any status but OK it writes the cause to its message. */
enum {
  SLIMELAB_OK = 0,
  SLIMELAB_DECLINED = 1,   /* the method does not take this query, or cannot run on this machine */
  SLIMELAB_BAD_OPTION = 2, /* the user's options make no sense, or none for this query */
  SLIMELAB_FAILED = 3      /* the instance, if any, is only destroyed after this */
};

/* A buffer of the host's. Write at most `capacity` bytes to `text`, the final zero included. */
typedef struct slimelab_message {
  uint32_t size;
  uint32_t capacity;
  char* text;
} slimelab_message;

enum {
  SLIMELAB_OPTION_INTEGER = 0, /* decimal digits, perhaps after a minus; fits int64 */
  SLIMELAB_OPTION_NUMBER = 1,  /* what strtod reads in the C locale; finite */
  SLIMELAB_OPTION_BOOLEAN = 2, /* "true" or "false" */
  SLIMELAB_OPTION_CHOICE = 3,  /* one of `choices` */
  SLIMELAB_OPTION_TEXT = 4
};

/* The host sweeps an integer option called "tile" over an experiment's `tiles`. */
typedef struct slimelab_option {
  uint32_t size;
  int32_t type;
  const char* name; /* lower-case letters, digits and '-' */
  const char* help;
  const char* default_value;
  const char* choices; /* separated by '|'; null for other types */
} slimelab_option;

typedef struct slimelab_settings {
  uint32_t size;
  uint32_t device_index;     /* which device to use, counted from 0 */
  const char* const* values; /* one for each of the scanner's options, already of the right type */
} slimelab_settings;

typedef struct slimelab_scanner {
  uint32_t size;
  uint32_t abi_version; /* SLIMELAB_ABI_VERSION */
  const char* name;     /* lower-case letters, digits, '-' and '_' */
  const char* version;
  const char* device;  /* "cpu", "cuda" or "webgpu" */
  const char* summary; /* the method in one line; may be null */
  const char* build;   /* compiler and floating-point flags, for the record; may be null */
  uint64_t features;   /* those that it implements */
  const slimelab_option* const* options;
  uint64_t option_count;

  /* Sets the number of usable devices, and may name them in the message: each on a line of its own,
   * in the order of `device_index`. A name ends in " (software)" if the device only imitates a GPU.
   * A machine that has no such device at all is OK with a count of 0, and the message may say so.
   * DECLINED means that one is there but cannot be used, and says why and what would mend it.
   * Called before any `create`, and also in a process that lives long and never runs a part, so it
   * leaves no device started. Null means one device, always there. */
  int32_t (*devices)(uint32_t* count, slimelab_message* message);

  /* Splits a query or declines it. Called from any thread, perhaps on a machine where the scanner
   * cannot run, so it must not touch the device. It should take a few milliseconds at most. */
  int32_t (*plan)(const slimelab_settings* settings, const slimelab_query* query,
                  slimelab_plan* plan, slimelab_message* message);

  /* Makes an instance. The host makes one for each of its threads, and uses each only on the
   * thread that made it. Calls of `create`, `prepare` and `destroy` never overlap one another in a
   * process. Calls of `run` on other instances may overlap anything. */
  int32_t (*create)(const slimelab_settings* settings, void** instance, slimelab_message* message);

  /* Readies an instance for a query that `plan` accepted. The query stays valid until the next
   * `prepare` or `destroy`. This is timed as set-up: memory, FFT plans and tables of the stencil
   * belong here, and may be kept for later queries. Whatever is computed from a seed or from the
   * region's coordinates belongs in `run`, and is not kept past the next `prepare`. */
  int32_t (*prepare)(void* instance, const slimelab_query* query, slimelab_message* message);

  /* Reports every hit of one part of the prepared query. Parts come in any order, to any instance
   * in any process, and may come again. The same part always gives the same hits. */
  int32_t (*run)(void* instance, const slimelab_part* part, const slimelab_sink* sink,
                 slimelab_message* message);

  /* Frees an instance. A worker process may end without calling it. */
  void (*destroy)(void* instance);
} slimelab_scanner;

/* The one exported symbol. The scanner and all that it points to live as long as the process.
 * Neither loading the library nor this call may start a device. */
__attribute__((visibility("default"))) const slimelab_scanner* slimelab_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
