// What the shared planning code needs to know about a device.
#pragma once

#include <cstdint>

namespace slimelab::density {

/// Seconds for each kind of work, on one recent core or one H100.
struct Prices {
  double tile;             ///< starting one
  double exact_word;       ///< drawing a word without repeats
  double class_word;       ///< finding what the repeats of a word have in common
  double layer_word;       ///< drawing a word for two repeats
  double bound;            ///< one plane of a bound, for each word of the window
  double candidate;        ///< taking up a word that its bound lets pass
  double score;            ///< one plane of its 32 scores, for each word of the window
  double scored_together;  ///< not a time: the words that go on to be scored if one passes a screen
  double judge;            ///< one cell of a hit that the redraw pass might own
  double redraw_cell;      ///< one cell of an anchor next to an overturned chunk
  double redraw_row;       ///< looking for such chunks
  double hit;              ///< listing one
};

struct Device {
  Prices prices;
  double part_seconds;
  double tile_words;        ///< the most that a tile may take in memory
  uint32_t usual_columns;   ///< of words in a tile of a large region
  uint32_t most_columns;    ///< of words in any tile
  uint32_t repeats_across;  ///< the most in a tile; even
};

}  // namespace slimelab::density
