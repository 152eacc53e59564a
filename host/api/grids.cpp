// Scores and weights, as a number for each chunk.
#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "os/facilities.hpp"
#include "search/score_grid.hpp"
#include "slimelab/lab.hpp"

namespace slimelab {

using namespace host;

namespace {

/// The one question of some settings, which name a pattern or else stand for a farm.
Question read_one_question(Value settings, const Context& context) {
  if (!find_in_group(settings, Group::kPattern))
    settings.set({.kind = Value::Kind::kMap, .key = "farm"});
  Inputs inputs{"map", "", "", {}, fs::path()};
  Experiment experiment = read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
  note(context, experiment.notes);
  if (experiment.cases.size() > 1) throw BadInput("an array is for one region and one pattern");
  return std::move(experiment.cases[0].question);
}

Grid grid_for(const Region& region) {
  constexpr uint64_t kMostValues = 500'000'000;
  if (area(region) > kMostValues)
    refuse("that is an array of {} numbers, and the limit is {}", roughly(area(region)),
           grouped(kMostValues));
  return {region.x0, region.z0, region.width, region.height,
          std::vector<int32_t>(region.width * region.height)};
}

}  // namespace

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
Grid Lab::scores(const Settings& settings, const Context& context) {
  const Question question = read_one_question(checked_settings("scores", settings), context);
  if (const auto cause = question.why_moot())
    throw BadInput("there is nothing to score. " + *cause);
  if (question.seeds.size() > 1) throw BadInputAt({.key = "seed"}, "an array is for one seed");
  Grid grid = grid_for(question.region);
  write_scores(question, grid.values, machine_facilities(), context);
  return grid;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): all commands are a Lab's
Grid Lab::weights(const Settings& settings, const Context& context) {
  Value given = checked_settings("weights", settings);
  const Value* edition = given.find("edition");
  if (edition == nullptr || edition->choice({"java", "bedrock"}) == "java") given.set("seed", "0");
  given.set("radius", "0");
  const Question question = read_one_question(given, context);
  const Point block = question.center_block.value_or(Point{8, 8});
  const FarmGoal* farm = question.farm();
  const auto [stencil, corner] =
      question.stencil_of({.stencil = static_cast<uint16_t>(farm ? farm->mask.roomiest_stand : 0),
                           .block = block_in_chunk(block.x, block.z)});
  Grid grid = grid_for({corner.x, corner.z, stencil.width, stencil.height});
  for (const auto& [dx, dz, weight] : stencil.cells) grid.values[dz * grid.width + dx] = weight;
  return grid;
}

}  // namespace slimelab
