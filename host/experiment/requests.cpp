#include "experiment/requests.hpp"

#include <fmt/format.h>

#include "experiment/keys.hpp"
#include "experiment/yaml.hpp"
#include "search/recovery.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kLargestMap = 257;  // chunks across

/// The chunks to give odds for, around 0,0 unless the settings name a centre.
Region read_view(const Value& given, Reading reading) {
  Value fields = overlay_regions({{.kind = Value::Kind::kMap}}, given)[0];
  if (!fields.find("radius") && !fields.find("radius-blocks"))
    fields.set({Value::Kind::kText, {}, "radius", std::to_string(kUsualOddsRadius)});
  DraftQuestion draft{{PatternGoal{.name = "", .stencils = {{"", {1, 1, {{0, 0, 1}}, 1}}}}}};
  read_region(fields, {}, draft);
  fit_in_world(draft, reading);
  refuse_too_large_a_map(draft.question.region);
  return draft.question.region;
}

}  // namespace

Experiment read_search(Value settings, Inputs& inputs) {
  if (inputs.command == "farm" && !settings.find("farm"))
    settings.set({.kind = Value::Kind::kMap, .key = "farm"});
  inputs.experiment = yaml_text(without_controls(settings));
  Experiment experiment = read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
  if (experiment.name.empty()) experiment.name = inputs.command;
  return experiment;
}

RecoveryRequest read_recovery(const Value& settings, Reading reading) {
  const Game game = read_game(settings, reading);
  refuse_if_chunks_tell_nothing(game);
  if (settings.find("chunks") == nullptr)
    throw BadInputAt({.key = "chunks"}, "recover needs a list of slime chunks",
                     "give " + key_ref("chunks", "FILE") + ", with x,z on each line");
  const Value* mismatches = settings.find("mismatches");
  RecoveryRequest request{
      read_chunk_list(settings.at("chunks"), reading),
      static_cast<int32_t>(mismatches ? mismatches->integer(0, kMostMismatches) : kUsualMismatches),
      game.rule,
      std::nullopt,
      read_view(settings, reading),
      settings.find("center") || settings.find("center-block")};
  if (const Value* seed = find_in_group(settings, Group::kSeeds); seed != nullptr || game.seed) {
    const Seeds seeds = read_seeds(settings, game, reading);
    if (seed != nullptr && seeds.size() > 1)
      seed->fail("recover checks one seed", "leave it out to search them all");
    request.seed = seeds[0];
  }
  return request;
}

void refuse_too_large_a_map(const Region& view) {
  if (std::max(view.width, view.height) <= kLargestMap) return;
  throw BadInput(fmt::format("a map is {} chunks across at most, which is a radius of {}",
                             kLargestMap, kLargestMap / 2));
}

}  // namespace slimelab::host
