#include "experiment/read_experiment.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/yaml.hpp"
#include "search/recovery.hpp"

namespace slimelab::host {
namespace {

/// Each case holds its own seeds and stencils. This bounds them all together, in list entries.
constexpr size_t kLargestExperiment = 8'000'000;

void check_tiles(const Case& this_case) {
  const Region box = this_case.question.footprint(true);
  const int64_t side = std::max(box.width, box.height);
  for (const auto& [location, name, text] : this_case.tiles) {
    const int64_t size = parse_integer(location, name, text, 1, INT32_MAX);
    if (!std::has_single_bit<uint64_t>(size)) {
      location.refuse("the tile {} is not a power of two; try {}", size,
                      std::bit_ceil<uint64_t>(size));
    }
    if (size < side)
      location.refuse("the tile {} is smaller than the pattern, whose side is {}", size, side);
  }
}

/// Refuses an experiment as soon as it is too large.
class CaseBudget {
 public:
  void add(const Question& question, size_t of_method, const Value& entry) {
    entries_ += 2 * question.seeds.ranges().size() + of_method;
    if (const PatternGoal* pattern = question.pattern()) {
      for (const NamedStencil& named : pattern->stencils) entries_ += named.stencil.cells.size();
    }
    if (const FarmGoal* farm = question.farm()) entries_ += farm->mask.weights.size() / 8;
    if (++cases_ <= kMostCases && entries_ <= kLargestExperiment) return;
    entry.refuse(
        "the experiment is over the limit of {} cases, or of {} seeds and cells in all its cases; "
        "split it",
        grouped(kMostCases), grouped(kLargestExperiment / 2));
  }

 private:
  size_t cases_ = 0, entries_ = 0;
};

/// The layers of an experiment's settings: the file, each of its `cases`, and the overrides.
class Layers {
 public:
  Layers(const Value& written, Value overrides) {
    if (written.kind == Value::Kind::kNull) written.fail("the experiment is empty");
    common_ = flatten(written);
    overrides.mark_as_override();
    overrides_ = flatten(overrides);
    const Value* listed = common_.find("cases");
    for (const Value& entry : listed != nullptr ? listed->list() : std::vector{nothing()}) {
      for (const Value& item : entries.emplace_back(flatten(entry)).items) {
        if (item.key == "cases" || is_control(item.key))
          item.refuse("{} belongs at the top of the file", item.key);
      }
    }
    std::erase_if(common_.items, [](const Value& item) { return item.key == "cases"; });
  }

  Value top() const { return overlay(common_, overrides_); }
  Value settings_of(const Value& entry) const {
    return overlay(overlay(common_, entry), overrides_);
  }

  std::vector<Value> regions_of(const Value& entry) const {
    std::vector<Value> regions = {nothing()};
    for (const Value* layer : {&common_, &entry, &overrides_})
      regions = overlay_regions(regions, *layer);
    return sweep_radii(regions);
  }

  std::vector<Value> entries;

 private:
  Value nothing() const { return {.kind = Value::Kind::kMap, .location = common_.location}; }

