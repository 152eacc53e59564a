#include "experiment/read_experiment.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/yaml.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostCases = 1000;

/// Each case holds its own seeds and stencils. This bounds them all together, in list entries.
constexpr size_t kLargestExperiment = 8'000'000;

void check_tiles(const Case& this_case) {
  const Region box = this_case.question.footprint(true);
  const int64_t side = std::max(box.width, box.height);
  for (const auto& [location, name, text] : this_case.tiles) {
    const int64_t size = parse_integer(location, name, text, 1, INT32_MAX);
    if (!std::has_single_bit<uint64_t>(size)) {
      throw BadInputAt(location, fmt::format("the tile {} is not a power of two; try {}", size,
                                             std::bit_ceil<uint64_t>(size)));
    }
    if (size < side) {
      throw BadInputAt(
          location,
          fmt::format("the tile {} is smaller than the pattern, whose side is {}", size, side));
    }
  }
}

std::vector<DraftQuestion> read_goals(const Value& settings, const Game& game, Reading reading) {
  if (find_in_group(settings, Group::kShapes) != nullptr) return {read_shapes(settings)};
  // `run` has no flag for the farm itself: with no pattern, any of a farm's keys asks for one.
  const bool implies_farm = reading.inputs.command == "run" &&
                            !find_in_group(settings, Group::kPattern) &&
                            find_in_group(settings, Group::kFarm);
  if (settings.find("farm") == nullptr && !implies_farm) {
    if (const Value* stray = find_in_group(settings, Group::kFarm)) {
      stray->fail(fmt::format("{} belongs to a farm search, under 'farm:', and not to a pattern",
                              stray->key));
    }
    return read_patterns(settings, reading);
  }
  Value others = settings;
  std::erase_if(others.items, [](const Value& item) { return item.key == "farm"; });
  for (const Group group : {Group::kPattern, Group::kMatching}) {
    if (const Value* stray = find_in_group(others, group)) {
      stray->fail(fmt::format("{} belongs to a pattern search, not to a farm", stray->key));
    }
  }
  return {read_farm(settings, game, reading)};
}

void place_in_game(Question& question, const Seeds& seeds, const Game& game, Reading reading) {
  question.seeds = seeds;
  question.rule = game.rule;
  question.version = game.version;
  question.terrain = game.terrain;
  auto* farm = std::get_if<FarmGoal>(&question.goal);
  if (farm == nullptr || !game.terrain) return;
  const char* obstacle =
      question.spans_all_worlds() ? "they take all 64 bits of a seed, and this search is of 48"
      : farm->fewest              ? "they lower scores, so the fewest could be anywhere"
      : !farm->mask.floors        ? "they change with height, and only the mask spawn has floors"
                                  : nullptr;
  if (obstacle != nullptr)
    reading.notes.push_back(
        fmt::format("warning: biomes do not count in the scores: {}.", obstacle));
  if (obstacle == nullptr) farm->biomes = game.terrain;
}

void read_count_by(const Value& value, Case& this_case) {
  Question& question = this_case.question;
  question.count_by = parse_count_by(value.location, value.key, value.text());
  if (question.count_by == CountBy::kStencil && question.farm() && question.farm()->mask.floors)
    value.fail("the mask spawn is counted by seed or by score");
  if (this_case.sample != 0) value.fail("give either count-by or sample, not both");
  if (most_keys(question) <= kMostKeys) return;
  value.fail(fmt::format(
      "that could give {} counts, and the limit is {}; take fewer seeds, or a rarer pattern",
      roughly(most_keys(question)), grouped(kMostKeys)));
}

size_t entries_in(const Case& this_case) {
  const Question& question = this_case.question;
  size_t entries = 2 * question.seeds.ranges().size() + 16 * this_case.scanners.size();
  if (const PatternGoal* pattern = question.pattern()) {
    for (const NamedStencil& named : pattern->stencils) entries += named.stencil.cells.size();
  }
  if (const FarmGoal* farm = question.farm()) entries += farm->mask.weights.size() / 8;
  return entries + (this_case.expect.hits ? 2 * this_case.expect.hits->size() : 0);
}

