// From settings, as a file, flags or a caller give them, to an experiment.
#pragma once

#include "experiment/experiment.hpp"
#include "experiment/inputs.hpp"
#include "experiment/value.hpp"

namespace slimelab::host {

/// `written` and `overrides` are maps of settings. Files that they name are added to `inputs`.
Experiment read_experiment(const Value& written, Value overrides, Inputs& inputs);

/// The same from the texts in `inputs`. `source` names the experiment in messages.
Experiment read_experiment(Inputs& inputs, const std::string& source);

Controls read_controls(const Value& settings, const Inputs& inputs);

/// Changes those resources that the settings name.
void read_resources(const Value& settings, Resources& resources);

/// Sets stop-after and max-hits, if they are among the settings.
void read_limits(const Value& settings, Case& method);

}  // namespace slimelab::host
