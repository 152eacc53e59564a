// The scanners that are linked into the page, and the choice among them.
#pragma once

#include <string>

#include "slimelab/query.hpp"
#include "web/calls.hpp"

namespace slimelab::host::web {

/// A query with one stencil, and how a scanner would take it.
struct Job {
  Query query;
  std::string scanner;
  uint64_t parts = 0;
  double seconds = 0;  ///< in a browser, on all its threads

  /// All that another worker needs to run some parts.
  std::string ticket() const;
};

/// The cheapest, unless `scanner` names one. Throws Declined if there is none.
Job plan_job(const Query& query, const std::string& scanner, uint32_t threads);

}  // namespace slimelab::host::web
