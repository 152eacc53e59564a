#pragma once

#include <iosfwd>

#include "check/suite.hpp"

namespace slimelab::host {

/// What became of each topic of the conformance suite, and why the scanner declined what it did.
void print_check_scores(std::ostream& out, const check::Outcome& outcome);

}  // namespace slimelab::host
