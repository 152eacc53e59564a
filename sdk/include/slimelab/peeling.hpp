// Finds groups of slime chunks that are joined by their edges, for a scanner that claims kGroups.
// The scanner peels its own bitmap with peeled(), and hands what is left to a Finder. The README of
// the plugin `groups` has the method.
//
// A round of *peeling* takes away each slime chunk that has at most one slime neighbour. What is
// left after some rounds are *traces*, and every large group has one near its anchor. Of those, one
// is the group's *witness*, which alone reports it. So no seam can lose a group or repeat it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "slimelab/bedrock.hpp"
#include "slimelab/redraw.hpp"
#include "slimelab/scanner.hpp"

namespace slimelab::peeling {

inline constexpr uint32_t kMostRounds = 3;

/// The most chunks in a group that leaves no trace, by the number of rounds.
inline constexpr std::array<int32_t, kMostRounds + 1> kLargestWithoutTrace = {0, 2, 6, 12};

/// The share of all chunks that are traces, by the number of rounds.
inline constexpr std::array<double, kMostRounds + 1> kTraceChance = {0.1, 5e-3, 7e-4, 4.5e-4};

/// One round for some chunks, given their four neighbours.
template <class Bits>
SLIMELAB_HD constexpr Bits peeled(Bits own, Bits north, Bits south, Bits west, Bits east) {
  return own & ((north & south) | (west & east) | ((north | south) & (west | east)));
}

/// A flood fill in little memory, which only tells whether a group is worth a full one.
class Flood {
 public:
  /// Starts from a chunk too, as an offset from any origin nearby.
  SLIMELAB_HD void add(int32_t dx, int32_t dz) {
    places_[size_++] = static_cast<int16_t>(dx + dz * kPitch);
  }

  /// False if those chunks, and all that they are joined to, are fewer than `wanted`.
  template <class IsSlime>
  SLIMELAB_HD bool may_reach(int32_t wanted, IsSlime is_slime_at) {
    const int32_t enough = std::min(wanted, int32_t{kMost});
    for (int32_t next = 0; next < size_ && size_ < enough; ++next) {
      const int32_t dz = (places_[next] + kPitch / 2) >> kPitchBits;
      const int32_t dx = places_[next] - dz * kPitch;
      for (int32_t side = 0; side < 4; ++side) {
        const int32_t x = dx + (side == 0) - (side == 1);
        const int32_t z = dz + (side == 2) - (side == 3);
        if (is_slime_at(x, z) && !has(x + z * kPitch)) add(x, z);
      }
    }
    return size_ >= enough;
  }

 private:
  static constexpr int32_t kMost = 32, kPitchBits = 7, kPitch = 1 << kPitchBits;

  SLIMELAB_HD bool has(int32_t place) const {
    int32_t i = 0;
    while (i < size_ && places_[i] != place) ++i;
    return i < size_;
  }

  int16_t places_[kMost + 4];
  int32_t size_ = 0;
};

/// From traces to hits, by the exact rule and for groups of any length.
class Finder {
 public:
  /// With a redraw pass, traces come from first draws alone, and that pass brings each gained
  /// chunk.
  Finder(const Query& query, uint32_t rounds, bool has_redraw_pass = false)
      : query_(query), rounds_(rounds), has_redraw_pass_(has_redraw_pass) {}

  /// All parts must peel alike, so this goes by the query's own threshold.
  static uint32_t rounds_for(const Query& query) {
    uint32_t rounds = kMostRounds;
    while (kLargestWithoutTrace[rounds] >= query.stencil().threshold) --rounds;
    return rounds;
  }

  /// Where witnesses lie. Each trace there must be taken once.
  Region watched() const {
    const Region& region = query_.region;
    return {region.x0 - reach(), region.z0 - reach(), region.width + 2 * reach(),
            region.height + 2 * reach()};
  }

  void take_trace(int64_t seed, int64_t x, int64_t z, int32_t threshold, Sink& sink) const {
    if (!is_gained(seed, {x, z})) take(seed, {x, z}, threshold, sink);
  }

  void take_gained(int64_t seed, int64_t x, int64_t z, int32_t threshold, Sink& sink) const {
    take(seed, {x, z}, threshold, sink);
  }

 private:
  struct Chunk {
    int64_t x, z;

    bool operator==(const Chunk&) const = default;
    bool operator<(const Chunk& other) const { return x != other.x ? x < other.x : z < other.z; }
    std::array<Chunk, 4> neighbours() const {
      return {{{x - 1, z}, {x + 1, z}, {x, z - 1}, {x, z + 1}}};
    }
  };
  using Chunks = std::vector<Chunk>;

  int64_t reach() const { return kLargestWithoutTrace[rounds_]; }

  bool is_slime_at(int64_t seed, Chunk chunk) const {
    return query_.rule().is_bedrock ? is_bedrock_slime(bedrock_key(chunk.x, chunk.z))
                                    : is_slime(seed, chunk.x, chunk.z, query_.salt());
  }

  bool is_gained(int64_t seed, Chunk chunk) const {
    return has_redraw_pass_ && redraw_helps(chunk_state(seed, chunk.x, chunk.z), 1, query_.salt());
  }

  static bool holds(const Chunks& chunks, Chunk chunk) {
    return std::find(chunks.begin(), chunks.end(), chunk) != chunks.end();
  }

  void take(int64_t seed, Chunk chunk, int32_t threshold, Sink& sink) const {
    if (!is_slime_at(seed, chunk)) return;
    Chunks group = {chunk};
    for (size_t next = 0; next < group.size(); ++next) {
      for (const Chunk& neighbour : group[next].neighbours()) {
        if (!holds(group, neighbour) && is_slime_at(seed, neighbour)) group.push_back(neighbour);
      }
    }
    std::sort(group.begin(), group.end());
    const auto [x, z] = group.front();
    const auto size = static_cast<int32_t>(group.size());
    if (size >= threshold && contains(query_.region, x, z) &&
        witness_of(seed, std::move(group)) == chunk)
      sink.hit(seed, x, z, size);
  }

  /// The chunks within reach of the anchor hold a joined set that is too large to leave no trace.
  /// Unless one of them is gained, a bitmap has them all, and so has their traces.
  Chunk witness_of(int64_t seed, Chunks near) const {
    const Chunk anchor = near.front();
    std::erase_if(near, [&](Chunk chunk) {
      return std::max(chunk.x - anchor.x, std::abs(chunk.z - anchor.z)) > reach();
    });
    for (const Chunk& chunk : near) {
      if (is_gained(seed, chunk)) return chunk;
    }
    for (uint32_t round = 0; round < rounds_; ++round) {
      std::erase_if(near, [before = near](Chunk chunk) {
        return std::ranges::count_if(chunk.neighbours(),
                                     [&](Chunk other) { return holds(before, other); }) <= 1;
      });
    }
    return near.at(0);
  }

  const Query& query_;
  uint32_t rounds_;
  bool has_redraw_pass_;
};

}  // namespace slimelab::peeling
