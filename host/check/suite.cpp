#include "check/suite.hpp"

#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "base/stopwatch.hpp"
#include "check/topics.hpp"
#include "query/score_odds.hpp"

namespace slimelab::host::check {
namespace {

// Budgets at effort 1. They count what the plans say, so every machine gets the same trials.
constexpr double kFixedSeconds = 0.3;    ///< that a large trial may cost whatever its size
constexpr double kOptionSeconds = 0.15;  ///< for the sample that each other value of an option gets

constexpr const char* kBestEffortTopic = "best effort";
constexpr double kQuickEffort = 0.1;
constexpr size_t kQuickTrials = 12;  ///< of each topic

constexpr double kFewestAnchors = 0x1p20;
constexpr double kGrowth = 32;  ///< from one size of a scalable trial to the next that is run

/// A trial's seconds by its plan, and by the clock. Both are 0 if it was not run.
struct Cost {
  double planned = 0, measured = 0;
};

/// Another value for one of the scanner's options.
struct Setting {
  std::string option, value;
  int tile = 0;  ///< the value, if it is a side for the option "tile"

  std::string topic() const { return option + "=" + value; }
};

/// Nothing says which numbers and texts an option takes, so those keep their defaults.
std::vector<Setting> other_values(const Option& option) {
  std::vector<Setting> settings;
  if (option.type == SLIMELAB_OPTION_INTEGER && option.name == "tile") {
    for (const int side : {32, 128}) settings.push_back({option.name, std::to_string(side), side});
  }
  const std::string values = option.type == SLIMELAB_OPTION_BOOLEAN  ? "false|true"
                             : option.type == SLIMELAB_OPTION_CHOICE ? option.choices
                                                                     : "";
  for (const std::string& value : split(values, "|")) {
    if (value != option.default_value) settings.push_back({option.name, value});
  }
  return settings;
}

std::vector<Scalable> all_scalables(const PluginInfo& info, uint64_t variant) {
  std::vector<Scalable> scalables = large_edges(info.features, variant);
  std::ranges::move(scalable_trials(info, variant), std::back_inserter(scalables));
  return scalables;
}

class Suite {
 public:
  Suite(ConformanceRunner& runner, const SuiteSettings& settings)
      : runner_(runner),
        settings_(settings),
        effort_(settings.is_quick ? kQuickEffort : settings.effort) {}

  Outcome outcome;
  double share_done = 0;

  void show(const std::string& title, bool is_last = false) {
    since_shown_.restart();
    show_progress(runner_.context(), {.title = title, .share = share_done, .is_last = is_last});
  }

  void run_topic(const Topic& topic, const OptionValues& options = {}) {
    if (!is_wanted(topic.name)) return;
    double budget = topic.seconds * effort_;
    std::vector<Trial> trials = topic.trials();
    if (settings_.is_quick) {
      Dice(settings_.variant).shuffle(trials);
      trials.resize(std::min(trials.size(), kQuickTrials));
    }
    for (Trial& trial : trials) {
      trial.options = options;
      budget -= run_within(topic.name, trial, budget, topic.trial_seconds * effort_).planned;
    }
  }

  /// Works up to the largest size, so that a plan which is far too hopeful does little harm.
  void run_scalable(const Scalable& scalable, const OptionValues& options = {}) {
    if (!is_wanted(scalable.topic)) return;
    const double allowed =
        std::max({kFixedSeconds, scalable.seconds_for_parts, scalable.seconds_for_most}) * effort_;
    const double largest = largest_size(scalable, options);
    const int steps = static_cast<int>(std::log2(largest / kFewestAnchors) / std::log2(kGrowth));
    for (int step = steps; step >= 0; --step) {
      Trial trial = scalable.of_size(largest / std::pow(kGrowth, step));
      trial.options = options;
      if (trial.known.empty()) plant_last_anchor(trial.query);
      const Cost cost = run_within(scalable.topic, trial, allowed);
      if (step > 0 && cost.measured > 0.1 + 20 * cost.planned) {
        ++score_of(scalable.topic).too_slow;
        return;
      }
    }
  }

