#include "experiment/commands.hpp"

#include <algorithm>

#include "base/lists.hpp"

namespace slimelab::host {
namespace {

using enum Group;

constexpr Key kTableFormat{kRun, "format", "table|markdown|csv|json", "the form of the table"};

/// Those that return arrays, which the command line lacks.
const std::vector<Command>& library_commands() {
  static const std::vector<Command> commands = {
      {"scores", "", "",
       keys_of({kSeeds, kGame, kRegion}, {"pattern", "n", "chunks", "mask", "floors", "stand",
                                          "inner", "outer", "y-offset", "fewest"})},
      {"weights", "", "",
       keys_of({}, {"game-version", "simulation-distance", "spawn-range", "despawn-range",
                    "edition", "center-block", "pattern", "n", "mask", "floors", "stand", "inner",
                    "outer", "y-offset"})}};
  return commands;
}

}  // namespace

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      {"find", "", "Find a pattern of slime chunks in a world, or the seeds that show it",
       keys_of({kSeeds, kGame, kRegion, kPattern, kMatching, kCounting, kSearch, kScanners, kTiming,
                kRun},
               {"name"})},
      {"farm", "", "Find where to stand so that the most slime chunks, or the fewest, are in range",
       keys_of({kSeeds, kGame, kRegion, kFarm, kCounting, kSearch, kScanners, kTiming, kRun},
               {"name"})},
      {"largest", "rectangle|group",
       "Find the largest solid rectangles of slime chunks, or the largest groups of joined ones",
       keys_of({kSeeds, kGame, kRegion, kSearch, kScanners, kTiming, kRun},
               {"name", "best", "min-side"})},
      {"at", "", "Tell whether a slime can spawn at a block, and if not, why and where instead",
       keys_of({kSeeds, kGame}, {"format"},
               {{kRegion, "block", "X,Y,Z", "a slime's feet, or what F3+C copies; may be repeated",
                 "blocks"}})},
      {"map", "",
       "Draw the chunks around a place, with a farm's ring or a pattern, or their odds over "
       "many seeds",
       keys_of({kGame},
               {"seed", "seed-text", "seed-file", "center", "center-block", "x0", "z0", "width",
                "height", "pattern", "n", "mask", "floors", "stand", "inner", "outer", "y-offset"},
               {{kRun, "radius", "R", "chunks to show each way (default: enough for the mask)"},
                {kRun, "radius-blocks", "R", "the same in blocks"},
                {kRun, "format", "text|svg|png|html",
                 "the form of the picture (default: by the name of out)"},
                {kRun, "out", "FILE", "write the picture, or the web page, to a new file"}})},
      {"recover", "", "Find a world's seed from its slime chunks, even if a few are wrong",
       keys_of(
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
            {kTiming, "stop-after", "SECONDS", "end the search with what it has by then"}})},
      {"run", "[FILE]", "Run an experiment file and write a run folder; flags override its keys",
       keys_of({kAbout, kSeeds, kGame, kRegion, kPattern, kMatching, kFarm, kShapes, kCounting,
                kSearch, kScanners, kTiming, kCases, kRun})},
      {"resume", "DIR", "Finish a run that was interrupted",
       keys_of({}, {"gpus", "plugin-dir", "time-limit", "mpi", "format", "export", "max-hits"},
               {{kScanners, "threads", "N", "threads of a CPU scanner, unless the run sweeps them"},
                {kTiming, "stop-after", "SECONDS",
                 "stop again after that (default: never, but a best effort gets its time again)"},
                {kRun, "trust", "", "load the old builds of changed plugins from the folder"}})},
      {"archive",
       "DIR",
       "File a finished run under archive/DATE-NAME, with a README to fill in",
       {{kRun, "name", "TEXT", "the entry's name (default: the run's)"},
        {kRun, "out", "DIR", "the archive's folder (default archive)"},
        {kRun, "with-source", "DIR", "keep a plugin's project and its git commit; may be repeated"},
        {kRun, "all-hits", "", "keep every hit, compressed, and not only the first 200"}}},
      {"replay", "DIR...", "Run archive entries or run folders again, and compare hits and timings",
       keys_of({},
               {"device", "threads", "gpus", "plugin-dir", "time-limit", "warmup", "repeats",
                "race-time", "min-time", "stop-after", "out", "case", "dry-run"},
               {kTableFormat,
                {kRun, "budget", "SECONDS", "leave out a scanner whose round would take longer"},
                {kRun, "trust", "", "load the libraries that the folder's experiment names"},
                {kRun, "build-sources", "",
                 "build and load the plugins whose source the entry keeps"}})},
      {"report", "DIR...", "Draw the report.html of finished runs or archive entries anew", {}},
      {"compare",
       "DIR...",
       "Rank every scanner on every machine, for each case that runs have in common",
       {kTableFormat,
        {kRun, "fail-if-slower", "5%",
         "exit with 1 if a row of the second run is surely that much slower"},
        {kRun, "baseline", "LABEL",
         "the row that shows the drift (default: the first unchanged one)"}}},
      {"plugins", "", "List the scanners, their options, and whether they can run here",
       keys_of({}, {"plugin-dir", "format"})},
      {"new-plugin",
       "NAME",
       "Start a scanner of your own: a small working project in the folder NAME",
       {{kRun, "cuda", "", "write a CUDA scanner too"},
        {kRun, "webgpu", "", "write a WebGPU scanner too, for any GPU"},
        {kRun, "lang", "c++|c|python", "the language of the CPU scanner (default c++)"},
        {kRun, "best-effort", "", "start a heuristic, which may miss hits"}}},
      {"check", "LIBRARY",
       "Test a plugin, given by its file or its scanner's name, for conformance",
       keys_of({}, {"option", "plugin-dir", "in-process"},
               {{kScanners, "device", "cpu|cuda|webgpu", "only this device of a named scanner"},
                {kScanners, "threads", "N", "threads of a CPU scanner (default 2)"},
                {kScanners, "time-limit", "SECONDS",
                 "a longer part counts as a hang (default 5; 20 on a GPU)"},
                {kRun, "quick", "", "a few queries of each topic, to run after each edit"},
                {kRun, "topic", "NAME", "only this topic of the table; may be repeated"},
                {kRun, "variant", "N", "another number gives other random queries (default 1)"},
                {kRun, "effort", "N", "ask N times as much, up to 100 (default 1)"},
                {kRun, "query", "TEXT", "ask only this query, as a failure prints it"}})},
      {"completion",
       "[bash|zsh|fish]",
       "Print the script that makes Tab complete commands and flags",
       {}},
  };
  return commands;
}

