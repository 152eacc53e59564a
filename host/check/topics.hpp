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
  std::vector<Trial> trials;
};

/// One kind of trial in any size, so that the scanner's speed can decide how large it gets.
struct Scalable {
  std::string topic;
  std::function<Trial(double anchors)> of_size;
  double most_anchors;
  double seconds_for_parts;  ///< what it may cost to reach a size that has several parts
};

/// `variant` seeds all that is random, and `effort` multiplies the number of random queries.
std::vector<Topic> fixed_topics(const PluginInfo& info, uint64_t variant, int effort);

/// The same with a small value for the option "tile".
Topic tile_topic(const PluginInfo& info, uint64_t variant, int tile);

std::vector<Scalable> scalable_trials(const PluginInfo& info, uint64_t variant);

/// Moves on to the next single seed for which the region's last anchor is a hit, unless hits are
/// so rare that the search would take long.
void plant_last_anchor(Query& query);

}  // namespace slimelab::host::check
