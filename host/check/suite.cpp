#include "check/suite.hpp"

#include <algorithm>
#include <cmath>

#include "base/context.hpp"
#include "base/stopwatch.hpp"

namespace slimelab::host::check {
namespace {

// Budgets at effort 1. They count what the plans say, so every machine gets the same trials.
constexpr double kTopicSeconds = 0.3;
constexpr double kLargeSeconds = 0.06;

constexpr double kFewestAnchors = 0x1p20;
constexpr double kGrowth = 32;  ///< from one size of a scalable trial to the next that is run

/// A trial's seconds by its plan, and by the clock. Both are 0 if it was not run.
struct Cost {
  double planned = 0, measured = 0;
};

class Suite {
 public:
  Suite(ConformanceRunner& runner, int effort) : runner_(runner), effort_(effort) {}

  Outcome outcome;
  double share_done = 0;

  void show(const std::string& title, bool is_last = false) {
    since_shown_.restart();
    show_progress(runner_.context(), {.title = title, .share = share_done, .is_last = is_last});
  }

  void run_topic(const Topic& topic) {
    double budget = kTopicSeconds * effort_;
    for (const Trial& trial : topic.trials) {
      budget -= run_within(topic.name, trial, budget).planned;
    }
  }

  /// Works up to the largest size, so that a plan which is far too hopeful does little harm.
  void run_scalable(const Scalable& scalable) {
    if (outcome.failure) return;
    const double allowed = std::max(kTopicSeconds, scalable.seconds_for_parts) * effort_;
    const double largest = largest_size(scalable);
    const int steps = static_cast<int>(std::log2(largest / kFewestAnchors) / std::log2(kGrowth));
    for (int step = steps; step >= 0; --step) {
      Trial trial = scalable.of_size(largest / std::pow(kGrowth, step));
      if (trial.known.empty()) plant_last_anchor(trial.query);
      const Cost cost = run_within(scalable.topic, trial, allowed);
      if (step > 0 && cost.measured > 0.1 + 20 * cost.planned) {
        ++score_of(scalable.topic).too_slow;
        return;
      }
    }
  }

  Cost run_within(const std::string& topic, const Trial& trial, double budget) {
    if (outcome.failure) return {};
    if (since_shown_.seconds() > 0.2) show("Checking " + topic);
    Score& score = score_of(topic);
    Finding finding;
    double seconds = 0;
    try {
      seconds = runner_.plan(trial).seconds;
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
      score.hits += finding.hits;
    }
    return {seconds, finding.seconds};
  }

 private:
  Score& score_of(const std::string& topic) {
    const auto found = std::ranges::find(outcome.scores, topic, &Score::topic);
    return found != outcome.scores.end() ? *found : outcome.scores.emplace_back(Score{topic});
  }

  Cost decline(Score& score, const std::string& reason) {
    ++score.declined;
    ++outcome.declines[reason];
    return {};
  }

  /// The most anchors that the budget allows. It allows more to reach three parts.
  double largest_size(const Scalable& scalable) {
    double largest = kFewestAnchors;
    uint64_t parts = 0;
    for (int bits = std::ilogb(largest); bits <= std::ilogb(scalable.most_anchors); ++bits) {
      const double anchors = std::ldexp(1, bits);
      try {
        const Plan plan = runner_.plan(scalable.of_size(anchors));
        const double allowed = std::max(kLargeSeconds, parts < 3 ? scalable.seconds_for_parts : 0);
        if (plan.seconds > allowed * effort_) break;
        largest = anchors;
        parts = plan.parts;
      } catch (const ScannerError&) {
        return anchors;  // the trial will show it
      } catch (const Declined&) {
        continue;  // it may take a larger one
      } catch (const BadOption&) {
        continue;
      }
    }
    return largest;
  }

  ConformanceRunner& runner_;
  int effort_;
  Stopwatch since_shown_;
};

}  // namespace

uint64_t Outcome::total(uint64_t Score::*field) const {
  uint64_t sum = 0;
  for (const Score& score : scores) sum += score.*field;
  return sum;
}

Outcome run_suite(ConformanceRunner& runner, const SuiteSettings& settings) {
  const PluginInfo& info = runner.plugin().info;
  Suite suite(runner, settings.effort);
  const auto topics = fixed_topics(info, settings.variant, settings.effort);
  const auto scalables = scalable_trials(info, settings.variant);
  const double step = 1.0 / (topics.size() + scalables.size() + 1);
  for (const Topic& topic : topics) {
    suite.run_topic(topic);
    suite.share_done += step;
  }
  for (const Scalable& scalable : scalables) {
    suite.run_scalable(scalable);
    suite.share_done += step;
  }
  const Option* tile = runner.plugin().option("tile");
  if (settings.sweep_tiles && tile != nullptr && tile->type == SLIMELAB_OPTION_INTEGER) {
    for (const int side : {32, 128}) suite.run_topic(tile_topic(info, settings.variant, side));
  }
  suite.share_done = 1;
  if (auto& failure = suite.outcome.failure) {
    suite.show("Shrinking a failed query");
    failure = shrink(runner, *failure);
  }
  suite.show("Checked", true);
  return suite.outcome;
}

Outcome run_trial(ConformanceRunner& runner, const Trial& trial) {
  Suite suite(runner, 1);
  suite.run_within("the given query", trial, INFINITY);
  suite.share_done = 1;
  suite.show("Checked", true);
  return suite.outcome;
}

}  // namespace slimelab::host::check