  Cost run_within(const std::string& topic, Trial trial, double budget, double wanted = INFINITY) {
    if (outcome.failure) return {};
    if (since_shown_.seconds() > 0.2) show("Checking " + topic);
    Score& score = score_of(topic);
    Finding finding;
    double seconds = 0;
    const double asked_area = area(trial.query.region);
    try {
      seconds = narrow_until(trial, wanted);
      if (seconds > budget) {
        ++score.too_slow;
        return {};
      }
      finding = runner_.examine(trial);
    } catch (const Declined& reason) {
      return decline(score, reason.what());
    } catch (const BadOption& reason) {
      if (!outcome.bad_option && trial.options.empty()) outcome.bad_option = reason.what();
      return decline(score, reason.what());
    } catch (const ScannerError& error) {
      finding.fault = {Fault::Kind::kError, error.what()};
    }
    if (finding.fault) {
      score.failed = true;
      outcome.failure = {trial, *finding.fault, true};
    } else {
      ++score.passed;
      score.narrowed += area(trial.query.region) < asked_area;
      score.hits += finding.hits;
    }
    return {seconds, finding.seconds};
  }

  /// Asks some of the suite again with one option changed. Returns whether any of it passed.
  bool run_with(const Setting& setting, uint64_t variant) {
    const PluginInfo& info = runner_.plugin().info;
    const OptionValues options = {{setting.option, setting.value}};
    const std::string name = setting.topic();
    if (!is_wanted(name)) return false;
    if (setting.tile != 0) {
      run_topic({name, [&] { return tile_trials(info, variant, setting.tile); }}, options);
    } else {
      if (sample_.empty()) sample_ = sample_of_topics(info, variant);
      run_topic({name, [&] { return sample_; }, kOptionSeconds, kOptionSeconds / 30}, options);
      for (Scalable& scalable :
           sample_of_large_edges(info.features, variant + outcome.scores.size())) {
        scalable.topic = name;
        run_scalable(scalable, options);
      }
    }
    return score_of(name).passed != 0;
  }

  /// Each query is asked for commoner scores, as a search would ask, until it has a hit.
  void run_best_effort(Trial trial) {
    if (trial.query.stencil().is_for_groups()) {
      run_within(kBestEffortTopic, trial, INFINITY);
      return;
    }
    const ScoreOdds odds(trial.query.stencil());
    for (const double chance : {1e-7, 1e-4, 1e-2, 0.5}) {
      const Score before = score_of(kBestEffortTopic);
      trial.query.stencils[0].threshold = odds.reached_with(chance);
      run_within(kBestEffortTopic, trial, INFINITY);
      if (score_of(kBestEffortTopic).passed == before.passed) return;
      outcome.easiest = trial;
      if (score_of(kBestEffortTopic).hits > before.hits) return;
    }
  }

 private:
  bool is_wanted(const std::string& topic) const {
    return !outcome.failure && (settings_.topics.empty() || settings_.topics.contains(topic));
  }

  Score& score_of(const std::string& topic) {
    const auto found = std::ranges::find(outcome.scores, topic, &Score::topic);
    return found != outcome.scores.end() ? *found : outcome.scores.emplace_back(Score{topic});
  }

  /// Returns the seconds of the trial's plan, which are more than `wanted` if it gets no narrower.
  double narrow_until(Trial& trial, double wanted) {
    while (true) {
      const double seconds = runner_.plan(trial).seconds;
      auto smaller = seconds > wanted ? narrowed(trial) : std::nullopt;
      if (!smaller) return seconds;
      trial = std::move(*smaller);
    }
  }

  Cost decline(Score& score, const std::string& reason) {
    ++score.declined;
    ++outcome.declines[reason];
    return {};
  }

