#include "record/record.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "base/context.hpp"
#include "benchmark/statistics.hpp"
#include "experiment/seed_list.hpp"
#include "os/system.hpp"
#include "record/json.hpp"
#include "record/migration.hpp"

namespace slimelab {

// Seeds are text, because many readers of JSON hold numbers as doubles.
void to_json(host::Json& json, const Row& row) {
  json = {{"seed", std::to_string(row.seed)},
          {"x", row.x},
          {"z", row.z},
          {"score", row.score},
          {"block_x", row.block_x()},
          {"block_z", row.block_z()},
          {"stencil", row.stencil}};
}

void from_json(const host::Json& json, Row& row) {
  const auto seed = host::decimal_seed(json.at("seed"));
  if (!seed) throw std::invalid_argument("a seed is not a number");
  row = {*seed,
         json.at("x"),
         json.at("z"),
         json.at("score"),
         json.at("stencil"),
         host::block_in_chunk(json.at("block_x"), json.at("block_z"))};
}

}  // namespace slimelab

namespace slimelab::host {
namespace {

constexpr size_t kMostListedRanges = 100;

/// A drawn stencil gives a line of weights for each row, and a sparse one "dx,dz,weight".
Json json_of(const std::string& name, const Stencil& stencil) {
  Json json = {{"name", name},
               {"width", stencil.width},
               {"height", stencil.height},
               {"threshold", stencil.threshold}};
  if (std::max(stencil.width, stencil.height) > kLargestDrawing) {
    for (const Cell& c : stencil.cells) {
      json["cells"].push_back(fmt::format("{},{},{}", c.dx, c.dz, c.weight));
    }
    return json;
  }
  std::vector rows(stencil.height, std::vector<int32_t>(stencil.width));
  for (const Cell& cell : stencil.cells) rows[cell.dz][cell.dx] = cell.weight;
  for (const auto& row : rows) json["rows"].push_back(fmt::format("{}", fmt::join(row, " ")));
  return json;
}

void add_goal(Json& json, const PatternGoal& goal) {
  for (const auto& [name, stencil] : goal.stencils)
    json["stencils"].push_back(json_of(name, stencil));
}

void add_goal(Json& json, const FarmGoal& goal) {
  json["farm"] = {{"mask", goal.mask.text()},
                  {"fewest", goal.fewest},
                  {"limit", goal.limit ? Json(*goal.limit) : Json()},
                  {"all_positions", goal.all_positions}};
  if (const auto& floors = goal.mask.floors) {
    json["farm"]["floors"] = floors->levels;
    json["farm"]["lowest_stand"] = floors->lowest_stand;
    json["farm"]["biomes"] = goal.biomes.has_value();
    json["farm"]["simulation_distance"] = floors->ranges.simulation_distance;
    json["farm"]["spawn_range"] = floors->ranges.spawn_range;
    json["farm"]["despawn_range"] = floors->ranges.despawn_range;
  }
}

void add_goal(Json& json, const ShapeGoal& goal) {
  json["largest"] = {{"shape", goal.noun()}, {"min_side", goal.min_side}};
}

Json json_of(const Question& question) {
  const Region& region = question.region;
  Json json = {
      {"seed_count", std::to_string(question.seeds.size())},
      {"region",
       {{"x0", region.x0}, {"z0", region.z0}, {"width", region.width}, {"height", region.height}}},
      {"center", {{"x", question.center.x}, {"z", question.center.z}}},
      {"keep", question.keep()},
      {"count_only", question.count_only()}};
  for (const SeedRange& range : question.seeds.ranges()) {
    if (json["seeds"].size() == kMostListedRanges) break;
    json["seeds"].push_back(range.first == range.last
                                ? std::to_string(range.first)
                                : fmt::format("{}..{}", range.first, range.last));
  }
  if (question.per_seed) json["per_seed"] = true;
  if (question.is_frontier()) json["frontier"] = true;
  if (question.rule.is_bedrock) json["edition"] = "bedrock";
  if (question.rule.salt != kDefaultSalt) json["slime_salt"] = question.rule.salt;
  if (question.terrain) {
    json["game_version"] = question.terrain->version.text();
    json["large_biomes"] = question.terrain->has_large_biomes;
  }
  if (question.count_by != CountBy::kNothing) json["count_by"] = count_by_text(question.count_by);
  std::visit([&](const auto& goal) { add_goal(json, goal); }, question.goal);
  return json;
}

/// Rows are named by their index among the results.
Json json_of(const Standing& standing, const std::vector<ScannerResult>& results) {
  Json json = {{"fastest", standing.fastest - results.data()}, {"tied", Json::array()}};
  for (const ScannerResult* tied : standing.tied) json["tied"].push_back(tied - results.data());
  if (standing.next == nullptr) return json;
  json["next"] = standing.next - results.data();
  json["lead"] = {{"ratio", standing.lead.value}};
  if (standing.lead.is_measured)
    json["lead"].update({{"low", standing.lead.low}, {"high", standing.lead.high}});
  return json;
}

/// Adds its fields to those of a case or a round, unless it is complete.
void add_coverage(Json& json, const Coverage& coverage) {
  if (coverage.is_complete()) return;
  json.update({{"complete", false},
               {"covered", coverage.share},
               {"ended_by", Coverage::kEndTexts.at(static_cast<size_t>(coverage.end))},
               {"best_effort", coverage.is_best_effort}});
}

Coverage coverage_in(const Json& json) {
  if (!json.contains("ended_by")) return {};
  const auto* end = std::ranges::find(Coverage::kEndTexts, json.at("ended_by").get<std::string>());
  const double share = json.at("covered");
  require(end != Coverage::kEndTexts.end() && share >= 0 && share <= 1, "a coverage is unknown");
  return {static_cast<Coverage::End>(end - Coverage::kEndTexts.begin()), share,
          json.at("best_effort")};
}

}  // namespace

bool CaseRecord::went_well() const {
  const auto any = [&](auto test) { return std::ranges::any_of(results, test); };
  return !any(std::mem_fn(&ScannerResult::is_at_fault)) &&
         (has_answer() ||
          any([](const ScannerResult& r) { return r.status == Status::kOverBudget; }));
}

bool CaseRecord::lacks_answer_for(Status status) const {
  return !has_answer() && std::ranges::count(results, status, &ScannerResult::status) > 0;
}

std::vector<std::reference_wrapper<const ScannerResult>> Record::results() const {
  std::vector<std::reference_wrapper<const ScannerResult>> all;
  for (const CaseRecord& one : cases) all.insert(all.end(), one.results.begin(), one.results.end());
  return all;
}

std::vector<PluginRecord> Record::plugins() const {
  std::vector<PluginRecord> all;
  for (const ScannerResult& one : results())
    std::ranges::copy(one.plugins, std::back_inserter(all));
  return all;
}

std::optional<int32_t> Record::optimum(const std::string& key) const {
  for (const CaseRecord& one : cases) {
    if (one.key == key && one.is_complete() && one.sample == 0 && !one.first_hits.empty())
      return one.first_hits[0].score;
  }
  return std::nullopt;
}

size_t most_record_bytes(const Experiment& experiment, const Estimates& estimates) {
  // The indented text of each, with its longest numbers. A letter of a name may become \uXXXX.
  constexpr size_t kCase = 8000, kScanner = 4000, kRound = 700, kBests = 4000, kCount = 100,
                   kCell = 40, kWeight = 5, kLetter = 6;
  size_t bytes = 16 * kMebibyte;  // the description, the flags and the list of files
  for (size_t index = 0; index < estimates.size(); ++index) {
    const Case& this_case = experiment.cases[index];
    bytes += kCase + kLetter * (this_case.name.size() + this_case.question.text().size());
    for (const CostEstimate& cost : estimates[index]) {
      bytes +=
          kScanner + kLetter * cost.result.label.size() +
          (kRound + (std::isfinite(this_case.stop_after) ? kBests : 0)) * this_case.most_rounds();
    }
    if (this_case.question.count_by != CountBy::kNothing)
      bytes += kCount * static_cast<size_t>(most_keys(this_case.question));
    const PatternGoal* pattern = this_case.question.pattern();
    for (const auto& [name, stencil] :
         pattern ? std::span(pattern->stencils) : std::span<const NamedStencil>()) {
      const bool is_drawn = std::max(stencil.width, stencil.height) <= kLargestDrawing;
      bytes += kRound + kLetter * name.size() +
               (is_drawn ? (kWeight * stencil.width + kCell) * stencil.height
                         : kCell * stencil.cells.size());
    }
  }
  return bytes;
}

CaseRecord record_of(const Case& this_case, const CaseResult& result) {
  CaseRecord record;
  record.name = this_case.name;
  record.title = this_case.question.text();
  record.key = this_case.question.key();
  record.question = json_text(json_of(this_case.question));
  record.sample = this_case.sample;
  if (const FarmGoal* farm = this_case.question.farm()) record.sign = farm->sign();
  record.results = result.results;
  record.coverage = result.coverage;
  if (std::isfinite(this_case.stop_after)) record.stop_after = this_case.stop_after;
  if (result.answer) {
    record.count = result.answer->count();
    record.hits_digest = result.answer->digest();
    record.first_hits = result.answer->first(CaseRecord::kFirstHits);
  }
  if (result.answer && this_case.question.count_by != CountBy::kNothing)
    record.counts =
        beside_chance(this_case.question, result.answer->counts(), result.coverage.share);
  return record;
}

void to_json(Json& json, const Status& status) {
  json = status_text(status);
}

void from_json(const Json& json, Status& status) {
  const auto* found = std::ranges::find(kStatusTexts, json.get<std::string>());
  require(found != kStatusTexts.end(), "a status is unknown");
  status = static_cast<Status>(found - kStatusTexts.begin());
}

// These write or read some fields of `object` under their own names, as nlohmann's macros do all.
#define SLIMELAB_EACH(step, object, ...)                                                        \
  [&](auto& nlohmann_json_j, auto& nlohmann_json_t) { NLOHMANN_JSON_PASTE(step, __VA_ARGS__) }( \
      json, object)
#define SLIMELAB_WRITE(...) SLIMELAB_EACH(NLOHMANN_JSON_TO, __VA_ARGS__)
#define SLIMELAB_READ(...) SLIMELAB_EACH(NLOHMANN_JSON_FROM, __VA_ARGS__)

// A field that is added later must have a default, so that every older record still opens.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuRecord, clock_mhz, max_clock_mhz, throttled_by,
                                   other_processes)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(NewBest, seconds, score)

