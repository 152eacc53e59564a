// The conformance suite: every topic in turn, as far as the scanner's own costs allow, until the
// first fault.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/conformance_runner.hpp"

namespace slimelab::host::check {

// From a failed trial to a small one that fails alike, and to a guess at why.

struct Failure {
  Trial trial;
  Fault fault;
  bool stands_alone = false;  ///< workers that had seen no other query failed it too
};

/// Takes a few seconds at most, and then as long as two more trials.
Failure shrink(ConformanceRunner& runner, const Failure& failure);

/// Where to look for the fault, or nothing. It may ask the scanner a query or two.
std::string hint_for(ConformanceRunner& runner, const Failure& failure);

/// What became of one topic's trials.
struct Score {
  std::string topic;
  uint64_t passed = 0, declined = 0, too_slow = 0, hits = 0;
  uint64_t narrowed =
      0;  ///< of those that passed, the ones that were too slow in their whole region
  bool failed = false;
};

struct Outcome {
  std::vector<Score> scores;
  std::map<std::string, uint64_t> declines;  ///< how often each reason was given
  std::optional<std::string> bad_option;     ///< the first complaint about the options
  std::vector<std::string> untried_options;  ///< that no trial passed with another value of
  std::optional<Failure> failure;
  std::optional<Trial> easiest;  ///< that a best effort has taken

  uint64_t total(uint64_t Score::*field) const;
};

struct SuiteSettings {
  uint64_t variant = 1;
  int effort = 1;
  std::set<std::string> given_options{};  ///< by the user; they keep their values
  bool is_quick = false;  ///< a few trials of each topic, a tenth as costly, and no other options
  std::set<std::string> topics{};  ///< none for all
  bool shrinks = true;             ///< a failure
};

/// As the table of an outcome names them.
std::vector<std::string> topic_names(const PluginInfo& info);

Outcome run_suite(ConformanceRunner& runner, const SuiteSettings& settings);

/// One trial, whatever it costs. A failure is left as it is.
Outcome run_trial(ConformanceRunner& runner, const Trial& trial);

}  // namespace slimelab::host::check
