// Finished searches as the page gets them. The bytes of each start with the CSV that the command
// line prints.
#pragma once

#include "answer/answer.hpp"
#include "present/recovery_report.hpp"
#include "schedule/coverage.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

Reply reply_with_rows(const Experiment& experiment, const Answer& answer, const Coverage& coverage);

/// Its candidates follow the CSV, for the call that keeps them. `typed` is the list of chunks.
Reply reply_with_seeds(const RecoveryReport& report, const std::string& typed);

}  // namespace slimelab::host::web
