#include "experiment/commands.hpp"

namespace slimelab::host {
namespace {

constexpr Key kTableFormat{Group::kRun, "format", "table|markdown|csv|json",
                           "the form of the table"};

}  // namespace

std::string table_format(const Value& settings) {
  const Value* format = settings.find("format");
  return format ? format->choice({"table", "markdown", "csv", "json"}) : "table";
}

std::vector<Key> resume_keys() {
  return keys_of(
      {}, {"gpus", "plugin-dir", "time-limit", "mpi", "format", "export", "max-hits"},
      {{Group::kScanners, "threads", "N", "threads of a CPU scanner, unless the run sweeps them"},
       {Group::kTiming, "stop-after", "SECONDS",
        "stop again after that (default: never, but a best effort gets its time again)"},
       {Group::kRun, "trust", "", "load the old builds of changed plugins from the folder"}});
}

std::vector<Key> at_keys() {
  return keys_of({Group::kSeeds, Group::kGame}, {"format"},
                 {{Group::kRegion, "block", "X,Y,Z",
                   "a slime's feet, or what F3+C copies; may be repeated", "blocks"}});
}

std::vector<Key> recover_keys() {
  using enum Group;
  return keys_of(
      {},
      {"save", "slime-salt", "chunks", "scanner", "device", "option", "gpus", "plugin-dir",
       "time-limit", "in-process", "format"},
      {{kMatching, "mismatches", "K", "the most chunks that may be wrong (default 2)"},
       {kSeeds, "seed", "S", "check this seed against the list, and search for none"},
       {kSeeds, "seed-text", "TEXT", "the same, for a seed that is spelt like all or 1..5"},
       {kRegion, "center", "X,Z", "the middle of the map of odds (default: that of the list)"},
       {kRegion, "center-block", "X,Z", "the same in blocks"},
       {kRegion, "radius", "R", "chunks of that map each way (default 16)"},
       {kRegion, "radius-blocks", "R", "the same in blocks"},
       {kScanners, "threads", "N", "threads of a CPU scanner (default: all cores)"},
       {kTiming, "stop-after", "SECONDS", "end the search with what it has by then"}});
}

std::vector<Key> archive_keys() {
  return {{Group::kRun, "name", "TEXT", "the entry's name (default: the run's)"},
          {Group::kRun, "out", "DIR", "the archive's folder (default archive)"},
          {Group::kRun, "with-source", "DIR",
           "keep a plugin's project and its git commit; may be repeated"},
          {Group::kRun, "all-hits", "", "keep every hit, compressed, and not only the first 200"}};
}

std::vector<Key> replay_keys() {
  return keys_of(
      {},
      {"device", "threads", "gpus", "plugin-dir", "time-limit", "warmup", "repeats", "race-time",
       "min-time", "stop-after", "out"},
      {kTableFormat,
       {Group::kRun, "budget", "SECONDS", "leave out a scanner whose round would take longer"},
       {Group::kRun, "trust", "", "load the libraries that the folder's experiment names"},
       {Group::kRun, "build-sources", "",
        "build and load the plugins whose source the entry keeps"}});
}

std::vector<Key> compare_keys() {
  return {kTableFormat,
          {Group::kRun, "fail-if-slower", "5%",
           "exit with 1 if a row of the second run is surely that much slower"},
          {Group::kRun, "baseline", "LABEL",
           "the row that shows the drift (default: the first unchanged one)"}};
}

std::vector<Key> check_keys() {
  using enum Group;
  return keys_of({}, {"option", "plugin-dir", "in-process"},
                 {{kScanners, "device", "cpu|cuda", "only this device of a named scanner"},
                  {kScanners, "threads", "N", "threads of a CPU scanner (default 2)"},
                  {kScanners, "time-limit", "SECONDS",
                   "a longer part counts as a hang (default 5; 20 on a GPU)"},
                  {kRun, "variant", "N", "another number gives other random queries (default 1)"},
                  {kRun, "effort", "N", "ask N times as much, up to 100 (default 1)"},
                  {kRun, "query", "TEXT", "ask only this query, as a failure prints it"}});
}

Value checked_settings(const Settings& settings, const std::vector<Key>& keys) {
  std::vector<std::string> names;
  Settings singular = settings;
  for (const Key& key : keys) {
    names.emplace_back(key.name);
    for (Setting& setting : singular) {
      if (key.plural != nullptr && canonical_key(setting.key) == key.plural) setting.key = key.name;
    }
  }
  Value map = value_of(singular);
  map.expect_keys(names);
  return map;
}

}  // namespace slimelab::host
