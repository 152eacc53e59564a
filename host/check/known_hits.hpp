// Hits that are too rare to plant by trying seeds, kept as facts.
#pragma once

#include <array>

#include "check/trial.hpp"

namespace slimelab::host::check {

struct KnownHit {
  const char* pattern;
  int64_t seed;
  int32_t x, z;

  Stencil stencil() const;

  // Trials that have this hit.
  Trial in(const Region& region) const;
  Trial within(int64_t radius) const;

  /// Its own anchor for `count` of the 48-bit seeds. Beyond 2^48 the anchors make a row.
  Trial among_seeds(double count) const;
};

// Found by programs that share no code with slimelab.
inline constexpr KnownHit kSquare{"2x2", -3558144527798569323, -62, -47};
inline constexpr KnownHit kRing{"###/#.#/###", 550986, -4, -3};
inline constexpr KnownHit kHeart{".#.#./#####/#####/.###./..#..", 22428888508636, -5, -147};
inline constexpr KnownHit kFourByFour{"4x4", 100103745034619, 3401, 6057};
inline constexpr KnownHit kFiveByFive{"5x5", 61692151016558, 51069, 419124};

// Likewise. Each has a chunk that is slime only by the redraw.
inline constexpr KnownHit kRedrawnSquare{"3x3", 193065553238061, 1644, 1991};
inline constexpr KnownHit kRedrawnBlock{"4x3", 268691449327978, 385045, -320008};

// Solved for.
inline constexpr KnownHit kLongRow{"15x1", 22743848071450, -19795900, -1000};
inline constexpr KnownHit kLongColumn{"1x17", 799593699868, 2000, -64936578};
inline constexpr KnownHit kRedrawnPair{"2x1", 111142578742309, -1322223, -777};  ///< both chunks

inline constexpr std::array kKnownHits = {kSquare,     kRing,          kHeart,        kFourByFour,
                                          kFiveByFive, kRedrawnSquare, kRedrawnBlock, kLongRow,
                                          kLongColumn, kRedrawnPair};

}  // namespace slimelab::host::check
