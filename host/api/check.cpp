#include <fmt/format.h>

#include <iosfwd>
#include <ostream>

#include "api/lab_state.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "check/suite.hpp"
#include "draw/table.hpp"
#include "experiment/commands.hpp"
#include "experiment/read_experiment.hpp"
#include "experiment/resolve_scanners.hpp"
#include "slimelab/chance.hpp"

namespace slimelab {

using namespace host;

namespace {

constexpr size_t kLongestArgument = 128 * 1024;  ///< that Linux passes to a program

bool chooses_trials(const Value& flag) {
  return flag.key == "variant" || flag.key == "effort" || flag.key == "query" ||
         flag.key == "quick" || flag.key == "topic";
}

/// The scanner and the flags that `check` shares with `run`, read as `run` reads them.
Experiment read_check_flags(const std::string& scanner, Value settings) {
  std::erase_if(settings.items, chooses_trials);
  const auto set = [&](const char* key, const std::string& text) {
    if (!settings.find(key)) settings.set(key, text);
  };
  set("scanner", scanner);
  set("threads", "2");
  set("seed", "0");  // the suite brings its own questions
  set("pattern", "#");
  Inputs inputs{"run", "", "", {}, fs::path()};
  return read_experiment(settings, {.kind = Value::Kind::kMap}, inputs);
}

/// The command for the failed trial alone or, if that would pass or be too long, for the whole
/// suite.
std::string repeating_command(const Plugin& plugin, Value flags, const check::Failure& failure) {
  const fs::path relative = "." / fs::proximate(plugin.file);
  const bool is_below = !relative.string().starts_with("./../");
  const std::string query = check::trial_text(failure.trial);
  const bool alone = failure.stands_alone && query.size() < kLongestArgument;
  if (alone) {
    std::erase_if(flags.items, chooses_trials);
    const auto add = [&](const char* key, const std::string& text) {
      flags.items.push_back({.kind = Value::Kind::kText, .key = key, .scalar = text});
    };
    for (const auto& [name, value] : failure.trial.options)
      add("option", fmt::format("{}={}", name, value));
    add("query", query);
  }
  return command_line({"check", is_below ? relative : plugin.file}, flags);
}

/// What became of each topic of the conformance suite, why the scanner declined what it did, and
/// which options kept their defaults.
void print_check_scores(std::ostream& out, const check::Outcome& outcome, const Context& context) {
  Table table{{"topic", numbers("passed"), numbers("hits"), numbers("declined"),
               numbers("narrowed"), numbers("too slow"), ""}};
  const auto unless_zero = [](uint64_t number) { return number != 0 ? grouped(number) : ""; };
  for (const check::Score& score : outcome.scores) {
    table.rows.push_back({score.topic, grouped(score.passed), grouped(score.hits),
                          unless_zero(score.declined), unless_zero(score.narrowed),
                          unless_zero(score.too_slow), score.failed ? "FAILED" : ""});
  }
  table.drop_empty_columns();
  table.print(out);
  out << '\n';
  for (const auto& [reason, times] : outcome.declines) {
    out << fmt::format("Declined {}: {}\n", counted(times, "time"), printable(reason));
  }
  if (!outcome.declines.empty()) out << '\n';
  if (!outcome.failure && !outcome.untried_options.empty()) {
    out << fmt::format("Options tried only at their defaults: {}. {} checks another value.\n\n",
                       printable(joined(outcome.untried_options, ", ")),
                       context.spelling("option", ""));
  }
}

/// Prints the verdict, and returns whether the scanner passes.
bool print_check_verdict(std::ostream& out, const check::Outcome& outcome,
                         check::ConformanceRunner& runner, const Value& flags,
                         const Context& context) {
  const std::string who = runner.plugin().title();
  if (const auto& failure = outcome.failure) {
    out << fmt::format("{} FAILS: {}\n", who, printable(spelt(failure->fault.cause, context)));
    const std::string hint = check::hint_for(runner, *failure);
    out << fmt::format("{}\nTo repeat it:\n  {}\n", hint.empty() ? "" : hint + "\n",
                       repeating_command(runner.plugin(), flags, *failure));
    return false;
  }
  const uint64_t passed = outcome.total(&check::Score::passed);
  const uint64_t hits = outcome.total(&check::Score::hits);
  if (outcome.easiest && hits == 0) {
    out << fmt::format("{} FAILS: it found no hit.\nTo repeat it:\n  {}\n", who,
                       repeating_command(runner.plugin(), flags, {*outcome.easiest, {}, true}));
    return false;
  }
  const bool is_whole = !flags.find("query") && !flags.find("topic");
  if (passed == 0 || (hits == 0 && is_whole)) {
    out << fmt::format("{} does not pass: it {} every query{}\n", who,
                       outcome.total(&check::Score::too_slow) == 0
                           ? "declined"
                           : "declined, or planned too long a time for,",
                       passed == 0 ? "." : " that has a hit.");
    return false;
  }
  out << fmt::format("{} passes: {} {} with {}.\n", who, grouped(passed),
                     passed == 1 ? "query" : "queries", counted(hits, "hit"));
  if (flags.is_on("quick") || flags.find("topic"))
    out << fmt::format(
        "That is not the whole check. Run it without {} before you rely on the scanner.\n",
        context.spelling(flags.is_on("quick") ? "quick" : "topic", ""));
  return true;
}

/// In any letter case, and with - or _ for a space.
std::string topic_called(const Value& typed, const PluginInfo& info) {
  const auto plain = [](const std::string& name) { return joined(split(lower(name), " -_"), " "); };
  const std::vector<std::string> names = check::topic_names(info);
  for (const std::string& name : names) {
    if (plain(name) == plain(typed.text())) return name;
  }
  typed.refuse("{} has no topic {}; {}", info.name, in_quotes(typed.text()),
               suggestion(typed.text(), names));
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
    constexpr double kMostListed = 5e6;
    const bool is_best_effort = (runner.plugin().info.features & kBestEffort) != 0;
    if (!is_best_effort && !trial.query.count_only && expected_hits(trial.query) > kMostListed)
      query->fail("the query has too many hits to check");
    check::Outcome outcome = check::run_trial(runner, trial);
    if (is_best_effort && outcome.total(&check::Score::passed) > 0) outcome.easiest = trial;
    return outcome;
  }
  check::SuiteSettings settings;
  if (const Value* v = flags.find("variant")) settings.variant = v->integer(0, INT64_MAX);
  if (const Value* v = flags.find("effort")) settings.effort = v->integer(1, 100);
  settings.is_quick = flags.is_on("quick");
  if (settings.is_quick && flags.find("effort"))
    flags.at("effort").fail("give either quick or effort, not both");
  if (const Value* topics = flags.find("topic")) {
    for (const Value& topic : topics->list())
      settings.topics.insert(topic_called(topic, runner.plugin().info));
  }
  for (const OptionSetting& option : spec.options) settings.given_options.insert(option.name);
  return check::run_suite(runner, settings);
}

/// Returns whether the plugin passes. Throws Unavailable if it cannot run here.
bool check_config(std::ostream& out, const ScannerConfig& config, const ScannerSpec& spec,
                  Resources resources, Engine& engine, const Value& flags,
                  std::vector<Report::Fields>& rows) {
  const Plugin& plugin = *config.plugin;

  if (!flags.find("time-limit")) resources.time_limit = plugin.info.kind().check_seconds;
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
  for (const check::Score& score : outcome.scores) {
    rows.push_back(
        {{"scanner", plugin.info.name},
         {"device", plugin.info.device},
         {"topic", score.topic},
         {"passed", static_cast<int64_t>(score.passed)},
         {"hits", static_cast<int64_t>(score.hits)},
         {"declined", static_cast<int64_t>(score.declined)},
         {"fault", score.failed && outcome.failure ? spelt(outcome.failure->fault.cause) : ""}});
  }
  print_check_scores(out, outcome, engine.context());
  return print_check_verdict(out, outcome, runner, flags, engine.context());
}

Report check_plugins(EnginePool& engines, const std::string& scanner, std::ostream& out,
                     const Settings& settings, const Context& context) {
  const Value flags = checked_settings("check", settings);
  const Experiment experiment = read_check_flags(scanner, flags);
  const Case& asked = experiment.cases.front();
  EnginePool::Lease lease(engines, experiment.controls, context);
  Engine& engine = lease.engine(experiment.controls);
  engine.set_time_limit(asked.resources.time_limit);

  int checked = 0;
  Report report{true};
  std::vector<std::string> obstacles;
  for (const ScannerSpec& spec : resolve_scanners(asked, engine.catalog(), true)) {
    if (spec.scanner == kAuto || spec.device == kAuto) {
      throw BadInput("check cannot choose by itself: name a scanner, and its device");
    }
    for (const ScannerConfig& config : spec.configs(engine.catalog(), spec.device)) {
      try {
        if (!spec.axes.empty()) out << one_line(spec.label) << "\n\n";
        report.passed &= check_config(out, config, spec, spec.share_of(asked.resources), engine,
                                      flags, report.rows);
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
  report.passed &= checked > 0;
  return report;
}

}  // namespace

Report Lab::check(const std::string& scanner, const Settings& settings, const Context& context) {
  return with_text([&](std::ostream& out) {
    return check_plugins(state_->engines, scanner, out, settings, context);
  });
}

bool Lab::check(const std::string& scanner, std::ostream& out, const Settings& settings,
                const Context& context) {
  return check_plugins(state_->engines, scanner, out, settings, context).passed;
}

}  // namespace slimelab
