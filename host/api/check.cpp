#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "api/lab_state.hpp"
#include "base/numbers.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/resolve_scanners.hpp"
#include "report/check_scores.hpp"

namespace slimelab {

using namespace host;

namespace {

constexpr size_t kLongestArgument = 128 * 1024;  ///< that Linux passes to a program

bool chooses_trials(const Value& flag) {
  return flag.key == "variant" || flag.key == "effort" || flag.key == "query";
}

/// The scanner and the flags that `check` shares with `run`, read as `run` reads them.
Experiment read_check_flags(const std::string& scanner, Value settings) {
  std::erase_if(settings.items, chooses_trials);
  const auto set = [&](const char* key, const std::string& text) {
    if (!settings.find(key)) settings.set({.kind = Value::Kind::kText, .key = key, .scalar = text});
  };
  set("scanner", scanner);
  set("threads", "2");
  set("seed", "0");  // the suite brings its own questions
  set("pattern", "#");
  Inputs inputs{"run", "", "", {}, fs::path()};
  return read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
}

/// A setting as it is typed on the command line, after a space.
std::string flag_words(const Value& flag) {
  if (flag.key == "in-process") return flag.boolean() ? " --in-process" : "";
  std::string words;
  for (const Value& value : flag.list()) {
    if (value.is_text()) words += fmt::format(" --{} {}", flag.key, shell_word(value.text()));
    for (const Value& option : value.items) {
      words += fmt::format(" --{} {}", flag.key, shell_word(option.key + '=' + option.text()));
    }
  }
  return words;
}

/// The command for the failed trial alone or, if that would pass or be too long, for the whole
/// suite.
std::string repeating_command(const Plugin& plugin, const Value& flags,
                              const check::Failure& failure) {
  const fs::path relative = "." / fs::proximate(plugin.file);
  const bool is_below = !relative.string().starts_with("./../");
  const std::string query = check::trial_text(failure.trial);
  const bool alone = failure.stands_alone && query.size() < kLongestArgument;
  std::string command = "slimelab check " + shell_word(is_below ? relative : plugin.file);
  for (const Value& flag : flags.items) {
    if (chooses_trials(flag) && alone) continue;
    command += flag_words(flag);
  }
  if (!alone) return command;
  for (const auto& [name, value] : failure.trial.options) {
    command += fmt::format(" --option {}={}", name, value);
  }
  return command + " --query " + shell_word(query);
}

/// Prints the verdict, and returns whether the scanner passes.
bool print_check_verdict(std::ostream& out, const check::Outcome& outcome,
                         check::ConformanceRunner& runner, const Value& flags) {
  const std::string who = runner.plugin().title();
  if (const auto& failure = outcome.failure) {
    out << fmt::format("{} FAILS: {}\n", who, printable(failure->fault.cause));
    const std::string hint = check::hint_for(runner, *failure);
    out << fmt::format("{}\nTo repeat it:\n  {}\n", hint.empty() ? "" : hint + "\n",
                       repeating_command(runner.plugin(), flags, *failure));
    return false;
  }
  const uint64_t passed = outcome.total(&check::Score::passed);
  const uint64_t hits = outcome.total(&check::Score::hits);
  if (passed == 0 || (hits == 0 && flags.find("query") == nullptr)) {
    out << fmt::format("{} does not pass: it {} every query{}\n", who,
                       outcome.total(&check::Score::too_slow) == 0
                           ? "declined"
                           : "declined, or planned too long a time for,",
                       passed == 0 ? "." : " that has a hit.");
    return false;
  }
  out << fmt::format("{} passes: {} {} with {}.\n", who, grouped(passed),
                     passed == 1 ? "query" : "queries", counted(hits, "hit"));
  return true;
}

check::Outcome examine_as_asked(check::ConformanceRunner& runner, const ScannerSpec& spec,
                                const Value& flags) {
  if (const Value* query = flags.find("query")) {
    const check::Trial trial = check::parse_trial(query->line());
    const uint64_t needed = (trial.query.count_only ? kCount : 0) |
                            (trial.count_by != CountBy::kNothing ? kCountBy : 0) |
                            (trial.query.stencils.size() > 1 ? kManyStencils : 0) |
                            trial.query.rule().feature();
    if ((needed & ~runner.plugin().info.features) != 0) {
      query->fail("the query needs a feature that the scanner does not claim");
    }
    return check::run_trial(runner, trial);
  }
  check::SuiteSettings settings;
  if (const Value* v = flags.find("variant")) settings.variant = v->integer(0, INT64_MAX);
  if (const Value* v = flags.find("effort")) settings.effort = v->integer(1, 100);
  for (const OptionSetting& option : spec.options) settings.given_options.insert(option.name);
  return check::run_suite(runner, settings);
}

/// Returns whether the plugin passes. Throws Unavailable if it cannot run here.
bool check_config(std::ostream& out, const ScannerConfig& config, const ScannerSpec& spec,
                  Resources resources, Engine& engine, const Value& flags) {
  const Plugin& plugin = *config.plugin;
  // A driver may have to compile a plugin's kernels first.
  if (!flags.find("time-limit")) resources.time_limit = plugin.info.device == kCuda ? 20 : 5;
  try {
    engine.catalog().devices(plugin);
  } catch (const ScannerError& error) {
    out << fmt::format("{} FAILS: {}\n", plugin.title(), printable(error.what()));
    return false;
  }
  engine.set_time_limit(resources.time_limit);
  check::ConformanceRunner runner(config, resources, engine);
  const check::Outcome outcome = examine_as_asked(runner, spec, flags);
  if (outcome.bad_option && !spec.options.empty() && !outcome.failure &&
      outcome.total(&check::Score::passed) == 0) {
    throw spec.complaint(plugin, BadOption(*outcome.bad_option));
  }
  print_check_scores(out, outcome);
  return print_check_verdict(out, outcome, runner, flags);
}

}  // namespace

bool Lab::check(const std::string& scanner, std::ostream& out, const Settings& settings,
                const Context& context) {
  const Value flags = checked_settings(settings, check_keys());
  const Experiment experiment = read_check_flags(scanner, flags);
  const Case& asked = experiment.cases.front();
  EnginePool::Lease lease(state_->engines, experiment.controls, context);
  Engine& engine = lease.engine(experiment.controls);
  engine.set_time_limit(asked.resources.time_limit);

  int checked = 0;
  bool all_pass = true;
  std::vector<std::string> obstacles;
  for (const ScannerSpec& spec : resolve_scanners(asked, engine.catalog(), true)) {
    if (spec.scanner == kAuto || spec.device == kAuto) {
      throw BadInput("check cannot choose by itself: name a scanner, and cpu or cuda");
    }
    for (const ScannerConfig& config : spec.configs(engine.catalog(), spec.device)) {
      try {
        if (!spec.axes.empty()) out << one_line(spec.label) << "\n\n";
        all_pass &= check_config(out, config, spec, spec.share_of(asked.resources), engine, flags);
        ++checked;
      } catch (const Unavailable& reason) {
        obstacles.push_back(fmt::format("{} on {} cannot be checked here: {}", spec.scanner,
                                        spec.device, reason.what()));
      }
    }
  }
  out.flush();
  for (const std::string& obstacle : obstacles) note(context, obstacle);
  if (checked == 0 && obstacles.empty()) throw BadInput(scanner + " has no plugin for that device");
  return checked > 0 && all_pass;
}

}  // namespace slimelab