void to_json(Json& json, const Sample& sample) {
  SLIMELAB_WRITE(sample, setup_seconds, wall_seconds, device_seconds, total_seconds, warmup,
                 resumed, count, hits_digest);
  if (sample.busy_seconds > 0)
    json.update({{"cpu_seconds", sample.cpu_seconds}, {"busy_seconds", sample.busy_seconds}});
  if (sample.searches > 1) json["searches"] = sample.searches;
  if (!sample.phases.empty()) json["phases"] = sample.phases;
  if (sample.gpu) json["gpu"] = *sample.gpu;
  if (!sample.bests.empty()) json["bests"] = sample.bests;
  add_coverage(json, sample.coverage);
}

void from_json(const Json& json, Sample& sample) {
  SLIMELAB_READ(sample, setup_seconds, wall_seconds, device_seconds, total_seconds, warmup, resumed,
                count, hits_digest);
  if (json.contains("gpu")) sample.gpu = json.at("gpu").get<GpuRecord>();
  sample.cpu_seconds = json.value("cpu_seconds", 0.0);
  sample.busy_seconds = json.value("busy_seconds", 0.0);
  sample.searches = json.value("searches", 1U);
  sample.phases = json.value("phases", sample.phases);
  sample.bests = json.value("bests", sample.bests);
  sample.coverage = coverage_in(json);
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PluginRecord, name, device, version, file, hash, build, options,
                                   hardware, lanes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Difference, missing_count, extra_count, missing, extra)

