// The readers of each group of settings, from which read_experiment() puts cases together.
#pragma once

#include <optional>
#include <vector>

#include "experiment/read_experiment.hpp"
#include "query/chunk_list.hpp"

namespace slimelab::host {

inline constexpr uint64_t kMostKept = 1'000'000, kDefaultBest = 10;
inline constexpr uint64_t kMostRowsPerSeed = 10'000'000;  ///< of all seeds together
inline constexpr size_t kMostCases = 1000, kMostStencils = 256;

/// A case that still lacks its question.
Case read_method(const Value& settings, const Inputs& inputs);

std::vector<OptionSetting> read_options(const Value& settings);

/// What the settings say of the player's own game.
struct Game {
  Rule rule{};
  SpawnRules spawning{};
  Value facts{};          ///< the keys of the game: those that are given, over those of its save
  bool is_named = false;  ///< by a save or a version
  std::optional<Terrain> terrain{};  ///< if its biomes can be known
  std::optional<int64_t> seed{};     ///< of its save
  std::optional<Value> center{};     ///< of its save, as the key center-block
};

Game read_game(const Value& settings, Reading reading);

/// Of Java Edition. Throws BadInput for a server's setting that no ranges can stand for.
SpawnRanges read_ranges(const Game& game);

/// For `recover`.
void refuse_if_chunks_tell_nothing(const Game& game);

Seeds read_seeds(const Value& settings, const Game& game, Reading reading);

/// The places that a key names, each as X,Y,Z or as the game shows it.
std::vector<Block> read_blocks(const Value& value);

/// A question that still lacks its seeds and region.
struct DraftQuestion {
  Question question;
  std::optional<Point> corner{};  ///< where a list of chunks was seen
  Value region{};                 ///< its fields, once it has been read
};

ListedChunks read_chunk_list(const Value& name, Reading reading);

/// One for each pattern to sweep.
std::vector<DraftQuestion> read_patterns(const Value& settings, Reading reading);

/// For messages.
inline std::string the_mask_spawn() {
  return key_words("mask", "spawn", "the mask spawn");
}

DraftQuestion read_farm(const Value& settings, const Game& game, Reading reading);

/// The regions of one layer of settings, laid over those of the layers below it. Each is a map of
/// fields, and one with no fields stands for the default.
std::vector<Value> overlay_regions(std::vector<Value> regions, const Value& layer);

/// The regions, with one for each radius where there are several.
std::vector<Value> sweep_radii(const std::vector<Value>& regions);

/// Gives the question its region and its centre.
void read_region(const Value& given, const Game& game, DraftQuestion& draft);

/// Cuts a square at the world border, and warns of any other region that crosses it.
void fit_in_world(DraftQuestion& draft, Reading reading);

using TakeDraft = std::function<void(DraftQuestion)>;

/// Gives `take` each of the settings' goals in each region, not yet fitted in the world.
void read_questions(const Value& settings, const std::vector<Value>& regions, Reading reading,
                    const TakeDraft& take);

}  // namespace slimelab::host
