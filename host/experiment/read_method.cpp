// How a question is to be answered: the scanners, their options and resources, and the rounds.

#include <set>

#include "base/lists.hpp"
#include "experiment/readers.hpp"
#include "experiment/seed_list.hpp"
#include "experiment/value.hpp"

namespace slimelab::host {
namespace {

constexpr int64_t kMostRounds = 10'000;
constexpr double kUsualMinTime = 0.01;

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

void add_option(std::vector<OptionSetting>& options, const Value& value) {
  for (const Value& item : value.list()) options.push_back({item.location, value.key, item.text()});
}

std::vector<std::string> read_devices(const Value& settings) {
  std::vector<std::string> devices;
  for (const Value& word : words_of(settings, "device")) {
    std::vector<std::string> choices = device_names();
    choices.emplace_back(kAuto);
    const DeviceKind& kind = device_kind(lower(word.text()));
    const std::string device = kind.is_accelerator ? kind.name : word.choice(choices);
    if (std::ranges::find(devices, device) == devices.end()) devices.push_back(device);
  }
  return devices;
}

ScannerRequest read_scanner(const Value& value, const Inputs& inputs) {
  ScannerRequest request;
  request.location = value.location;
  if (!value.is_map()) {
    const bool is_path =
        value.text().find_first_of("./") != std::string::npos;  // no name has these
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
      add_option(request.options, item);
    }
  }
  if (request.name.empty() && request.library.empty()) {
    value.fail("a scanner needs a name or a library, as in {name: fft, precision: double}");
  }
  return request;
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
    Notes notes;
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

void read_rounds(const Value& settings, Case& method) {
  if (const Value* v = settings.find("warmup")) method.warmup = v->integer(0, kMostRounds);
  if (const Value* v = settings.find("repeats")) {
    method.repeats_until_sure = lower(trim(v->text())) == kAuto;
    method.repeats =
        method.repeats_until_sure ? Case::kFewestAutoRepeats : v->integer(1, kMostRounds);
  }
  if (const Value* v = settings.find("race-time")) method.race_time = v->seconds();
  const Value* least = settings.find("min-time");
  method.min_time = least ? least->seconds() : method.repeats > 1 ? kUsualMinTime : 0;
}

std::vector<uint32_t> read_threads(const Value& value) {
  return mapped(along_axis(value),
                [](const Value& one) -> uint32_t { return one.integer(1, 4096); });
}

bool is_overridden(const Value& settings, const char* key) {
  return settings.find(key) != nullptr && settings.at(key).is_override;
}

}  // namespace

std::vector<OptionSetting> read_options(const Value& settings) {
  std::vector<OptionSetting> options;
  for (const Value& item : words_of(settings, "option", "")) {
    if (item.is_map()) {
      for (const Value& option : item.items) add_option(options, option);
      continue;
    }
    const size_t equals = item.scalar.find('=');
    if (equals == std::string::npos) item.fail("write an option as NAME=VALUE");
    options.push_back({item.location, canonical_key(item.scalar.substr(0, equals)),
                       item.scalar.substr(equals + 1)});
  }
  return options;
}

Case read_method(const Value& settings, const Inputs& inputs) {
  Case method;
  for (const Value& scanner : words_of(settings, "scanner")) {
    method.scanners.push_back(read_scanner(scanner, inputs));
  }
  if (method.scanners.empty()) method.scanners.emplace_back().name = kAuto;
  method.devices = read_devices(settings);
  if (method.devices.empty() && inputs.command != "run") method.devices = {kAuto};
  if (const Value* tiles = settings.find("tile")) {
    for (const Value& tile : along_axis(*tiles))
      method.tiles.push_back({tile.location, "tile", tile.text()});
  }
  for (ScannerRequest& scanner : method.scanners) {  // flags override a scanner's own settings too
    if (is_overridden(settings, "device")) scanner.devices.clear();
    if (!is_overridden(settings, "tile")) continue;
    std::erase_if(scanner.options,
                  [](const OptionSetting& option) { return option.name == "tile"; });
  }
  method.options = read_options(settings);
  if (method.scanners.size() * std::max<size_t>(method.tiles.size(), 1) > kMostSettings)
    settings.refuse("scanners times tiles is over the limit of {}", kMostSettings);
  read_resources(settings, method.resources);
  if (const Value* v = settings.find("threads"); v && along_axis(*v).size() > 1)
    method.threads = read_threads(*v);
  read_rounds(settings, method);
  if (const Value* v = settings.find("sample")) method.sample = v->integer(1, INT32_MAX);
  read_limits(settings, method);
  if (const Value* v = settings.find("expect")) method.expect = read_expectation(*v);
  return method;
}

void read_limits(const Value& settings, Case& method) {
  if (const Value* v = settings.find("max-hits")) method.max_hits = v->integer(0, INT64_MAX);
  const Value* limit = settings.find("stop-after");
  if (limit == nullptr) return;
  method.stop_after = limit->seconds();
  if (method.stop_after == 0) limit->fail("stop-after must be more than 0 seconds");
}

void read_resources(const Value& settings, Resources& resources) {
  if (const Value* v = settings.find("threads"))
    resources.threads = std::ranges::max(read_threads(*v));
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
  for (const Value& file : words_of(settings, "export", ""))
    controls.exports.push_back(inputs.path_of(file));
  if (const Value* v = settings.find("out")) controls.out = inputs.path_of(*v);
  if (const Value* v = settings.find("format"))
    controls.format = v->choice({"table", "csv", "json"});
  if (const Value* v = settings.find("dry-run")) controls.dry_run = v->boolean();
  if (const Value* v = settings.find("in-process")) controls.in_process = v->boolean();
  if (const Value* v = settings.find("mpi")) controls.mpi = v->boolean();
  return controls;
}

}  // namespace slimelab::host
