// What the commands return that are no searches.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "slimelab/lab/message.hpp"

namespace slimelab {

struct Block {
  int64_t x = 0, y = 0, z = 0;
};

/// A chunk, or a block on the map.
struct Point {
  int64_t x = 0, z = 0;

  bool operator==(const Point&) const = default;
};

/// One block of one world.
struct Spot {
  int64_t seed = 0;
  Block block;
  bool is_slime_chunk = false;
  std::string biome{};    ///< empty without a version or a save
  int32_t percent = 100;  ///< of the usual rate of slimes, in that biome
  std::vector<std::string> obstacles{};
  std::optional<Block> nearest{};  ///< where a slime can spawn, if none can here

  bool can_spawn() const { return obstacles.empty(); }
};

/// The best block for a farm, for one who knows only the odds of each chunk.
struct LikelySite {
  Point block;
  double expected = 0;              ///< its score, by the odds
  int32_t lowest = 0, highest = 0;  ///< over all seeds
};

/// The seeds that fit a list of chunks.
struct Recovered {
  struct Seed {
    int64_t low_bits = 0;  ///< the 48 that decide slime chunks
    int32_t mismatches = 0;
    std::optional<int64_t> world_seed{};  ///< that the game could have made of them
    bool is_from_text = false;            ///< and not drawn at random
  };

  bool fits = false;      ///< there is a seed, or the given one fits within `mismatches`
  bool complete = false;  ///< not so if it was stopped, or if more mismatches give too many seeds
  int32_t covered_mismatches = 0;   ///< every seed with up to so many is listed
  int32_t mismatches = 0;           ///< of the likeliest seeds
  std::vector<Seed> seeds{};        ///< once for each world seed; the fewest mismatches first
  std::vector<Point> doubted{};     ///< listed chunks that the likeliest seeds disagree on
  std::vector<Point> sure_slime{};  ///< chunks near the centre that are slime in all the seeds
  std::vector<Point> tests{};       ///< chunks that would rule out most seeds
  std::optional<LikelySite> site{};
  std::vector<Message> findings{};
};

/// The outcome of a replay, a comparison or a check.
struct Report {
  using Field = std::variant<std::monostate, int64_t, double, std::string>;

  /// With their columns' names. For a replay and a comparison, these are the columns of their CSV.
  struct Fields : std::vector<std::pair<std::string, Field>> {
    using vector::vector;

    const Field& at(const std::string& column) const {
      for (const auto& [name, field] : *this) {
        if (name == column) return field;
      }
      throw std::out_of_range("a report has no column " + column);
    }
  };

  bool passed = false;
  std::vector<Fields> rows{};  ///< for a check, one for each topic
  std::string text{};          ///< what the command line prints
};

/// A number for each chunk of a rectangle.
struct Grid {
  int64_t x0 = 0, z0 = 0, width = 0, height = 0;
  std::vector<int32_t> values{};  ///< row by row
};

struct Map {
  int64_t x0 = 0, z0 = 0, width = 0, height = 0;  ///< in chunks
  std::vector<double> slime{};  ///< row by row: 0 or 1, or the odds over several seeds
  std::string caption{};
  std::string format{};  ///< that the settings ask for
  /// The picture as "text", "svg" or "png", or the web page as "html".
  std::function<std::string(const std::string& format)> draw{};
};

}  // namespace slimelab