  Value common_, overrides_;
};

std::vector<ResolvedCase> cases_in(const Layers& layers, Reading reading,
                                   const ReadQuestions& read) {
  std::vector<ResolvedCase> cases;
  CaseBudget budget;
  for (size_t index = 0; index < layers.entries.size(); ++index) {
    const Value& entry = layers.entries[index];
    read(layers.settings_of(entry), layers.regions_of(entry), reading, [&](Question question) {
      budget.add(question, 0, entry);
      cases.push_back({index, std::move(question)});
    });
  }
  return cases;
}

void check_case(const Case& this_case, const Question& first, const Value& settings,
                const Value& entry) {
  const Question& question = this_case.question;
  if (const Value* by = settings.find("count-by"); by && this_case.sample != 0)
    by->fail("give either count-by or sample, not both");
  if (first.count_by != question.count_by)
    entry.fail("count-by must be the same in all cases, as they share one table");
  if (!first.shape() != !question.shape())
    entry.fail("largest must be in all cases or in none, as they share one table");
  check_tiles(this_case);
}

void warn_if_out_is_a_file(Experiment& experiment) {
  const fs::path out = experiment.controls.out.value_or("");
  const auto endings = {".png", ".svg", ".jpg", ".csv", ".json", ".html", ".txt"};
  if (std::ranges::count(endings, lower(out.extension().string())) == 0) return;
  experiment.notes.push_back(
      warning(fmt::format("{} names a run folder, so {} will be a folder.", key_ref("out"),
                          in_quotes(out.string())),
              "For a picture, use `slimelab map`; for a file of hits, save what " +
                  key_ref("format", "csv") + " prints."));
}

/// `expect` is the answer to the file's question, and says nothing of one that flags have changed.
void drop_stale_expectations(std::vector<ResolvedCase>& cases, const Layers& layers,
                             const Layers& without_flags, Reading reading,
                             const ReadQuestions& read) {
  const auto expects = [&](const ResolvedCase& one) {
    return layers.settings_of(layers.entries[one.entry]).find("expect") != nullptr;
  };
  if (std::ranges::none_of(cases, expects)) return;
  std::set<std::string> asked;
  try {
    Inputs inputs = reading.inputs;
    Notes notes;
    for (const ResolvedCase& one : cases_in(without_flags, {inputs, notes}, read))
      asked.insert(one.question.key());
  } catch (const BadInput&) {
    return;  // the file leaves part of its question to the flags
  }
  for (ResolvedCase& one : cases) {
    if (!expects(one) || asked.contains(one.question.key())) continue;
    one.is_expected = false;
    reading.notes.emplace_back("The flags change the question, so 'expect' is not checked.");
  }
}

void read_questions_in_world(const Value& settings, const std::vector<Value>& regions,
                             Reading reading, const TakeQuestion& take) {
  read_questions(settings, regions, reading, [&](DraftQuestion draft) {
    fit_in_world(draft, reading);
    take(std::move(draft.question));
  });
}

/// By a name or else by numbers, which may be a list or a range.
std::vector<size_t> cases_called(const Value& item, const std::vector<Case>& cases) {
  const std::string typed = trim(item.text());
  std::vector<size_t> found;
  std::vector<std::string> names;
  for (size_t index = 0; index < cases.size(); ++index) {
    const std::string& name = cases[index].name;
    if (!name.empty() && lower(name) == lower(typed)) found.push_back(index);
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  if (!found.empty()) return found;
  if (typed.empty() || typed.find_first_not_of("0123456789., ") != std::string::npos) {
    item.refuse("no case is called {}; {}", in_quotes(typed),
                names.empty() ? fmt::format("give a number from 1 to {}", cases.size())
                              : suggestion(typed, names));
  }
  for (const std::string& number : numbers_on_axis(item.line(), item.key))
    found.push_back(parse_integer(item.location, item.key, number, 1, std::ssize(cases)) - 1);
  return found;
}

constexpr int64_t kLargestMap = 257;  // chunks across

/// The chunks to give odds for, around 0,0 unless the settings name a centre.
Region read_view(const Value& given, Reading reading) {
  Value fields = overlay_regions({{.kind = Value::Kind::kMap}}, given)[0];
  if (!fields.find("radius") && !fields.find("radius-blocks"))
    fields.set("radius", std::to_string(kUsualOddsRadius));
  DraftQuestion draft{{PatternGoal{.name = "", .stencils = {{"", {1, 1, {{0, 0, 1}}, 1}}}}}};
  read_region(fields, {}, draft);
  fit_in_world(draft, reading);
  refuse_too_large_a_map(draft.question.region);
  return draft.question.region;
}

}  // namespace

std::vector<ResolvedCase> resolve_cases(const Value& written, const Value& overrides,
                                        Reading reading, const ReadQuestions& read) {
  const Layers layers(written, overrides);
  std::vector<ResolvedCase> cases = cases_in(layers, reading, read);
  if (!overrides.items.empty())
    drop_stale_expectations(cases, layers, {written, {.kind = Value::Kind::kMap}}, reading, read);
  return cases;
}

Experiment experiment_of(const Value& written, const Value& overrides, const Inputs& inputs,
                         std::vector<ResolvedCase> resolved) {
  const Layers layers(written, overrides);
  const Value top = layers.top();
  Experiment experiment;
  if (const Value* name = top.find("name")) experiment.name = name->text();
  if (const Value* text = top.find("description")) experiment.description = trim(text->text());
  experiment.controls = read_controls(top, inputs);
  warn_if_out_is_a_file(experiment);

  CaseBudget budget;
  for (auto next = resolved.begin(); next != resolved.end();) {
    if (next->entry >= layers.entries.size()) written.fail("a stored question has no case here");
    const Value& entry = layers.entries[next->entry];
    const Value settings = layers.settings_of(entry);
    Case method = read_method(settings, inputs);
    method.entry = next->entry;
    if (const Value* name = entry.find("name")) method.name = name->text();
    for (; next != resolved.end() && next->entry == method.entry; ++next) {
      Case& added = experiment.cases.emplace_back(method);
      added.question = std::move(next->question);
      if (!next->is_expected) added.expect = {};
      check_case(added, experiment.cases[0].question, settings, entry);
      budget.add(
          added.question,
          16 * added.scanners.size() + (added.expect.hits ? 2 * added.expect.hits->size() : 0),
          entry);
    }
  }
  return experiment;
}

std::vector<size_t> keep_chosen_cases(const Value* chosen, Experiment& experiment) {
  std::vector<Case>& cases = experiment.cases;
  std::vector<bool> is_chosen(cases.size(), chosen == nullptr);
  for (const Value& item : chosen ? chosen->list() : std::vector<Value>()) {
    for (const size_t index : cases_called(item, cases)) is_chosen[index] = true;
  }
  std::vector<size_t> indices;
  for (size_t index = 0; Case & one : std::exchange(cases, {})) {
    if (is_chosen[index++]) {
      indices.push_back(index - 1);
      cases.push_back(std::move(one));
    }
  }
  if (cases.empty()) chosen->fail("name a case");
  return indices;
}

Experiment read_experiment(const Value& written, const Value& overrides, Inputs& inputs) {
  Notes notes;
  Experiment experiment =
      experiment_of(written, overrides, inputs,
                    resolve_cases(written, overrides, {inputs, notes}, read_questions_in_world));
  const Value top = Layers(written, overrides).top();
  keep_chosen_cases(top.find("case"), experiment);
  std::set<std::string> seen;
  std::ranges::copy_if(notes, std::back_inserter(experiment.notes),
                       [&](const Message& note) { return seen.insert(note.text()).second; });
  return experiment;
}

std::pair<Value, Value> parse_inputs(const Inputs& inputs, const std::string& source) {
  return {parse_yaml(decode(inputs.experiment, source), source),
          parse_yaml(inputs.overrides.empty() ? "{}" : inputs.overrides, "the recorded flags")};
}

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
  refuse("a map is {} chunks across at most, which is a radius of {}, or {} blocks each way",
         kLargestMap, kLargestMap / 2, grouped(kLargestMap / 2 * kBlocksPerChunk));
}

}  // namespace slimelab::host
