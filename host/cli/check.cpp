#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/console.hpp"
#include "base/numbers.hpp"
#include "check/suite.hpp"
#include "cli/command.hpp"
#include "experiment/resolve_scanners.hpp"
#include "report/table.hpp"

namespace slimelab::host {
namespace {

bool chooses_trials(const Value& flag) {
  return flag.key == "variant" || flag.key == "effort" || flag.key == "query";
}

/// The scanner and the flags that `check` shares with `run`, read as `run` reads them.
Experiment read_check_flags(const Arguments& arguments) {
  Value settings = arguments.flags;
  std::erase_if(settings.items, chooses_trials);
  const auto set = [&](const char* key, const std::string& text) {
    if (!settings.find(key)) settings.set({.kind = Value::Kind::kText, .key = key, .scalar = text});
  };
  set("scanner", arguments.words[0]);
  set("threads", "2");
  set("seed", "0");  // the suite brings its own questions
  set("pattern", "#");
  Inputs inputs{"run", "", "", {}, fs::path()};
  return read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
}

/// The command for the failed trial alone or, if that would pass, for the whole suite.
std::string repeating_command(const Plugin& plugin, const Value& flags,
                              const check::Failure& failure) {
  const fs::path relative = "." / fs::proximate(plugin.file);
  const bool is_below = !relative.string().starts_with("./../");
  std::string command = "slimelab check " + shell_word(is_below ? relative : plugin.file);
  for (const Value& flag : flags.items) {
    if (chooses_trials(flag) && failure.stands_alone) continue;
    for (const Value& value : flag.list()) {
      command +=
          " --" + flag.key + (flag.key == "in-process" ? "" : " " + shell_word(value.text()));
    }
  }
  if (!failure.stands_alone) return command;
  for (const auto& [name, value] : failure.trial.options) {
    command += fmt::format(" --option {}={}", name, value);
  }
  return command + " --query " + shell_word(check::trial_text(failure.trial));
}

void print_check_scores(const check::Outcome& outcome) {
  Table table{
      {{"topic"}, {"passed", true}, {"hits", true}, {"declined", true}, {"too slow", true}, {""}}};
  const auto unless_zero = [](uint64_t number) { return number != 0 ? grouped(number) : ""; };
  for (const check::Score& score : outcome.scores) {
    table.rows.push_back({score.topic, grouped(score.passed), grouped(score.hits),
                          unless_zero(score.declined), unless_zero(score.too_slow),
                          score.failed ? "FAILED" : ""});
  }
  table.drop_empty_columns();
  table.print(std::cout);
  std::cout << '\n';
  for (const auto& [reason, times] : outcome.declines) {
    std::cout << fmt::format("Declined {}: {}\n", counted(times, "time"), printable(reason));
  }
  if (!outcome.declines.empty()) std::cout << '\n';
}

/// Prints the verdict, and returns whether the scanner passes.
bool print_check_verdict(const check::Outcome& outcome, check::ConformanceRunner& runner,
                         const Value& flags) {
  const PluginInfo& info = runner.plugin().info;
  const std::string who = info.name + " on " + info.device;
  if (const auto& failure = outcome.failure) {
    std::cout << fmt::format("{} FAILS: {}\n", who, printable(failure->fault.cause));
    const std::string hint = check::hint_for(runner, *failure);
    std::cout << fmt::format("{}\nTo repeat it:\n  {}\n", hint.empty() ? "" : hint + "\n",
                             repeating_command(runner.plugin(), flags, *failure));
    return false;
  }
  const uint64_t passed = outcome.total(&check::Score::passed);
  const uint64_t hits = outcome.total(&check::Score::hits);
  if (passed == 0 || (hits == 0 && flags.find("query") == nullptr)) {
    std::cout << fmt::format("{} does not pass: it {} every query{}\n", who,
                             outcome.total(&check::Score::too_slow) == 0
                                 ? "declined"
                                 : "declined, or planned too long a time for,",
                             passed == 0 ? "." : " that has a hit.");
    return false;
  }
  std::cout << fmt::format("{} passes: {} {} with {}.\n", who, grouped(passed),
                           passed == 1 ? "query" : "queries", counted(hits, "hit"));
  return true;
}

check::Outcome examine_as_asked(check::ConformanceRunner& runner, const ScannerSpec& spec,
                                const Value& flags) {
  if (const Value* query = flags.find("query")) {
    const check::Trial trial = check::parse_trial(query->line());
    const uint64_t needed = (trial.query.count_only ? kCount : 0) |
                            (trial.query.stencils.size() > 1 ? kManyStencils : 0);
    if ((needed & ~runner.plugin().info.features) != 0) {
      query->fail("the query needs a feature that the scanner does not claim");
    }
    return check::run_trial(runner, trial);
  }
  check::SuiteSettings settings;
  if (const Value* v = flags.find("variant")) settings.variant = v->integer(0, INT64_MAX);
  if (const Value* v = flags.find("effort")) settings.effort = v->integer(1, 100);
  settings.sweep_tiles = std::ranges::count(spec.options, "tile", &Value::key) == 0;
  return check::run_suite(runner, settings);
}

/// Returns whether the plugin passes. Throws Unavailable if it cannot run here.
bool check_config(const ScannerConfig& config, const ScannerSpec& spec, Resources resources,
                  Catalog& catalog, const Value& flags) {
  const Plugin& plugin = *config.plugin;
  // A driver may have to compile a plugin's kernels first.
  if (!flags.find("time-limit")) resources.time_limit = plugin.info.device == "cuda" ? 20 : 5;
  try {
    catalog.devices(plugin);
  } catch (const ScannerError& error) {
    std::cout << fmt::format("{} on {} FAILS: {}\n", plugin.info.name, plugin.info.device,
                             printable(error.what()));
    return false;
  }
  catalog.set_time_limit(resources.time_limit);
  check::ConformanceRunner runner(config, resources, catalog);
  const check::Outcome outcome = examine_as_asked(runner, spec, flags);
  show_status("");
  if (outcome.bad_option && !spec.options.empty() && !outcome.failure &&
      outcome.total(&check::Score::passed) == 0) {
    throw spec.complaint(plugin, BadOption(*outcome.bad_option));
  }
  print_check_scores(outcome);
  return print_check_verdict(outcome, runner, flags);
}

int check_scanner(const Arguments& arguments) {
  const Experiment experiment = read_check_flags(arguments);
  const Case& asked = experiment.cases.front();
  Catalog catalog(experiment.controls.plugin_dirs, experiment.controls.in_process);
  catalog.set_time_limit(asked.resources.time_limit);

  int checked = 0;
  bool all_pass = true;
  std::vector<std::string> obstacles;
  for (const ScannerSpec& spec : resolve_scanners(asked, catalog, true)) {
    if (spec.scanner == "auto" || spec.device == "auto") {
      throw BadInput("check cannot choose by itself: name a scanner, and cpu or cuda");
    }
    for (const ScannerConfig& config : spec.configs(catalog, spec.device)) {
      try {
        all_pass &= check_config(config, spec, asked.resources, catalog, arguments.flags);
        ++checked;
      } catch (const Unavailable& reason) {
        obstacles.push_back(fmt::format("{} on {} cannot be checked here: {}", spec.scanner,
                                        spec.device, reason.what()));
      }
    }
  }
  std::cout.flush();
  for (const std::string& obstacle : obstacles) note(obstacle);
  if (checked == 0 && obstacles.empty()) {
    throw BadInput(fmt::format("{} has no plugin for that device", arguments.words[0]));
  }
  return checked > 0 && all_pass ? kDone : kFailed;
}

}  // namespace

Command check_command() {
  using enum Group;
  return {"check",
          "LIBRARY",
          "Test a plugin, given by its file or its scanner's name, for conformance",
          "slimelab check my-scanner/build/my-scanner-cpu.so",
          flags_of({}, {"option", "plugin-dir", "in-process"},
                   {{kScanners, "device", "cpu|cuda", "only this device of a named scanner"},
                    {kScanners, "threads", "N", "threads of a CPU scanner (default 2)"},
                    {kScanners, "time-limit", "SECONDS",
                     "a longer part counts as a hang (default 5; 20 on a GPU)"},
                    {kRun, "variant", "N", "another number gives other random queries (default 1)"},
                    {kRun, "effort", "N", "ask N times as much, up to 100 (default 1)"},
                    {kRun, "query", "TEXT", "ask only this query, as a failure prints it"}}),
          check_scanner};
}

}  // namespace slimelab::host