  /// The most anchors that the budget allows. It allows more to reach three parts, and while twice
  /// the anchors cost hardly more.
  double largest_size(const Scalable& scalable, const OptionValues& options) {
    double anchors = scalable.most_anchors;
    const auto plan = [&]() -> std::optional<Plan> {
      try {
        return runner_.plan({.query = scalable.of_size(anchors).query, .options = options});
      } catch (const Declined&) {
        return std::nullopt;
      } catch (const BadOption&) {
        return std::nullopt;
      }
    };
    try {
      const auto most = scalable.seconds_for_most != 0 ? plan() : std::nullopt;
      if (most && most->seconds <= scalable.seconds_for_most * effort_) return anchors;

      double largest = kFewestAnchors;
      Plan before{.parts = 0, .seconds = INFINITY};
      for (int bits = std::ilogb(largest); bits <= std::ilogb(scalable.most_anchors); ++bits) {
        anchors = std::ldexp(1, bits);
        const auto next = plan();
        if (!next) continue;  // it may take a larger one
        const double allowed =
            std::max({scalable.seconds, before.parts < 3 ? scalable.seconds_for_parts : 0,
                      next->seconds < 1.4 * before.seconds ? kFixedSeconds : 0});
        if (next->seconds > allowed * effort_) break;
        largest = anchors;
        before = *next;
      }
      return largest;
    } catch (const ScannerError&) {
      return anchors;  // the trial will show it
    }
  }

  ConformanceRunner& runner_;
  const SuiteSettings& settings_;
  double effort_;
  std::vector<Trial> sample_;  ///< of the topics, once an option has needed it
  Stopwatch since_shown_;
};

}  // namespace

uint64_t Outcome::total(uint64_t Score::*field) const {
  uint64_t sum = 0;
  for (const Score& score : scores) sum += score.*field;
  return sum;
}

std::vector<std::string> topic_names(const PluginInfo& info) {
  if ((info.features & kBestEffort) != 0) return {kBestEffortTopic};
  std::set<std::string> names;
  for (const Topic& topic : fixed_topics(info, 1, 1)) names.insert(topic.name);
  for (const Scalable& scalable : all_scalables(info, 1)) names.insert(scalable.topic);
  for (const Option& option : info.options) {
    for (const Setting& setting : other_values(option)) names.insert(setting.topic());
  }
  return {names.begin(), names.end()};
}

Outcome run_suite(ConformanceRunner& runner, const SuiteSettings& settings) {
  const PluginInfo& info = runner.plugin().info;
  Suite suite(runner, settings);
  if ((info.features & kBestEffort) != 0) {
    for (const Trial& trial : best_effort_trials(settings.variant, info.features))
      suite.run_best_effort(trial);
    suite.show("Checked", true);
    return suite.outcome;
  }
  const auto topics = fixed_topics(info, settings.variant, settings.effort);
  const std::vector<Scalable> scalables =
      (settings.is_quick ? scalable_trials : all_scalables)(info, settings.variant);
  const double step = 1.0 / (topics.size() + scalables.size() + info.options.size());
  for (const Topic& topic : topics) {
    suite.run_topic(topic);
    suite.share_done += step;
  }
  for (const Option& option : info.options) {
    bool is_tried = settings.is_quick || settings.given_options.contains(option.name);
    for (const Setting& setting : is_tried ? std::vector<Setting>{} : other_values(option)) {
      is_tried |= suite.run_with(setting, settings.variant);
    }
    if (!is_tried && settings.topics.empty()) suite.outcome.untried_options.push_back(option.name);
    suite.share_done += step;
  }
  for (const Scalable& scalable : scalables) {
    suite.run_scalable(scalable);
    suite.share_done += step;
  }
  suite.share_done = 1;
  if (auto& failure = suite.outcome.failure; failure && settings.shrinks) {
    suite.show("Shrinking a failed query");
    failure = shrink(runner, *failure);
  }
  suite.show("Checked", true);
  return suite.outcome;
}

Outcome run_trial(ConformanceRunner& runner, const Trial& trial) {
  const SuiteSettings settings;
  Suite suite(runner, settings);
  suite.run_within("the given query", trial, INFINITY);
  suite.share_done = 1;
  suite.show("Checked", true);
  return suite.outcome;
}

}  // namespace slimelab::host::check
