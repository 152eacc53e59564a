// What a search is after. The goals have members of the same names, so that most code need not ask
// which one it holds.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "game/biomes.hpp"
#include "query/mask.hpp"
#include "query/pattern.hpp"
#include "query/row.hpp"

namespace slimelab::host {

/// The stencil that a row stands for, and where its north-west corner lies.
struct LaidStencil {
  Stencil stencil;
  Point corner;
};

struct Question;
struct Survey;

/// A column of the table of rows. Only a farm with floors gets a real survey.
struct RowColumn {
  std::string heading;
  bool is_number;
  std::function<std::string(const Row&, const Survey&)> cell;
};

/// The host's own work, in seconds of one core of the machine that plugins are priced for.
struct HostWork {
  static constexpr double kChunkTest = 1.8e-9, kBedrockTest = 3e-8;

  double of_a_hit;  ///< to verify and score it
  double of_a_row = 0, of_a_survey = 0;
};

/// The anchors where one of some stencils matches.
struct PatternGoal {
  std::string name;
  std::vector<NamedStencil> stencils;
  uint64_t nearest = 0;  ///< only this many; 0 for all
  bool count_only = false;

  uint64_t keep() const { return nearest; }
  Ranking::By order() const { return nearest != 0 ? Ranking::By::kDistance : Ranking::By::kSeed; }
  const char* noun() const { return "hit"; }
  std::string text() const;
  std::string key() const;
  std::vector<std::string> stencil_names() const;
  LaidStencil stencil_of(const Row& row, Rule rule) const;

  /// The chunks that the smallest or the largest stencil covers, from a row at 0,0.
  Region footprint(bool largest) const;

  /// The rows that chance predicts in a region of one world, before any are cut to keep().
  double expected_rows(const Region& region) const;

  /// Those that stand before a row's place.
  std::vector<RowColumn> columns() const;

  /// In a few words, for a list.
  std::string title_of(const Row& row) const;

  /// Under a picture of the place. The row's own score is not used.
  std::string caption_of(const Question& question, const Row& row) const;

  /// The chance of a hit of one of its queries' stencils.
  static double chance_of(const Stencil& stencil);
  static HostWork work(const Question& question, const Stencil& stencil);
};

/// The positions from which a mask covers the most slime, or the least.
struct FarmGoal {
  /// A site outranks every position within this many chunks on both axes.
  static constexpr int32_t kSiteReach = 8;

  /// So many positions that tie are not worth listing: the nearest of them will lie close by.
  static constexpr double kCrowd = 1e6;

  Mask mask;
  bool fewest = false;
  std::optional<int32_t> limit{};  ///< `at-least`, or `at-most` with `fewest`
  bool all_positions = false;
  uint64_t best = 0;                ///< only this many; 0 for all
  std::optional<Terrain> biomes{};  ///< if they weigh the blocks of the mask's floors

  /// Wanted are the positions that beat every nearer one. The last of them is the `best` 1 of
  /// `all_positions`, and those two are set so.
  bool frontier = false;

  uint64_t keep() const { return best; }
  Ranking::By order() const { return fewest ? Ranking::By::kFewest : Ranking::By::kMost; }
  const char* noun() const { return all_positions ? "position" : "site"; }
  std::string text() const;
  std::string key() const;

  /// The start of text(): "the best 10 sites with at least 45"
  std::string which_text() const;

  /// The mask or, if that has floors, each height to stand at.
  std::vector<std::string> stencil_names() const;
  LaidStencil stencil_of(const Row& row, Rule rule) const;
  Region footprint(bool largest) const;
  double expected_rows(const Region& region) const;
  std::vector<RowColumn> columns() const;
  std::string title_of(const Row& row) const;
  std::string caption_of(const Question& question, const Row& row) const;
  static double chance_of(const Stencil& stencil);
  HostWork work(const Question& question, const Stencil& stencil) const;

  /// A score times this is a merit: the higher, the better.
  int32_t sign() const { return fewest ? -1 : 1; }

  /// The least merit that the limit lets through.
  int32_t least_merit() const { return limit ? sign() * *limit : INT32_MIN; }

  /// The player's height, if the mask has floors.
  int32_t stand_of(const Row& row) const { return mask.floors.value().lowest_stand + row.stencil; }

  /// Where slimes may spawn around the player, on the lowest floor.
  std::optional<SpawnRing> ring_of(const Row& row) const;

  /// The weights from one block and, with floors, from the height of that index, times `sign`.
  Stencil weights_from(int32_t block, int32_t stand_index, int32_t sign) const;

  /// The merits from one block of a chunk. Those from any other are spread alike. The best
  /// sites are like those from the roomiest height.
  Stencil typical_stencil() const {
    return weights_from(0, best != 0 ? mask.roomiest_stand : 0, sign());
  }

  /// So many of the highest positions nearly always hold the `best` rows.
  double positions_with_best() const;

  /// Whether so many positions have the best possible score that hardly any lacks a nearer rival.
  bool has_rare_sites() const;

  /// The share of positions that chance gives the best possible score.
  double perfect_share() const;
};

/// The largest solid rectangles that cannot grow, or the largest groups of joined chunks.
struct ShapeGoal {
  /// A scanner may look so many chunks beyond the region.
  static constexpr int64_t kMargin = 64;

  bool is_group = false;
  int32_t min_side = 1;  ///< of a rectangle
  uint64_t best = 1;

  uint64_t keep() const { return best; }
  static Ranking::By order() { return Ranking::By::kMost; }
  const char* noun() const { return is_group ? "group" : "rectangle"; }
  std::string text() const;
  std::string key() const;
  std::vector<std::string> stencil_names() const { return {noun()}; }
  LaidStencil stencil_of(const Row& row, Rule rule) const;
  static Region footprint(bool /*largest*/) { return {0, 0, 1, 1}; }
  double expected_rows(const Region& region) const;
  static std::vector<RowColumn> columns();
  std::string title_of(const Row& row) const;
  std::string caption_of(const Question& question, const Row& row) const;
  static double chance_of(const Stencil& stencil);
  static HostWork work(const Question& question, const Stencil& stencil);

  /// The score of the smallest shape.
  int32_t least_score() const { return min_side * min_side; }

  /// Each shape with at least that score starts with a hit of one of these. For rectangles they
  /// are the *staircase*: each width, with the least height, unless a narrower one has that too.
  std::vector<Stencil> stencils_from(int32_t score) const;

  /// The highest score that chance gives enough shapes to fill the answer, in so many anchors.
  int32_t likely_score(double anchors) const;

  /// The shapes that a chunk names, by the plain reference.
  std::vector<Row> rows_at(int64_t seed, Point chunk, Rule rule) const;
};

using Goal = std::variant<PatternGoal, FarmGoal, ShapeGoal>;

/// A column that has one of a row's numbers.
template <class Field>
RowColumn number_column(std::string heading, Field field) {
  return {std::move(heading), true, [field](const Row& row, const Survey&) {
            return std::to_string(std::invoke(field, row));
          }};
}

}  // namespace slimelab::host
