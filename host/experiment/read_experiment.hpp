// From settings, as a file, flags or a caller give them, to an experiment.
#pragma once

#include <optional>

#include "experiment/experiment.hpp"
#include "experiment/inputs.hpp"
#include "experiment/value.hpp"
#include "query/chunk_list.hpp"

namespace slimelab::host {

struct Reading {
  Inputs& inputs;
  Notes& notes;
};

/// The question of a case, with nothing left to a default.
struct ResolvedCase {
  size_t entry;  ///< of the file's `cases`
  Question question;
  bool is_expected = true;  ///< whether `expect` is about this question
};

using TakeQuestion = std::function<void(Question)>;

/// Gives `take` the questions of one entry's settings in some regions.
using ReadQuestions = std::function<void(const Value& settings, const std::vector<Value>& regions,
                                         Reading, const TakeQuestion& take)>;

/// Multiplies out the axes of the file, of each of its `cases`, and of the overrides.
std::vector<ResolvedCase> resolve_cases(const Value& written, const Value& overrides,
                                        Reading reading, const ReadQuestions& read);

/// Those questions, with the methods that the settings give them.
Experiment experiment_of(const Value& written, const Value& overrides, const Inputs& inputs,
                         std::vector<ResolvedCase> resolved);

/// Both steps. `written` and `overrides` are maps of settings. Files that they name are added to
/// `inputs`.
Experiment read_experiment(const Value& written, const Value& overrides, Inputs& inputs);

/// The experiment and the overrides in `inputs`. `source` names the experiment in messages.
std::pair<Value, Value> parse_inputs(const Inputs& inputs, const std::string& source);

Controls read_controls(const Value& settings, const Inputs& inputs);

/// Changes those resources that the settings name.
void read_resources(const Value& settings, Resources& resources);

/// Sets stop-after and max-hits, if they are among the settings.
void read_limits(const Value& settings, Case& method);

// Commands that more than one front puts together, from their settings to what is asked.

/// A search that consists of settings alone. The command of `inputs` is find, farm, largest or run,
/// and they get the settings as their experiment.
Experiment read_search(Value settings, Inputs& inputs);

struct RecoveryRequest {
  ListedChunks chunks;
  int32_t most_mismatches;
  Rule rule;
  std::optional<int64_t> seed;  ///< to check, in place of a search
  Region view;                  ///< the chunks to give odds for
  bool has_center;              ///< otherwise the view is to lie around the chunks
};

RecoveryRequest read_recovery(const Value& settings, Reading reading);

void refuse_too_large_a_map(const Region& view);

/// Drops all but the cases that the key `case` names, unless that is null. Returns where they
/// stood.
std::vector<size_t> keep_chosen_cases(const Value* chosen, Experiment& experiment);

}  // namespace slimelab::host
