// A row of an answer as something to build: what every export is made from.
#pragma once

#include <functional>

#include "draw/picture.hpp"
#include "query/site_survey.hpp"

namespace slimelab::host {

/// A rectangle of blocks of one kind.
struct Patch {
  Region blocks;
  int kind;
};

/// Covers the blocks whose kind is not 0, in few patches.
std::vector<Patch> patches_of(const Region& blocks,
                              const std::function<int(int64_t, int64_t)>& kind_at);

enum Material { kAir, kFloor, kOutline, kMarker };

/// By Material.
inline constexpr std::array kMaterialNames = {"minecraft:air", "minecraft:smooth_stone",
                                              "minecraft:lime_stained_glass",
                                              "minecraft:gold_block"};

class SitePlan {
 public:
  /// Chunks on each axis.
  static constexpr int64_t kLargestSide = 64;

  /// `question` outlives it. A pattern gets the usual floors in its slime chunks.
  SitePlan(const Question& question, const Row& row, std::string name);

  const Question& question() const { return question_; }
  const Site& site() const { return site_; }
  const std::string& name() const { return name_; }

  /// "score 49,000", "5x5"
  std::string score_text() const;

  /// The blocks of the stencil, and one more on each side.
  Region blocks() const;

  /// Whether the question counts a block of a floor, if it is in a slime chunk.
  bool covers(const Block& block) const;

  bool is_slime(Point chunk) const;

  /// Those of the world, if they are known.
  std::optional<Biome> biome_at(const Block& block) const;

  /// The slime chunks with a block that is covered, from north to south.
  std::vector<Point> slime_chunks() const;

  /// The blocks to set, by their y: each floor where slimes can spawn, an outline around what the
  /// lowest covers, and a block to stand on. A later patch wins.
  std::vector<std::pair<int64_t, Patch>> build() const;

 private:
  const Question& question_;
  Row row_;
  std::string name_;
  Site site_;
  Region chunks_;
  std::vector<bool> is_counted_, is_slime_;  ///< by chunk
  mutable std::optional<Biomes> biomes_;
  mutable std::map<std::array<int64_t, 3>, Biomes::Layer> layers_;
};

/// The lowest floor, with axes in blocks, as a picture to share that says by itself what it shows.
Picture picture_of(const SitePlan& plan);

}  // namespace slimelab::host