void to_json(Json& json, const ScannerResult& result) {
  SLIMELAB_WRITE(result, label, scanner, device, status, plugins, parts, parts_run, anchors,
                 samples, figures, difference, axes);
  json["message"] = spelt(result.message);
}

void from_json(const Json& json, ScannerResult& result) {
  SLIMELAB_READ(result, label, scanner, device, status, plugins, parts, parts_run, anchors, samples,
                figures, difference, message);
  result.axes = json.value("axes", Axes());
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Source, path, hash, commit, has_changes, builds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Machine, cpu, system, compiler, cores, memory_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredFile, name, path, hash)

void to_json(Json& json, const CaseRecord& record) {
  SLIMELAB_WRITE(record, name, title, key, sample, count, hits_digest, first_hits, results);
  json["question"] = Json::parse(record.question);
  json["complete"] = record.is_complete();
  json["covered"] = record.has_answer() ? 1.0 : 0.0;
  add_coverage(json, record.coverage);
  if (record.stop_after) json["stop_after"] = *record.stop_after;
  if (const auto standing = standing_of(record.results))
    json["standing"] = json_of(*standing, record.results);
  for (const auto& [key, count, expected] : record.counts) {
    json["counts"]["keys"].push_back(std::to_string(key));
    json["counts"]["count"].push_back(count);
    json["counts"]["expected"].push_back(expected);
  }
}

