// The readers of each group of settings, from which read_experiment() puts cases together.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/read_experiment.hpp"
#include "game/place.hpp"

namespace slimelab::host {

inline constexpr uint64_t kMostKept = 1'000'000, kDefaultBest = 10;

struct Reading {
  Inputs& inputs;
  std::vector<std::string>& notes;
};

/// A case that still lacks its question.
Case read_method(const Value& settings, const Inputs& inputs);

/// What the settings say of the player's own game.
struct Game {
  Rule rule{};
  GameVersion version{};
  bool is_named = false;             ///< by a save or a version
  std::optional<Terrain> terrain{};  ///< if its biomes can be known
  std::optional<int64_t> seed{};     ///< of its save
  std::optional<Value> center{};     ///< of its save, as the key center-block
};

Game read_game(const Value& settings, Reading reading);

Seeds read_seeds(const Value& settings, const Game& game, Reading reading);

/// The places that a key names, each as X,Y,Z or as the game shows it.
std::vector<Block> read_blocks(const Value& value);

/// A question that still lacks its seeds and region.
struct DraftQuestion {
  Question question;
  std::optional<Point> corner{};  ///< where a list of chunks was seen
};

ListedChunks read_chunk_list(const Value& name, Inputs& inputs);

/// One for each pattern to sweep.
std::vector<DraftQuestion> read_patterns(const Value& settings, Reading reading);

DraftQuestion read_farm(const Value& settings, const Game& game, Reading reading);
DraftQuestion read_shapes(const Value& settings);

/// The regions of one layer of settings, laid over those of the layers below it. Each is a map of
/// fields, and one with no fields stands for the default.
std::vector<Value> overlay_regions(std::vector<Value> regions, const Value& layer);

/// The regions, with one for each radius where there are several.
std::vector<Value> sweep_radii(const std::vector<Value>& regions);

/// Gives the question its region and its centre.
void read_region(const Value& given, const Game& game, DraftQuestion& draft, Reading reading);

}  // namespace slimelab::host
