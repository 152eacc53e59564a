// Which plugins take the place of those that a stored run used.
#pragma once

#include "record/sources.hpp"

namespace slimelab::host {

/// A library that the folder names is loaded only if it `is_trusted`. Otherwise a scanner gets the
/// very build that ran, a build from its source, or another of its name, in that order. One of
/// several builds that raced gets no other. A scanner with no plugin is marked as missing; if all
/// are, this throws BadInput.
void choose_stand_ins(Experiment& experiment, const Record& record, bool is_trusted,
                      const SourceBuilds& built, Engine& engine);

}  // namespace slimelab::host