void from_json(const Json& json, CaseRecord& record) {
  SLIMELAB_READ(record, name, title, key, sample, count, hits_digest, first_hits, results);
  record.question = json_text(json.at("question"));
  record.sign = json.value("/question/farm/fewest"_json_pointer, false) ? -1 : 1;
  record.coverage = coverage_in(json);
  if (json.contains("stop_after")) record.stop_after = json.at("stop_after").get<double>();
  migrate(record, json.contains("complete"),
          record.results.empty() || json.at("results")[0].contains("axes"));
  if (!json.contains("counts")) return;
  const Json& columns = json.at("counts");
  for (size_t row = 0; row < columns.at("keys").size(); ++row) {
    const auto key = decimal_seed(columns.at("keys").at(row));
    if (!key) throw std::invalid_argument("the key of a count is not a number");
    record.counts.push_back({*key, columns.at("count").at(row), columns.at("expected").at(row)});
  }
}

void to_json(Json& json, const Manifest& manifest) {
  SLIMELAB_WRITE(manifest, command, experiment_hash, overrides, files, reading);
  if (!manifest.questions_hash.empty()) json["questions_hash"] = manifest.questions_hash;
}

void from_json(const Json& json, Manifest& manifest) {
  manifest = {json.at("command"), json.at("experiment_hash"),       json.at("overrides"),
              json.at("files"),   json.value("questions_hash", ""), json.value("reading", 1)};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, slimelab_version, name, description, started, imported,
                                   machine, inputs, cases)

std::string record_text(const Record& record, bool indented) {
  Json json = record;
  json["format"] = Record::kFormat;
  json["complete"] = record.is_complete();
  if (!record.sources.empty()) json["sources"] = record.sources;
  return with_escapes(json_text(json, indented ? 1 : -1));
}

Record parse_record(const std::string& text, const std::string& source) {
  return read_json(text, source, [&](const Json& json) {
    const double format = json.at("format");
    if (format > Record::kFormat) {
      refuse("{} has the newer format {}, and this slimelab reads format {}; upgrade slimelab",
             source, format, Record::kFormat);
    }
    require(format == Record::kFormat, "its format is unknown");
    Record record = json;
    record.sources = json.value("sources", record.sources);
    for (const ScannerResult& result : record.results()) {
      const bool is_timed = !result.samples.empty() && !result.samples.back().warmup;
      require(result.status != Status::kOk || is_timed, "a result has no timing");
    }
    return record;
  });
}

// Records are passed around, so they name neither the host nor the user.
Machine this_machine() {
  return {cpu_name(), system_name(), SLIMELAB_COMPILER, usable_cores(), memory_bytes()};
}

std::string now_text() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace slimelab::host
