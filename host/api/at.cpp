#include <fmt/format.h>

#include <numeric>

#include "api/lab_state.hpp"
#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "experiment/readers.hpp"
#include "present/spot_report.hpp"

namespace slimelab {

using namespace host;
namespace {

constexpr uint64_t kMostSpots = 100'000;

SpotReport spots_of(const Value& given, bool needs_nearest, const Context& context) {
  if (given.find("block") == nullptr)
    throw BadInput("at needs a place", "give " + key_ref("block", "X,Y,Z"));
  Inputs inputs{"at", "", "", {}, fs::path()};
  Notes notes;
  const Game game = read_game(given, {inputs, notes});
  const Seeds seeds = read_seeds(given, game, {inputs, notes});
  const std::vector<Block> blocks = read_blocks(given.at("block"));
  if (seeds.size() > kMostSpots / blocks.size())
    throw BadInput(fmt::format("at answers for {} blocks at most, in all its seeds together",
                               grouped(kMostSpots)));
  note(context, notes);

  SpotReport report{.rule = game.rule,
                    .knows_biomes = game.terrain.has_value(),
                    .why_none = why_no_slimes(game.spawning, game.terrain)};
  // Blocks that lie close together share the work on their biomes, so they go in turn.
  std::vector<size_t> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(blocks[i].x >> 8, blocks[i].z); });
  report.spots.resize(seeds.size() * blocks.size());
  for (uint64_t index = 0; index < seeds.size(); ++index) {
    Spawning spawning(seeds[index], game.rule, game.spawning, game.terrain);
    for (const size_t i : order) {
      check_interrupt(context);
      Spot& spot = report.spots[index * blocks.size() + i] = spawning.at(blocks[i]);
      if (!spot.can_spawn() && needs_nearest) spot.nearest = spawning.nearest_to(blocks[i]);
    }
  }
  return report;
}

}  // namespace

// NOLINTBEGIN(readability-convert-member-functions-to-static): all commands are a Lab's
std::vector<Spot> Lab::at(const Settings& settings, const Context& context) {
  SpotReport report = spots_of(checked_settings("at", settings), true, context);
  for (const std::string& line : report.footnotes()) note(context, line);
  return std::move(report.spots);
}

bool Lab::at(std::ostream& out, const Settings& settings, const Context& context) {
  const Value given = checked_settings("at", settings);
  const std::string format = read_controls(given, {}).format;
  const SpotReport report = spots_of(given, format != "csv", context);
  report.print(out, format, context);
  return std::ranges::all_of(report.spots, &Spot::can_spawn);
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace slimelab
