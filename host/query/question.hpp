// What the user asks: a goal, over seeds and a region. The host answers it by one query or by a
// sequence of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "game/regions.hpp"
#include "query/counts.hpp"
#include "query/goal.hpp"

namespace slimelab::host {

struct Question {
  Goal goal;
  Seeds seeds{};
  Region region{};     ///< anchors of a pattern, or positions of a farm
  bool world = false;  ///< each stencil takes those anchors from which it lies inside the world
  Point center{};
  Rule rule{};
  std::optional<Point> center_block{};   ///< if the user named one; it has no bearing on the answer
  CountBy count_by = CountBy::kNothing;  ///< of a pattern's hits, or of a farm's positions
  std::optional<Terrain> terrain{};  ///< if the world's biomes are known; see also FarmGoal::biomes
  SpawnRules spawning{};
  bool ends_at_border = false;  ///< a square was cut there, for each stencil as with `world`
  bool per_seed = false;        ///< keep() holds for each seed

  /// The goal if it is of that kind, or null.
  const PatternGoal* pattern() const { return std::get_if<PatternGoal>(&goal); }
  const FarmGoal* farm() const { return std::get_if<FarmGoal>(&goal); }
  const ShapeGoal* shape() const { return std::get_if<ShapeGoal>(&goal); }

  /// Why there is nothing to search for, as a sentence: every chunk is a slime chunk, or no farm
  /// can have a slime. Such a question has no rows.
  std::optional<std::string> why_moot() const;

  /// The place in the region that is nearest to the centre, which may lie at the world border.
  Point start() const;

  /// The chunks under its largest stencil, from all of its region.
  Region reach() const;

  /// Whether each chunk that a scanner may look at has coordinates of 32 bits.
  bool fits_int32() const {
    return covers(kInt32Plane, grown(reach(), shape() ? ShapeGoal::kMargin : 0));
  }

  /// The anchors of one of a pattern's stencils.
  Region anchors_of(const Stencil& stencil) const;

  /// The K of `nearest` or `best`, or 0 if all rows are wanted.
  uint64_t keep() const;

  /// That many in all seeds together.
  uint64_t most_rows() const { return keep() * (per_seed ? seeds.size() : 1); }
  bool is_frontier() const { return farm() != nullptr && farm()->frontier; }
  bool count_only() const {
    return count_by != CountBy::kNothing || (pattern() != nullptr && pattern()->count_only);
  }
  Ranking ranking() const;
  double anchors() const { return static_cast<double>(seeds.size()) * area(region); }

  /// The anchors that compete for keep() rows.
  double rivals() const { return per_seed ? area(region) : anchors(); }

  /// Whether its seeds stand for their low 48 bits, and not for certain worlds.
  bool spans_all_worlds() const { return seeds.size() > uint64_t{1} << 32; }

  /// The rows that chance predicts in the whole region.
  double expected_rows() const;

  /// The chunks that the smallest or the largest stencil covers, from a row at 0,0.
  Region footprint(bool largest) const;

  /// The names of a pattern's stencils or of a farm's mask, by Row::stencil.
  std::vector<std::string> stencil_names() const;
  LaidStencil stencil_of(const Row& row) const;

  /// Row::stencil lies below this.
  size_t stencil_values() const {
    return shape() ? kLongestShape * kLongestShape : stencil_names().size();
  }

  /// What a row's stencil is called: "5x5", "a group of 16 chunks".
  std::string name_of(const Row& row) const;

  /// As its goal has them.
  std::vector<RowColumn> columns() const;
  std::string title_of(const Row& row) const;
  std::string caption_of(const Row& row) const;
  double chance_of(const Stencil& stencil) const;
  HostWork work(const Stencil& stencil) const;

  /// See Row::block_y.
  int32_t stand_of(const Row& row) const;

  /// Whether a row's seed, chunk and stencil are among those asked about.
  bool asks_about(const Row& row) const;

  /// Whether, beyond that, the plain reference finds its stencil matching with the row's score.
  bool confirms(const Row& row) const;

  /// What a row is called: "hit", "site", "position", "rectangle" or "group".
  const char* noun() const;

  /// "5x5", "the best 10 sites, mask blocks 24 to 128 away (49,640 blocks)"
  std::string goal_text() const;
  std::string worlds_text() const;
  std::string region_text() const;
  std::string text() const;

  /// Equal for questions that have the same answer, however they were written.
  std::string key() const;
};

}  // namespace slimelab::host
