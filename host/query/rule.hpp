#pragma once

#include <cstdint>

namespace slimelab::host {

/// What decides, beside the seed, whether a chunk is a slime chunk. The default is Java Edition's.
struct Rule {
  int64_t salt = 987234911;

  bool operator==(const Rule&) const = default;
  bool is_default() const { return *this == Rule{}; }
};

}  // namespace slimelab::host
