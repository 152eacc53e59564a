// Sets of seeds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "slimelab/query.hpp"

namespace slimelab::host {

/// Slime chunks depend on the low 48 bits of a seed alone, so these are all the maps there are.
inline constexpr SeedRange kAllSeeds{0, (int64_t{1} << 48) - 1};

/// A seed that may be a world's, and the chunks seen there that it gets wrong.
struct Candidate {
  int32_t mismatches;
  int64_t seed;

  auto operator<=>(const Candidate&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// The first `count` seeds.
Seeds first_seeds(const Seeds& seeds, uint64_t count);

/// Those that are left without some of them, which are in ascending order.
Seeds without(const Seeds& seeds, std::span<const int64_t> some);

bool is_same(const Seeds& a, const Seeds& b);

/// The seeds' part of the key of a question or a scan.
std::string seeds_key(const Seeds& seeds);

/// "seed 7", "seeds 0..999", "all 2^48 seeds", "12 seeds"
std::string seeds_text(const Seeds& seeds);

}  // namespace slimelab::host