/// Multiplies out the axes of the file, of each of its `cases`, and of the overrides.
std::vector<Case> read_cases(const Value& file, const Value& overrides, Reading reading) {
  const Value nothing{.kind = Value::Kind::kMap, .location = file.location};
  const Value* listed = file.find("cases");
  Value common = file;
  std::erase_if(common.items, [](const Value& item) { return item.key == "cases"; });
  std::vector<Case> cases;
  size_t entries = 0;
  for (const Value& entry : listed != nullptr ? listed->list() : std::vector{nothing}) {
    const Value own = flatten(entry);
    for (const Value& item : own.items) {
      if (item.key != "cases" && !is_control(item.key)) continue;
      item.fail(fmt::format("{} belongs at the top of the file", item.key));
    }
    const Value settings = overlay(overlay(common, own), overrides);
    std::vector<Value> regions = {nothing};
    for (const Value* layer : {&file, &own, &overrides}) regions = overlay_regions(regions, *layer);
    regions = sweep_radii(regions);

    Case next = read_method(settings, reading.inputs);
    if (const Value* name = own.find("name")) next.name = name->text();
    const Game game = read_game(settings, reading);
    const Seeds seeds = read_seeds(settings, game, reading);
    for (DraftQuestion& draft : read_goals(settings, game, reading)) {
      place_in_game(draft.question, seeds, game, reading);
      for (const Value& region : regions) {
        read_region(region, game, draft, reading);
        next.question = draft.question;
        if (const Value* by = settings.find("count-by")) read_count_by(*by, next);
        if (!cases.empty() && cases[0].question.count_by != next.question.count_by)
          entry.fail("count-by must be the same in all cases, as they share one table");
        if (!cases.empty() && !cases[0].question.shape() != !next.question.shape())
          entry.fail("largest must be in all cases or in none, as they share one table");
        check_tiles(next);
        entries += entries_in(next);
        if (cases.size() == kMostCases || entries > kLargestExperiment) {
          entry.fail(
              fmt::format("the experiment is over the limit of {} cases, or of {} seeds and "
                          "cells in all its cases; split it",
                          grouped(kMostCases), grouped(kLargestExperiment / 2)));
        }
        cases.push_back(next);
      }
    }
  }
  return cases;
}

void warn_if_out_is_a_file(Experiment& experiment) {
  const fs::path out = experiment.controls.out.value_or("");
  const auto endings = {".png", ".svg", ".jpg", ".csv", ".json", ".html", ".txt"};
  if (std::ranges::count(endings, lower(out.extension().string())) == 0) return;
  experiment.notes.push_back(
      fmt::format("warning: --out names a run folder, so {} will be a folder. For a picture, use "
                  "`slimelab map`; for a file of hits, add --format csv > FILE.",
                  in_quotes(out.string())));
}

/// `expect` is the answer to the file's question, and says nothing of one that flags have changed.
void drop_stale_expectations(Experiment& experiment, const Value& file, Inputs inputs) {
  const auto expects = [](const Case& this_case) {
    return this_case.expect.hits || this_case.expect.count;
  };
  if (std::ranges::none_of(experiment.cases, expects)) return;
  std::set<std::string> asked;
  try {
    std::vector<std::string> notes;
    for (const Case& this_case : read_cases(file, {}, {inputs, notes}))
      asked.insert(this_case.question.key());
  } catch (const BadInput&) {
    return;  // the file leaves part of its question to the flags
  }
  for (Case& this_case : experiment.cases) {
    if (!expects(this_case) || asked.contains(this_case.question.key())) continue;
    this_case.expect = {};
    experiment.notes.emplace_back("The flags change the question, so 'expect' is not checked.");
  }
}

}  // namespace

Experiment read_experiment(const Value& written, Value overrides, Inputs& inputs) {
  if (written.kind == Value::Kind::kNull) written.fail("the experiment is empty");
  const Value file = flatten(written);
  overrides.mark_as_override();
  overrides = flatten(overrides);
  const Value settings = overlay(file, overrides);

  Experiment experiment;
  const Value* name = settings.find("name");
  experiment.name = name != nullptr ? name->text() : "";
  if (const Value* text = settings.find("description")) experiment.description = trim(text->text());
  experiment.controls = read_controls(settings, inputs);
  warn_if_out_is_a_file(experiment);
  experiment.cases = read_cases(file, overrides, {inputs, experiment.notes});
  if (!overrides.items.empty()) drop_stale_expectations(experiment, file, inputs);

  std::set<std::string> seen;
  std::erase_if(experiment.notes,
                [&](const std::string& note) { return !seen.insert(note).second; });
  return experiment;
}

Experiment read_experiment(Inputs& inputs, const std::string& source) {
  const Value file = parse_yaml(decode(inputs.experiment, source), source);
  const std::string overrides = inputs.overrides.empty() ? "{}" : inputs.overrides;
  return read_experiment(file, parse_yaml(overrides, "the recorded flags"), inputs);
}

}  // namespace slimelab::host
