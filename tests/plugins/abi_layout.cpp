// Compiles only while abi.h has no hidden padding, and still lays out all that version 1 had as
// version 1 did. abi-1/abi.h is the header as it was released, and must never change.
#include <cstddef>
#include <cstdint>

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
#include "slimelab/abi.h"
#pragma GCC diagnostic pop

constexpr int kCurrentVersion = SLIMELAB_ABI_VERSION;

namespace frozen {
#undef SLIMELAB_ABI_H
#undef SLIMELAB_ABI_VERSION
#define slimelab_plugin frozen_plugin
#include "abi-1/abi.h"
}  // namespace frozen

static_assert(kCurrentVersion == SLIMELAB_ABI_VERSION);

#define SAME_SIZE(type) static_assert(sizeof(slimelab_##type) == sizeof(frozen::slimelab_##type))
#define SAME_VALUE(name) static_assert(int{SLIMELAB_##name} == int{frozen::SLIMELAB_##name})
#define SAME_FIELD(type, field)                                                                 \
  static_assert(offsetof(slimelab_##type, field) == offsetof(frozen::slimelab_##type, field) && \
                sizeof(decltype(slimelab_##type::field)) ==                                     \
                    sizeof(decltype(frozen::slimelab_##type::field)))

SAME_SIZE(seed_range);
SAME_SIZE(region);
SAME_SIZE(cell);
SAME_SIZE(hit);

// NOLINTBEGIN(bugprone-sizeof-expression)
SAME_FIELD(seed_range, first);
SAME_FIELD(seed_range, last);

SAME_FIELD(region, x0);
SAME_FIELD(region, z0);
SAME_FIELD(region, width);
SAME_FIELD(region, height);

SAME_FIELD(cell, dx);
SAME_FIELD(cell, dz);
SAME_FIELD(cell, weight);

SAME_FIELD(stencil, size);
SAME_FIELD(stencil, threshold);
SAME_FIELD(stencil, width);
SAME_FIELD(stencil, height);
SAME_FIELD(stencil, cells);
SAME_FIELD(stencil, cell_count);

SAME_FIELD(query, size);
SAME_FIELD(query, stencil_count);
SAME_FIELD(query, features);
SAME_FIELD(query, seeds);
SAME_FIELD(query, seed_range_count);
SAME_FIELD(query, region);
SAME_FIELD(query, stencils);

SAME_FIELD(hit, seed);
SAME_FIELD(hit, x);
SAME_FIELD(hit, z);
SAME_FIELD(hit, score);
SAME_FIELD(hit, stencil);

SAME_FIELD(plan, size);
SAME_FIELD(plan, parts);
SAME_FIELD(plan, seconds);
SAME_FIELD(plan, setup_seconds);

SAME_FIELD(part, size);
SAME_FIELD(part, index);
SAME_FIELD(part, thresholds);

SAME_FIELD(sink, size);
SAME_FIELD(sink, context);
SAME_FIELD(sink, hits);
SAME_FIELD(sink, count);
SAME_FIELD(sink, device_time);
SAME_FIELD(sink, figure);

SAME_FIELD(message, size);
SAME_FIELD(message, capacity);
SAME_FIELD(message, text);

SAME_FIELD(option, size);
SAME_FIELD(option, type);
SAME_FIELD(option, name);
SAME_FIELD(option, help);
SAME_FIELD(option, default_value);
SAME_FIELD(option, choices);

SAME_FIELD(settings, size);
SAME_FIELD(settings, device_index);
SAME_FIELD(settings, values);

SAME_FIELD(scanner, size);
SAME_FIELD(scanner, abi_version);
SAME_FIELD(scanner, name);
SAME_FIELD(scanner, version);
SAME_FIELD(scanner, device);
SAME_FIELD(scanner, summary);
SAME_FIELD(scanner, build);
SAME_FIELD(scanner, features);
SAME_FIELD(scanner, options);
SAME_FIELD(scanner, option_count);
SAME_FIELD(scanner, devices);
SAME_FIELD(scanner, plan);
SAME_FIELD(scanner, create);
SAME_FIELD(scanner, prepare);
SAME_FIELD(scanner, run);
SAME_FIELD(scanner, destroy);
// NOLINTEND(bugprone-sizeof-expression)

SAME_VALUE(FEATURE_MANY_STENCILS);
SAME_VALUE(FEATURE_COUNT);
SAME_VALUE(FIGURE_MAX);
SAME_VALUE(FIGURE_SUM);
SAME_VALUE(OK);
SAME_VALUE(DECLINED);
SAME_VALUE(BAD_OPTION);
SAME_VALUE(FAILED);
SAME_VALUE(OPTION_INTEGER);
SAME_VALUE(OPTION_NUMBER);
SAME_VALUE(OPTION_BOOLEAN);
SAME_VALUE(OPTION_CHOICE);
SAME_VALUE(OPTION_TEXT);
