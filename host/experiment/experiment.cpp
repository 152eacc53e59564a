#include "experiment/experiment.hpp"

#include <fmt/format.h>

#include <bit>
#include <set>

#include "base/numbers.hpp"
#include "base/unicode.hpp"
#include "experiment/keys.hpp"
#include "experiment/readers.hpp"
#include "experiment/yaml.hpp"
#include "query/seeds.hpp"

namespace slimelab::host {
namespace {

constexpr size_t kMostCases = 1000;
constexpr size_t kMostScannerRuns = 256;  // scanners times tiles, in one case
constexpr int64_t kMostRounds = 10'000;

/// Each case holds its own seeds and stencils. This bounds them all together, in list entries.
constexpr size_t kLargestExperiment = 8'000'000;

/// The items under a key, where "a,b" stands for a list too.
std::vector<Value> words_of(const Value& settings, const char* key, const char* separators = ",") {
  std::vector<Value> words;
  const Value* value = settings.find(key);
  if (value == nullptr) return words;
  for (Value item : value->list()) {
    const std::vector<std::string> pieces = split(item.is_map() ? "" : item.text(), separators);
    if (pieces.empty()) words.push_back(item);
    for (const std::string& piece : pieces) {
      item.scalar = piece;
      words.push_back(item);
    }
  }
  return words;
}

std::vector<std::string> read_devices(const Value& settings) {
  std::vector<std::string> devices;
  for (const Value& word : words_of(settings, "device")) {
    const std::string device =
        lower(word.text()) == "gpu" ? "cuda" : word.choice({"cpu", "cuda", "auto"});
    if (std::find(devices.begin(), devices.end(), device) == devices.end())
      devices.push_back(device);
  }
  return devices;
}

ScannerRequest read_scanner(const Value& value, const Inputs& inputs) {
  ScannerRequest request;
  request.location = value.location;
  if (!value.is_map()) {
    const bool is_path =
        value.text().ends_with(".so") || value.text().find('/') != std::string::npos;
    if (is_path) request.library = inputs.path_of(value);
    if (!is_path) request.name = lower(value.text());
    return request;
  }
  request.devices = read_devices(value);
  for (const Value& item : value.items) {
    if (item.key == "name") {
      request.name = lower(trim(item.text()));
    } else if (item.key == "library") {
      request.library = inputs.path_of(item);
    } else if (item.key == "label") {
      request.label = item.text();
    } else if (item.key != "device") {
      request.options.push_back(item);
    }
  }
  if (request.name.empty() && request.library.empty()) {
    value.fail("a scanner needs a name or a library, as in {name: fft, precision: double}");
  }
  return request;
}

std::vector<Value> read_options(const Value& settings) {
  std::vector<Value> options;
  for (Value& item : words_of(settings, "option", "")) {
    if (item.is_map()) {
      options.insert(options.end(), item.items.begin(), item.items.end());
      continue;
    }
    const size_t equals = item.scalar.find('=');
    if (equals == std::string::npos) item.fail("write an option as NAME=VALUE");
    item.key = canonical_key(item.scalar.substr(0, equals));
    item.scalar.erase(0, equals + 1);
    options.push_back(item);
  }
  return options;
}

ExpectedHit read_expected_hit(const Value& value) {
  const std::vector<Value>& fields = value.items;
  if (!value.is_list() || fields.size() < 2 || fields.size() > 3) {
    value.fail("write each expected hit as [x, z] or [seed, x, z], as in hits: [[5, -3]]");
  }
  ExpectedHit hit{std::nullopt,
                  {fields.end()[-2].integer(INT32_MIN, INT32_MAX),
                   fields.end()[-1].integer(INT32_MIN, INT32_MAX)}};
  if (fields.size() == 3) {
    std::vector<std::string> notes;
    SeedList seeds(notes);
    seeds.add_text(fields[0].line());
    hit.seed = seeds.merged(value.location)[0];
  }
  return hit;
}

Expectation read_expectation(const Value& value) {
  value.expect_keys({"hits", "count"});
  Expectation expect;
  if (const Value* count = value.find("count")) expect.count = count->integer(0, INT64_MAX);
  if (const Value* hits = value.find("hits")) {
    if (!hits->is_list()) hits->fail("hits takes a list, as in hits: [[5, -3]]");
    expect.hits.emplace();
    for (const Value& hit : hits->items) expect.hits->push_back(read_expected_hit(hit));
  }
  return expect;
}

bool is_overridden(const Value& settings, const char* key) {
  return settings.find(key) != nullptr && settings.at(key).is_override;
}

void check_tiles(const Case& this_case) {
  const Region box = this_case.question.footprint(true);
  const int64_t side = std::max(box.width, box.height);
  for (const Value& tile : this_case.tiles) {
    const int64_t size = tile.integer(1, INT32_MAX);
    if (!std::has_single_bit<uint64_t>(size)) {
      tile.fail(fmt::format("the tile {} is not a power of two; try {}", size,
                            std::bit_ceil<uint64_t>(size)));
    }
    if (size < side) {
      tile.fail(
          fmt::format("the tile {} is smaller than the pattern, whose side is {}", size, side));
    }
  }
}

/// A case that still lacks its question.
Case read_method(const Value& settings, const Inputs& inputs) {
  Case method;
  for (const Value& scanner : words_of(settings, "scanner")) {
    method.scanners.push_back(read_scanner(scanner, inputs));
  }
  if (method.scanners.empty()) method.scanners.emplace_back().name = "auto";
  method.devices = read_devices(settings);
  if (method.devices.empty() && inputs.command != "run") method.devices = {"auto"};
  if (const Value* tiles = settings.find("tile")) method.tiles = tiles->list();
  for (ScannerRequest& scanner : method.scanners) {  // flags override a scanner's own settings too
    if (is_overridden(settings, "device")) scanner.devices.clear();
    if (!is_overridden(settings, "tile")) continue;
    std::erase_if(scanner.options, [](const Value& option) { return option.key == "tile"; });
  }
  method.options = read_options(settings);
  if (method.scanners.size() * std::max<size_t>(method.tiles.size(), 1) > kMostScannerRuns) {
    settings.fail(fmt::format("scanners times tiles is over the limit of {}", kMostScannerRuns));
  }
  read_resources(settings, method.resources);
  if (const Value* v = settings.find("warmup")) method.warmup = v->integer(0, kMostRounds);
  if (const Value* v = settings.find("repeats")) method.repeats = v->integer(1, kMostRounds);
  if (const Value* v = settings.find("sample")) method.sample = v->integer(1, INT32_MAX);
  if (const Value* v = settings.find("max-hits")) method.max_hits = v->integer(0, INT64_MAX);
  if (const Value* v = settings.find("expect")) method.expect = read_expectation(*v);
  return method;
}

std::vector<DraftQuestion> read_goals(const Value& settings, Reading reading) {
  if (settings.find("farm") == nullptr) {
    if (const Value* stray = find_in_group(settings, Group::kFarm)) {
      stray->fail(fmt::format("{} belongs to a farm search, under 'farm:'", stray->key));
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
  return {read_farm(settings, reading)};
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
  std::vector<Case> cases;
  size_t entries = 0;
  for (const Value& entry : listed != nullptr ? listed->list() : std::vector{nothing}) {
    const Value own = flatten(entry);
    for (const Value& item : own.items) {
      if (item.key != "cases" && !is_control(item.key)) continue;
      item.fail(fmt::format("{} belongs at the top of the file", item.key));
    }
    const Value settings = overlay(overlay(file, own), overrides);
    std::vector<Value> regions = {nothing};
    for (const Value* layer : {&file, &own, &overrides}) regions = overlay_regions(regions, *layer);

    Case next = read_method(settings, reading.inputs);
    if (const Value* name = own.find("name")) next.name = name->text();
    const Seeds seeds = read_seeds(settings, reading);
    for (DraftQuestion& draft : read_goals(settings, reading)) {
      draft.question.seeds = seeds;
      for (const Value& region : regions) {
        read_region(region, draft, reading);
        next.question = draft.question;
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

/// `expect` is the answer to the file's question, and says nothing of one that flags have changed.
void drop_stale_expectations(Experiment& experiment, const Value& file, Inputs inputs) {
  std::set<std::string> asked;
  try {
    std::vector<std::string> notes;
    for (const Case& this_case : read_cases(file, {}, {inputs, notes}))
      asked.insert(this_case.question.key());
  } catch (const BadInput&) {
    return;  // the file leaves part of its question to the flags
  }
  for (Case& this_case : experiment.cases) {
    if ((!this_case.expect.hits && !this_case.expect.count) ||
        asked.contains(this_case.question.key()))
      continue;
    this_case.expect = {};
    experiment.notes.emplace_back("The flags change the question, so 'expect' is not checked.");
  }
}

}  // namespace

void read_resources(const Value& settings, Resources& resources) {
  if (const Value* v = settings.find("threads")) resources.threads = v->integer(1, 4096);
  if (const Value* v = settings.find("time-limit")) resources.time_limit = v->integer(1, 1'000'000);
  if (settings.find("gpus") == nullptr) return;
  std::set<uint32_t> gpus;
  resources.all_gpus = false;
  for (const Value& word : words_of(settings, "gpus")) {
    if (lower(word.text()) == "all") {
      resources.all_gpus = true;
    } else {
      gpus.insert(word.integer(0, 255));
    }
  }
  resources.gpus.assign(gpus.begin(), gpus.end());
}

Controls read_controls(const Value& settings, const Inputs& inputs) {
  Controls controls;
  for (const Value& folder : words_of(settings, "plugin-dir", "")) {
    controls.plugin_dirs.push_back(inputs.path_of(folder));
  }
  if (const Value* v = settings.find("out")) controls.out = inputs.path_of(*v);
  if (const Value* v = settings.find("format"))
    controls.format = v->choice({"table", "csv", "json"});
  if (const Value* v = settings.find("dry-run")) controls.dry_run = v->boolean();
  if (const Value* v = settings.find("in-process")) controls.in_process = v->boolean();
  if (const Value* v = settings.find("mpi")) controls.mpi = v->boolean();
  return controls;
}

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
