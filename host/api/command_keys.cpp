#include "api/command_keys.hpp"

namespace slimelab::host {

std::vector<Key> resume_keys() {
  return keys_of(
      {}, {"threads", "gpus", "plugin-dir", "time-limit", "mpi", "format"},
      {{Group::kRun, "trust", "", "load the old builds of changed plugins from the folder"}});
}

std::vector<Key> archive_keys() {
  return {{Group::kRun, "name", "TEXT", "the entry's name (default: the run's)"},
          {Group::kRun, "out", "DIR", "the archive's folder (default archive)"}};
}

std::vector<Key> replay_keys() {
  return keys_of(
      {}, {"device", "threads", "gpus", "plugin-dir", "time-limit", "warmup", "repeats", "out"},
      {{Group::kRun, "budget", "SECONDS", "leave out a scanner whose round would take longer"},
       {Group::kRun, "trust", "", "load the libraries that the folder's experiment names"}});
}

std::vector<Key> compare_keys() {
  return {{Group::kRun, "format", "table|markdown|csv|json", "the form of the table"}};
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
