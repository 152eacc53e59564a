#include "experiment/keys.hpp"

#include <algorithm>
#include <utility>

#include "base/lazy.hpp"
#include "base/lists.hpp"

namespace slimelab::host {
namespace {

using enum Group;

constexpr Key kKeys[] = {
    {kAbout, "name", "TEXT", "a name for the run and its folder"},
    {kAbout, "description", "TEXT", "the question, for the report"},
    {kAbout, "cases", nullptr, "a list of settings, each laid over the rest of the file"},

    {kSeeds, "seed", "S|FROM..TO|all", "as typed in the game; may be repeated", "seeds"},
    {kSeeds, "seed-text", "TEXT", "a seed that is spelt like all or 1..5"},
    {kSeeds, "seed-file", "FILE", "a seed on each line, or a CSV of hits"},

    {kGame, "save", "PATH",
     "a world's or a server's folder, or a zip: gives the seed, a centre and the keys below"},
    {kGame, "game-version", "1.21.4", "turn biomes on without a save"},
    {kGame, "large-biomes", "", "the world is of the type Large Biomes"},
    {kGame, "slime-salt", "N", "a server's seed-slime (default 987234911)"},
    {kGame, "simulation-distance", "N",
     "chunks each way that spawn (Java: no limit by default; Bedrock: 4)"},
    {kGame, "spawn-range", "N", "a server's mob-spawn-range, in chunks (default 8)"},
    {kGame, "despawn-range", "BLOCKS", "Paper's hard despawn range of monsters (default 128)"},
    {kGame, "slime-height", "Y", "slimes spawn below this height (default 40)"},
    {kGame, "all-slime", "", "the server makes every chunk a slime chunk"},
    {kGame, "biome", "NAME", "the one biome of a single-biome or Superflat world"},
    {kGame, "edition", "java|bedrock", "Bedrock needs no seed (default java)"},

    {kRegion, "center", "X,Z", "the middle of the search, in chunks (default 0,0)"},
    {kRegion, "radius", "R",
     "chunks each way from there (default 5000; 1000 for a farm); a list sweeps"},
    {kRegion, "center-block", "X,Z", "the middle, in blocks, or as F3+C copies it"},
    {kRegion, "radius-blocks", "R", "the radius, in blocks"},
    {kRegion, "world", "", "everything inside the world border"},
    {kRegion, "x0", "X", "the lowest x of a rectangle, in chunks"},
    {kRegion, "z0", "Z", "its lowest z"},
    {kRegion, "width", "W", "its chunks along x"},
    {kRegion, "height", "H", "its chunks along z"},
    {kRegion, "region", nullptr, "regions to sweep", "regions"},

    {kPattern, "pattern", "P", "WxH, or rows of # (slime) . (not) ? (any) joined by /, or a file"},
    {kPattern, "n", "N", "a solid N by N square"},
    {kPattern, "chunks", "FILE", "single chunks, as x,z on each line"},
    {kPattern, "any-of", "P", "one of several patterns to search for at once; may be repeated"},
    {kPattern, "patterns", nullptr, "patterns to sweep"},
    {kPattern, "farm", nullptr, "a farm search, in place of a pattern"},

    {kMatching, "nearest", "K", "only the K hits nearest to the centre"},
    {kMatching, "count", "", "count the hits, and do not list them"},
    {kMatching, "mismatches", "K", "let K cells be wrong"},
    {kMatching, "orientations", "all", "also search for rotations and mirror images"},

    {kFarm, "mask", "MASK",
     "spawn (default with a save or version), blocks (default), chunks, disc:R, WxH or a file"},
    {kFarm, "floors", "Y1,Y2,...",
     "of the mask spawn: the heights of slimes' feet (default -58,-54,-50,-46)"},
    {kFarm, "stand", "Y", "of the mask spawn: the player's height (default: the best)"},
    {kFarm, "inner", "BLOCKS", "nothing spawns this near (default 24)"},
    {kFarm, "outer", "BLOCKS", "nothing stays farther away (default 128; Bedrock: 44)"},
    {kFarm, "y-offset", "BLOCKS", "the player's height above the floor (default 0)"},
    {kFarm, "best", "K", "the K best sites or shapes (default 10)"},
    {kFarm, "at-least", "N", "all sites that score N or more"},
    {kFarm, "at-most", "N", "all sites that score N or less"},
    {kFarm, "fewest", "", "rank the fewest slime chunks first"},
    {kFarm, "all-positions", "", "list every position, and not only the best of each site"},
    {kFarm, "frontier", "", "the positions that beat every nearer one"},

    {kShapes, "largest", "rectangle|group", "the largest shapes, in place of a pattern"},
    {kShapes, "min-side", "N", "only rectangles that are at least N chunks each way (default 1)"},

    {kCounting, "count-by", "seed|stencil|score",
     "count hits or positions, beside chance's prediction"},

    {kSearch, "per-seed", "", "best or nearest holds for each seed"},

    {kScanners, "scanner", "NAME", "auto (default), a scanner or a library's path", "scanners"},
    {kScanners, "device", "cpu|cuda|webgpu|auto", "where to run", "devices"},
    {kScanners, "option", "NAME=VALUE",
     "an option, for the scanners that have it; 1,3,5 or 1..64*2 sweeps", "options"},
    {kScanners, "tile", "N", "the tile size, for the scanners that have one", "tiles"},
    {kScanners, "threads", "N", "threads of a CPU scanner (default: all cores); a list sweeps"},
    {kScanners, "gpus", "all|0,1", "the GPUs to use (default 0)"},
    {kScanners, "plugin-dir", "DIR", "another folder of plugins", "plugin-dirs"},
    {kScanners, "time-limit", "SECONDS", "a longer part counts as a hang (default 30)"},
    {kScanners, "in-process", "", "run plugins in this process, for a debugger or a profiler"},
    {kScanners, "mpi", "", "share the work among the ranks that mpirun started"},

    {kTiming, "warmup", "N", "rounds that are checked but not timed (default 0)"},
    {kTiming, "repeats", "N|auto",
     "timed rounds (default 1); auto goes on until ratios are known to 2%"},
    {kTiming, "race-time", "SECONDS", "the limit when repeats is auto, for each case (default 30)"},
    {kTiming, "min-time", "SECONDS",
     "a round repeats a shorter search (default 0.01 with repeats)"},
    {kTiming, "sample", "N", "time N evenly spread parts, and project the whole"},
    {kTiming, "stop-after", "SECONDS", "end a search with what it has by then; resume goes on"},
    {kTiming, "expect", nullptr, "the right answer"},

    {kCases, "case", "NAME|N", "only this case, by its name or its number; may be repeated"},

    {kRun, "format", "table|csv|json", "the form of the results (default table)"},
    {kRun, "out", "DIR", "the run folder to write"},
    {kRun, "export", "FILE",
     "write .txt or .points waypoints, .litematic, .mcfunction, .csv, .png or .svg; may be "
     "repeated",
     "exports"},
    {kRun, "max-hits", "N", "refuse a search that would list more (default 1e8)"},
    {kRun, "dry-run", "", "list the cases and their cost, and run nothing"},
};

const Key* find_key(std::string_view name) {
  return first_where(kKeys, [&](const Key& key) { return key.is_called(name); });
}

std::vector<std::string> key_names(bool only_farm) {
  std::vector<std::string> names;
  for (const Key& key : kKeys) {
    if (only_farm && key.group != kFarm) continue;
    names.emplace_back(key.name);
    if (key.plural != nullptr) names.emplace_back(key.plural);
  }
  return names;
}

void add_once(Value& flat, Value item) {
  const std::string typed = std::exchange(item.key, find_key(item.key)->name);
  if (flat.find(item.key) != nullptr) item.refuse("the key '{}' is repeated", typed);
  flat.items.push_back(std::move(item));
}

/// Whether setting `upper` makes `lower` void, though they are different keys.
bool supersedes(const Value& upper, const Value& lower) {
  const Group above = find_key(upper.key)->group;
  const Group below = find_key(lower.key)->group;
  if (above == kPattern) {
    return below == kPattern || below == kShapes ||
           below == (upper.key == "farm" ? kMatching : kFarm);
  }
  if (upper.key == "largest")
    return below == kPattern || below == kMatching || (below == kFarm && lower.key != "best");
  if (upper.key == "save") return below == kSeeds || below == kGame;
  if (upper.key == "region") return below == kRegion;
  const auto both_among = [&](const char* a, const char* b) {
    return (upper.key == a || upper.key == b) && (lower.key == a || lower.key == b);
  };
  return (above == kSeeds && below == kSeeds) || both_among("nearest", "count") ||
         both_among("nearest", "count-by") || both_among("best", "count-by") ||
         both_among("best", "frontier") || both_among("at-least", "at-most");
}

}  // namespace

std::span<const Key> all_keys() {
  return kKeys;
}

std::vector<Key> keys_of(std::initializer_list<Group> groups,
                         std::initializer_list<std::string_view> names,
                         std::initializer_list<Key> own) {
  std::vector<Key> keys;
  for (const Key& key : all_keys()) {
    const bool is_wanted = std::ranges::find(groups, key.group) != groups.end() ||
                           std::ranges::find(names, key.name) != names.end();
    if (is_wanted && key.argument != nullptr) keys.push_back(key);
  }
  keys.insert(keys.end(), own);
  return keys;
}

bool is_control(std::string_view key) {
  const auto controls = {"plugin-dir", "plugin-dirs", "in-process", "mpi",     "format",
                         "out",        "dry-run",     "export",     "exports", "case"};
  return std::ranges::find(controls, key) != controls.end();
}

Value without_controls(Value settings) {
  std::erase_if(settings.items, [](const Value& item) { return is_control(item.key); });
  return settings;
}

Value flatten(const Value& layer) {
  static constinit Lazy<std::vector<std::string>> all_names([] { return key_names(false); });
  layer.expect_keys(all_names.get());
  Value flat{.kind = Value::Kind::kMap, .location = layer.location};
  for (const Value& item : layer.items) {
    add_once(flat, item);
    if (item.key != "farm" || item.kind == Value::Kind::kNull) continue;
    item.expect_keys(key_names(true));
    for (const Value& inner : item.items) add_once(flat, inner);
  }
  return flat;
}

Value overlay(Value lower, const Value& upper) {
  for (const Value& item : upper.items) {
    std::erase_if(lower.items, [&](const Value& old) { return supersedes(item, old); });
  }
  for (const Value& item : upper.items) lower.set(item);
  return lower;
}

const Value* find_in_group(const Value& settings, Group group) {
  // A command may have keys of its own, which the table lacks.
  return first_where(settings.items, [&](const Value& item) {
    const Key* key = find_key(item.key);
    return key != nullptr && key->group == group;
  });
}

}  // namespace slimelab::host
