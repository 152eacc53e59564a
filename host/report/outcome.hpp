// How the scanners of a run fared, in sentences.
#pragma once

#include <string>
#include <vector>

#include "record/record.hpp"

namespace slimelab::host {

/// "3 hits.", marked if that is not the whole answer.
std::string summary(const Question& question, const CaseResult& outcome);

/// Whether the case has no answer, because it asks for a GPU alone and there is none.
bool lacks_only_a_gpu(const CaseRecord& one);

std::string how_to_resume(const fs::path& folder);

/// One line for each scanner that did not answer, and one for each reason to skip a device.
Notes problems(const Record& record);

}  // namespace slimelab::host
