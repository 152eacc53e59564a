// What the conformance suite asks, topic by topic.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "check/trial.hpp"

namespace slimelab::host::check {

/// Trials of a fixed size, the simplest first.
struct Topic {
  std::string name;
  std::function<std::vector<Trial>()> trials;  ///< they are made when their turn comes
  double seconds = 0.3;                        ///< that their plans may add up to, at effort 1
  double trial_seconds = 0.05;  ///< a trial whose plan says more is narrowed, if it can be
};

/// One kind of trial in any size, so that the scanner's speed can decide how large it gets.
struct Scalable {
  std::string topic;
  std::function<Trial(double anchors)> of_size;
  double most_anchors;
  double seconds;                ///< that its plan may say, at effort 1
  double seconds_for_parts = 0;  ///< what it may cost to reach a size that has several parts
  double seconds_for_most = 0;   ///< what it may cost at `most_anchors`
};

/// `variant` seeds all that is random, and `effort` multiplies the number of random queries.
std::vector<Topic> fixed_topics(const PluginInfo& info, uint64_t variant, int effort);

/// Some of each of those topics, in a random order, to be asked with other options.
std::vector<Trial> sample_of_topics(const PluginInfo& info, uint64_t variant);

/// Queries whose stencils fit a small value of the option "tile".
std::vector<Trial> tile_trials(const PluginInfo& info, uint64_t variant, int tile);

std::vector<Scalable> scalable_trials(const PluginInfo& info, uint64_t variant);

/// Query `number` of an endless list that is the same on every machine. It needs no feature
/// (kCount, kManyStencils) beyond those given, and is otherwise the same for all of them.
Trial random_query(uint64_t number, uint64_t features);

/// Trials under other rules, for a scanner that claims them.
std::vector<Trial> salted_trials(Dice dice, uint64_t features);
std::vector<Trial> bedrock_trials(Dice dice, uint64_t features);

/// Trials for groups, under each rule that a scanner claims.
std::vector<Trial> group_trials(Dice dice, uint64_t features);

/// All that a best-effort scanner is asked, but for the thresholds.
std::vector<Trial> best_effort_trials(uint64_t variant, uint64_t features);

/// Moves on to the next single seed for which the region's last anchor is a hit, unless hits are
/// so rare that the search would take long.
void plant_last_anchor(Query& query);

/// A topic for each dimension that the scanner's `features` allow, and one that mixes them.
std::vector<Topic> edge_topics(uint64_t features, uint64_t variant, int effort);

/// The edges once more in large queries, for which a scanner may have another method.
std::vector<Scalable> large_edges(uint64_t features, uint64_t variant);

/// A few of those, by the variant.
std::vector<Scalable> sample_of_large_edges(uint64_t features, uint64_t variant);

}  // namespace slimelab::host::check
