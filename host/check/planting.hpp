// Queries of any shape that are sure to have a hit.
//
// A random query of an unusual shape has no hit, so a scanner that finds nothing passes it. Here
// the hit comes first: seeds are tried until the stencil's first and last cell lie on slime, and
// its other cells are then read off that world. Its threshold is the score there, with none to
// spare.
#pragma once

#include <array>
#include <optional>

#include "check/trial.hpp"
#include "reference/reference.hpp"

namespace slimelab::host::check {

struct Size {
  int64_t width, height;
};

/// A chunk of one world.
struct Anchor {
  int64_t seed, x, z;
  Rule rule{};

  bool is_slime(int32_t dx, int32_t dz) const {
    return reference::is_slime(seed, x + dx, z + dz, rule);
  }
};

/// How a stencil weighs the chunks under it. A chunk that is not slime is *bare*.
enum class Form {
  kExact,       ///< + on slime, - on bare chunks
  kSlimeOnly,   ///< kExact without its negative cells
  kBareOnly,    ///< kExact without its positive cells
  kNearMiss,    ///< kExact, but wrong about the last cell: the one form that plants no hit
  kMismatches,  ///< wrong about some cells, and allows just as many
  kMost,        ///< + everywhere, as a farm's mask
  kFewest,      ///< - everywhere
  kWeighted     ///< any weight anywhere
};

/// Whether Java's redraw gives a chunk its slime, or takes it.
enum class Redraw { kNone, kGained, kLost };

/// A place in a list.
enum class Place { kFirst, kLast, kAny };

struct Recipe {
  // The stencil.
  Form form = Form::kExact;
  Size box{1, 1};
  int32_t margin = 0;           ///< empty rows and columns on each side of the box
  int64_t step = 1;             ///< only one chunk in so many, counted row by row, may have a cell
  int64_t slime = 2, bare = 2;  ///< cells on chunks of each kind, as far as the box has them
  int64_t filled = 0;           ///< if not 0, the cells are the first so many of the box instead
  int32_t weight = 1;           ///< of each cell, without its sign; 0 gives each its own
  int64_t mismatches = 1;
  int32_t most_threshold = INT32_MAX;
  int32_t raise = 0;  ///< the stencil's threshold is this much below that of the parts
  int64_t stencils = 1;

  // The hit. What is left open is drawn, and coordinates are kept within int32.
  std::optional<int64_t> seed{}, x{}, z{};
  Redraw redraw = Redraw::kNone;  ///< of one cell; it overrides `seed`
  Place redrawn_cell = Place::kFirst;

  // The query around it. Ranges that would pass an end of int64 are cut.
  Size region{1, 1};
  Place column = Place::kAny, row = Place::kAny;
  int64_t ranges = 1, range_length = 1, range_gap = 1;
  Place among_seeds = Place::kAny;
  bool count_only = false;
  Rule rule{};  ///< under Bedrock's, only places are tried
};

/// The trial's `known` has the planted anchor, once for each stencil.
Trial plant(const Recipe& recipe, Dice& dice);

/// A seed for which the redraw overturns the first draw of chunk (x, z).
int64_t overturning_seed(Dice& dice, Redraw redraw, int64_t x, int64_t z, Salt salt = {});

// Hits that are too rare to plant by trying seeds, kept as facts.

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
