// The sentences around a search's results.
#pragma once

#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "schedule/coverage.hpp"

namespace slimelab::host {

/// "Case 2 of 3: 5x5; seed 1; the whole world"
std::string case_heading(const std::string& name, const std::string& title, size_t index,
                         size_t cases);

/// What a farm scores at the very block that the user named as the centre, or nothing.
std::optional<std::string> score_at_center(const Question& question);

/// After a search of all seeds whose version is known: the worlds in which to build the best site.
std::optional<std::string> sisters_line(const Question& question, const Row& best,
                                        const Context& context);

/// "Minecraft Java Edition"
std::string editions_text(const Experiment& experiment);

/// What the answers do not cover.
std::vector<std::string> footnotes(const Experiment& experiment);

/// What chance's prediction assumes, if the experiment counts by keys.
std::vector<std::string> remarks_on_chance(const Experiment& experiment);

/// "12.5%", "0.0031%"
std::string share_text(double share);

/// The number of rows, and what they leave open.
std::string answer_line(const Question& question, uint64_t count, const Coverage& coverage);

}  // namespace slimelab::host