const Key* Command::key_called(std::string_view typed) const {
  return first_where(keys, [&](const Key& key) { return key.is_called(typed); });
}

const Command& command_called(const std::string& typed) {
  std::vector<std::string> names;
  for (const Command& command : all_commands()) {
    if (lower(trim(typed)) == command.name) return command;
    names.emplace_back(command.name);
  }
  refuse("there is no command {}; {}", in_quotes(typed), suggestion(typed, names));
}

const Command& function_called(const std::string& name) {
  const Command* own =
      first_where(library_commands(), [&](const Command& one) { return one.name == name; });
  return own != nullptr ? *own : command_called(name);
}

Value checked_settings(const std::string& command_name, Settings settings) {
  const Command& command = function_called(command_name);
  for (Setting& setting : settings) {
    const Key* key = command.key_called(canonical_key(setting.key));
    if (key != nullptr && key->name != canonical_key(setting.key)) setting.key = key->name;
  }
  std::vector<std::string> names(command.keys.size());
  std::ranges::transform(command.keys, names.begin(), &Key::name);
  Value map = value_of(settings);
  map.expect_keys(names);
  return map;
}

std::string table_format(const Value& settings) {
  const Value* format = settings.find("format");
  return format ? format->choice({"table", "markdown", "csv", "json"}) : "table";
}

std::string flag_for(std::string_view key) {
  return std::string(key.size() == 1 ? 1 : 2, '-').append(key);
}

std::string command_line(const std::vector<std::string>& words, const Value& settings) {
  const Command& command = command_called(words.at(0));
  std::string line = "slimelab";
  for (const std::string& word : words) line += ' ' + shell_word(word);
  for (const Value& setting : settings.items) {
    const std::string flag = ' ' + flag_for(setting.key);
    if (const Key* key = command.key_called(setting.key);
        key != nullptr && *key->argument == '\0') {
      if (setting.boolean()) line += flag;
      continue;
    }
    for (const Value& value : setting.list()) {
      if (value.is_text()) line += flag + ' ' + shell_word(value.text());
      for (const Value& option : value.items)
        line += flag + ' ' + shell_word(option.key + '=' + option.text());
    }
  }
  return line;
}

}  // namespace slimelab::host
