// questions.json: the questions of a run as they were resolved. A stored run is asked again from
// these, and not from its experiment, so no later default changes it.
#pragma once

#include "experiment/read_experiment.hpp"

namespace slimelab::host {

std::string questions_text(const Experiment& experiment);

/// Throws BadInput for damage, and for a question that the readers of experiments would refuse.
std::vector<ResolvedCase> parse_questions(const std::string& text, const std::string& source);

/// The questions in `inputs`, with the methods of its experiment and its overrides.
Experiment stored_experiment(const Inputs& inputs, const fs::path& folder);

}  // namespace slimelab::host
