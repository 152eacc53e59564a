// The game draws a seed as nextLong(): (a << 32) + b, where a and b are the upper 32 bits of two
// successive states of java.util.Random. The low 48 bits give b and the low half of a. Of the
// second state, 16 bits are then unknown, and about one choice steps back to a state with that
// half.
#include "query/world_seeds.hpp"

#include <algorithm>

#include "base/lazy.hpp"
#include "slimelab/rule.hpp"

namespace slimelab::host {
namespace {

constexpr uint64_t kStepBack = inverse_of(kMultiplier);

/// What each choice adds to the low 32 bits of the first state, in ascending order.
std::vector<uint32_t> sorted_additions() {
  std::vector<uint32_t> all(1 << 16);
  for (uint32_t choice = 0; choice < all.size(); ++choice) all[choice] = choice * kStepBack;
  std::ranges::sort(all);
  return all;
}

constinit Lazy additions(sorted_additions);

}  // namespace

std::vector<WorldSeed> world_seeds_of(int64_t seed) {
  const auto b = static_cast<uint32_t>(seed);
  const auto low_half_of_a = static_cast<uint16_t>((seed - sign_extend(b)) >> 32);
  std::vector<WorldSeed> found;
  if (low_half_of_a == 0) found.push_back({static_cast<int32_t>(b), true});

  const uint64_t without_choice = ((uint64_t{b} << 16) - kIncrement) * kStepBack;
  const auto least = static_cast<uint32_t>((uint32_t{low_half_of_a} << 16) - without_choice);
  const std::vector<uint32_t>& all = additions.get();
  for (size_t next = std::ranges::lower_bound(all, least) - all.begin();
       all[next % all.size()] - least < 1 << 16; ++next) {
    const auto choice = static_cast<uint32_t>(all[next % all.size()] * kMultiplier);
    const uint64_t a = (without_choice + choice * kStepBack) >> 16;
    found.push_back({static_cast<int64_t>((a << 32) + sign_extend(b)), false});
  }
  return found;
}

}  // namespace slimelab::host
